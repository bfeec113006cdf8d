"""What came of each pitch and what that was worth, worked out from the pitches themselves."""

import polars as pl

from deception_assets.pitches import exact
from deception_assets.pitches.schema import PITCH_KEY
from deception_assets.pitches.vocabulary import IN_PLAY, PLATE_APPEARANCES, SWINGS, WHIFFS

# Runs above an out: round linear weights, which barely move from year to year.
EVENT_RUNS = {
    "walk": 0.57, "intent_walk": 0.57, "hit_by_pitch": 0.60, "catcher_interf": 0.60,
    "single": 0.72, "field_error": 0.72, "double": 1.02, "triple": 1.29, "home_run": 1.66,
}  # fmt: skip
AT_BAT = ["game_pk", "at_bat_number"]

_CALL = pl.col("description")
# The first that fits.
OUTCOMES = {
    "whiff": _CALL.is_in(WHIFFS),
    "called_strike": _CALL == "called_strike",
    "hit_batter": _CALL == "hit_by_pitch",
    "ball": ~_CALL.is_in(SWINGS),
    "foul": ~_CALL.is_in(IN_PLAY),
    "grounder": pl.col("launch_angle") < 10,
    "hard_in_air": pl.col("launch_speed") > 95,
    "other_in_play": pl.lit(True),
}


def run_values(pitches: pl.LazyFrame) -> pl.DataFrame:
    """Each pitch's `outcome` and `runs_saved`. `pitches` are in pitch order.

    A count is worth the mean result of the plate appearances that pass through it, and a pitch the
    change that it made. A ball in play is worth the mean of those hit as hard and as high, which
    takes the fielders and the park out of it. An unfinished plate appearance's pitches are worth 0.
    """
    event, in_play = pl.col("events"), _CALL.is_in(IN_PLAY)
    runs = event.replace_strict(EVENT_RUNS, default=0.0, return_dtype=pl.Float64)
    contact = [pl.col("launch_speed") // 3, pl.col("launch_angle") // 5]
    struck = (in_play & pl.all_horizontal(c.is_not_null() for c in contact)).alias("struck")
    like_it = exact.mean("result").over(struck, *contact)
    count = [pl.col("balls").clip(0, 3), pl.col("strikes").clip(0, 2)]
    return (
        pitches.with_columns(result=pl.when(event.is_in(PLATE_APPEARANCES)).then(runs))
        .with_columns(result=pl.when(struck).then(like_it).otherwise("result"))
        .with_columns(pl.col("result").last().over(AT_BAT))
        .with_columns(
            before=pl.when(pl.col("result").is_not_null()).then(exact.mean("result").over(count))
        )
        .with_columns(after=pl.col("before").shift(-1).over(AT_BAT).fill_null(pl.col("result")))
        .select(
            *PITCH_KEY,
            outcome=pl.coalesce(pl.when(fits).then(i) for i, fits in enumerate(OUTCOMES.values())),
            runs_saved=(pl.col("before") - pl.col("after")).fill_null(0),
        )
        .collect(engine="in-memory")
    )
