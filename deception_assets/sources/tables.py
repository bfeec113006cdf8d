"""Read a table as people save it: CSV in any common dialect, gzipped or not, or Parquet."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import charset_normalizer
import polars as pl
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from deception_assets.errors import InputError
from deception_assets.sources.cells import LINE, NULLS, cast_columns

__all__ = ["LINE", "cast_columns", "read_batches", "read_table", "tidy"]

MAX_FILE_BYTES = 20 << 30  # also once unzipped; ten seasons of pitches are about 5 GB of CSV
BLOCK_BYTES = 4 << 20
BATCH_ROWS = 50_000
SEPARATORS = "\t;|,"
INDEX_NAME = re.compile(r"|unnamed: \d+|\.\.\.\d+|__index_level_\d+__")


def read_table(path: Path) -> pl.DataFrame:
    """The file's rows under lower-case names, and each row's `LINE`. A CSV's values are text."""
    return pl.concat(read_batches(path))


def read_batches(path: Path) -> Iterator[pl.DataFrame]:
    """`read_table` a piece at a time, so that memory stays flat. There is always one piece."""
    try:
        _check_size(path, path.stat().st_size)
        with path.open("rb") as file:
            magic = file.read(4)
        if magic in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
            raise InputError(f"{path} is a workbook or a zip file. Save or unpack it as CSV.")
        if magic == b"PAR1":
            yield from _parquet_batches(path)
        else:
            yield from _csv_batches(path, "gzip" if magic.startswith(b"\x1f\x8b") else None)
    except (OSError, UnicodeError, csv.Error, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or str(error)[:200]
        raise InputError(f"{path} can't be read: {cause}") from None


def tidy(frame: pl.DataFrame, names: list[str], first_line: int = 1) -> pl.DataFrame:
    """Name and number `frame`, less its blank rows and its index and repeated columns."""
    kept: dict[str, str] = {}
    for column, name in zip(frame.columns, names, strict=True):
        if not INDEX_NAME.fullmatch(name := name.strip().lower()):
            kept.setdefault(name, column)
    rows = frame.select(pl.Series(name, frame[column]) for name, column in kept.items())
    filled = pl.any_horizontal(False, pl.exclude(LINE).is_not_null())
    return rows.with_row_index(LINE, first_line).filter(filled)


def _check_size(path: Path, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES >> 30} GB. Split it.")


def _parquet_batches(path: Path) -> Iterator[pl.DataFrame]:
    with pyarrow.parquet.ParquetFile(path) as file:
        names, line = file.schema_arrow.names, 1
        for batch in file.iter_batches(BATCH_ROWS):
            numbered = batch.rename_columns([str(i) for i in range(len(names))])
            yield tidy(pl.DataFrame(numbered), names, line)
            line += batch.num_rows
        if line == 1:
            raise InputError(f"{path} has no rows.")


def _csv_batches(path: Path, compression: str | None) -> Iterator[pl.DataFrame]:
    with pa.input_stream(path, compression) as stream:
        head = stream.read(BLOCK_BYTES)
    if len(head) == BLOCK_BYTES:
        head = head.rstrip(bytes(range(128, 256)))  # the cut may have split a character
    text = charset_normalizer.from_bytes(
        head, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"]
    ).best()
    if text is None:
        raise InputError(f"{path} is not CSV, gzipped CSV or Parquet.")
    separator, skip, names = _find_header(path, str(text))
    columns = [str(i) for i in range(len(names))]
    ragged = []

    def skip_if_blank(row: pyarrow.csv.InvalidRow) -> str:
        if not row.text.strip(f' \t"\x1a{separator}'):
            return "skip"
        ragged.append(row)
        return "error"

    line, size = skip + 1, 0
    pending: list[pa.RecordBatch] = []
    try:
        with pa.input_stream(path, compression) as stream:
            for block in pyarrow.csv.open_csv(
                stream,
                pyarrow.csv.ReadOptions(
                    use_threads=False,  # or the lines of ragged rows are unknown
                    block_size=BLOCK_BYTES,
                    skip_rows=skip,
                    column_names=columns,
                    encoding=text.encoding.replace("utf_8", "utf8"),
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=separator,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                    invalid_row_handler=skip_if_blank,
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(columns, pa.string()),
                    null_values=NULLS,
                    strings_can_be_null=True,
                ),
            ):
                _check_size(path, size := size + BLOCK_BYTES)
                if (rows := sum(piece.num_rows for piece in pending)) >= BATCH_ROWS:
                    yield _data_rows(pending, names, line)
                    line, pending = line + rows, []
                pending.append(block)
    except pa.ArrowInvalid:
        if not ragged:
            raise
        raise InputError(
            f"{path}, line {ragged[0].number}: {ragged[0].actual_columns} values under "
            f"{len(names)} column names ({ragged[0].text[:40]!r}). If the file was cut short, "
            "export it again; otherwise mend or delete that line."
        ) from None
    yield _data_rows(pending, names, line)


def _find_header(path: Path, text: str) -> tuple[str, int, list[str]]:
    """The separator, the lines above the header, and the header: the row with the most words."""
    lines = list(islice(io.StringIO(text.lstrip("\ufeff"), newline=None), 30))
    splits = [
        (separator, number, next(csv.reader([line[:100_000]], delimiter=separator), []))
        for number, line in enumerate(lines)
        for separator in SEPARATORS
    ]
    if not text.strip("\ufeff \t\r\n"):
        raise InputError(f"{path} is empty.")
    return max(splits, key=lambda split: sum(bool(re.search("[A-Za-z]", c)) for c in split[2]))


def _data_rows(blocks: list[pa.RecordBatch], names: list[str], line: int) -> pl.DataFrame:
    """Without the header, which recurs where exports were joined end to end."""
    rows = pl.DataFrame(pa.Table.from_batches(blocks))
    last = max((i for i, name in enumerate(names) if name.strip()), default=0)
    is_header = rows[str(last)].eq_missing(names[last])
    return tidy(rows, names, line).filter(
        ~pl.col(LINE).is_in((is_header.arg_true() + line).to_list())
    )
