"""Gathers the figures into one long table."""

from collections.abc import Iterable, Iterator

import polars as pl

from deception_assets.numerics import exact
from deception_assets.pitches.schema import PITCH_KEY
from deception_assets.pitches.vocabulary import REGULAR
from deception_assets.unpredictability import pooling
from deception_assets.unpredictability.terms import ESTIMATES, PLUS, SEASON_PITCHES
from deception_assets.validation import accuracy, outcomes, stability
from deception_assets.validation.figures import Figure, by_role
from deception_assets.validation.totals import summed_surprises

SCHEMA = pl.Schema(
    dict.fromkeys(["model", "section", "group", "subject", "measure"], pl.String())
    | dict.fromkeys(["x", "value", "low", "high"], pl.Float64())
    | {"n": pl.Int64()}
)


def tabulate(model: str, figures: Iterable[Figure]) -> pl.DataFrame:
    rows = [(model, *f[:4], f.x, *f.estimate) for f in figures if f.estimate]
    return pl.DataFrame(rows, SCHEMA, orient="row").fill_nan(None).drop_nulls("value")


def model_figures(
    outings: pl.LazyFrame,
    scores: pl.LazyFrame,
    totals: pl.DataFrame,
    results: pl.DataFrame,
    baseline: str,
) -> Iterator[Figure]:
    """Yield the figures about one model, in the regular season.

    `results` has the roles too, and the `ESTIMATES` if this model's season scores are shrunk.
    """
    if totals.is_empty():
        return
    measured = pooling.measure(outings, scores)
    days = measured.join(totals.drop("^bin_.*$"), on=pooling.OUTING, maintain_order="left")
    lag = 1 - exact.total("matched") / exact.total("adaptive")
    scores_from = ESTIMATES.values() if "estimated_ratio" in results else ESTIMATES
    seasons = (
        pooling.pool(days)
        .filter(pl.col("n_pitches_test") >= SEASON_PITCHES)
        .join(results, on="pitcher_id")
        .join(days.group_by("pitcher_id").agg(baseline_lag=lag), on="pitcher_id")
        # A correlation doesn't need the plus scale, which a thin season lacks.
        .with_columns(**dict(zip(PLUS.values(), scores_from, strict=True)))
        .sort("pitcher_id")
    )
    for group, rows in by_role(days):
        yield from accuracy.log_loss(rows, group, baseline)
    yield from accuracy.calibration(totals)
    yield from accuracy.sources_of_gain(days)
    yield from stability.split_half(days)
    yield from stability.outing_to_outing(days)
    yield from stability.dependence(seasons)
    yield from stability.gain_by_history(days)
    yield from outcomes.correlations_with_results(seasons)


def scored_by_both(scores: pl.LazyFrame, other: pl.LazyFrame, baseline: str) -> Iterator[Figure]:
    """Yield one model's log losses on the regular-season pitches that the other also scored."""
    shared = scores.filter(game_type=REGULAR).join(other, on=PITCH_KEY, how="semi")
    outings = summed_surprises(shared.select(*pooling.OUTING, "^surp_.*$").collect())
    return accuracy.log_loss(outings, "scored by both", baseline)
