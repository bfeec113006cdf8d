"""Show stored partitions in the UI while the rest are still being downloaded or imported."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Self

from deception_assets.sources.fetching import Stored
from deception_assets.store.folder import Store


class Recorder:
    """Loading Dagster and telling it of a season takes as long as writing it, so the two overlap.

    What was added is recorded even if the work stops halfway.
    """

    def __init__(self, store: Store) -> None:
        self._store, self._pool = store, ThreadPoolExecutor(1)
        self._queue: SimpleQueue[Stored | None] = SimpleQueue()
        self._work: Future[None] | None = None

    @property
    def started(self) -> bool:
        return self._work is not None

    def add(self, stored: Stored) -> None:
        self._queue.put(stored)
        self._work = self._work or self._pool.submit(self._record)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._queue.put(None)
        self._pool.shutdown()
        if self._work:
            self._work.result()

    def _record(self) -> None:
        from deception_assets.graph.launch import record_stored

        record_stored(self._store, self._locked())

    def _locked(self) -> Iterator[Stored]:
        """Yield each partition under its lock, since an import may come back to a date."""
        for level, source, partition in iter(self._queue.get, None):
            with self._store.lock(level, source.name, partition):
                yield level, source, partition
