"""One row of the validation table, and the statistics behind most rows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from deception_assets.forecast.accuracy import Estimate
from deception_assets.unpredictability.terms import Z_95

FEWEST = 10  # pitchers behind a figure
ROLES = ("starter", "reliever")


class Figure(NamedTuple):
    """A row of the table. One without an estimate had too little data, and is left out."""

    section: str
    group: str
    subject: str
    measure: str
    estimate: Estimate | None
    x: float | None = None


def by_role(rows: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame]]:
    yield "all", rows
    for role in ROLES:
        yield role, rows.filter(role=role)


def correlation(
    rows: pl.DataFrame, a: str, b: str, controls: Sequence[str] = ()
) -> Estimate | None:
    """Return Pearson's r of columns `a` and `b`, partial on `controls`, with Fisher's interval.

    A pitcher's rows are not independent, so the interval counts each pitcher once.
    """
    rows = rows.select("pitcher_id", *controls, a, b).drop_nulls()
    pitchers = rows["pitcher_id"].n_unique() - len(controls)
    if pitchers < FEWEST:
        return None
    values = np.array([column.to_numpy() for column in rows.get_columns()[1:]], float)
    residuals = values - values.mean(axis=1, keepdims=True)

    def varies(row: int) -> bool:
        return bool(residuals[row].std() > 1e-9 * np.abs(values[row]).max())

    for row in filter(varies, range(len(controls))):
        control = residuals[row] / np.sqrt((residuals[row] ** 2).sum())
        residuals[row + 1 :] -= (residuals[row + 1 :] * control).sum(
            axis=1, keepdims=True
        ) * control
    if not (varies(-2) and varies(-1)):
        return None
    r = (residuals[-2] * residuals[-1]).mean() / (residuals[-2].std() * residuals[-1].std())
    return fisher(r, pitchers)._replace(n=rows.height)


def fisher(r: float, n: int) -> Estimate:
    """Give a correlation of `n` units its 95% interval, by Fisher's z transformation."""
    z, margin = np.arctanh(np.clip(r, -1 + 1e-12, 1 - 1e-12)), Z_95 / np.sqrt(n - 3)
    return Estimate(r, np.tanh(z - margin), np.tanh(z + margin), n)


def squared(r: Estimate | None) -> Estimate | None:
    if r is None or r.low is None or r.high is None:
        return None
    near, far = sorted([r.low**2, r.high**2])
    return Estimate(r.value**2, 0.0 if r.low < 0 < r.high else near, far, r.n)


def ratio(outings: pl.DataFrame, numerator: pl.Expr, denominator: pl.Expr) -> Estimate | None:
    """Divide one total over the outings by another."""
    numerators, denominators = (
        outings.select(numerator=numerator, denominator=denominator).to_numpy().T
    )
    pitches = int(outings["n_pitches_test"].sum())
    return ratio_of_sums(outings["pitcher_id"].to_numpy(), numerators, denominators, pitches)


class Linearised(NamedTuple):
    """A ratio of sums, and each pitcher's part in its error, by the delta method."""

    value: float
    errors: np.ndarray

    def estimate(self, n: int) -> Estimate:
        margin = Z_95 * self.errors.std(ddof=1) * np.sqrt(len(self.errors))
        return Estimate(self.value, self.value - margin, self.value + margin, n)

    def less(self, other: "Linearised") -> "Linearised":
        """Subtract a ratio of the same pitchers, so that the noise that they share cancels."""
        return Linearised(self.value - other.value, self.errors - other.errors)


def linearised_ratio(
    pitchers: np.ndarray, numerators: np.ndarray, denominators: np.ndarray
) -> Linearised | None:
    _, who = np.unique(pitchers, return_inverse=True)
    a, b = (np.bincount(who, values) for values in (numerators, denominators))
    if np.count_nonzero(b) < FEWEST:
        return None
    value = a.sum() / b.sum()
    return Linearised(value, (a - value * b) / b.sum())


def ratio_of_sums(
    pitchers: np.ndarray, numerators: np.ndarray, denominators: np.ndarray, n: int
) -> Estimate | None:
    """Divide one sum by another, with a delta-method interval that is clustered by pitcher."""
    found = linearised_ratio(pitchers, numerators, denominators)
    return found.estimate(n) if found else None
