"""Sums and means that come out the same on any number of threads.

Polars adds a group's floats in whatever order its threads finish, which moves the last bits.
Integers add exactly, so stored aggregates go through a grid of about 1e-9.
"""

import polars as pl

GRID = 2.0**30  # a power of two, or dividing by it would itself move the last bits


def total(values: str | pl.Expr) -> pl.Expr:
    """Sum finite values, skipping nulls. The sum is exact while it stays under 8e9."""
    return (_expr(values).cast(pl.Float64) * GRID).round().cast(pl.Int64).sum() / GRID


def mean(values: str | pl.Expr) -> pl.Expr:
    """Average finite values, skipping nulls. The mean is null if there are no values."""
    return (total(values) / _expr(values).count()).fill_nan(None)


def _expr(values: str | pl.Expr) -> pl.Expr:
    return pl.col(values) if isinstance(values, str) else values
