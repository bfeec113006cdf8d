"""What the cameras would have measured: a constant-acceleration flight to each location."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from deception_assets.sources.simulated.at_bat import BALL_RADIUS, HALF_PLATE
from deception_assets.sources.simulated.teams import Pitcher

GRAVITY = 32.174  # feet and seconds throughout
FEET_PER_SECOND = 5280 / 3600
RUBBER_Y, MEASURED_Y, PLATE_Y = 60.5, 50.0, 17 / 12
DRAG = 0.00155
SHOULDER_HEIGHT, ARM_LENGTH = 4.4, 2.3
PITCH_TO_PITCH = {
    "speed": 0.9, "run": 0.18, "rise": 0.18, "spin": 80, "arm_angle": 2, "extension": 0.12,
}  # fmt: skip


def track(
    rows: pl.DataFrame, pitchers: Sequence[Pitcher], rng: np.random.Generator
) -> pl.DataFrame:
    """Add the tracking columns to rows that have a pitcher, a pitch type and a location."""
    usual = pl.DataFrame(
        pitch._asdict()
        | {"pitcher": p.id, "p_throws": p.throws, "arm_angle": p.arm_angle}
        | {"extension": p.extension}
        for p in pitchers
        for pitch in p.arsenal.values()
    )
    rows = rows.join(usual, on=["pitcher", "pitch_type"], maintain_order="left")
    # Drawn row by row, so that later dates don't change earlier ones.
    noise = rng.standard_normal((rows.height, len(PITCH_TO_PITCH))) * list(PITCH_TO_PITCH.values())
    speed, run, rise, spin, arm, extension = (rows[list(PITCH_TO_PITCH)].to_numpy() + noise).T
    arm_side = np.where(rows["p_throws"] == "R", -1, 1)
    measured = {
        "release_speed": speed.round(1),
        "release_spin_rate": spin.round(),
        "release_extension": extension.round(1),
        "release_pos_x": (arm_side * ARM_LENGTH * np.cos(np.radians(arm))).round(2),
        "release_pos_y": (RUBBER_Y - extension).round(2),
        "release_pos_z": (SHOULDER_HEIGHT + ARM_LENGTH * np.sin(np.radians(arm))).round(2),
        "arm_angle": arm.round(1),
        "pfx_x": (arm_side * run).round(2),
        "pfx_z": rise.round(2),
        "spin_axis": (180 + np.degrees(np.arctan2(-arm_side * run, rise))).round() % 360,
    }
    rows = rows.with_columns(**measured)
    return rows.with_columns(**_flight(rows), zone=_zone())


def _flight(rows: pl.DataFrame) -> dict[str, np.ndarray]:
    """Return the velocity at 50 feet and the acceleration, as Savant gives them."""
    speed = rows["release_speed"].to_numpy() * FEET_PER_SECOND
    y = rows["release_pos_y"].to_numpy()
    travel = (rows["plate_x", "plate_z"] - rows["release_pos_x", "release_pos_z"]).to_numpy().T
    movement = rows["pfx_x", "pfx_z"].to_numpy().T
    ay, vy = DRAG * speed**2, -speed

    def time_to(target: float) -> np.ndarray:
        return (-vy - np.sqrt(vy**2 - 2 * ay * (y - target))) / ay

    # The speed toward the plate depends a little on the aim, which depends on the flight time.
    for _ in range(3):
        time = time_to(PLATE_Y)
        across = 2 * movement / time**2 - ay * travel / (y - PLATE_Y) - [[0], [GRAVITY]]
        aim = travel / time - across * time / 2
        vy = -np.sqrt(speed**2 - (aim**2).sum(axis=0))
    early = time_to(MEASURED_Y)
    (vx0, vz0), (ax, az) = aim + across * early, across
    flight = {"vx0": vx0, "vy0": vy + ay * early, "vz0": vz0, "ax": ax, "ay": ay, "az": az}
    return {name: values.round(6) for name, values in flight.items()}


def _zone() -> pl.Expr:
    """Return Savant's zones: 1 to 9 from the catcher's top left, and 11 to 14 outside."""
    top, bottom = pl.col("sz_top") + BALL_RADIUS, pl.col("sz_bot") - BALL_RADIUS
    right = (pl.col("plate_x") + HALF_PLATE) / (2 * HALF_PLATE)
    down = (top - pl.col("plate_z")) / (top - bottom)
    return (
        pl.when(right.is_between(0, 1) & down.is_between(0, 1))
        .then(1 + (3 * right).floor().clip(0, 2) + 3 * (3 * down).floor().clip(0, 2))
        .otherwise(11 + (right > 0.5).cast(int) + 2 * (down > 0.5).cast(int))
    )
