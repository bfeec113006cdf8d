"""Command: the runs that a pitch's location saves, given the count, the batter and its kind."""

from typing import TypedDict

import numpy as np
import polars as pl

from deception_assets.grades import features, inputs, network, terms
from deception_assets.grades.run_values import COUNTS, NO_CONTACT, RESULT, first_that_fits
from deception_assets.numerics.network import Design
from deception_assets.numerics.rounding import rounded

FEATURES = (
    *inputs.LOCATION, *inputs.ZONE, "from_middle", "off_zone", "past_edge", "plate_arm_side",
    "same_side", "no_strikes", "two_strikes", "three_balls", "first_pitch", "three_and_oh",
    *terms.KINDS,
)  # fmt: skip
DESIGN = Design(hidden=(48, 24), epochs=4, batch=512, rate=0.01, decay=0.03)
# Contact is classed by its worth, which files without exit velocity also have.
OUTCOMES = NO_CONTACT | {"weak": RESULT < 0.2, "fair": RESULT < 0.7, "hard": RESULT.is_not_null()}
OUTCOME = first_that_fits(OUTCOMES)
BALL_OUTCOMES = [list(OUTCOMES).index(name) for name in ("ball", "hit_batter")]
# Balls and hit batters count in full. What becomes of any other pitch owes much to its stuff, so
# it counts for less. docs/method/grades.md says how these two weights were chosen.
STRIKE_WEIGHT = 0.3
CONTACT_QUALITY_WEIGHT = 0.7


class Command(TypedDict):
    network: network.Network
    values: list[list[float]]  # each outcome's weighted runs, by count


def fit_command(rows: pl.DataFrame, seed: int) -> Command:
    """Learn from inputs that have a `command_outcome` and `runs_saved`."""
    train = features.derive(rows, FEATURES)
    fitted = network.fit_network(DESIGN, train, rows["command_outcome"], rows["runs_saved"], seed)
    outcomes, runs = np.array(fitted["outcomes"]), np.array(fitted["values"])
    times = np.zeros((COUNTS, len(outcomes)))
    np.add.at(times, (network.counts(train), outcomes.searchsorted(rows["command_outcome"])), 1)

    def count_mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return (values * weights).sum(1, keepdims=True) / weights.sum(1, keepdims=True).clip(1)

    in_play = outcomes >= len(NO_CONTACT)
    quality = np.where(in_play, runs - count_mean(runs, np.where(in_play, times, 0)), 0)
    weighted = STRIKE_WEIGHT * (runs - quality) + CONTACT_QUALITY_WEIGHT * quality
    weighted = np.where(np.isin(outcomes, BALL_OUTCOMES), runs, weighted)
    # No count is better to be in than another: only where he throws in it matters.
    return {"network": fitted, "values": rounded(weighted - count_mean(weighted, times))}


def predict_command(model: Command, test: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Return the runs saved by command, and by location with every outcome counted in full.

    `test` has `FEATURES`, and both arrays have shape (pitches,).
    """
    chance = network.chances(model["network"], test)
    return (
        network.expected_runs(chance, model["values"], test),
        network.expected_runs(chance, model["network"]["values"], test),
    )
