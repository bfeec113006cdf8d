"""Find the tables in whatever a user names: files, workbooks, archives and folders."""

import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import IO

import polars as pl

from deception_assets.errors import InputError
from deception_assets.sources.tables import BadTable, check_size, from_grid, read_batches, reading

Table = tuple[Path, Iterator[pl.DataFrame]]  # its name, and its rows as `read_batches` gives them

MAX_WORKBOOK_BYTES = 1 << 30  # once unzipped, since a sheet is read whole
SUFFIXES = (
    ".csv", ".tsv", ".parquet", ".feather", ".arrow", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods",
    ".gz", ".bz2", ".zst", ".zip", ".tar", ".tgz",
)  # fmt: skip
MAYBE_TABLES = (".txt", "")
WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
# RuntimeError is zipfile's answer to a password, or to a compression that it lacks.
ARCHIVE_ERRORS = (zipfile.BadZipFile, tarfile.TarError, zlib.error, RuntimeError)


def tables_in(
    paths: Iterable[Path],
    wanted: Callable[[pl.DataFrame], bool],
    on_skip: Callable[[str], object],
    numbers: Collection[str] = (),
    skip_unwanted: bool = False,
) -> Iterator[Table]:
    """Yield each table. Read it to its end before asking for the next.

    A sheet or a text file among others is passed over unless its columns are `wanted`, and
    with `skip_unwanted` so is any other table in a folder or an archive. `on_skip` gets a sentence
    for everything that is passed over. `numbers` is as for `read_batches`.
    """
    search = _Search(wanted, on_skip, numbers, skip_unwanted)
    for path in paths:
        empty = True
        for table in search.folder(path) if path.is_dir() else search.file(path, path):
            empty = False
            yield table
        if empty:
            raise InputError(f"{path} holds no table that can be used.")


@dataclass(frozen=True)
class _Search:
    wanted: Callable[[pl.DataFrame], bool]
    on_skip: Callable[[str], object]
    numbers: Collection[str]
    skip_unwanted: bool

    def folder(self, folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Table]:
        above = (*above, folder.resolve())
        for path in sorted(folder.iterdir()):
            if _hidden(PurePath(path.name)):
                self.on_skip(f"Skipped {path}, which is hidden or temporary.")
            elif not path.is_dir():
                if self._may_be_table(path):
                    yield from self._among_others(path, path)
            elif path.resolve() not in above:  # a link may lead back up
                yield from self.folder(path, above)

    def file(self, path: Path, name: Path) -> Iterator[Table]:
        with reading(name, *ARCHIVE_ERRORS):
            with path.open("rb") as file:
                magic = file.read(4)
            if magic == OLD_EXCEL:
                yield from self._sheets(path, name, path.stat().st_size)
            elif magic.startswith(b"PK") and magic[2:] in (b"\x03\x04", b"\x05\x06"):
                with zipfile.ZipFile(path) as zipped:
                    size = sum(member.file_size for member in zipped.infolist())
                    if WORKBOOK_PARTS & set(zipped.namelist()):
                        yield from self._sheets(path, name, size)
                    else:
                        yield from self._members(path, name, _in_zip(zipped))
            elif name.name.lower().endswith((".tar", ".tgz", ".tar.gz", ".tar.bz2")):
                with tarfile.open(path) as archive:
                    yield from self._members(path, name, _in_tar(archive))
            else:
                yield name, read_batches(path, name, self.numbers)

    def _members(
        self, path: Path, name: Path, members: Iterator[tuple[str, int, IO[bytes]]]
    ) -> Iterator[Table]:
        if path != name:
            raise InputError(f"{name} is an archive inside an archive. Unpack the outer one.")
        with TemporaryDirectory(prefix="deception-") as folder:
            for number, (member, size, content) in enumerate(members):
                label = name / member.lstrip("/")
                if _hidden(PurePath(member)):
                    self.on_skip(f"Skipped {label}, which is hidden or temporary.")
                elif self._may_be_table(label):
                    check_size(label, size)
                    # Under a name of ours, since a member's own could point anywhere.
                    unpacked = Path(folder, f"{number}{label.suffix.lower()}")
                    with unpacked.open("wb") as file:
                        shutil.copyfileobj(content, file)
                    yield from self._among_others(unpacked, label)
                    unpacked.unlink()

    def _may_be_table(self, name: Path) -> bool:
        if not (known := name.suffix.lower() in (*SUFFIXES, *MAYBE_TABLES)):
            self.on_skip(f"Skipped {name}, which is not CSV, Parquet, a workbook or an archive.")
        return known

    def _among_others(self, path: Path, name: Path) -> Iterator[Table]:
        if name.suffix.lower() not in SUFFIXES:
            batches = read_batches(path, name, self.numbers)
            try:
                first = next(batches)
            except InputError as error:
                self.on_skip(f"Skipped: {error}")
                return
            yield from self._if_wanted(name, first, batches)
        elif self.skip_unwanted:
            for label, rest in self.file(path, name):
                try:
                    first = next(rest)
                except BadTable as error:
                    if self.wanted(error.columns):  # one of the user's own, which is damaged
                        raise
                    self.on_skip(f"Skipped: {error}")
                    continue
                yield from self._if_wanted(label, first, rest)
        else:
            yield from self.file(path, name)

    def _if_wanted(
        self, name: Path, first: pl.DataFrame, rest: Iterator[pl.DataFrame]
    ) -> Iterator[Table]:
        if self.wanted(first):
            yield name, chain([first], rest)
            return
        if isinstance(rest, Generator):
            rest.close()  # so that the file can be deleted
        self.on_skip(f"Skipped {name}, which has no columns that can be used.")

    def _sheets(self, path: Path, name: Path, size: int) -> Iterator[Table]:
        import fastexcel

        check_size(name, size, MAX_WORKBOOK_BYTES)
        with reading(name, fastexcel.FastExcelError):
            workbook = fastexcel.read_excel(path.read_bytes())
            for sheet in workbook.sheet_names:
                # As text, so that no column's type is guessed from its first rows.
                cells = workbook.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string")
                table = from_grid(cells.to_polars()) if cells.height else None
                if len(workbook.sheet_names) == 1 and table is not None:
                    yield name, iter([table])
                elif table is not None and self.wanted(table):
                    yield name / sheet, iter([table])
                else:
                    self.on_skip(f"Skipped {name / sheet}, which has no columns that can be used.")


def _hidden(path: PurePath) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in path.parts)


def _in_zip(archive: zipfile.ZipFile) -> Iterator[tuple[str, int, IO[bytes]]]:
    for member in archive.infolist():
        if not member.is_dir():
            with archive.open(member.filename) as content:
                yield member.filename, member.file_size, content


def _in_tar(archive: tarfile.TarFile) -> Iterator[tuple[str, int, IO[bytes]]]:
    for member in archive:
        if member.isfile() and (content := archive.extractfile(member)):
            yield member.name, member.size, content
