"""Dagster's SQLite event log, with its connections kept open.

As shipped it makes a new engine, compiles its statement and syncs the disk for every event, and a
run has hundreds. That took longer than scoring a night's games.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import Any

import sqlalchemy
from dagster._core.storage.event_log import SqliteEventLogStorage, SqlPollingEventWatcher


class EventLog(SqliteEventLogStorage):
    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> "EventLog":
        return cls(inst_data=inst_data, **config_value)

    @cached_property
    def _engine(self) -> Callable[[str], sqlalchemy.Engine]:
        return lru_cache(maxsize=4)(self._open)  # each run has a database of its own

    def _open(self, shard: str) -> sqlalchemy.Engine:
        with super()._connect(shard):  # creates the tables
            pass
        url = self.conn_string_for_shard(shard)
        engine = sqlalchemy.create_engine(url, connect_args={"timeout": 30})
        # A power cut may now lose the last events. The manifests, not the events, are the record.
        sqlalchemy.event.listen(engine, "connect", lambda c, _: c.execute("PRAGMA synchronous=1"))
        return engine

    @contextmanager
    def _connect(self, shard: str) -> Iterator[sqlalchemy.Connection]:
        with self._engine(shard).begin() as connection:
            yield connection

    # An open database's file doesn't change with each write, so the UI polls for new events.
    @cached_property
    def _poller(self) -> SqlPollingEventWatcher:
        return SqlPollingEventWatcher(self)

    def watch(self, run_id: str, cursor: str | None, callback: Any) -> None:
        self._poller.watch_run(run_id, cursor, callback)

    def end_watch(self, run_id: str, handler: Any) -> None:
        self._poller.unwatch_run(run_id, handler)

    def dispose(self) -> None:
        self._poller.close()
        del self._poller
