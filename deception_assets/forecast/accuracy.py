"""How well one column foretells another, with bootstrap intervals."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

Array = NDArray[np.float64]
RESAMPLES = 1000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    n_pairs: int


def rmse(weights: Array, guess: Array, truth: Array) -> Array:
    """One for each row of `weights`, which sums to 1."""
    return np.sqrt(_mean(weights, (guess - truth) ** 2))


def r2(weights: Array, guess: Array, truth: Array) -> Array:
    """The squared correlation."""

    def covariance(a: Array, b: Array) -> Array:
        return _mean(weights, a * b) - _mean(weights, a) * _mean(weights, b)

    return covariance(guess, truth) ** 2 / (covariance(guess, guess) * covariance(truth, truth))


def adjusted_r2(weights: Array, guess: Array, truth: Array) -> Array:
    return 1 - (1 - r2(weights, guess, truth)) * (len(truth) - 1) / (len(truth) - 2)


def bootstrap(
    pairs: pl.DataFrame, statistic: Callable[..., Array], *columns: str, seed: int = 0
) -> Estimate:
    """With its 95% interval. Pitchers are resampled, since one pitcher's pairs share seasons."""
    rows = pairs.drop_nulls(columns)
    pitchers, whose = np.unique(rows["pitcher_id"].to_numpy(), return_inverse=True)
    counts = np.vstack([np.ones(rows.height), _draws(len(pitchers), seed)[:, whose]])
    weights = counts / counts.sum(axis=1, keepdims=True)
    with np.errstate(invalid="ignore", divide="ignore"):  # a constant has no correlation
        values = statistic(weights, *(rows[c].cast(pl.Float64).to_numpy() for c in columns))
        low, high = np.quantile(values[1:], [0.025, 0.975])
    return Estimate(float(values[0]), float(low), float(high), rows.height)


@lru_cache(maxsize=2)  # drawing takes longer than any statistic, and many share their pitchers
def _draws(n_pitchers: int, seed: int) -> NDArray[np.int64]:
    chances = np.full(n_pitchers, 1 / n_pitchers)
    return np.random.default_rng(seed).multinomial(n_pitchers, chances, RESAMPLES)


def _mean(weights: Array, values: Array) -> Array:
    return np.einsum("rn,n->r", weights, values)
