"""Whether unpredictable pitchers get better results."""

from collections.abc import Iterator

import polars as pl

from deception_assets.numerics import exact
from deception_assets.pitches.measures import IS_WHIFF
from deception_assets.pitches.vocabulary import PLATE_APPEARANCES, REGULAR, STRIKEOUTS
from deception_assets.unpredictability.terms import PLUS
from deception_assets.validation.figures import Figure, by_role, correlation

OUTCOMES = ("whiff_rate", "called_strike_rate", "k_pct", "woba", "xfip", "siera")
QUALITY = ("run_value_plus", "stuff_runs_plus", "command_plus")


def results(
    pitches: pl.LazyFrame, lines: pl.LazyFrame | None, arsenals: pl.LazyFrame | None
) -> pl.DataFrame:
    """Return each pitcher's regular-season results and pitch quality, as far as they are stored."""
    call, event = pl.col("description"), pl.col("events")
    thrown = pl.col("pitch_type").is_not_null() & call.is_not_null()
    rows = (
        pitches.filter(~pl.col("incomplete"), game_type=REGULAR)
        .group_by(pitcher_id="pitcher")
        .agg(
            whiff_rate=(IS_WHIFF & thrown).sum() / thrown.sum(),
            called_strike_rate=((call == "called_strike") & thrown).sum() / thrown.sum(),
            k_pct=event.is_in(STRIKEOUTS).sum() / event.is_in(PLATE_APPEARANCES).sum(),
            woba=exact.mean(pl.when(pl.col("woba_denom") > 0).then("woba_value")),
        )
        .fill_nan(None)
    )
    if lines is not None:
        rows = rows.join(lines.select("pitcher_id", "xfip", "siera"), on="pitcher_id", how="left")
    if arsenals is not None:
        quality = arsenals.filter(pitch_type="ALL").select("pitcher_id", *QUALITY)
        rows = rows.join(quality, on="pitcher_id", how="left")
    return rows.collect()


def correlations_with_results(seasons: pl.DataFrame) -> Iterator[Figure]:
    """Correlate each score in `seasons` with each result, plainly and given pitch quality."""
    for group, rows in by_role(seasons):
        for score in PLUS.values():
            for outcome in (name for name in OUTCOMES if name in rows):
                yield Figure("outcomes", group, score, outcome, correlation(rows, score, outcome))
                if QUALITY[0] in rows:
                    partial = correlation(rows, score, outcome, QUALITY)
                    yield Figure("outcomes_given_quality", group, score, outcome, partial)
