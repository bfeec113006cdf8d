"""Linear models that are kept as plain numbers by name, and that cope with blank inputs."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler

Coefficients = dict[str, float]  # by input, and INTERCEPT
Moments = dict[str, dict[str, float]]  # by input: MEAN, SD and its correlation with each input
INTERCEPT, MEAN, SD = "intercept", "mean", "sd"

ROUNDS = 3  # of filling blanks and measuring again; blanks at the mean understate correlations
JITTER = 0.02  # added to the correlations' diagonal, since K-BB% is exactly K% less BB%


def fit_ridge(
    rows: pl.DataFrame, names: Sequence[str], target: str, weight: str, penalty: float
) -> Coefficients:
    """Fit a ridge on the standardized columns `names`, and return slopes in their own units.

    `target` and `weight` name columns of `rows`. A null input is taken to be average.
    """
    rows = rows.drop_nulls(target)
    names = [name for name in names if rows[name].drop_nulls().n_unique() > 1]
    values, weights = rows[target].to_numpy(), rows[weight].to_numpy()
    if not names:
        return {INTERCEPT: float(np.average(values, weights=weights))}
    inputs = _matrix(rows, names)
    scaler = StandardScaler().fit(inputs, sample_weight=weights)
    ridge = Ridge(penalty).fit(np.nan_to_num(scaler.transform(inputs)), values, weights)
    slopes = ridge.coef_ / scaler.scale_
    intercept = float(ridge.intercept_ - slopes @ scaler.mean_)
    return {INTERCEPT: intercept, **dict(zip(names, slopes.tolist(), strict=True))}


def fit_logit(
    rows: pl.DataFrame, names: Sequence[str], target: str, weight: str, penalty: float
) -> Coefficients:
    """Fit as `fit_ridge` does a `target` that is a share, by a fractional logistic regression."""
    rows = rows.drop_nulls(target).filter(pl.col(weight) > 0)
    names = [name for name in names if varies(rows[name])]
    shares, weights = rows[target].clip(0, 1).to_numpy(), rows[weight].to_numpy()
    if not names or not 0 < shares.mean() < 1:
        mean = np.clip(np.average(shares, weights=weights), 1e-9, 1 - 1e-9)
        return {INTERCEPT: float(np.log(mean / (1 - mean)))}
    inputs = _matrix(rows, names)
    scaler = StandardScaler().fit(inputs, sample_weight=weights)
    z_scores = np.nan_to_num(scaler.transform(inputs))
    # Each row is in part a success and in part a failure.
    logit = LogisticRegression(C=1 / penalty, solver="newton-cholesky", tol=1e-8).fit(
        np.vstack([z_scores, z_scores]),
        np.repeat([1, 0], len(shares)),
        np.concatenate([weights * shares, weights * (1 - shares)]),
    )
    slopes = logit.coef_[0] / scaler.scale_
    intercept = float(logit.intercept_[0] - slopes @ scaler.mean_)
    return {INTERCEPT: intercept, **dict(zip(names, slopes.tolist(), strict=True))}


def logistic(log_odds: pl.Expr) -> pl.Expr:
    return 1 / (1 + (-log_odds).exp())


def varies(values: pl.Series) -> bool:
    return values.drop_nulls().round(9).n_unique() > 1


def linear(coefficients: Mapping[str, float]) -> pl.Expr:
    """Return the model's prediction, as an expression of the columns that it names."""
    terms = (pl.col(n) * slope for n, slope in sorted(coefficients.items()) if n != INTERCEPT)
    return sum(terms, pl.lit(coefficients.get(INTERCEPT, 0.0)))


def fit_moments(rows: pl.DataFrame, names: Sequence[str]) -> Moments:
    """Estimate the means, SDs and correlations that `impute` needs. No column may be constant."""
    if not names:
        return {}
    scaler = StandardScaler()
    z_scores = scaler.fit_transform(_matrix(rows, names))
    correlations = np.eye(len(names))
    for _ in range(ROUNDS):
        correlations = np.atleast_2d(
            np.corrcoef(_conditional_means(z_scores, correlations), rowvar=False)
        )
    return {
        name: {MEAN: float(mean), SD: float(sd), **dict(zip(names, row.tolist(), strict=True))}
        for name, mean, sd, row in zip(
            names, scaler.mean_, scaler.scale_, correlations, strict=True
        )
    }


def impute(rows: pl.DataFrame, moments: Moments) -> pl.DataFrame:
    """Fill each null input with its regression on the other inputs of its row.

    An average in its place would waste the weight that a model gave it, and under-use the rest.
    """
    if not (names := sorted(moments)):
        return rows
    mean, sd = (np.array([moments[name][term] for name in names]) for term in (MEAN, SD))
    correlations = np.array([[moments[a][b] for b in names] for a in names])
    filled = _conditional_means((_matrix(rows, names) - mean) / sd, correlations) * sd + mean
    return rows.with_columns(pl.DataFrame(filled, names, orient="row"))


def _conditional_means(z_scores: np.ndarray, correlations: np.ndarray) -> np.ndarray:
    filled = z_scores.copy()
    patterns, which = np.unique(np.isnan(z_scores), axis=0, return_inverse=True)
    for number, blank in enumerate(patterns):
        rows, known = which == number, ~blank
        among_known = correlations[np.ix_(known, known)] + JITTER * np.eye(known.sum())
        slopes = np.linalg.solve(among_known, correlations[np.ix_(known, blank)])
        filled[np.ix_(rows, blank)] = z_scores[np.ix_(rows, known)] @ slopes
    return filled


def _matrix(rows: pl.DataFrame, names: Sequence[str]) -> np.ndarray:
    return rows.select(pl.col(names).cast(pl.Float64)).to_numpy()
