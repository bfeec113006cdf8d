"""What each pitch's outcome was worth, worked out from the pitches themselves."""

import polars as pl

from deception_assets.pitches import exact
from deception_assets.pitches.schema import PITCH_KEY
from deception_assets.pitches.vocabulary import IN_PLAY, PLATE_APPEARANCES

# Runs above an out: the usual linear weights, which barely move from year to year.
EVENT_RUNS = {
    "walk": 0.57, "intent_walk": 0.57, "hit_by_pitch": 0.60, "catcher_interf": 0.60,
    "single": 0.72, "field_error": 0.72, "double": 1.02, "triple": 1.29, "home_run": 1.66,
}  # fmt: skip
AT_BAT = ["game_pk", "at_bat_number"]


def runs_saved(pitches: pl.LazyFrame) -> pl.DataFrame:
    """Each pitch's count, `outcome` and `runs_saved`. `pitches` are in pitch order.

    A count is worth the mean result of the plate appearances that pass through it, and a pitch the
    change that it made. A ball in play is worth the mean of those hit as hard and as high, which
    takes the fielders and the park out of it. Unfinished plate appearances have no rows.
    """
    event, in_play = pl.col("events"), pl.col("description").is_in(IN_PLAY)
    result = pl.when(event.is_in(PLATE_APPEARANCES)).then(
        event.replace_strict(EVENT_RUNS, default=0.0)
    )
    contact = [pl.col("launch_speed") // 3, pl.col("launch_angle") // 5]
    struck = in_play & pl.all_horizontal(pl.col("launch_speed", "launch_angle").is_not_null())
    like_it = exact.mean("result").over(struck.alias("struck"), *contact)
    return (
        pitches.with_columns(
            pl.col("balls").clip(0, 3), pl.col("strikes").clip(0, 2), result=result
        )
        .with_columns(result=pl.when(struck).then(like_it).otherwise("result"))
        .with_columns(pl.col("result").last().over(AT_BAT))
        .drop_nulls("result")
        .with_columns(before=exact.mean("result").over("balls", "strikes"))
        .with_columns(after=pl.col("before").shift(-1).over(AT_BAT).fill_null(pl.col("result")))
        .select(
            *PITCH_KEY, "balls", "strikes", "before", runs_saved=pl.col("before") - pl.col("after")
        )
        .collect(engine="in-memory")
    )
