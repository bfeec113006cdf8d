"""Medians of all that has come so far. Polars' rolling median takes over twice as long."""

from collections.abc import Sequence
from heapq import heappush, heappushpop

import numpy as np
import polars as pl
from numba import njit

from deception_assets.numerics.threads import in_threads


def medians_to_date(
    rows: pl.DataFrame, key: Sequence[str], measures: Sequence[str]
) -> pl.DataFrame:
    """Give the median of each measure, and the count `n`, for each `key` through each date."""
    days = (
        rows.select(*key, "game_date", row=pl.int_range(pl.len()))
        .drop_nulls(key)
        .group_by(*key, "game_date")
        .agg("row", today=pl.len())
        .sort(*key, "game_date")
        .with_columns(n=pl.cum_sum("today").over(key))
    )
    order = days["row"].explode().drop_nulls().to_numpy()
    stops, fresh = days["today"].cum_sum().to_numpy(), (days["n"] == days["today"]).to_numpy()

    def medians(name: str) -> pl.Series:
        values = rows[name].cast(pl.Float32).to_numpy()[order]
        return pl.Series(name, _running_medians(values, stops.astype(int), fresh), nan_to_null=True)

    return days.select(*key, "game_date", "n", *in_threads(medians, measures))


@njit(cache=True, nogil=True)
def _running_medians(values: np.ndarray, stops: np.ndarray, fresh: np.ndarray) -> np.ndarray:
    """Give the median up to each stop, skipping NaNs and starting again on each `fresh` stretch."""
    medians, start = np.full(len(stops), np.nan, np.float32), 0
    lower, upper = [values[0] for _ in range(0)], [values[0] for _ in range(0)]  # typed and empty
    for stretch, stop in enumerate(stops):
        if fresh[stretch]:
            lower.clear()
            upper.clear()
        # Both halves are heaps with the middle on top, so the lower one is negated.
        for value in values[start:stop]:
            if np.isnan(value):
                continue
            if len(lower) == len(upper):
                heappush(lower, -heappushpop(upper, value))
            else:
                heappush(upper, -heappushpop(lower, -value))
        if lower:
            medians[stretch] = -lower[0] if len(lower) > len(upper) else (upper[0] - lower[0]) / 2
        start = stop
    return medians
