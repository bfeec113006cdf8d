"""A start's strikeouts as a whole distribution, with a given mean.

The chance of k is proportional to rate^k / k!^spread / exp(cap * k^2). With a spread of 1 and no
cap that is the Poisson. Real starts have more early exits than it does, and fewer huge totals.
"""

from typing import NamedTuple

import numpy as np

MOST_STRIKEOUTS = 21
COUNTS = np.arange(MOST_STRIKEOUTS + 1)
LOG_FACTORIALS = np.log(np.maximum(COUNTS, 1)).cumsum()
STEPS = 10
POISSON_STARTS = 500  # the weight of the Poisson against what a few starts show


class Shape(NamedTuple):
    spread: float = 1.0
    cap: float = 0.0


def chances(means: np.ndarray, shape: Shape) -> np.ndarray:
    """Return the chance of 0, 1, 2 and so on, with shape (starts, counts)."""
    base = -shape.spread * LOG_FACTORIALS - shape.cap * COUNTS**2
    log_rates = shape.spread * np.log(means) + 2 * shape.cap * means
    for _ in range(STEPS):  # Newton's method, for the rate that gives each mean
        found = np.exp(log_rates[:, None] * COUNTS + base)
        found /= found.sum(axis=1, keepdims=True)
        mean = (found * COUNTS).sum(axis=1)
        variance = (found * COUNTS**2).sum(axis=1) - mean**2
        log_rates = log_rates + ((means - mean) / variance).clip(-1, 1)
    return found


def fit_shape(means: np.ndarray, strikeouts: np.ndarray) -> Shape:
    """Return the likeliest shape, shrunk toward the Poisson's."""
    from scipy.optimize import minimize

    seen = np.arange(len(means)), strikeouts.clip(0, MOST_STRIKEOUTS)
    units = np.array([1, 0.05])  # in which both move the chances about as much

    def loss(values: np.ndarray) -> float:
        return -np.log(chances(means, Shape(*values * units))[seen]).mean()

    best = minimize(loss, [1, 0], bounds=[(0.1, 2), (0, 2)], tol=1e-10).x * units
    trust = len(means) / (len(means) + POISSON_STARTS)
    return Shape(*(trust * best + (1 - trust) * np.array(Shape())).round(4).tolist())
