"""What a pitch's trajectory says of its speed, break and path, whatever its other columns say."""

import polars as pl

from deception_assets.pitches.plate import FRONT, time_at

TRAJECTORY = ("vx0", "vy0", "vz0", "ax", "ay", "az")
GRAVITY = 32.174
FEET_PER_SECOND = 5280 / 3600  # in one mile an hour
# Savant's break is what the ball gains from this plane on, beyond gravity and the drag along its
# first path. That gives its `pfx_x` and `pfx_z` to a tenth of an inch.
BREAK_PLANE = 54.0


def flown_speed() -> pl.Expr:
    """Return the speed at release, in miles an hour."""
    start = time_at(pl.lit(BREAK_PLANE))
    x, y, z = (pl.col(f"v{axis}0") + pl.col(f"a{axis}") * start for axis in "xyz")
    return (x**2 + y**2 + z**2).sqrt() / FEET_PER_SECOND


def flown_break(axis: str) -> pl.Expr:
    """Return the break along "x" or "z" in feet, as `pfx_x` and `pfx_z` should give it."""
    start, end = time_at(pl.lit(BREAK_PLANE)), time_at(pl.lit(FRONT))
    a, ay = pl.col(f"a{axis}"), pl.col("ay")
    drag = ay * (pl.col(f"v{axis}0") + a * start) / (pl.col("vy0") + ay * start)
    gravity = GRAVITY if axis == "z" else 0.0
    return (a + gravity - drag) * (end - start) ** 2 / 2


def flown_travel(axis: str) -> pl.Expr:
    """Return how far the ball goes along "x" or "z" from a usual release to the plate, in feet."""
    start, end = time_at(pl.lit(BREAK_PLANE)), time_at(pl.lit(FRONT))
    return (pl.col(f"v{axis}0") + pl.col(f"a{axis}") * (start + end) / 2) * (end - start)
