"""What came of each pitch and what that was worth, worked out from the pitches themselves."""

import polars as pl

from deception_assets.numerics import exact
from deception_assets.pitches.measures import IS_SWING, IS_WHIFF
from deception_assets.pitches.vocabulary import (
    FOULS,
    IN_PLAY,
    PLATE_APPEARANCES,
)

# Runs above an out: round linear weights, which barely move from year to year.
EVENT_RUNS = {
    "walk": 0.57, "intent_walk": 0.57, "hit_by_pitch": 0.60, "catcher_interf": 0.60,
    "single": 0.72, "field_error": 0.72, "double": 1.02, "triple": 1.29, "home_run": 1.66,
}  # fmt: skip
WOBA_A_RUN = 1.23
OUTSIDE_WOBA = ("intent_walk", "catcher_interf", "sac_bunt", "sac_bunt_double_play")
COUNTS = 12
COUNT = (3 * pl.col("balls").clip(0, 3) + pl.col("strikes").clip(0, 2)).cast(pl.Int32)

_CALL, _EVENT = pl.col("description"), pl.col("events")
_IN_PLAY, _XWOBA = _CALL.is_in(IN_PLAY), pl.col("estimated_woba_using_speedangle")
_EVENT_RUNS = _EVENT.replace_strict(EVENT_RUNS, default=0.0, return_dtype=pl.Float64)
# On a plate appearance's last pitch, its runs above an out. A ball in play is worth what those
# hit as hard and as high are worth, which takes the fielders and the park out of it.
RESULT = pl.when(_EVENT.is_in(PLATE_APPEARANCES)).then(
    pl.coalesce(pl.when(_IN_PLAY).then(_XWOBA / WOBA_A_RUN), _EVENT_RUNS)
)

# A pitch's outcome is the first of these that fits.
NO_CONTACT = {
    "whiff": IS_WHIFF,
    "called_strike": _CALL == "called_strike",
    "hit_batter": _CALL == "hit_by_pitch",
    "ball": ~IS_SWING,
    "foul": ~_IN_PLAY,
}
OUTCOMES = NO_CONTACT | {
    "grounder": pl.col("launch_angle") < 10,
    "hard_in_air": pl.col("launch_speed") > 95,
    "other_in_play": _IN_PLAY,
}


def first_that_fits(outcomes: dict[str, pl.Expr]) -> pl.Expr:
    """Number each pitch's outcome by its place in `outcomes`."""
    return pl.coalesce(pl.when(fits).then(at) for at, fits in enumerate(outcomes.values()))


def fit_count_values(pitches: pl.LazyFrame) -> list[float | None]:
    """Value each `COUNT` at the mean result of the plate appearances that pass through it."""
    found = (
        pitches.with_columns(result=RESULT)
        .select(count=COUNT, result=pl.col("result").last().over("game_pk", "at_bat_number"))
        .group_by("count")
        .agg(exact.mean("result"))
        .collect()
    )
    return [dict(found.rows()).get(count) for count in range(COUNTS)]


def results(count_values: list[float | None]) -> dict[str, pl.Expr]:
    """Define each pitch's results, for `with_columns`.

    Its `runs_saved` is the value of its count, less that of the next count or of the result.
    """

    def value(count: pl.Expr) -> pl.Expr:
        values = dict(enumerate(count_values))
        return count.replace_strict(values, default=None, return_dtype=pl.Float64)

    balls, strikes = pl.col("balls"), pl.col("strikes")
    ball = ~IS_SWING & (_CALL != "called_strike")
    next_count = (
        pl.when(ball & (balls < 3))
        .then(COUNT + 3)
        .when(~ball & ~_IN_PLAY & (strikes < 2))
        .then(COUNT + 1)
        .when(_CALL.is_in(FOULS))
        .then(COUNT)
    )
    counted = ~_EVENT.is_in(OUTSIDE_WOBA) & RESULT.is_not_null()
    return {
        "whiff": NO_CONTACT["whiff"],
        "called_strike": NO_CONTACT["called_strike"],
        "xwoba": pl.when(counted).then(pl.coalesce(_XWOBA, WOBA_A_RUN * RESULT)),
        "contact_tracked": pl.when(_IN_PLAY).then(_XWOBA.is_not_null()),
        "runs_saved": value(COUNT) - pl.coalesce(RESULT, value(next_count)),
    }
