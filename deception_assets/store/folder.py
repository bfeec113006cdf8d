"""The data folder: `LEVEL/TABLE/PARTITION/` holds a manifest and the Parquet files it names.

Files are named by their content and the manifest is replaced last, in one rename. So a table and
its manifest change together, and a crash leaves at worst a file that nothing names. A new partition
appears in one rename too, so one without a manifest has been damaged.
"""

import errno
import hashlib
import io
import json
import os
import re
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

import polars as pl
from filelock import FileLock
from pydantic import BaseModel, ValidationError

from deception_assets.errors import DeceptionError, InputError, StaleError
from deception_assets.levels import Level
from deception_assets.loading import stamp
from deception_assets.store import migration
from deception_assets.store.columns import conform
from deception_assets.store.declare import Source, Table
from deception_assets.store.files import DRAFT, discard, new_folder, replace_file, retry_while_open
from deception_assets.store.hashes import first_damaged, forget_hashes, hash_dates
from deception_assets.store.manifest import FORMAT_VERSION, File, Manifest, digest

MANIFEST = "manifest.json"
NO_MANIFEST = "its manifest is missing or damaged"
WRITERS = 3  # threads, since much of a write is spent waiting for the disk
ROW_GROUP = 1 << 17
PARTITION = re.compile(r"\d{4}(-\d\d-\d\d)?")  # a season or a date
OUR_FILE = re.compile(rf"[0-9a-f]{{16}}\.parquet|.+\{DRAFT}")


class About(BaseModel):
    """The folder's `store.json`."""

    format_version: int
    simulated: bool = False


def data_folder() -> Path:
    return Path(os.environ.get("DECEPTION_DATA") or "data").expanduser().resolve()


