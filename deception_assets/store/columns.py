"""A table's columns: declared once, for pandera, the UI and the docs."""

from collections.abc import Sequence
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
    # Most large tables come in order, which proves the key unique and saves a sorted copy.
    is_ordered = _in_order(frame, key)
    _validate(label, frame, columns, () if is_ordered else key)
    return frame if is_ordered else frame.sort(key)


def _in_order(frame: pl.DataFrame, key: Sequence[str]) -> bool:
    """Tell whether each row's key is known to be above the one before."""
    rises = pl.lit(False)
    for now in map(pl.col, reversed(key)):
        rises = (now > now.shift()) | ((now == now.shift()) & rises)
    return bool(frame.select(rises.fill_null(False).slice(1).all()).item())


def _validate(
    label: str, frame: pl.DataFrame, columns: Sequence[Column], unique: Sequence[str]
) -> None:
    import pandera.polars as pa

    def rules(column: Column) -> list[pa.Check]:
        found = [pa.Check.isin(column.among)] if column.among else []
        if column.between:
            low, high = column.between
            found.append(pa.Check.in_range(low - ROUNDING, high + ROUNDING))
        return found

    # The cast settled the types, and a column knows whether it has blanks. Each column that
    # pandera is given costs it time, so it gets only those that could be at fault.
    suspects = {c.name for c in columns if not c.nullable and frame[c.name].has_nulls()}
    doubtful = [c for c in columns if c.between or c.among or c.name in {*suspects, *unique}]
    schema = pa.DataFrameSchema(
        {c.name: pa.Column(checks=rules(c), nullable=c.nullable) for c in doubtful},
        unique=list(unique) or None,
    )
    try:
        schema.validate(frame.select(c.name for c in doubtful), lazy=True)
    except pa.errors.SchemaErrors as error:
        cases = error.failure_cases
        first = "; ".join(
            f"{case['column']} fails {case['check']} with {case['failure_case']}"
            for case in cases.head(5).iter_rows(named=True)
        )
        raise SchemaError(
            f"{label} was not written: {cases.height} values break its schema ({first})."
        ) from None
