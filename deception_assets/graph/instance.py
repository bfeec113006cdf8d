"""The Dagster instance, which lives in the data folder unless DAGSTER_HOME names another."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import dagster as dg
from sqlalchemy.exc import DBAPIError

from deception_assets.errors import DeceptionError
from deception_assets.graph.home import configure, dagster_home
from deception_assets.store.files import discard
from deception_assets.store.folder import Store
from deception_assets.store.presence import abandoned, holding

MARK = ".deception/process"


@contextmanager
def open_instance(store: Store) -> Iterator[dg.DagsterInstance]:
    home = dagster_home(store)
    try:
        # Two processes creating the same tables at once would collide.
        with store.lock("instance"):
            instance = _load(home, ours=home.resolve() == store.root / "dagster")
        with instance, kept_open(instance):
            fail_dead_runs(store, instance)
            yield instance
    except DBAPIError as error:
        raise DeceptionError(
            f"Dagster's run history ({home}) can't be used: {str(error.orig).strip()}. Free some "
            "disk space, or start its database. If it is damaged, delete it: no data is kept there."
        ) from None


def _load(home: Path, ours: bool) -> dg.DagsterInstance:
    # Dagster can't finish a database that it was killed in the making of, so that starts again.
    unfinished = home / "being-created"
    if ours and (unfinished.exists() or not (home / "history").exists()):
        unfinished.touch()
        for name in ("history", "schedules"):
            shutil.rmtree(home / name, ignore_errors=True)
    configure(home)
    instance = dg.DagsterInstance.from_config(str(home))
    discard(unfinished)
    return instance


@contextmanager
def kept_open(instance: dg.DagsterInstance | None, run_id: str = "index") -> Iterator[None]:
    """Hold a connection to the event log, if that is in SQLite.

    Dagster connects anew for each event, and SQLite syncs to disk whenever its last one closes.
    """
    with ExitStack() as held:
        if instance and instance.is_persistent:
            folder = Path(instance.root_directory, "history", "runs")
            for path in filter(Path.exists, {folder / "index.db", folder / f"{run_id}.db"}):
                with suppress(sqlite3.Error):  # Dagster will say what is wrong with it
                    log = held.enter_context(closing(sqlite3.connect(path)))
                    log.execute("PRAGMA user_version")
        yield


@contextmanager
def alive(store: Store, run_id: str = "") -> Iterator[dict[str, str]]:
    """Mark this process as working on a run. A run yet to be made needs the tags yielded."""
    mark = f"{run_id}.{uuid4().hex}"
    with holding(store, "run", mark):
        yield {MARK: mark}


def fail_dead_runs(store: Store, instance: dg.DagsterInstance) -> None:
    """Fail the runs whose process was killed, or they would hold places in the queue for ever."""
    for mark in abandoned(store, "run"):
        run_id = mark.partition(".")[0]
        which = dg.RunsFilter(run_ids=[run_id]) if run_id else dg.RunsFilter(tags={MARK: mark})
        for run in instance.get_runs(which):
            if not run.is_finished:
                instance.report_run_failed(run, "Its process was killed.")
