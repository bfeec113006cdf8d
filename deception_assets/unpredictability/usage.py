"""How often he has thrown each class, against how often he was expected to.

Each function returns two arrays of shape (n_test_pitches, n_classes), and reads only the pitches
that came before the one that a row is about. `keys` has a small number for every row of the
sample: only the earlier pitches with the same key are counted, and a negative key matches nothing.
"""

from typing import TYPE_CHECKING

import numpy as np
from numba import njit

if TYPE_CHECKING:
    from deception_assets.unpredictability.blocks import Runs

Array = np.ndarray


@njit(cache=True, nogil=True)
def history_usage(
    history: "Runs", test: "Runs", keys: Array, counted: Array, decay: Array
) -> tuple[Array, Array]:
    """Sum use and expectation over each fit's history.

    `counted` marks the rows of the sample that count. `decay[age]` weighs a pitch that has `age`
    later ones in the history.
    """
    n_classes = test.expected.shape[1]
    observed, expected = np.zeros_like(test.expected), np.zeros_like(test.expected)
    totals = np.zeros((max(keys[test.rows].max(), 0) + 1, 2, n_classes), np.float32)
    for fit in range(len(test.starts) - 1):
        end = history.starts[fit + 1]
        for pitch in range(test.starts[fit], test.starts[fit + 1]):
            totals[max(keys[test.rows[pitch]], 0)] = 0
        for pitch in range(history.starts[fit], end):
            key = keys[history.rows[pitch]]
            if 0 <= key < len(totals) and counted[history.rows[pitch]]:
                weight = decay[min(end - pitch, len(decay)) - 1]
                totals[key, 0, history.thrown[pitch]] += weight
                for k in range(n_classes):
                    totals[key, 1, k] += weight * history.expected[pitch, k]
        for pitch in range(test.starts[fit], test.starts[fit + 1]):
            key = keys[test.rows[pitch]]
            if key >= 0:
                for k in range(n_classes):
                    observed[pitch, k] = totals[key, 0, k]
                    expected[pitch, k] = totals[key, 1, k]
    return observed, expected


@njit(cache=True, nogil=True)
def todays_usage(outings: "Runs", keys: Array, counted: Array, decay: Array) -> tuple[Array, Array]:
    """Sum use and expectation over the outing so far. `decay[age]` weighs a pitch `age` ago."""
    n_classes = outings.expected.shape[1]
    observed, expected = np.zeros_like(outings.expected), np.zeros_like(outings.expected)
    latest = np.full(max(keys[outings.rows].max(), 0) + 1, -1)  # the last pitch with each key
    for outing in range(len(outings.starts) - 1):
        for pitch in range(outings.starts[outing], outings.starts[outing + 1]):
            key = keys[outings.rows[pitch]]
            if key < 0:
                continue
            last, latest[key] = latest[key], pitch
            if last >= outings.starts[outing]:
                weight = decay[min(pitch - last, len(decay) - 1)]
                for k in range(n_classes):
                    observed[pitch, k] = weight * observed[last, k]
                    expected[pitch, k] = weight * expected[last, k]
                if counted[outings.rows[last]] and outings.thrown[last] >= 0:
                    observed[pitch, outings.thrown[last]] += weight
                    for k in range(n_classes):
                        expected[pitch, k] += weight * outings.expected[last, k]
    return observed, expected


@njit(cache=True, nogil=True)
def streaks_and_gaps(outings: "Runs") -> tuple[Array, Array]:
    """Count the pitches in a row that were of each class, and those in a row that were not."""
    streaks, gaps = np.zeros_like(outings.expected), np.zeros_like(outings.expected)
    for outing in range(len(outings.starts) - 1):
        for pitch in range(outings.starts[outing] + 1, outings.starts[outing + 1]):
            for k in range(streaks.shape[1]):
                if outings.thrown[pitch - 1] == k:
                    streaks[pitch, k] = streaks[pitch - 1, k] + 1
                else:
                    gaps[pitch, k] = gaps[pitch - 1, k] + 1
    return streaks, gaps