class Store:
    def __init__(self, root: Path | None = None) -> None:
        self.root = root or data_folder()
        self._marker = self.root / "store.json"
        if self.root.exists() and not self.root.is_dir():
            raise InputError(f"The data folder {self.root} is a file. Set DECEPTION_DATA.")
        if (found := self._about().format_version) > FORMAT_VERSION:
            raise InputError(
                f"{self.root} was written by a newer Deception (format {found}; this one reads "
                f"up to {FORMAT_VERSION}). Upgrade, or set DECEPTION_DATA to another folder."
            )
        # A folder has no store.json until it has data, but it may have a run history before that.
        if found < FORMAT_VERSION or (
            not self._marker.exists() and migration.names_old_event_log(self.root)
        ):
            self._migrate()

    def _migrate(self) -> None:
        """The new format is recorded last, so a migration that is cut short is done again."""
        try:
            with self.lock("folder"):
                about = self._about()
                if about.format_version < FORMAT_VERSION or not self._marker.exists():
                    migration.migrate(self)
                if about.format_version < FORMAT_VERSION:
                    about.format_version = FORMAT_VERSION
                    replace_file(self._marker, about.model_dump_json().encode())
        except OSError as error:
            if error.errno not in (errno.EROFS, errno.EACCES, errno.EPERM):
                raise
            raise DeceptionError(
                f"{self.root} was written by an older Deception and must be upgraded once, but it "
                f"can't be written to ({error.strerror}). Run any command on it as a user who may "
                "write there, or copy it and set DECEPTION_DATA to the copy."
            ) from None

    def _about(self) -> About:
        try:
            return About.model_validate_json(self._marker.read_bytes())
        except FileNotFoundError:
            return About(format_version=FORMAT_VERSION)
        except ValidationError:
            # Its true format is unknown, and the migration does a newer folder no harm.
            raise DeceptionError(
                f"{self._marker} is damaged. For a folder of real data, it should read "
                f"{About(format_version=1).model_dump_json()}"
            ) from None

    @property
    def simulated(self) -> bool:
        return self._about().simulated

    def admit(self, simulated: bool) -> None:
        """Refuse to mix real data with simulated. Call this before adding either."""
        with self.lock("folder"):
            if not self._marker.exists():
                about = About(format_version=FORMAT_VERSION, simulated=simulated)
                replace_file(self._marker, about.model_dump_json().encode())
        if self.simulated != simulated:
            held, new = ("simulated", "real") if self.simulated else ("real", "simulated")
            raise InputError(
                f"{self.root} holds {held} data, which never mixes with {new} data. "
                "Set DECEPTION_DATA to another folder."
            )

    def lock(self, *name: str) -> FileLock:
        """Return a lock between processes, which the system frees if its holder dies."""
        return FileLock(self.root / "locks" / f"{'-'.join(name)}.lock", is_singleton=True)

    def folder(self, level: Level, table: Table, partition: str) -> Path:
        return self.root / level / table.name / partition

    def partitions(self, level: Level, table: Table, prefix: str = "") -> list[str]:
        """List the stored partitions, including damaged ones."""
        top = self.root / level / table.name
        names = [p.name for p in os.scandir(top) if p.is_dir()] if top.is_dir() else []
        return sorted(
            name for name in names if name.startswith(prefix) and PARTITION.fullmatch(name)
        )

    def manifest(self, level: Level, table: Table, partition: str) -> Manifest | None:
        """Return a partition's manifest, or None if that is missing or unreadable."""
        path = f"{self.root}/{level}/{table.name}/{partition}/{MANIFEST}"
        try:
            return _parse(path, stamp(path))
        except (FileNotFoundError, ValidationError):
            return None

    def manifests(self, level: Level, table: Table, prefix: str = "") -> dict[str, Manifest]:
        found = {p: self.manifest(level, table, p) for p in self.partitions(level, table, prefix)}
        return {partition: manifest for partition, manifest in found.items() if manifest}

    def unreadable(self, level: Level, table: Table, prefix: str = "") -> list[str]:
        """List the partitions whose manifests are missing or unreadable."""
        stored = self.partitions(level, table, prefix)
        return [partition for partition in stored if not self.manifest(level, table, partition)]

    def damage(self, level: Level, table: Table, partition: str) -> str | None:
        """Say what is wrong with a stored partition's files, or return None if nothing is."""
        manifest = self.manifest(level, table, partition)
        if manifest is None:
            return NO_MANIFEST
        return first_damaged(self.folder(level, table, partition), manifest.hashes)

    def damaged(self, level: Level, table: Table, partition: str, problem: str) -> StaleError:
        """Return the error for a damaged partition, which gives the remedy."""
        remedy = "Run `deception refresh`."
        if isinstance(table, Source):
            remedy = f"Delete {self.folder(level, table, partition)} and import it again"
            download = f", or run `deception season {partition[:4]} --level {level}` to download it"
            remedy += f"{download if table.fetch else ''}."
        return StaleError(f"{level}/{table.name} {partition}: {problem}. {remedy}")

    def scan(self, level: Level, table: Table, stored: Mapping[str, Manifest]) -> pl.LazyFrame:
        """Scan the rows that these partitions' manifests describe, even if they are stale."""
        paths = []
        for partition, manifest in stored.items():
            folder = self.folder(level, table, partition)
            if problem := first_damaged(folder, manifest.hashes):
                raise self.damaged(level, table, partition, problem)
            paths += [folder / file.name for file in manifest.files.values()]
        schema = pl.Schema({c.name: c.dtype for c in table.columns})
        if not paths:
            return pl.LazyFrame(schema=schema)
        # A source is never rewritten, so a column that it gained later is blank in older files.
        return pl.scan_parquet(
            paths,
            glob=False,
            hive_partitioning=False,
            schema=schema if isinstance(table, Source) else None,
            missing_columns="insert",
        )

    def read(self, level: Level, source: Source, prefix: str) -> pl.LazyFrame:
        """Scan a source's rows of a season, month or date. There are none if it isn't stored."""
        for partition in self.unreadable(level, source, prefix):
            raise self.damaged(level, source, partition, NO_MANIFEST)
        return self.scan(level, source, self.manifests(level, source, prefix))

    def put(
        self,
        level: Level,
        source: Source,
        partition: str,
        rows: pl.DataFrame,
        conformed: bool = False,
        **notes: Any,
    ) -> bool:
        """Validate and store a source's partition, and say whether that changed anything.

        `conformed` rows come from `conform`, as when it is called once for many partitions.
        """
        if not conformed:
            rows = conform(f"{level}/{source.name} {partition}", rows, source.columns, source.key)
        sound = not self.damage(level, source, partition)
        before = self.manifest(level, source, partition) if sound else None
        manifest = Manifest(notes=notes, dates=hash_dates(rows) if source.by_date else {})
        after = self.write(level, source, partition, [("all", rows)], manifest)
        return not before or (after.files, after.notes) != (before.files, before.notes)

    def write(
        self,
        level: Level,
        table: Table,
        partition: str,
        parts: Iterable[tuple[str, pl.DataFrame]],
        manifest: Manifest,
    ) -> Manifest:
        """Store `parts` beside the files that `manifest` already names, and drop all others."""
        place, files = self.folder(level, table, partition), dict(manifest.files)
        with self.lock(level, table.name, partition):
            with nullcontext(place) if place.exists() else new_folder(place) as folder:
                files |= _write_parts(folder, parts)
                manifest = manifest.model_copy(
                    update={
                        "files": dict(sorted(files.items())),
                        "output_hash": _output_hash(files),
                        "simulated": self.simulated,
                    }
                )
                text = json.dumps(manifest.model_dump(mode="json"), indent=1, sort_keys=True)
                replace_file(folder / MANIFEST, text.encode())
            for path in self.orphans(level, table, partition):
                discard(path)
        return manifest

    def orphans(self, level: Level, table: Table, partition: str) -> list[Path]:
        """List the leftover files in a partition, which its manifest does not name."""
        if not (manifest := self.manifest(level, table, partition)):
            return []
        folder, named = self.folder(level, table, partition), manifest.hashes
        return [p for p in folder.iterdir() if p.name not in named and OUR_FILE.fullmatch(p.name)]


