"""How well one column predicts another, with bootstrap intervals.

Each statistic takes `weights` of shape (n_resamples, n_pairs), whose rows sum to 1, and returns a
value for each resample.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

Array = NDArray[np.float64]
RESAMPLES = 1000


class Estimate(NamedTuple):
    """A value, its 95% interval if it has one, and the size of its sample."""

    value: float
    low: float | None
    high: float | None
    n: int


def rmse(weights: Array, predicted: Array, actual: Array) -> Array:
    """Return the root mean squared error."""
    return np.sqrt(_mean(weights, (predicted - actual) ** 2))


def r2(weights: Array, predicted: Array, actual: Array) -> Array:
    """Return the squared correlation."""

    def covariance(a: Array, b: Array) -> Array:
        return _mean(weights, a * b) - _mean(weights, a) * _mean(weights, b)

    return covariance(predicted, actual) ** 2 / (
        covariance(predicted, predicted) * covariance(actual, actual)
    )


def adjusted_r2(weights: Array, predicted: Array, actual: Array) -> Array:
    return 1 - (1 - r2(weights, predicted, actual)) * (len(actual) - 1) / (len(actual) - 2)


def bootstrap(
    pairs: pl.DataFrame, statistic: Callable[..., Array], *columns: str, seed: int = 0
) -> Estimate:
    """Return `statistic` of `columns`, with a 95% percentile interval.

    Whole pitchers are resampled, because one pitcher's pairs share seasons.
    """
    rows = pairs.drop_nulls(columns)
    pitchers, pitcher_of_row = np.unique(rows["pitcher_id"].to_numpy(), return_inverse=True)
    counts = np.vstack(
        [np.ones(rows.height), _resample_counts(len(pitchers), seed)[:, pitcher_of_row]]
    )
    weights = counts / counts.sum(axis=1, keepdims=True)
    with np.errstate(invalid="ignore", divide="ignore"):  # a constant has no correlation
        values = statistic(weights, *(rows[c].cast(pl.Float64).to_numpy() for c in columns))
        low, high = np.quantile(values[1:], [0.025, 0.975])
    return Estimate(float(values[0]), float(low), float(high), rows.height)


@lru_cache(maxsize=2)  # drawing takes longer than any statistic, and many share their pitchers
def _resample_counts(n_pitchers: int, seed: int) -> NDArray[np.int64]:
    chances = np.full(n_pitchers, 1 / n_pitchers)
    return np.random.default_rng(seed).multinomial(n_pitchers, chances, RESAMPLES)


def _mean(weights: Array, values: Array) -> Array:
    return np.einsum("rn,n->r", weights, values)
