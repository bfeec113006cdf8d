"""Write a table for spreadsheets and other programs."""

from pathlib import Path

import polars as pl
import polars.selectors as cs

from deception_assets.errors import InputError
from deception_assets.store.files import drafted

# A spreadsheet runs a cell that starts so. The site's downloads use the same pattern.
FORMULA = r"^(\s*[=+\-@]|[\t\r])"


def check_target(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".parquet"):
        raise InputError(
            f"An output file must end in .csv or .parquet, and {path.name!r} does not."
        )
    if path.is_dir():
        raise InputError(f"The output must be a file, and {path} is a folder.")


def write_table(rows: pl.LazyFrame, path: Path, simulated: bool) -> int:
    """Write all of `rows` or nothing, as the path's suffix says, and return how many."""
    if simulated:
        rows = rows.with_columns(simulated=True)
    with drafted(path) as draft:
        if path.suffix.lower() == ".csv":
            flat(rows).with_columns(cs.string().str.replace(FORMULA, "'${1}")).sink_csv(draft)
        else:
            rows.sink_parquet(draft)
    return rows.select(pl.len()).collect().item()


def flat(rows: pl.LazyFrame) -> pl.LazyFrame:
    """With lists as JSON, bytes as Base64, and codes as plain text."""
    nested = cs.expand_selector(rows, cs.nested())
    return rows.with_columns(
        cs.binary().bin.encode("base64"),
        (cs.enum() | cs.categorical()).cast(pl.String),
        *(
            pl.struct(v=name).struct.json_encode().str.slice(len('{"v":')).str.head(-1).alias(name)
            for name in nested
        ),
    )
