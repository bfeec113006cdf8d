"""Where and how a pitch crosses the plate, on one plane for every season and level.

Savant's `plate_x` and `plate_z` are at the front of the plate in some seasons and at its middle in
others, about an inch apart. The trajectory means the same everywhere.
"""

import polars as pl

# Feet from the point of the plate.
FRONT = 17 / 12
MIDDLE = 17 / 24
VELOCITY_PLANE = 50.0  # where vx0, vy0 and vz0 are given


def plate_location(plane: float = FRONT) -> dict[str, pl.Expr]:
    """`plate_x` and `plate_z` in feet, for `with_columns`. With no path, Savant's stand."""
    start, end = _time_at(pl.col("release_pos_y")), _time_at(pl.lit(plane))

    def position(axis: str) -> pl.Expr:
        travelled = (end - start) * _velocity(axis, (start + end) / 2)
        found = (pl.col(f"release_pos_{axis}") + travelled).fill_nan(None)
        return pl.coalesce(found, f"plate_{axis}").cast(pl.Float32)

    return {"plate_x": position("x"), "plate_z": position("z")}


def approach_angle(axis: str) -> pl.Expr:
    """Degrees at the front of the plate: upward for "z", to the catcher's right for "x"."""
    arrival = _time_at(pl.lit(FRONT))
    return (_velocity(axis, arrival) / -_velocity("y", arrival)).arctan().degrees().fill_nan(None)


def _velocity(axis: str, time: pl.Expr) -> pl.Expr:
    return pl.col(f"v{axis}0") + pl.col(f"a{axis}") * time


def _time_at(y: pl.Expr) -> pl.Expr:
    """Seconds after the velocity plane: the distance over the mean speed, so `ay` may be 0."""
    distance, speed = VELOCITY_PLANE - y.cast(pl.Float64), -pl.col("vy0").cast(pl.Float64)
    return 2 * distance / (speed + (speed**2 - 2 * pl.col("ay") * distance).sqrt())
