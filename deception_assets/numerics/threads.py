"""Use every core without letting their number change a result."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import polars as pl

T = TypeVar("T")
R = TypeVar("R")


def in_threads(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Call `work` on each item in a pool of threads, and return the results in order."""
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        return list(pool.map(work, items))


def side_by_side(*works: Callable[[], Any]) -> list[Any]:
    """Call several functions at once, and return their results in order."""
    return in_threads(lambda work: work(), works)