def _write_parts(folder: Path, parts: Iterable[tuple[str, pl.DataFrame]]) -> dict[str, File]:
    """A lone part is written here. Several go to threads, while the later ones are computed."""
    rest = iter(parts)
    first = list(islice(rest, 2))
    if len(first) < 2:
        return {part: _write_part(folder, rows) for part, rows in first}
    with ThreadPoolExecutor(WRITERS) as pool:
        writes = {part: pool.submit(_write_part, folder, rows) for part, rows in chain(first, rest)}
    return {part: write.result() for part, write in writes.items()}


def _write_part(folder: Path, rows: pl.DataFrame) -> File:
    buffer = io.BytesIO()
    rows.rechunk().write_parquet(buffer, compression="lz4", row_group_size=ROW_GROUP)
    file = File(sha256=hashlib.sha256(buffer.getbuffer()).hexdigest(), rows=rows.height)
    if first_damaged(folder, {file.name: file.sha256}):  # if it is there, a reader may have it open
        replace_file(folder / file.name, buffer.getbuffer())
    return file


def _output_hash(files: Mapping[str, File]) -> str:
    return digest({part: file.sha256 for part, file in files.items()})


def forget_what_was_read() -> None:
    """Have every manifest and file read from the disk again."""
    _parse.cache_clear()
    forget_hashes()


@lru_cache(maxsize=1 << 14)
def _parse(path: str, _: tuple[int, ...]) -> Manifest | None:
    manifest = Manifest.model_validate_json(retry_while_open(Path(path).read_bytes)())
    return manifest if manifest.output_hash == _output_hash(manifest.files) else None
