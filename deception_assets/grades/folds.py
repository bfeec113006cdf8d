"""Pitchers are split in two, and each half is scored by models that learnt from the other."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import numpy as np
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


def mean_of_folds(
    predictions: Iterable[tuple[str, pl.Series, np.ndarray]], names: Sequence[str], n_pitches: int
) -> pl.DataFrame:
    """Average the folds' predictions into a column for each of `names`, blank where there is none.

    Each prediction is a name, a mask of shape (n_pitches,), and a value for each pitch in the mask.
    """
    sums, counts = ({name: np.zeros(n_pitches) for name in names} for _ in range(2))
    for name, mask, values in predictions:
        sums[name][mask.to_numpy()] += values
        counts[name][mask.to_numpy()] += 1
    return (pl.DataFrame(sums) / pl.DataFrame(counts)).fill_nan(None)


def groups_of(rows: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """Split the rows by pitch group, in the order of `terms.GROUPS`."""
    parts = rows.partition_by("pitch_group", as_dict=True)
    return {group: parts[group,] for group in terms.GROUPS if (group,) in parts}
