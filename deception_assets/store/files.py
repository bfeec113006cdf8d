"""Write a file or a folder whole."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import tenacity
from filelock import FileLock

DRAFT = ".draft"  # ends the name of whatever is half written
SCRATCH = re.compile(r"(\.deception-\w{8})(\.lock)?")  # a scratch folder, or its lock

# Windows won't move or replace a file while anyone has it open, which readers do for a moment.
retry_while_open = tenacity.retry(
    retry=tenacity.retry_if_exception_type(PermissionError),
    wait=tenacity.wait_exponential(0.01, max=0.5),
    stop=tenacity.stop_after_delay(5),
    reraise=True,
)


@contextmanager
def replacing(path: Path, draft: Path) -> Iterator[Path]:
    """Yield `draft` to be written, and then move it over `path` in one step."""
    try:
        yield draft
        retry_while_open(os.replace)(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def replace_file(path: Path, content: bytes | memoryview) -> None:
    """Write all of `content` or nothing. The caller holds a lock on `path`."""
    with replacing(path, path.with_name(path.name + DRAFT)) as draft, draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """Yield a place to write a user's file, which replaces `path` once it is whole."""
    target = path.resolve()
    with scratch_file(target.parent) as draft, replacing(target, draft):
        yield draft


@contextmanager
def scratch_file(folder: Path) -> Iterator[Path]:
    """Yield a path within `folder` that no other run uses, and clear those of killed runs.

    A run holds a lock for as long as its scratch folder exists, so a free lock means a dead run.
    """
    folder.mkdir(parents=True, exist_ok=True)
    for found in map(SCRATCH.fullmatch, (path.name for path in folder.glob(".deception-*"))):
        if found:
            with suppress(OSError), _owning(folder / found[1], timeout=0):
                pass
    with _owning(folder / f".deception-{uuid4().hex[:8]}", timeout=-1) as draft:
        draft.parent.mkdir()
        yield draft


@contextmanager
def _owning(scratch: Path, timeout: float) -> Iterator[Path]:
    """Lock a scratch folder, yield the path of its draft, and then remove all three."""
    lock, draft = FileLock(f"{scratch}.lock", timeout), scratch / "draft"
    lock.acquire()
    try:
        yield draft
    finally:
        with suppress(OSError):
            discard(draft)
            scratch.rmdir()
        lock.release()
        discard(Path(lock.lock_file))


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder to fill, which then becomes `path`. The caller holds a lock."""
    draft = path.with_name(path.name + DRAFT)
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        yield draft
        retry_while_open(os.rename)(draft, path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def discard(path: Path) -> None:
    """Remove a file that nothing needs. One that is still open on Windows waits for next time."""
    with suppress(FileNotFoundError, PermissionError):
        path.unlink()
