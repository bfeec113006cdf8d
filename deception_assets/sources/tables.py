"""Read a table as people save it: CSV in any common dialect, compressed or not, Parquet or Arrow.

`sources.containers` finds the tables in folders, archives and workbooks.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import charset_normalizer
import polars as pl
import pyarrow as pa
import pyarrow.csv
import pyarrow.feather
import pyarrow.parquet

from deception_assets.errors import InputError
from deception_assets.sources.cells import LINE, NULLS

MAX_FILE_BYTES = 20 << 30  # also once unzipped; ten seasons of pitches are about 5 GB of CSV
BLOCK_BYTES = 1 << 20
BATCH_ROWS = 50_000
HEADER_LINES = 30  # how far down the header may be
SEPARATORS = "\t;|,"
TITLE = "text above the header"  # the name of a column that holds it, where there is any
LETTER = re.compile("[A-Za-z]")
COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\x28\xb5\x2f\xfd": "zstd"}
INDEX_NAME = re.compile(r"|unnamed: \d+|\.\.\.\d+|__index_level_\d+__")
REPEATED_NAME = re.compile(r"(.*) \(column \d+\)")
RAGGED_ROW = re.compile(r"Row #(\d+): Expected \d+ columns, got (\d+): (.*)", re.DOTALL)


class BadTable(InputError):
    """A CSV file is empty, or its rows don't fit its header. `columns` has the header, no rows."""

    def __init__(self, message: str, header: Sequence[str] = ()) -> None:
        super().__init__(message)
        names = dict.fromkeys(name.strip().lower() for name in header)
        self.columns = pl.DataFrame(schema=dict.fromkeys(names, pl.String))


def read_table(path: Path) -> pl.DataFrame:
    """Read a file's rows under lower-case names, with their `LINE`. A CSV's values are text."""
    return pl.concat(read_batches(path))


def read_batches(
    path: Path, name: Path | None = None, numbers: Collection[str] = ()
) -> Generator[pl.DataFrame, None, None]:
    """Read as `read_table` does, in one batch or more, so that memory stays flat.

    Errors call the file `name`, if it has another. In a long CSV, the columns that `numbers` names
    come as floats for as long as all of them are plainly spelled, which is twice as quick.
    """
    name = name or path
    with reading(name):
        check_size(name, path.stat().st_size)
        with path.open("rb") as file:
            magic = file.read(6)
        if magic.startswith(b"PAR1"):
            yield from _parquet_batches(path, name)
        elif magic == b"ARROW1":
            table = pyarrow.feather.read_table(path)
            yield from _typed_batches(name, table.to_batches(BATCH_ROWS))
        else:
            compression = next((c for m, c in COMPRESSIONS.items() if magic.startswith(m)), None)
            yield from _csv_batches(_inspect_csv(path, name, compression), numbers)


@contextmanager
def reading(name: Path, *errors: type[Exception]) -> Iterator[None]:
    """Turn a library's failure to read a file into a message."""
    try:
        yield
    except (OSError, EOFError, UnicodeError, csv.Error, pa.ArrowException, *errors) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0][:200]
        raise InputError(f"{name} can't be read: {cause}") from None


def tidy(frame: pl.DataFrame, names: list[str], first_line: int = 1) -> pl.DataFrame:
    """Name the columns and number the rows, and drop blank rows and index columns.

    Of columns whose names differ at most in case, the first has the name. See `columns_named`.
    """
    names = [name.strip() for name in names]
    counts = Counter(name.lower() for name in names)
    kept: dict[str, pl.Series] = {}
    for number, (column, name) in enumerate(zip(frame, names, strict=True), 1):
        if not INDEX_NAME.fullmatch(name.lower()) and name.lower() != LINE:
            kept.setdefault(name.lower(), column)
            if counts[name.lower()] > 1:
                kept[f"{name} (column {number})"] = column
    rows = pl.DataFrame(kept).with_row_index(LINE, first_line)
    if any(not column.has_nulls() for column in kept.values()):
        return rows
    return rows.filter(pl.any_horizontal(False, pl.exclude(LINE).is_not_null()))


def columns_named(frame: pl.DataFrame, name: str, exact: Iterable[str]) -> list[pl.Series]:
    """Return the differing columns that `name` may mean, preferring those spelled as in `exact`."""
    spellings = {
        column: found[1]
        for column in frame.columns
        if (found := REPEATED_NAME.fullmatch(column)) and found[1].lower() == name
    }
    likely = [column for column, spelling in spellings.items() if spelling in exact]
    columns = [frame[column].alias(name) for column in likely or spellings or [name]]
    columns = [column for column in columns if column.count()] or columns
    return [columns[0], *(c for c in columns[1:] if not _agree(c, columns[0]))]


