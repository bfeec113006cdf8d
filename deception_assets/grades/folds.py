"""Pitchers are split in two, and each half is scored by models that learnt from the other."""

from collections.abc import Callable
from typing import TypeVar

import polars as pl
from threadpoolctl import threadpool_limits

from deception_assets.grades import terms
from deception_assets.numerics.threads import in_threads

T = TypeVar("T")

FOLDS = (0, 1)
FOLD = pl.col("pitcher_id") % len(FOLDS)


def each_fold(work: Callable[[int], T]) -> list[T]:
    """Fit the folds side by side, each on one thread, so that no sum depends on the cores."""
    with threadpool_limits(1, "blas"):
        return in_threads(work, FOLDS)


def groups_of(rows: pl.DataFrame) -> dict[str, pl.DataFrame]:
    parts = rows.partition_by("pitch_group", as_dict=True)
    return {group: parts[group,] for group in terms.GROUPS if (group,) in parts}
