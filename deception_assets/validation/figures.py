"""One row of the validation table, and the statistics behind most rows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from deception_assets.unpredictability.terms import Z_95

FEWEST = 10  # pitchers behind a figure
ROLES = ("starter", "reliever")


class Estimate(NamedTuple):
    """A value, its 95% interval if it has one, and the size of its sample."""

    value: float
    low: float | None
    high: float | None
    n: int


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
    rows: pl.DataFrame, a: str, b: str, held_fixed: Sequence[str] = ()
) -> Estimate | None:
    """Pearson's r, partial if anything is held fixed, with Fisher's interval.

    A pitcher's rows are not independent, so the interval counts each pitcher once.
    """
    rows = rows.select("pitcher_id", *held_fixed, a, b).drop_nulls()
    pitchers = rows["pitcher_id"].n_unique() - len(held_fixed)
    if pitchers < FEWEST:
        return None
    given = np.array([column.to_numpy() for column in rows.get_columns()[1:]], float)
    left = given - given.mean(axis=1, keepdims=True)

    def varies(row: int) -> bool:
        return bool(left[row].std() > 1e-9 * np.abs(given[row]).max())

    for row in filter(varies, range(len(held_fixed))):
        control = left[row] / np.sqrt((left[row] ** 2).sum())
        left[row + 1 :] -= (left[row + 1 :] * control).sum(axis=1, keepdims=True) * control
    if not (varies(-2) and varies(-1)):
        return None
    r = (left[-2] * left[-1]).mean() / (left[-2].std() * left[-1].std())
    return fisher(r, pitchers)._replace(n=rows.height)


def fisher(r: float, n: int) -> Estimate:
    z, margin = np.arctanh(np.clip(r, -1 + 1e-12, 1 - 1e-12)), Z_95 / np.sqrt(n - 3)
    return Estimate(r, np.tanh(z - margin), np.tanh(z + margin), n)


def squared(r: Estimate | None) -> Estimate | None:
    if r is None or r.low is None or r.high is None:
        return None
    near, far = sorted([r.low**2, r.high**2])
    return Estimate(r.value**2, 0.0 if r.low < 0 < r.high else near, far, r.n)


def ratio(outings: pl.DataFrame, top: pl.Expr, bottom: pl.Expr) -> Estimate | None:
    """Divide one total over the outings by another."""
    tops, bottoms = outings.select(top=top, bottom=bottom).to_numpy().T
    pitches = int(outings["n_pitches_test"].sum())
    return ratio_of_sums(outings["pitcher_id"].to_numpy(), tops, bottoms, pitches)


def ratio_of_sums(
    pitchers: np.ndarray, tops: np.ndarray, bottoms: np.ndarray, n: int
) -> Estimate | None:
    """Divide one sum by another, with an interval that takes pitchers as the units."""
    runs = np.flatnonzero(np.diff(pitchers, prepend=-1))  # long, where rows are single pitches
    _, who = np.unique(pitchers[runs], return_inverse=True)
    a, b = (np.bincount(who, np.add.reduceat(v, runs, dtype=float)) for v in (tops, bottoms))
    if np.count_nonzero(b) < FEWEST:
        return None
    value = a.sum() / b.sum()
    margin = Z_95 * (a - value * b).std(ddof=1) * np.sqrt(len(a)) / abs(b.sum())
    return Estimate(value, value - margin, value + margin, n)
