"""Where a pitch crosses the front of the plate, in every season and at every level.

Savant's `plate_x` and `plate_z` are at the front of the plate in some seasons and at its middle in
others, about an inch apart. The trajectory means the same everywhere.
"""

import polars as pl

# Feet from the point of the plate.
FRONT = 17 / 12
VELOCITY_PLANE = 50.0  # where vx0, vy0 and vz0 are given
# Before this, release points don't lie on the trajectory, and Savant's plane is the front anyway.
FIRST_SEASON = 2017
# From this season Savant's plane is the middle, where a usual pitch is this many feet lower.
MIDDLE_SINCE, USUAL_DROP = 2026, 0.082


def plate_location() -> dict[str, pl.Expr]:
    """`plate_x` and `plate_z` in feet, for `with_columns`.

    With no trajectory those given stand, raised to the front if Savant gave them at the middle.
    """
    start, end = time_at(pl.col("release_pos_y")), time_at(pl.lit(FRONT))
    trusted = pl.when(pl.col("game_date").dt.year() >= FIRST_SEASON)
    # Only Savant lists a batter's zone, and other devices measure at the front.
    at_middle = (pl.col("game_date").dt.year() >= MIDDLE_SINCE) & pl.col("sz_top").is_not_null()
    height = pl.col("plate_z") + pl.when(at_middle).then(USUAL_DROP).otherwise(0)

    def position(axis: str, given: pl.Expr) -> pl.Expr:
        mean_velocity = pl.col(f"v{axis}0") + pl.col(f"a{axis}") * (start + end) / 2
        found = pl.col(f"release_pos_{axis}") + mean_velocity * (end - start)
        return pl.coalesce(trusted.then(found).fill_nan(None), given).cast(pl.Float32)

    return {"plate_x": position("x", pl.col("plate_x")), "plate_z": position("z", height)}


def time_at(y: pl.Expr) -> pl.Expr:
    """Seconds after the velocity plane: the distance over the mean speed, so `ay` may be 0."""
    distance, speed = VELOCITY_PLANE - y.cast(pl.Float64), -pl.col("vy0").cast(pl.Float64)
    return 2 * distance / (speed + (speed**2 - 2 * pl.col("ay") * distance).sqrt())
