"""A table's columns: declared once, for the checks, the UI and the docs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from deception_assets.errors import DeceptionError

ROUNDING = 1e-9  # a last-bit error at the end of a range is no reason to lose a season


class SchemaError(DeceptionError):
    """A table broke its schema, so it was not written."""


@dataclass(frozen=True)
class Column:
    name: str
    dtype: pl.DataType | type[pl.DataType]
    doc: str
    nullable: bool = False
    between: tuple[float, float] | None = None
    among: Sequence[str] | None = None


def in_columns(frame: pl.DataFrame, columns: Sequence[Column]) -> pl.DataFrame:
    """Return exactly `columns`, in their types and with a blank for each NaN."""
    frame = frame.select(pl.col(c.name).cast(c.dtype) for c in columns)
    return frame.with_columns(pl.col(pl.Float32, pl.Float64).fill_nan(None))


def conform(
    label: str, frame: pl.DataFrame, columns: Sequence[Column], key: Sequence[str]
) -> pl.DataFrame:
    """Validate `frame`, and return it with exactly `columns`, sorted by its unique `key`."""
    if absent := [c.name for c in columns if c.name not in frame.columns]:
        raise SchemaError(f"{label} was not written: it lacks the columns {', '.join(absent)}.")
    frame = in_columns(frame, columns)
    if not _in_order(frame, key):  # most large tables are, and a sort would copy them
        frame = frame.sort(key)
    faults = list(_faults(columns, key))
    counts = frame.select(wrong.sum().alias(str(at)) for at, (_, _, wrong) in enumerate(faults))
    if total := sum(counts.row(0)):
        first = "; ".join(
            f"{' and '.join(names)} {fault}: {frame.select(pl.col(names).filter(wrong)).row(0)}"
            for (names, fault, wrong), count in zip(faults, counts.row(0), strict=True)
            if count
        )
        raise SchemaError(f"{label} was not written: {total} values break its schema ({first}).")
    return frame


def _in_order(frame: pl.DataFrame, key: Sequence[str]) -> bool:
    """Tell whether each row's key is known to be above the one before."""
    rises = pl.lit(False)
    for now in map(pl.col, reversed(key)):
        rises = (now > now.shift()) | ((now == now.shift()) & rises)
    return bool(frame.select(rises.fill_null(False).slice(1).all()).item())


def _faults(
    columns: Sequence[Column], key: Sequence[str]
) -> Iterator[tuple[Sequence[str], str, pl.Expr]]:
    """Yield each way in which rows in key order can be wrong: where, how, and which rows."""
    same = pl.all_horizontal(pl.col(name).eq_missing(pl.col(name).shift()) for name in key)
    yield key, "must not repeat", same & (pl.int_range(pl.len()) > 0)
    for column in columns:
        names, values = [column.name], pl.col(column.name)
        if not column.nullable:
            yield names, "must not be blank", values.is_null()
        if column.among:
            yield names, "must be a known value", ~values.is_in(column.among)
        if column.between:
            low, high = column.between
            inside = values.is_between(low - ROUNDING, high + ROUNDING)
            yield names, f"must be from {low} to {high}", ~inside
