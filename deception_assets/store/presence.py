"""Tell living work from killed work: a dead process loses its lock, and leaves its mark."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from deception_assets.store.folder import Store


@contextmanager
def holding(store: Store, kind: str, name: str) -> Iterator[None]:
    """Mark work as under way in this process."""
    with store.lock(kind, name) as lock:
        mark = Path(lock.lock_file).with_suffix(".busy")
        mark.touch()
        try:
            yield
        finally:
            _forget(mark)


def abandoned(store: Store, kind: str) -> Iterator[str]:
    """The names of work whose process died. Each is forgotten once the caller has dealt with it."""
    for mark in (store.root / "locks").glob(f"{kind}-*.busy"):
        # Not `store.lock`, which would let this process in to its own work.
        with suppress(Timeout), FileLock(mark.with_suffix(".lock"), timeout=0):
            if mark.exists():
                yield mark.stem.removeprefix(f"{kind}-")
            _forget(mark)


def is_held(store: Store, name: str) -> bool:
    with suppress(Timeout), store.lock(name).acquire(timeout=0):
        return False
    return True


def _forget(mark: Path) -> None:
    mark.unlink(missing_ok=True)
    mark.with_suffix(".lock").unlink(missing_ok=True)
