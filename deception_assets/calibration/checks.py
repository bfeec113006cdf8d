"""The record of what a model gave on the simulated league, and how two records are compared.

A column of numbers is kept as its count, mean and spread, and a few sums with random weights.
Two columns' sums differ by about the root mean square of their rows' differences, so a change
shows even where it leaves the mean as it was.
"""

import re
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl
from pydantic import BaseModel, ValidationError

from deception_assets.store.declare import Table

SUMS = 3
# As shares of a column's spread. Another CPU and BLAS moved predictions by up to 0.0003, and a
# network's weights by 0.005.
PREDICTION_TOLERANCE, PARAMETER_TOLERANCE = 0.002, 0.02
NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?")

Summaries = dict[str, tuple[float, ...]]  # by column: how far a figure may move, then each figure


class Check(BaseModel):
    """What one model gave when it was last known to be right."""

    models: str  # the hash of the shipped files that it speaks for
    code: str  # the hash of the code behind the fit and its predictions
    simulator: str  # the hash of the code that simulates the league
    fitted: Summaries  # the fit on the league, and its predictions
    shipped: Summaries  # the predictions with the shipped parameters

    @classmethod
    def read(cls, path: Path) -> Self | None:
        """Return None if the file is missing or unreadable."""
        try:
            return cls.model_validate_json(path.read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def write(self, path: Path) -> None:
        """Write a column to a line, so that a diff shows which ones moved."""
        path.write_bytes(f"{self.model_dump_json()}\n".replace('],"', '],\n"').encode())


def summarize(table: Table, rows: pl.DataFrame) -> Summaries:
    """Summarize each column of numbers. A model's parts differ in scale, so each has its own."""
    parts = {table.name: rows}
    if table.fit and rows.schema[table.key[0]] == pl.String:
        by_part = rows.partition_by(table.key[0], as_dict=True)
        parts = {f"{table.name}[{name}]": part for (name,), part in by_part.items()}
    columns = {
        f"{name}.{column.name}": _numbers(column, in_text=bool(table.fit))
        for name, part in parts.items()
        for column in part.drop(table.key)
    }
    tolerance = PARAMETER_TOLERANCE if table.fit else PREDICTION_TOLERANCE
    return {name: _summary(values, tolerance) for name, values in columns.items() if len(values)}


def _numbers(column: pl.Series, in_text: bool) -> np.ndarray:
    """Return the column's numbers, with NaN for a blank. A model may keep its own as JSON."""
    while column.dtype in (pl.List, pl.Array):
        column = column.explode()
    if column.dtype.is_numeric() or column.dtype == pl.Boolean:
        return column.cast(pl.Float64).to_numpy()
    if in_text and column.dtype == pl.String:
        return np.array(NUMBER.findall(" ".join(column.drop_nulls())), float)
    return np.array([])


def _summary(values: np.ndarray, tolerance: float) -> tuple[float, ...]:
    known = np.isfinite(values)
    if not known.any():
        return 0, 0
    # Unlike numpy's newer generators, this one promises the same numbers in every release.
    weights = np.random.RandomState(0).standard_normal((SUMS, len(values)))[:, known]
    values = values[known]
    mean, spread = values.mean(), values.std()
    sums = weights @ (values - mean) / np.sqrt(len(values))
    allowed = tolerance * max(spread, abs(mean) / 10, 1e-6)  # some columns have no spread
    figures = (float(f"{figure:.6g}") for figure in (mean, spread, *sums))
    return float(f"{allowed:.2g}"), len(values), *figures


def moved(was: Summaries, now: Summaries) -> list[str]:
    """Name the recorded columns that are gone or have changed. A new column is no change."""

    def agrees(name: str) -> bool:
        allowed, count, *figures = was[name]
        if name not in now or now[name][1] != count:
            return False
        return np.allclose(now[name][2:], figures, rtol=0, atol=allowed)

    return [name for name in was if not agrees(name)]
