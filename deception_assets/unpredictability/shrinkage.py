"""Estimate a pitcher's true unpredictability ratio from a noisy sample, by empirical Bayes.

His realised ratio is shrunk toward a line in his *expected* ratio, which is the ratio that he would
have if he threw just as the model says. That is steady, but it misses what the model has not learnt
about him. The larger his sample, the more the realised ratio counts.

The estimate is for the usual `circumstances`, which move both ratios alike.

Rows are outings or pools of them, as `pooling` returns them.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from deception_assets.unpredictability.circumstances import Circumstances
from deception_assets.unpredictability.levels import Level, RolePriors
from deception_assets.unpredictability.pooling import N_PITCHES

RATIO, EXPECTED = pl.col("unpredictability_ratio"), pl.col("expected_ratio")
# The luck of which situations he met is in both ratios, so their difference is free of it.
UNEXPECTED = RATIO - EXPECTED
# A ratio's sampling variance is proportional to the model's KL divergence from the baseline.
UNIT_VARIANCE = (pl.col("expected_surp_base") - pl.col("expected_surp_model")).clip(1e-6) / (
    N_PITCHES * pl.col("mean_surp_base") ** 2
)
GRID_POINTS = 400


class Posterior(NamedTuple):
    mean: np.ndarray
    sd: np.ndarray
    weight: np.ndarray  # the share of the observation that the mean keeps


@dataclass(frozen=True)
class HabitPrior:
    """The league's normal prior for a pitcher's true ratio, given his expected ratio."""

    dispersion: float  # a realised ratio has sampling variance dispersion × UNIT_VARIANCE
    intercept: float  # of the line in the expected ratio
    slope: float
    residual_variance: float  # of true ratios around that line
    expected: RolePriors  # of the expected ratio, which is noisy too
    circumstances: Circumstances

    @classmethod
    def fit(cls, outings: pl.DataFrame, seasons: pl.DataFrame, worths: dict[str, float]) -> Self:
        """Fit on scored `outings`, and on `seasons`, the pools of those with enough pitches."""
        circumstances = Circumstances.fit(outings, seasons, worths)
        # It moves only as his history does, which turns over about once in a reliever's season.
        expected = RolePriors.fit(outings, circumstances.taken_out(EXPECTED), drifts=False)
        level = expected.predict(circumstances.taken_out(EXPECTED))
        dispersion = within_pitcher_variance(outings, UNEXPECTED, 1 / UNIT_VARIANCE)
        columns = seasons.select(
            x=level.mean, y=level.mean + UNEXPECTED, variance=dispersion * UNIT_VARIANCE
        )
        line = _weighted_line(*columns.to_numpy().T)
        return cls(dispersion, **line, expected=expected, circumstances=circumstances)

    def predict(self) -> Level:
        """Estimate the true ratio, in the usual circumstances."""
        level = self.expected.predict(self.circumstances.taken_out(EXPECTED))
        prior = self.intercept + self.slope * level.mean

        def covariance(slope: float, other_slope: float) -> pl.Expr:
            return self.residual_variance + slope * other_slope * level.variance

        # The true ratio has `slope` on the expected one, so its unexpected part has one less.
        shared, rest = covariance(self.slope, self.slope - 1), self.slope - 1
        weight = shared / (covariance(rest, rest) + self.dispersion * UNIT_VARIANCE)
        return Level(
            prior + weight * (level.mean + UNEXPECTED - prior),
            covariance(self.slope, self.slope) - weight * shared,
            self.residual_variance + self.slope**2 * level.among_pitchers,
        )


def _weighted_line(x: np.ndarray, y: np.ndarray, variance: np.ndarray) -> dict[str, float]:
    """Fit a line and its residual variance by maximum likelihood, given each y's own variance."""
    fits = []
    for residual in _variance_grid(y):
        weights = 1 / (variance + residual)
        dx, dy = (values - np.average(values, weights=weights) for values in (x, y))
        slope = (weights * dx * dy).sum() / max((weights * dx * dx).sum(), 1e-12)
        deviance = (weights * (dy - slope * dx) ** 2 - np.log(weights)).sum()
        fits.append((deviance, np.average(y - slope * x, weights=weights), slope, residual))
    return dict(zip(("intercept", "slope", "residual_variance"), min(fits)[1:], strict=True))


def ratio_dispersion(outings: pl.DataFrame) -> float:
    """Return the factor from `UNIT_VARIANCE` to a ratio's sampling variance. Theory gives 2."""
    return within_pitcher_variance(outings, RATIO, 1 / UNIT_VARIANCE)


def within_pitcher_variance(outings: pl.DataFrame, value: pl.Expr, weight: pl.Expr) -> float:
    """Return the variance of an outing of weight 1 around its pitcher's mean.

    Outings are the units, because one day's pitches share a game plan.
    """
    rows = outings.select("pitcher_id", value=value, weight=weight)
    pitcher = np.unique(rows["pitcher_id"].to_numpy(), return_inverse=True)[1]
    values, weights = rows["value"].to_numpy(), rows["weight"].to_numpy()
    means = np.bincount(pitcher, weights * values) / np.bincount(pitcher, weights)
    return (weights * (values - means[pitcher]) ** 2).sum() / max(len(values) - len(means), 1)


def shrink_toward_zero(observed: np.ndarray, variance: np.ndarray) -> Posterior:
    """Shrink effects whose true values are normal around 0, given their sampling variances.

    The variance of the true effects is averaged over, because a single estimate of it can be 0,
    which would give intervals of no width. Both arguments have shape (n_effects,).
    """
    true = _variance_grid(np.r_[observed, np.sqrt(variance)])[:, None]
    log_likelihood = -0.5 * (np.log(true + variance) + observed**2 / (true + variance)).sum(axis=1)
    posterior = np.exp(log_likelihood - log_likelihood.max())[:, None]
    posterior /= posterior.sum()
    shares = true / (true + variance)
    weight = (posterior * shares).sum(axis=0)
    uncertainty = (posterior * (shares - weight) ** 2).sum(axis=0)
    return Posterior(
        weight * observed, np.sqrt(weight * variance + uncertainty * observed**2), weight
    )


def _variance_grid(values: np.ndarray) -> np.ndarray:
    """List the true variances worth trying: even steps of SD, up to twice that of the values."""
    largest = 2 * values.std() if len(values) and values.std() else 1
    return np.linspace(largest / GRID_POINTS, largest, GRID_POINTS) ** 2
