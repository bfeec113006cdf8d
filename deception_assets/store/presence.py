"""Tell running work from killed work, whose marker file stays though its lock is free."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from deception_assets.store.files import discard
from deception_assets.store.folder import Store


@contextmanager
def holding(store: Store, kind: str, name: str) -> Iterator[None]:
    """Mark work as under way in this process."""
    lock = store.lock(kind, name)
    mark = Path(lock.lock_file).with_suffix(".busy")
    try:
        with lock:
            mark.touch()
            try:
                yield
            finally:
                discard(mark)
    finally:
        discard(Path(lock.lock_file))


def abandoned(store: Store, kind: str) -> Iterator[str]:
    """Yield the names of work whose process died, and remove each one's marker afterwards."""
    for mark in (store.root / "locks").glob(f"{kind}-*.busy"):
        with suppress(Timeout):
            # Not `store.lock`, which would let this process in to its own work.
            with FileLock(mark.with_suffix(".lock"), timeout=0):
                if mark.exists():
                    yield mark.stem.removeprefix(f"{kind}-")
                discard(mark)
            discard(mark.with_suffix(".lock"))


def is_held(store: Store, name: str) -> bool:
    with suppress(Timeout), store.lock(name).acquire(timeout=0):
        return False
    return True
