"""Assemble the graph. The UI, the commands and the tests all get their assets from here."""

import warnings
from collections.abc import Sequence
from typing import Any

import dagster as dg

from deception_assets import catalog
from deception_assets.errors import InputError
from deception_assets.graph.assets import level_assets
from deception_assets.graph.downloads import Downloads
from deception_assets.graph.home import BROKER, broker_url
from deception_assets.graph.jobs import asset_job, level_jobs, refresh_job_name
from deception_assets.graph.schedules import nightly_schedule
from deception_assets.graph.sensor import rebuild_sensor
from deception_assets.graph.study import study
from deception_assets.levels import LEVELS, Level

warnings.filterwarnings("ignore", category=dg.PreviewWarning)
warnings.filterwarnings("ignore", category=dg.BetaWarning)


def build_defs(levels: Sequence[Level] = LEVELS) -> dg.Definitions:
    jobs = {name: job for level in levels for name, job in level_jobs(level).items()}
    return _with_assets(
        levels,
        jobs=[*jobs.values(), study],
        schedules=[nightly_schedule(level) for level in levels],
        sensors=[rebuild_sensor(level, jobs[refresh_job_name(level)]) for level in levels],
    )


def command_job(level: Level, names: Sequence[str]) -> dg.JobDefinition:
    """Return the job of a command's build.

    The UI can't re-execute a run that it didn't launch, and says so only of a job that it lacks.
    """
    job = asset_job(level, f"{level}_command_line", map(catalog.find, names))
    return _with_assets([level], jobs=[job]).resolve_job_def(job.name)


def _with_assets(levels: Sequence[Level], **others: Any) -> dg.Definitions:
    assets = [asset for level in levels for asset in level_assets(level)]
    resources = {"downloads": Downloads()}
    return dg.Definitions(assets, resources=resources, executor=_executor(), **others)


def _executor() -> dg.ExecutorDefinition:
    if not broker_url():
        return dg.in_process_executor
    try:
        from dagster_celery import celery_executor
    except ImportError:
        raise InputError(f"{BROKER} is set, but the `cluster` extra is not installed.") from None
    # dagster-celery registers its one task again for each step that it sends.
    warnings.filterwarnings("ignore", "Task name 'execute_plan' is already registered")
    # By name, which keeps the broker's password out of the run history.
    return celery_executor.configured({"broker": {"env": BROKER}, "backend": {"env": BROKER}})
