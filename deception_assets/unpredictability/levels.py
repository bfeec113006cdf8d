"""Estimate a pitcher's lasting level of a metric from a few of his outings, by empirical Bayes.

An outing strays from that level by the luck of its pitches, and by a drift that neighbouring
outings share, since they share a history and a plan. So ten outings in a row say less than ten
times what one says.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import polars as pl

from deception_assets.unpredictability.pooling import N_OUTINGS, N_PITCHES, OUTING
from deception_assets.unpredictability.terms import FEWEST_PITCHERS, SEASON_PITCHES

# The mean of about this many outings in a row has half of one outing's drift. It was chosen on
# 2021 and 2022, and serves for starters and relievers alike.
DRIFT_OUTINGS = 10


class Level(NamedTuple):
    """Expressions for a level's posterior mean and variance, and its variance among pitchers."""

    mean: pl.Expr
    variance: pl.Expr
    among_pitchers: pl.Expr


@dataclass(frozen=True)
class LevelPrior:
    mean: float
    variance: float  # of pitchers' lasting levels
    noise: float  # the mean of n pitches has sampling variance this / n
    drift: float  # the variance of one outing's drift

    @classmethod
    def fit(cls, outings: pl.DataFrame, value: pl.Expr, drifts: bool = True) -> Self:
        """Fit by moments. Unless the value `drifts`, all that outlasts an outing is his level."""
        rows = outings.sort(OUTING[::-1]).select("pitcher_id", N_PITCHES, value=value)
        who = np.unique(rows["pitcher_id"].to_numpy(), return_inverse=True)[1]
        n, x = rows["n_pitches_test"].to_numpy().astype(float), rows["value"].to_numpy()
        # Neighbours share their drift, so the steps between them show the noise alone.
        steps = (np.diff(x) ** 2 / (1 / n[1:] + 1 / n[:-1]))[np.diff(who) == 0]
        noise = steps.sum() / max(len(steps), 1)
        count, pitches = np.bincount(who), np.bincount(who, n)
        means, kept = np.bincount(who, n * x) / pitches, _drift_kept(count)
        excess = (n * (x - means[who]) ** 2).sum() - noise * (count - 1).sum()
        drift = max(0.0, excess / max((pitches * (1 - kept)).sum(), 1)) if drifts else 0.0
        long = pitches >= min(SEASON_PITCHES, np.median(pitches))
        sampling = (noise / pitches + drift * kept)[long].mean()
        spread = means[long].var()
        # However little is seen of them, pitchers are never taken to be all alike.
        return cls(means[long].mean(), max(spread - sampling, 0.05 * spread, 1e-12), noise, drift)

    def predict(self, value: pl.Expr) -> Level:
        """Estimate the level behind `value`, which is the mean over a pool of outings."""
        sampling = self.noise / N_PITCHES + self.drift * _drift_kept(N_OUTINGS)
        weight = self.variance / (self.variance + sampling)
        mean = self.mean + weight * (value - self.mean)
        return Level(mean, (1 - weight) * self.variance, pl.lit(self.variance))


@dataclass(frozen=True)
class RolePriors:
    """A prior for each role. Relievers differ among themselves far more than starters do."""

    starter: LevelPrior
    reliever: LevelPrior

    @classmethod
    def fit(cls, outings: pl.DataFrame, value: pl.Expr, drifts: bool = True) -> Self:
        """A role with too few pitchers gets everyone's prior."""
        starts = pl.col("start_share").mean().over("pitcher_id") >= 0.5
        roles = (outings.filter(starts), outings.filter(~starts))
        enough = (
            rows if rows["pitcher_id"].n_unique() >= FEWEST_PITCHERS else outings for rows in roles
        )
        return cls(*(LevelPrior.fit(rows, value, drifts) for rows in enough))

    def predict(self, value: pl.Expr) -> Level:
        share = pl.col("start_share").fill_null(0.5)
        both = zip(self.starter.predict(value), self.reliever.predict(value), strict=True)
        return Level(*(share * starter + (1 - share) * reliever for starter, reliever in both))


def _drift_kept(outings: Any) -> Any:
    return 1 / (1 + (outings - 1) / DRIFT_OUTINGS)
