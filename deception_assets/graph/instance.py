"""The Dagster instance, which lives in the data folder unless DAGSTER_HOME names another."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
from filelock import Timeout

from deception_assets.store.folder import Store, replace_file

CONFIG = """\
telemetry:
  enabled: false
concurrency:
  runs:
    max_concurrent_runs: 2  # a season needs up to 3 GB
"""


def dagster_home(store: Store) -> Path:
    home = Path(os.environ.get("DAGSTER_HOME") or store.root / "dagster")
    with store.lock("instance"):
        home.mkdir(parents=True, exist_ok=True)
        if not (home / "dagster.yaml").exists():
            replace_file(home / "dagster.yaml", CONFIG.encode())
    return home


def open_instance(store: Store) -> dg.DagsterInstance:
    # Two processes creating the same SQLite tables at once would collide.
    with store.lock("instance"):
        instance = dg.DagsterInstance.from_config(str(dagster_home(store)))
        fail_dead_runs(store, instance)
    return instance


@contextmanager
def alive(store: Store, run_id: str) -> Iterator[None]:
    """Hold a lock while working on a run. A lock file that nobody holds marks a killed run."""
    lock = store.lock("run", run_id, str(os.getpid()))
    with lock:
        try:
            yield
        finally:
            Path(lock.lock_file).unlink()


def fail_dead_runs(store: Store, instance: dg.DagsterInstance) -> None:
    """A killed run stays "started" for ever, holding a place in the queue, unless it is failed."""
    for path in (store.root / "locks").glob("run-*.lock"):
        try:
            with store.lock(path.stem).acquire(timeout=0):
                path.unlink(missing_ok=True)
        except Timeout:
            continue
        run = instance.get_run_by_id(path.stem.removeprefix("run-").rpartition("-")[0])
        if run and not run.is_finished:
            instance.report_run_failed(run, "Its process was killed.")
