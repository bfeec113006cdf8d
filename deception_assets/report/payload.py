"""Tables as the site's scripts read them."""

import json
from collections.abc import Sequence
from typing import Any

import polars as pl
import polars.selectors as cs
from markupsafe import Markup

from deception_assets.report.fields import FIELDS

Payload = dict[str, Any]  # {"columns": names, "rows": a list of values for each}


def payload(rows: pl.DataFrame) -> Payload:
    return {"columns": rows.columns, "rows": _rounded(rows).rows()}


def payloads(rows: pl.DataFrame, key: str, wanted: Sequence[Any]) -> dict[Any, Payload]:
    """A payload for each of the `wanted` values of `key`, empty where it has no rows."""
    groups = _rounded(rows).rows_by_key(key)
    columns = rows.drop(key).columns
    return {value: {"columns": columns, "rows": groups.get(value, [])} for value in wanted}


def _rounded(rows: pl.DataFrame) -> pl.DataFrame:
    """Rounded once, to the digits that are shown, so that a page agrees with the terminal."""
    fields = {name: FIELDS[name] for name in cs.expand_selector(rows, cs.float())}
    return rows.with_columns(
        cs.date().cast(pl.String),
        *(
            pl.col(name).cast(pl.Float64).round((f.digits or 0) + 2 * (f.style == "percent"))
            for name, f in fields.items()
        ),
    )


def encode(value: Any) -> Markup:
    """JSON that is safe inside a script element: only `<` could end one."""
    return Markup(json.dumps(value, separators=(",", ":")).replace("<", "\\u003c"))
