"""Write a file or a folder whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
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
