"""The Celery app of a worker: `celery -A deception_assets.graph.worker worker -P solo`.

Celery never learns that a worker was killed with a task in hand, and its run would wait for ever.
So each task leaves a mark in the data folder, and the living workers revoke those of the dead.
No task may end as failed: dagster-celery then spins for ever if other steps are ready.
"""

import logging
import os
import threading
import time
from typing import Any

from celery import Task, signals
from dagster_celery.make_app import make_app
from dagster_celery.tasks import create_task

from deception_assets.graph.home import BROKER
from deception_assets.store.folder import Store
from deception_assets.store.presence import abandoned, holding

PATROL_SECONDS = 3


class Step(Task):
    def __call__(self, *args: Any, **kwargs: Any) -> list[str]:
        try:
            with holding(Store(), "task", self.request.id):
                return self.run(*args, **kwargs)
        except Exception:
            logging.getLogger(__name__).exception("A step could not be run.")
            return []  # a step without events fails its run


app = make_app()
app.conf.update(
    broker_url=os.environ[BROKER],
    result_backend=os.environ[BROKER],
    worker_prefetch_multiplier=1,  # or a killed worker would take unmarked tasks with it
)
create_task(app, base=Step)


@signals.worker_ready.connect
def _start_patrol(**_: Any) -> None:
    threading.Thread(target=_patrol, daemon=True).start()


def _patrol() -> None:
    while True:
        for task_id in abandoned(Store(), "task"):
            app.backend.mark_as_revoked(task_id, "Its worker was killed.")
        time.sleep(PATROL_SECONDS)