def _agree(one: pl.Series, other: pl.Series) -> bool:
    return (one.cast(pl.String) == other.cast(pl.String)).all()


def from_grid(cells: pl.DataFrame) -> pl.DataFrame:
    """Convert a sheet of text, whose header may be below a title, to what `read_table` gives."""
    top = [[cell or "" for cell in row] for row in cells.head(HEADER_LINES).iter_rows()]
    header = max(range(len(top)), key=lambda number: _words(top[number]))
    cells = cells.with_columns(pl.when(~pl.col(c).is_in(NULLS)).then(c) for c in cells.columns)
    return _with_title(_data_rows(cells[header:], top[header], header + 1), top[:header])


def _with_title(rows: pl.DataFrame, above: list[list[str]]) -> pl.DataFrame:
    """Keep the rows above the header, with tabs between their cells. Rapsodo's name the pitcher."""
    title = "\n".join("\t".join(cells) for cells in above).strip()
    return rows.with_columns(pl.lit(title).alias(TITLE)) if title else rows


def check_size(name: Path, size: int, limit: int | None = None) -> None:
    if size > (limit := limit or MAX_FILE_BYTES):
        raise InputError(f"{name} is over the limit of {limit >> 30} GB. Split it.")


def _parquet_batches(path: Path, name: Path) -> Iterator[pl.DataFrame]:
    with pyarrow.parquet.ParquetFile(path) as file:
        yield from _typed_batches(name, file.iter_batches(BATCH_ROWS))


def _typed_batches(name: Path, batches: Iterable[pa.RecordBatch]) -> Iterator[pl.DataFrame]:
    line = 1
    for batch in batches:
        numbered = batch.rename_columns([str(i) for i in range(batch.num_columns)])
        yield tidy(pl.DataFrame(numbered), batch.schema.names, line)
        line += batch.num_rows
    if line == 1:
        raise InputError(f"{name} has no rows.")


@dataclass(frozen=True)
class _Csv:
    """A CSV file and how it is written."""

    path: Path
    name: Path  # what errors call it
    compression: str | None
    encoding: str
    separator: str
    header_line: int  # counted from 0
    header: list[str]
    above: list[list[str]]  # the cells of each line before the header
    is_long: bool

    def is_blank(self, line: str) -> bool:
        """A lone quote mark isn't blank, since it may close a value that spans lines."""
        return not line.strip(f' \t\r\n"\x1a{self.separator}') and line.count('"') % 2 == 0


class _RaggedRow(BadTable):
    """A row has more or fewer values than the header has names."""

    def __init__(self, file: _Csv, line: str, count: str, text: str) -> None:
        self.is_blank = file.is_blank(text.removesuffix("..."))  # Arrow shortens a long line
        super().__init__(
            f"{file.name}, line {line}: {count} values under {len(file.header)} column names "
            f"({text[:40]!r}). If the file was cut short, export it again; otherwise mend or "
            "delete that line.",
            file.header,
        )


def _csv_batches(file: _Csv, numbers: Collection[str]) -> Iterator[pl.DataFrame]:
    """Give each row once, though the file may be read again in a slower way that allows more."""
    last_line = 0
    for batch in _csv_readings(file, numbers):
        unseen = batch.filter(pl.col(LINE) > last_line) if last_line else batch
        if unseen.height:
            last_line = unseen[LINE][-1]
        yield _with_title(unseen, file.above)


def _csv_readings(file: _Csv, numbers: Collection[str]) -> Iterator[pl.DataFrame]:
    # Arrow's threads outlive a read that fails, and one that touches a Python object while Python
    # exits aborts the process. So Arrow gets no `invalid_row_handler`, and no `encoding`, for
    # which it would call Python's codecs. A plain copy of the file does the work of both.
    if file.encoding == "utf_8":
        try:
            yield from _utf8_readings(file, numbers)
            return
        except _RaggedRow as row:
            if not row.is_blank:
                raise
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield from _utf8_readings(_plain_copy(file, Path(folder, "copy.csv")), numbers)


def _utf8_readings(file: _Csv, numbers: Collection[str]) -> Iterator[pl.DataFrame]:
    if file.is_long and numbers:
        with suppress(pa.ArrowInvalid):
            yield from _parse_csv(file, file.header_line + 1, numbers)
            return
    yield from _parse_csv(file, file.header_line, ())


