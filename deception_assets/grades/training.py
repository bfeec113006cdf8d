"""Which calibration pitches the models learn from, and what they must predict."""

import polars as pl

from deception_assets.grades import command, inputs, run_values
from deception_assets.grades.folds import FOLD, FOLDS
from deception_assets.pitches.vocabulary import REGULAR

FEWEST_PITCHES = 8000  # more than the busiest day has
FEWEST_PITCHERS = 10
FEWEST_WHIFFS = 20  # in each half of a group
TRACKING = ("has_shape", "has_place")
TARGETS = {
    "outcome": run_values.first_that_fits(run_values.OUTCOMES),
    "command_outcome": command.OUTCOME,
}


def calibration_pitches(pitches: pl.DataFrame | pl.LazyFrame) -> pl.LazyFrame:
    """Keep the regular season's whole outings."""
    thrown = inputs.with_every_column(pitches).with_columns(pl.col("game_type").fill_null(REGULAR))
    whole = inputs.competitive_pitches(thrown).filter(game_type=REGULAR, incomplete=False)
    return whole.collect().lazy()


def trainable(rows: pl.DataFrame) -> pl.Series:
    """Flag the rows to learn from: those with a result, and with all the tracking there is.

    If too few rows have both shape and location, one alone will do. A pitch group with too few
    whiffs is left out.
    """
    known = pl.all_horizontal(pl.col("runs_saved", "pitch_group", *TARGETS).is_not_null())
    for needed in (TRACKING, *((part,) for part in TRACKING)):
        usable = known & pl.all_horizontal(needed)
        pitchers = rows.select(pl.col("pitcher_id").filter(usable)).to_series()
        if len(pitchers) >= FEWEST_PITCHES and pitchers.n_unique() >= FEWEST_PITCHERS:
            whiffs = (pl.col("whiff") & usable & (fold == FOLD) for fold in FOLDS)
            groups = (found.sum().over("pitch_group") >= FEWEST_WHIFFS for found in whiffs)
            return rows.select(pl.all_horizontal(usable, *groups)).to_series()
    return pl.repeat(False, rows.height, eager=True)
