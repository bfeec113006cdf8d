"""What each model sees: the measured inputs, and physical quantities that follow from them."""

import polars as pl

from deception_assets.grades import inputs, terms

Usual = dict[str, dict[str, float | None]]

STUFF = (*inputs.STUFF, "flatness", "fastball_speed")
LOCATION = (*inputs.LOCATION, "from_middle", "off_zone", "low_and_away", "high_and_away", "eager")
BOTH = (
    "same_side", *inputs.ZONE, "vertical_approach", "horizontal_approach", "break_away",
    "release_away", "gap_away", "plate_arm_side", "drop", "drop_gap", "total_break", "seems_up",
    "seems_away", "seems_from_middle", "seems_low_and_away", "no_strikes", "two_strikes",
    "three_balls", *terms.GROUPS,
)  # fmt: skip
EVERYTHING = (*STUFF, *LOCATION, *BOTH)

FLIGHT = 53.0  # feet from a usual release to the plate
ZONE_MIDDLE = 2.5
GRAVITY = 32.174
MEAN_FEET_A_SECOND = 0.96 * 5280 / 3600  # for each mph at release
UNREAD = 0.3  # the share of the gap from his fastball that the batter hasn't seen as he commits


def usual_values(rows: pl.DataFrame) -> Usual:
    """Each input's median for each pitch type, and over all."""
    medians = pl.col(inputs.INPUTS).median()
    by_type = rows.group_by("pitch_type").agg(medians).sort("pitch_type")
    usual = by_type.rows_by_key("pitch_type", named=True, unique=True)
    return usual | {terms.ALL: rows.select(medians).row(0, named=True)}


def fill_gaps(rows: pl.DataFrame, usual: Usual) -> pl.DataFrame:
    """What wasn't measured counts as usual, or the models would learn which parks lack it.

    An input that the calibration pitches lack altogether is 0 for every pitch.
    """

    def filled(name: str, overall: float | None) -> pl.Expr:
        if overall is None:
            return pl.lit(0, pl.Float32).alias(name)
        by_type = {code: row[name] for code, row in usual.items() if row[name] is not None}
        typical = pl.col("pitch_type").replace_strict(
            by_type, default=overall, return_dtype=pl.Float32
        )
        return pl.col(name).fill_null(typical) if rows[name].has_nulls() else pl.col(name)

    return rows.with_columns(filled(name, overall) for name, overall in usual[terms.ALL].items())


def derive(rows: pl.DataFrame) -> pl.DataFrame:
    """`EVERYTHING`, from inputs without gaps."""
    away, up = pl.col("plate_away"), pl.col("plate_z") - ZONE_MIDDLE
    balls, strikes = pl.col("balls"), pl.col("strikes")
    arm_is_away = 1 - 2 * pl.col("same_side")
    rise, run = pl.col("vertical_break"), pl.col("arm_side_break")
    fastball_speed = pl.col("speed") - pl.col("speed_gap")
    drop = _drop(pl.col("speed"), rise)
    drop_gap = drop - _drop(fastball_speed, rise - pl.col("vertical_gap"))
    gap_away = arm_is_away * pl.col("arm_side_gap") / 12
    # Where it seems to be going, if the batter reads it as the fastball.
    seems_away, seems_up = away - UNREAD * gap_away, up + UNREAD * drop_gap
    # The slope at which it would reach the middle of the zone.
    flatness = (ZONE_MIDDLE - pl.col("release_height") - drop) / FLIGHT
    derived = rows.lazy().with_columns(
        flatness=flatness,
        fastball_speed=fastball_speed,
        from_middle=_length(away, up),
        off_zone=pl.max_horizontal(away.abs() - 0.83, up.abs() - 1),
        low_and_away=away - up,
        high_and_away=away + up,
        eager=strikes - 0.3 * balls - 3 * ((balls == 3) & (strikes == 0)),
        vertical_approach=flatness + up / FLIGHT,
        horizontal_approach=(away + arm_is_away * (run / 12 - pl.col("release_side"))) / FLIGHT,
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
        **{group: pl.col("pitch_group") == group for group in terms.GROUPS},
    )
    return derived.select(pl.col(EVERYTHING).cast(pl.Float32)).collect(engine="in-memory")


def _drop(speed: pl.Expr, rise: pl.Expr) -> pl.Expr:
    """Feet fallen on the way to the plate."""
    seconds = FLIGHT / (MEAN_FEET_A_SECOND * speed)
    return GRAVITY * seconds * seconds / 2 - rise / 12


def _length(x: pl.Expr, y: pl.Expr) -> pl.Expr:
    return (x * x + y * y).sqrt()
