"""Assemble the graph. The UI, the CLI and the tests all use this one function."""

import warnings
from collections.abc import Sequence

import dagster as dg

from deception_assets import catalog
from deception_assets.errors import InputError
from deception_assets.graph.assets import Downloads, artifact_asset, source_asset
from deception_assets.graph.home import BROKER, broker_url
from deception_assets.graph.jobs import level_jobs
from deception_assets.graph.schedules import nightly_schedule
from deception_assets.graph.sensor import rebuild_sensor
from deception_assets.graph.study import study
from deception_assets.levels import LEVELS, Level
from deception_assets.store.folder import Store

warnings.filterwarnings("ignore", category=dg.PreviewWarning)
warnings.filterwarnings("ignore", category=dg.BetaWarning)


def build_defs(levels: Sequence[Level] = LEVELS) -> dg.Definitions:
    assets, jobs = [], {level: level_jobs(level) for level in levels}
    for level in levels:
        plan = catalog.plan(Store(), level)
        assets += [source_asset(level, source) for source in catalog.sources()]
        assets += [artifact_asset(plan, artifact) for artifact in catalog.artifacts(level)]
    return dg.Definitions(
        assets=assets,
        jobs=[*(job for level in levels for job in jobs[level]), study],
        schedules=[nightly_schedule(level) for level in levels],
        resources={"downloads": Downloads()},
        sensors=[rebuild_sensor(level, jobs[level]) for level in levels],
        executor=_executor(),
    )


def _executor() -> dg.ExecutorDefinition:
    if not broker_url():
        return dg.in_process_executor
    try:
        from dagster_celery import celery_executor
    except ImportError:
        raise InputError(f"{BROKER} is set, but the `cluster` extra is not installed.") from None
    # By name, which keeps the broker's password out of the run history.
    return celery_executor.configured({"broker": {"env": BROKER}, "backend": {"env": BROKER}})
