"""What each model sees: the measured inputs, and physical quantities that follow from them."""

from collections.abc import Sequence

import polars as pl

from deception_assets.grades import inputs, terms
from deception_assets.pitches.measures import INCHES_PER_FOOT

STUFF = (
    *inputs.STUFF, "flatness", "fastball_speed", "seam_break", "break_along_arm",
    "break_across_arm",
)  # fmt: skip
LOCATION = (*inputs.LOCATION, "from_middle", "off_zone", "low_and_away", "high_and_away", "eager")
BOTH = (
    "same_side", *inputs.ZONE, "vertical_approach", "horizontal_approach", "break_away",
    "release_away", "gap_away", "plate_arm_side", "drop", "drop_gap", "total_break", "seems_up",
    "seems_away", "seems_from_middle", "seems_low_and_away", "no_strikes", "two_strikes",
    "three_balls", "past_edge", *terms.GROUPS,
)  # fmt: skip
EVERYTHING = (*STUFF, *LOCATION, *BOTH)

FLIGHT = 53.0  # feet from a usual release to the plate
ZONE_MIDDLE = 2.5
GRAVITY = 32.174
MEAN_FEET_A_SECOND = 0.96 * 5280 / 3600  # for each mph at release
UNREAD = 0.3  # the share of the gap from his fastball that the batter hasn't seen as he commits
EDGE_SHARPNESS = 6  # a call goes from likely to unlikely over about a sixth of a foot
WIDEST_SHIFT = 60  # degrees; beyond that the pitch barely moves, and its direction is noise


def derive(rows: pl.DataFrame, names: Sequence[str] = EVERYTHING) -> pl.DataFrame:
    """Work out the named features from imputed inputs."""
    return rows.lazy().select(DERIVED[name] for name in names).collect(engine="in-memory")


def _derived() -> dict[str, pl.Expr]:
    away, up = pl.col("plate_away"), pl.col("plate_z") - ZONE_MIDDLE
    balls, strikes = pl.col("balls"), pl.col("strikes")
    three_and_oh = (balls == 3) & (strikes == 0)
    arm_is_away = 1 - 2 * pl.col("same_side")  # a sign, or between them where the side is imputed
    rise, run = pl.col("vertical_break"), pl.col("arm_side_break")
    fastball_speed = pl.col("speed") - pl.col("speed_gap")
    drop = _drop(pl.col("speed"), rise)
    drop_gap = drop - _drop(fastball_speed, rise - pl.col("vertical_gap"))
    gap_away = arm_is_away * pl.col("arm_side_gap") / INCHES_PER_FOOT
    # Where it seems to be going, if the batter reads it as the fastball.
    seems_away, seems_up = away - UNREAD * gap_away, up + UNREAD * drop_gap
    # The slope at which it would reach the middle of the zone.
    flatness = (ZONE_MIDDLE - pl.col("release_height") - drop) / FLIGHT
    off_zone = pl.max_horizontal(away.abs() - 0.83, up.abs() - 1)
    arm_angle = pl.col("arm_slot") + inputs.ARM_DEGREES_A_FOOT * pl.col("release_height")
    arm_run, arm_rise = arm_angle.radians().cos(), arm_angle.radians().sin()
    shift = pl.col("axis_shift").clip(-WIDEST_SHIFT, WIDEST_SHIFT)
    return dict(
        flatness=flatness,
        fastball_speed=fastball_speed,
        from_middle=_length(away, up),
        off_zone=off_zone,
        past_edge=(EDGE_SHARPNESS * off_zone).tanh(),
        low_and_away=away - up,
        high_and_away=away + up,
        # How ready the batter is to swing in this count.
        eager=strikes - 0.3 * balls - pl.when(three_and_oh).then(3).otherwise(0),
        vertical_approach=flatness + up / FLIGHT,
        horizontal_approach=(away + arm_is_away * (run / INCHES_PER_FOOT - pl.col("release_side")))
        / FLIGHT,
        break_away=arm_is_away * run,
        release_away=arm_is_away * pl.col("release_side"),
        gap_away=gap_away,
        plate_arm_side=arm_is_away * away,
        drop=drop,
        drop_gap=drop_gap,
        total_break=_length(run, rise),
        seems_up=seems_up,
        seems_away=seems_away,
        seems_from_middle=_length(seems_away, seems_up),
        seems_low_and_away=seems_away - seems_up,
        no_strikes=strikes == 0,
        two_strikes=strikes == 2,
        three_balls=balls == 3,
        first_pitch=(balls == 0) & (strikes == 0),
        three_and_oh=three_and_oh,
        arm_angle=arm_angle,
        # His arm slot leads the batter to expect the first of these, and not the other two.
        break_along_arm=run * arm_run + rise * arm_rise,
        break_across_arm=run * arm_rise - rise * arm_run,
        seam_break=_length(run, rise) * shift.radians().sin(),
        # A pitch of no known kind, such as a knuckleball, is a little of each.
        **{
            kind: terms.KIND.eq(kind).cast(pl.Float32).fill_null(1 / len(terms.KINDS))
            for kind in terms.KINDS
        },
        **{group: pl.col("pitch_group") == group for group in terms.GROUPS},
    )


def _drop(speed: pl.Expr, rise: pl.Expr) -> pl.Expr:
    """Return the feet that a pitch falls on the way to the plate."""
    seconds = FLIGHT / (MEAN_FEET_A_SECOND * speed)
    return GRAVITY * seconds * seconds / 2 - rise / INCHES_PER_FOOT


def _length(x: pl.Expr, y: pl.Expr) -> pl.Expr:
    return (x * x + y * y).sqrt()


DERIVED = {
    name: value.cast(pl.Float32).alias(name)
    for name, value in ({name: pl.col(name) for name in inputs.INPUTS} | _derived()).items()
}
