"""Gathers the figures into one long table."""

from collections.abc import Iterable, Iterator

import polars as pl

from deception_assets.unpredictability import scales
from deception_assets.validation import accuracy, outcomes, stability
from deception_assets.validation.figures import Figure

SCHEMA = pl.Schema(
    dict.fromkeys(["model", "section", "group", "subject", "measure"], pl.String())
    | dict.fromkeys(["x", "value", "low", "high"], pl.Float64())
    | {"n": pl.Int64()}
)


def tabulate(model: str, figures: Iterable[Figure]) -> pl.DataFrame:
    rows = [(model, *f[:4], f.x, *f.estimate) for f in figures if f.estimate]
    return pl.DataFrame(rows, SCHEMA, orient="row").fill_nan(None).drop_nulls("value")


def judge(
    outings: pl.LazyFrame,
    scores: pl.LazyFrame,
    totals: pl.DataFrame,
    results: pl.DataFrame,
    baseline: str,
) -> Iterator[Figure]:
    """Every figure about one model, in the regular season. `results` has the roles too."""
    if totals.is_empty():
        return
    measured = scales.measure(outings, scores)
    days = measured.join(totals.drop("^bin_.*$"), on=scales.OUTING, maintain_order="left")
    seasons = (
        scales.pool(days)
        .filter(pl.col("n_pitches_test") >= scales.SEASON_PITCHES)
        .join(results, on="pitcher_id")
        .sort("pitcher_id")
    )
    yield from accuracy.log_loss(days, baseline)
    yield from accuracy.calibration(totals)
    yield from accuracy.sources_of_gain(days)
    yield from stability.split_half(days)
    yield from stability.outing_to_outing(days)
    yield from stability.dependence(seasons)
    yield from stability.gain_by_history(days)
    yield from outcomes.links(seasons)
