"""Write a file or a folder whole, and hash a file once."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

DRAFT = ".draft"  # ends the name of whatever is half written


def replace_file(path: Path, content: bytes | memoryview) -> None:
    """Write all of `content` or nothing. The caller holds a lock on `path`."""
    draft = path.with_name(path.name + DRAFT)
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """An empty folder to fill, which then takes the place of `path`. The caller holds a lock."""
    draft = path.with_name(path.name + DRAFT)
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        yield draft
        if path.exists():
            shutil.rmtree(path)
        draft.rename(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def stamp(path: str) -> tuple[int, ...]:
    """Changes whenever the file does, so it can key a cache."""
    stat = os.stat(path)  # noqa: PTH116 - called for thousands of dates, and Path is slow
    return stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


def sha256(path: str) -> str:
    return _sha256(path, stamp(path))


def first_damaged(folder: Path, hashes: dict[str, str]) -> str | None:
    """What is wrong with the first of these files that is not as its hash says."""
    for name, expected in hashes.items():
        try:
            if sha256(f"{folder}/{name}") != expected:
                return f"{name} is damaged"
        except FileNotFoundError:
            return f"{name} is missing"
    return None


@lru_cache(maxsize=1 << 15)
def _sha256(path: str, _: tuple[int, ...]) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
