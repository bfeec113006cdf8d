"""Prediction intervals, which depend on a pitcher's role and workload.

An error has three parts, whose variances add: the change in his talent and his league (`change`),
what a short record hides (`unknown`), and the luck of the batters he is yet to face (`luck`).
"""

import numpy as np
import polars as pl
from sklearn.linear_model import LinearRegression

from deception_assets.forecast.linear import Coefficients, fit_ridge, linear

TAILS = (0.1, 0.9)
# Intervals are for a pitcher who goes on to a season that a fantasy league would notice.
FEWEST_WORKLOAD = 0.19  # of the leader's innings: about 40
FEWEST_ERRORS = 200  # under which the tails of a few errors are worse than the usual ones
MOST_BATTERS = 800  # about the most that anyone faces in a season
# Over a few outings any ERA at all may come, so late in a season the interval is for this many.
FEWEST_BATTERS = 100

# What is fitted on MLB's 2015-21, for a model with too little to learn from.
USUAL_SPREADS = {
    "era": {"change": 0.055, "unknown": 0.0, "luck": 88.0, "low": -1.1, "high": 1.4},
    "k_pct": {"change": 0.0019, "unknown": 0.0068, "luck": 1.3, "low": -1.05, "high": 1.47},
    "bb_pct": {"change": 0.0019, "unknown": 0.0024, "luck": 0.9, "low": -1.09, "high": 1.42},
    "whip": {"change": 0.0074, "unknown": 0.0, "luck": 6.6, "low": -1.33, "high": 1.24},
}
USUAL_USAGE = {"intercept": 0.0041, "start_share": -0.0015, "workload": -0.001}


def fit_usage(pairs: pl.DataFrame) -> Coefficients:
    """Regress the reciprocal of next season's batters faced on role and workload."""
    if pairs.height < FEWEST_ERRORS:
        return USUAL_USAGE
    rows = pairs.with_columns(inverse=pl.col("next_length") / pl.col("next_batters"))
    return fit_ridge(rows, ("start_share", "workload"), "inverse", "next_length", penalty=1)


def fit_spread(pairs: pl.DataFrame, name: str, usage: Coefficients) -> dict[str, float]:
    """Fit the variance components of `name`'s errors, and their `TAILS` in standard deviations."""
    error = (pl.col(f"actual_{name}") - pl.col(f"{name}_forecast")) / _error_scale(name)
    rows = pairs.with_columns(error=error).drop_nulls("error")
    if rows.height < FEWEST_ERRORS:
        return USUAL_SPREADS[name]
    parts = rows.select(
        change=pl.lit(1.0), unknown=1 - pl.col("track_record"), luck=1 / pl.col("next_batters")
    )
    errors, weights = rows["error"].to_numpy(), rows["next_length"].to_numpy()
    variance = LinearRegression(positive=True, fit_intercept=False)
    variance.fit(parts.to_numpy(), errors**2, weights)
    spread = dict(zip(parts.columns, variance.coef_.tolist(), strict=True))
    scores = rows.select(pl.col("error") / _error_sd(spread, usage, pl.col("next_length")))
    low, high = np.quantile(scores["error"], TAILS, weights=weights, method="inverted_cdf")
    return spread | {"low": min(float(low), 0), "high": max(float(high), 0)}


def interval(
    name: str, spread: dict[str, float], usage: Coefficients, season_share: pl.Expr
) -> dict[str, pl.Expr]:
    """Return the ends of the 80% interval of `name`'s forecast, and its expected RMSE."""
    forecast = f"{name}_forecast"
    sd = _error_scale(name) * _error_sd(spread, usage, season_share)
    return {
        f"{forecast}_low": (pl.col(forecast) + spread["low"] * sd).clip(0),
        f"{forecast}_high": pl.col(forecast) + spread["high"] * sd,
        f"{forecast}_rmse": sd,
    }


def _error_scale(name: str) -> pl.Expr:
    """Scale errors by the root of the forecast, since a count's variance grows with its rate."""
    return pl.col(f"{name}_forecast").clip(1e-3).sqrt()


def _error_sd(spread: dict[str, float], usage: Coefficients, season_share: pl.Expr) -> pl.Expr:
    luck = linear(usage).fill_null(USUAL_USAGE["intercept"]).clip(1 / MOST_BATTERS) / season_share
    luck = luck.clip(upper_bound=1 / FEWEST_BATTERS)
    unknown = 1 - pl.col("track_record")
    return (spread["change"] + spread["unknown"] * unknown + spread["luck"] * luck).sqrt()
