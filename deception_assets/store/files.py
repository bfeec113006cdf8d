"""Write a file or a folder whole, and hash a file once."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import tenacity

DRAFT = ".draft"  # ends the name of whatever is half written

# Windows won't move or replace a file while anyone has it open, which readers do for a moment.
patiently = tenacity.retry(
    retry=tenacity.retry_if_exception_type(PermissionError),
    wait=tenacity.wait_exponential(0.01, max=0.5),
    stop=tenacity.stop_after_delay(5),
    reraise=True,
)


def replace_file(path: Path, content: bytes | memoryview) -> None:
    """Write all of `content` or nothing. The caller holds a lock on `path`."""
    draft = path.with_name(path.name + DRAFT)
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        patiently(os.replace)(draft, path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """A place to write a user's file, which replaces `path` once it is whole. It needs no lock."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=".deception-") as scratch:
        yield Path(scratch, "draft")
        Path(scratch, "draft").replace(target)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """An empty folder to fill, which then becomes `path`. The caller holds a lock."""
    draft = path.with_name(path.name + DRAFT)
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        yield draft
        patiently(os.rename)(draft, path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def discard(path: Path) -> None:
    """Remove a file that nothing needs. One that is still open on Windows waits for next time."""
    with suppress(FileNotFoundError, PermissionError):
        path.unlink()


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
