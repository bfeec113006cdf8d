"""The data folder: `LEVEL/TABLE/PARTITION/` holds a manifest and the Parquet files it names.

Files are named by their content and the manifest is replaced last, in one rename. So a table and
its manifest change together, and a crash leaves at worst a file that nothing names.
"""

import hashlib
import io
import json
import os
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import polars as pl
from filelock import FileLock
from pydantic import ValidationError

from deception_assets.errors import DeceptionError, InputError, StaleError
from deception_assets.levels import Level
from deception_assets.store.columns import conform
from deception_assets.store.declare import Source, Table
from deception_assets.store.manifest import FORMAT_VERSION, File, Manifest, digest

MANIFEST = "manifest.json"
ROW_GROUP = 1 << 17


def data_folder() -> Path:
    return Path(os.environ.get("DECEPTION_DATA") or "data").expanduser().resolve()


class Store:
    def __init__(self, root: Path | None = None) -> None:
        self.root = root or data_folder()
        self._marker = self.root / "store.json"
        if self.root.exists() and not self.root.is_dir():
            raise InputError(f"The data folder {self.root} is a file. Set DECEPTION_DATA.")
        if (found := self._about().get("format_version", FORMAT_VERSION)) > FORMAT_VERSION:
            raise InputError(
                f"{self.root} was written by a newer Deception (format {found}; this one reads "
                f"up to {FORMAT_VERSION}). Upgrade, or set DECEPTION_DATA to another folder."
            )

    def _about(self) -> dict[str, Any]:
        try:
            return json.loads(self._marker.read_bytes()) if self._marker.exists() else {}
        except ValueError:
            raise DeceptionError(f"{self._marker} is damaged. Restore it from a backup.") from None

    @property
    def simulated(self) -> bool:
        return self._about().get("simulated", False)

    def admit(self, simulated: bool) -> None:
        """Call before adding data: a folder holds real data or simulated, never both."""
        with self.lock("folder"):
            if not self._marker.exists():
                about = {"format_version": FORMAT_VERSION, "simulated": simulated}
                replace_file(self._marker, json.dumps(about).encode())
        if self.simulated != simulated:
            held, new = ("simulated", "real") if self.simulated else ("real", "simulated")
            raise InputError(
                f"{self.root} holds {held} data, which never mixes with {new} data. "
                "Set DECEPTION_DATA to another folder."
            )

    def lock(self, *name: str) -> FileLock:
        """A lock between processes, which the system frees if its holder dies."""
        return FileLock(self.root / "locks" / f"{'-'.join(name)}.lock", is_singleton=True)

    def folder(self, level: Level, table: Table, partition: str) -> Path:
        return self.root / level / table.name / partition

    def partitions(self, level: Level, table: Table, prefix: str = "") -> list[str]:
        """Those that were written to, whether or not they are sound."""
        top = self.root / level / table.name
        names = [p.name for p in os.scandir(top) if p.is_dir()] if top.is_dir() else []
        return sorted(name for name in names if name.startswith(prefix))

    def manifest(self, level: Level, table: Table, partition: str) -> Manifest | None:
        """None if it is missing or unreadable."""
        path = f"{self.root}/{level}/{table.name}/{partition}/{MANIFEST}"
        try:
            return _parse(path, _stamp(path))
        except (FileNotFoundError, ValidationError):
            return None

    def manifests(self, level: Level, table: Table, prefix: str = "") -> dict[str, Manifest]:
        found = {p: self.manifest(level, table, p) for p in self.partitions(level, table, prefix)}
        return {partition: manifest for partition, manifest in found.items() if manifest}

    def damage(self, level: Level, table: Table, partition: str) -> str | None:
        """What is wrong with a stored partition's files, if anything."""
        manifest = self.manifest(level, table, partition)
        if manifest is None:
            return "its manifest is missing or damaged"
        return _damage(self.folder(level, table, partition), manifest)

    def scan(self, level: Level, table: Table, stored: Mapping[str, Manifest]) -> pl.LazyFrame:
        """The rows that these partitions' manifests describe. Says nothing of staleness."""
        paths = []
        for partition, manifest in stored.items():
            folder = self.folder(level, table, partition)
            if problem := _damage(folder, manifest):
                raise StaleError(
                    f"{level}/{table.name} {partition}: {problem}. "
                    "`deception verify` says how to mend it."
                )
            paths += [folder / file.name for file in manifest.files.values()]
        if not paths:
            return pl.LazyFrame(schema={c.name: c.dtype for c in table.columns})
        return pl.scan_parquet(paths, glob=False, hive_partitioning=False)

    def read(self, level: Level, source: Source, prefix: str) -> pl.LazyFrame:
        """A source's rows for a season, month or date; empty if none is stored."""
        return self.scan(level, source, self.manifests(level, source, prefix))

    def put(
        self, level: Level, source: Source, partition: str, rows: pl.DataFrame, **notes: Any
    ) -> bool:
        """Validate and store a source's partition, and say whether that changed anything."""
        rows = conform(f"{level}/{source.name} {partition}", rows, source.columns, source.key)
        before = self.manifest(level, source, partition)
        after = self.write(level, source, partition, [("all", rows)], Manifest(notes=notes))
        return after != before

    def write(
        self,
        level: Level,
        table: Table,
        partition: str,
        parts: Iterable[tuple[str, pl.DataFrame]],
        manifest: Manifest,
    ) -> Manifest:
        """Store `parts` beside the files that `manifest` already names, and drop all others."""
        folder = self.folder(level, table, partition)
        files = dict(manifest.files)
        with self.lock(level, table.name, partition):
            folder.mkdir(parents=True, exist_ok=True)
            for part, frame in parts:
                buffer = io.BytesIO()
                frame.rechunk().write_parquet(buffer, compression="lz4", row_group_size=ROW_GROUP)
                content = buffer.getbuffer()
                files[part] = File(sha256=hashlib.sha256(content).hexdigest(), rows=frame.height)
                replace_file(folder / files[part].name, content)
            manifest = manifest.model_copy(
                update={
                    "files": dict(sorted(files.items())),
                    "output_hash": digest({part: file.sha256 for part, file in files.items()}),
                    "simulated": self.simulated,
                }
            )
            text = json.dumps(manifest.model_dump(mode="json"), indent=1, sort_keys=True)
            replace_file(folder / MANIFEST, text.encode())
            self.sweep(level, table, partition)
        return manifest

    def sweep(self, level: Level, table: Table, partition: str) -> None:
        """Remove the files that a partition's manifest does not name."""
        with self.lock(level, table.name, partition):
            if manifest := self.manifest(level, table, partition):
                named = {MANIFEST, *(file.name for file in manifest.files.values())}
                for path in self.folder(level, table, partition).iterdir():
                    if path.name not in named:
                        path.unlink()


def replace_file(path: Path, content: bytes | memoryview) -> None:
    """Write all of `content` or nothing. The caller holds a lock on `path`."""
    draft = path.with_name("draft.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _damage(folder: Path, manifest: Manifest) -> str | None:
    for file in manifest.files.values():
        path = f"{folder}/{file.name}"
        try:
            if _sha256(path, _stamp(path)) != file.sha256:
                return f"{file.name} is damaged"
        except FileNotFoundError:
            return f"{file.name} is missing"
    return None


def _stamp(path: str) -> tuple[int, ...]:
    """Changes whenever the file does, so it can key a cache."""
    stat = os.stat(path)  # noqa: PTH116 - called for thousands of dates, and Path is slow
    return stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


@lru_cache(maxsize=1 << 14)
def _parse(path: str, _: tuple[int, ...]) -> Manifest:
    return Manifest.model_validate_json(Path(path).read_bytes())


@lru_cache(maxsize=1 << 14)
def _sha256(path: str, _: tuple[int, ...]) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
