"""Write an answer's table or page to a user's file, whole or not at all."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import polars as pl
import polars.selectors as cs

from deception_assets.errors import DeceptionError, InputError
from deception_assets.store.files import drafted

# A spreadsheet runs a cell that starts so. The site's downloads use the same pattern.
FORMULA = r"^(\s*[=+\-@]|[\t\r])"
TABLES, PAGES = (".csv", ".parquet"), (".html", ".htm")

Targets = Path | str | Sequence[Path | str] | None


def check_targets(out: Targets, suffixes: Sequence[str] = (*TABLES, *PAGES)) -> list[Path]:
    """Return the files to write. One that can't be written is refused before any work is done."""
    targets = [Path(path) for path in ([out] if isinstance(out, Path | str) else out or ())]
    for target in targets:
        if target.suffix.lower() not in suffixes or target.is_dir():
            kinds = " or ".join(suffix for suffix in suffixes if suffix != ".htm")
            raise InputError(
                f"The output must be a file that ends in {kinds}, and {target} is not."
            )
        check_folder(target.parent)
    return targets


def check_folder(folder: Path) -> None:
    """Refuse a folder that can't be made, or can't be written in."""
    nearest = next(path for path in (folder.resolve(), *folder.resolve().parents) if path.exists())
    if not nearest.is_dir():
        raise InputError(f"--out must be in a folder, and {nearest} is a file.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"{nearest} is read-only. Give --out another place.")


def write_page(page: str, path: Path) -> None:
    with _writing(path) as file:
        file.write(page.encode())


def write_table(rows: pl.LazyFrame, path: Path) -> None:
    """Write CSV or Parquet, as the path's suffix says."""
    with _writing(path) as file:
        if path.suffix.lower() == ".csv":
            flat(rows).with_columns(cs.string().str.replace(FORMULA, "'${1}")).sink_csv(file)
        else:
            rows.sink_parquet(file)


@contextmanager
def _writing(path: Path) -> Iterator[BinaryIO]:
    try:
        with drafted(path) as draft, draft.open("wb") as file:
            yield file
    except (OSError, pl.exceptions.ComputeError) as error:  # polars wraps a failed write in either
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise DeceptionError(f"{path} could not be written ({cause}), and is as it was.") from None


def flat(rows: pl.LazyFrame) -> pl.LazyFrame:
    """Return the rows with lists as JSON, bytes as Base64, and codes as plain text."""
    nested = cs.expand_selector(rows, cs.nested())
    return rows.with_columns(
        cs.binary().bin.encode("base64"),
        (cs.enum() | cs.categorical()).cast(pl.String),
        *(
            pl.struct(v=name).struct.json_encode().str.slice(len('{"v":')).str.head(-1).alias(name)
            for name in nested
        ),
    )
