"""The Celery app of a worker: `celery -A deception_assets.graph.worker worker -P solo`.

Celery never learns that a worker was killed with a task in hand, and its run would wait for ever.
So each task leaves a mark in the data folder, and the living workers fail those of the dead.
"""

import os
import threading
import time
from contextlib import ExitStack
from typing import Any

from celery import signals
from celery.exceptions import WorkerLostError
from dagster_celery.app import app

from deception_assets.graph.home import BROKER
from deception_assets.store.folder import Store
from deception_assets.store.presence import abandoned, holding

PATROL_SECONDS = 3

app.conf.update(
    broker_url=os.environ[BROKER],
    result_backend=os.environ[BROKER],
    worker_prefetch_multiplier=1,  # or a killed worker would take unmarked tasks with it
)
_running = ExitStack()


@signals.task_prerun.connect
def _mark(task_id: str, **_: Any) -> None:
    _running.enter_context(holding(Store(), "task", task_id))


@signals.task_postrun.connect
def _unmark(**_: Any) -> None:
    _running.close()


@signals.worker_ready.connect
def _start_patrol(**_: Any) -> None:
    threading.Thread(target=_patrol, daemon=True).start()


def _patrol() -> None:
    while True:
        for task_id in abandoned(Store(), "task"):
            app.backend.mark_as_failure(task_id, WorkerLostError("Its worker was killed."))
        time.sleep(PATROL_SECONDS)
