"""Estimate a pitcher's habit from a noisy sample of it.

His realised ratio is shrunk toward a line in his *expected* ratio, which is the ratio that he would
have if he threw just as the model says. That is steady, but it misses what the model has not learnt
about him. The larger his sample, the more the realised ratio counts.

The model guesses worse where little is stored about the batters, as when one pitcher is scored
alone. That is no credit to him, so both ratios are first moved to the usual record of batters.

Rows are outings or pools of them, as `pooling` returns them.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import polars as pl

PITCHES = pl.col("n_pitches_test")
RATIO, EXPECTED = pl.col("unpredictability_ratio"), pl.col("expected_ratio")
# The ratio varies in proportion to this: how far the model strays from the baseline, per pitch.
SPREAD = (pl.col("expected_surp_base") - pl.col("expected_surp_model")).clip(1e-6) / (
    PITCHES * pl.col("mean_surp_base") ** 2
)
GRID_POINTS = 400


class Posterior(NamedTuple):
    mean: np.ndarray
    sd: np.ndarray
    weight: np.ndarray  # the share of the observation that the mean keeps


@dataclass(frozen=True)
class HabitPrior:
    """What the league says of a pitcher's true ratio before his realised one is seen."""

    dispersion: float  # a realised ratio has sampling variance dispersion × SPREAD
    intercept: float  # of the line in the expected ratio
    slope: float
    residual_variance: float  # of true ratios around that line
    expected_mean: float  # of pitchers' expected ratios
    expected_variance: float
    expected_noise: float  # an expected ratio from n pitches has sampling variance this / n
    usual_record: float  # the mean `batter_record`
    record_worth: float  # how far a ratio falls as that goes from 0 to 1

    @classmethod
    def fit(cls, outings: pl.DataFrame, seasons: pl.DataFrame, record_worth: float) -> Self:
        """Fit on scored `outings`, and on `seasons`, the pools of those with enough pitches."""
        expected = seasons["expected_ratio"].to_numpy()
        flat = cls(
            dispersion=ratio_dispersion(outings),
            intercept=0,
            slope=0,
            residual_variance=0,
            expected_mean=expected.mean(),
            expected_variance=max(expected.var(), 1e-12),
            expected_noise=scatter(outings, EXPECTED, PITCHES),
            usual_record=seasons["batter_record"].to_numpy().mean(),
            record_worth=record_worth,
        )
        x, doubt = flat._expected_ratio()
        columns = seasons.select(
            x=x, y=flat._fair(RATIO), variance=flat.dispersion * SPREAD + doubt
        )
        return replace(flat, **_weighted_line(*columns.to_numpy().T))

    def predict(self) -> dict[str, pl.Expr]:
        """Return expressions for the true ratio's posterior mean and variance, and reliability."""
        expected, doubt = self._expected_ratio()
        prior, prior_variance = (
            self.intercept + self.slope * expected,
            self.residual_variance + doubt,
        )
        weight = prior_variance / (prior_variance + self.dispersion * SPREAD)
        variance = (1 - weight) * prior_variance
        among_pitchers = self.residual_variance + max(self.slope**2, 1) * self.expected_variance
        return {
            "estimated_ratio": prior + weight * (self._fair(RATIO) - prior),
            "variance": variance,
            "reliability": 1 - variance / among_pitchers,
        }

    def _fair(self, ratio: pl.Expr) -> pl.Expr:
        return ratio + self.record_worth * (pl.col("batter_record") - self.usual_record)

    def _expected_ratio(self) -> tuple[pl.Expr, pl.Expr]:
        """Shrink the expected ratio too, since a few pitches say little of it. Add its variance."""
        weight = self.expected_variance / (self.expected_variance + self.expected_noise / PITCHES)
        mean = self.expected_mean + weight * (self._fair(EXPECTED) - self.expected_mean)
        return mean, (1 - weight) * self.expected_variance


def _weighted_line(x: np.ndarray, y: np.ndarray, variance: np.ndarray) -> dict[str, float]:
    """Fit a line and its residual variance by maximum likelihood, given each y's own variance."""
    fits = []
    for residual in _variances(y):
        weights = 1 / (variance + residual)
        dx, dy = (values - np.average(values, weights=weights) for values in (x, y))
        slope = (weights * dx * dy).sum() / max((weights * dx * dx).sum(), 1e-12)
        deviance = (weights * (dy - slope * dx) ** 2 - np.log(weights)).sum()
        fits.append((deviance, np.average(y - slope * x, weights=weights), slope, residual))
    return dict(zip(("intercept", "slope", "residual_variance"), min(fits)[1:], strict=True))


def ratio_dispersion(outings: pl.DataFrame) -> float:
    """Return the factor that turns `SPREAD` into a ratio's sampling variance. Theory gives 2."""
    return scatter(outings, RATIO, 1 / SPREAD)


def scatter(outings: pl.DataFrame, value: pl.Expr, weight: pl.Expr) -> float:
    """Return the variance of an outing of weight 1 around its pitcher's mean.

    Outings are the units, because one day's pitches share a game plan.
    """
    rows = outings.select("pitcher_id", value=value, weight=weight)
    pitcher = np.unique(rows["pitcher_id"].to_numpy(), return_inverse=True)[1]
    values, weights = rows["value"].to_numpy(), rows["weight"].to_numpy()
    means = np.bincount(pitcher, weights * values) / np.bincount(pitcher, weights)
    return (weights * (values - means[pitcher]) ** 2).sum() / max(len(values) - len(means), 1)


def toward_zero(observed: np.ndarray, variance: np.ndarray) -> Posterior:
    """Shrink effects whose true values are normal around 0, given their sampling variances.

    The variance of the true effects is averaged over, because a single estimate of it can be 0,
    which would give intervals of no width. Both arguments have shape (n_effects,).
    """
    true = _variances(np.r_[observed, np.sqrt(variance)])[:, None]
    log_likelihood = -0.5 * (np.log(true + variance) + observed**2 / (true + variance)).sum(axis=1)
    belief = np.exp(log_likelihood - log_likelihood.max())[:, None]
    belief /= belief.sum()
    shares = true / (true + variance)
    weight = (belief * shares).sum(axis=0)
    doubt = (belief * (shares - weight) ** 2).sum(axis=0)
    return Posterior(weight * observed, np.sqrt(weight * variance + doubt * observed**2), weight)


def _variances(values: np.ndarray) -> np.ndarray:
    """List the true variances worth trying: even steps of SD, up to twice that of the values."""
    largest = 2 * values.std() if len(values) and values.std() else 1
    return np.linspace(largest / GRID_POINTS, largest, GRID_POINTS) ** 2
