"""Tables as the site's scripts read them."""

from collections.abc import Sequence
from typing import Any

import polars as pl
import polars.selectors as cs
from markupsafe import Markup
from pydantic import TypeAdapter

from deception_assets.report.fields import FIELDS

JSON = TypeAdapter[Any](Any)  # several times as quick as the standard library's
Payload = dict[str, Any]  # {"columns": names, "rows": a list of values for each}


def payload(rows: pl.DataFrame) -> Payload:
    return {"columns": rows.columns, "rows": _rounded(rows).rows()}


def payloads(rows: pl.DataFrame, key: str, wanted: Sequence[Any]) -> dict[Any, Payload]:
    """A payload for each of the `wanted` values of `key`, empty where it has no rows."""
    groups = _rounded(rows).rows_by_key(key)
    columns = rows.drop(key).columns
    return {value: {"columns": columns, "rows": groups.get(value, [])} for value in wanted}


def with_ties(rows: pl.DataFrame, *within: str) -> pl.DataFrame:
    """Add `NAME_tie` for each number: its place among those that round to the same figure.

    A board then sorts as the unrounded values would, without having to load them.
    """
    names = [n for n in cs.expand_selector(rows, cs.float()) if not n.endswith(("_low", "_high"))]
    return rows.with_columns(
        pl.col(name).rank("dense").over(_round(name), *within).fill_null(0).alias(f"{name}_tie")
        for name in names
    )


def _round(name: str) -> pl.Expr:
    return pl.col(name).cast(pl.Float64).round(FIELDS[name].decimals)


def _rounded(rows: pl.DataFrame) -> pl.DataFrame:
    """Rounded once, to the digits that are shown, so that a page agrees with the terminal."""
    floats = cs.expand_selector(rows, cs.float())
    return rows.with_columns(cs.date().cast(pl.String), *map(_round, floats))


def data_file(value: Any) -> str:
    """Return a script that hands `value` to the page that asked for it."""
    return f"loaded({encode(value)});\n"


def encode(value: Any) -> Markup:
    """JSON that is safe inside a script element: only `<` could end one."""
    return Markup(JSON.dump_json(value).decode().replace("<", "\\u003c"))