def _plain_copy(file: _Csv, path: Path) -> _Csv:
    """Copy the file to `path` as uncompressed UTF-8, with its blank lines made empty."""
    stream, size = pa.input_stream(file.path, file.compression), 0
    with (
        io.TextIOWrapper(stream, file.encoding, newline="") as text,
        path.open("w", encoding="utf-8", newline="") as copy,
    ):
        while line := text.readline(BLOCK_BYTES):
            size += copy.write("\r\n" if file.is_blank(line) else line)
            check_size(file.name, size)
    return replace(file, path=path, compression=None, encoding="utf_8")


def _inspect_csv(path: Path, name: Path, compression: str | None) -> _Csv:
    with pa.input_stream(path, compression) as stream:
        head = stream.read(4 * BLOCK_BYTES)
    if is_long := len(head) == 4 * BLOCK_BYTES:
        head = head.rstrip(bytes(range(128, 256)))  # the cut may have split a character
    readings = charset_normalizer.from_bytes(
        head, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"]
    )
    # Any UTF-8 can also be read as Windows-1252, and a short file's may even look better so.
    text = next((r for r in readings if r.encoding == "utf_8"), readings.best())
    if text is None:
        raise InputError(f"{name} is not CSV, Parquet, a workbook or an archive of them.")
    return _Csv(path, name, compression, text.encoding, *_find_header(name, str(text)), is_long)


def _parse_csv(file: _Csv, skip: int, numbers: Collection[str]) -> Iterator[pl.DataFrame]:
    columns = {
        str(i): pa.float64() if name.strip().lower() in numbers else pa.string()
        for i, name in enumerate(file.header)
    }
    line, size = skip + 1, 0
    pending: list[pa.RecordBatch] = []
    try:
        with pa.input_stream(file.path, file.compression) as stream:
            for block in pyarrow.csv.open_csv(
                stream,
                pyarrow.csv.ReadOptions(
                    use_threads=False,  # or the lines of ragged rows are unknown
                    block_size=BLOCK_BYTES,
                    skip_rows=skip,
                    column_names=list(columns),
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=file.separator, newlines_in_values=True, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=columns, null_values=NULLS, strings_can_be_null=True
                ),
            ):
                check_size(file.name, size := size + BLOCK_BYTES)
                if (rows := sum(piece.num_rows for piece in pending)) >= BATCH_ROWS:
                    yield _data_rows(_joined(pending), file.header, line)
                    line, pending = line + rows, []
                pending.append(block)
    except pa.ArrowInvalid as error:
        if ragged := RAGGED_ROW.search(str(error)):
            raise _RaggedRow(file, *ragged.groups()) from None
        raise
    yield _data_rows(_joined(pending), file.header, line)


def _joined(blocks: list[pa.RecordBatch]) -> pl.DataFrame:
    return pl.concat(map(pl.DataFrame, blocks), rechunk=False)


def _find_header(path: Path, text: str) -> tuple[str, int, list[str], list[list[str]]]:
    """Find the header, which is the row with the most words.

    Return the separator, the header's number and cells, and the cells of the rows above it.
    """
    lines = list(islice(io.StringIO(text.lstrip("\ufeff"), newline=None), HEADER_LINES))
    if not text.strip("\ufeff \t\r\n"):
        raise BadTable(f"{path} is empty.")

    def cells(line: str, separator: str) -> list[str]:
        return next(csv.reader([line[:100_000]], delimiter=separator), [])

    most, best = -1, (SEPARATORS[0], 0)
    for number, line in enumerate(lines):
        for separator in SEPARATORS:
            could_have_more = line.count(separator) >= most
            if could_have_more and (words := _words(cells(line, separator))) > most:
                most, best = words, (separator, number)
    separator, number = best
    *above, header = (cells(line, separator) for line in lines[: number + 1])
    return separator, number, header, above


def _words(cells: Sequence[str]) -> int:
    return sum(bool(LETTER.search(cell)) for cell in cells)


def _data_rows(cells: pl.DataFrame, names: list[str], line: int) -> pl.DataFrame:
    """Tidy the rows and drop the header, which recurs where exports were joined end to end."""
    rows = tidy(cells, names, line)
    if any(dtype != pl.String for dtype in cells.dtypes):  # a header would not have parsed
        return rows
    last = max((i for i, name in enumerate(names) if name.strip()), default=0)
    headers = cells.to_series(last).eq_missing(names[last]).arg_true() + line
    if headers.to_list() == [line]:  # as is usual, and a slice copies nothing
        return rows.slice(1)
    return rows.filter(~pl.col(LINE).is_in(headers.to_list())) if len(headers) else rows
