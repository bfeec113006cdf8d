"""Run jobs from a command, on the instance that the UI shows."""

from collections.abc import Iterable, Sequence
from typing import Any

import dagster as dg

from deception_assets.catalog.raw import raw_pitches
from deception_assets.errors import DeceptionError, InputError
from deception_assets.graph.defs import command_job
from deception_assets.graph.home import broker_url
from deception_assets.graph.instance import alive, open_instance
from deception_assets.graph.jobs import downloads_config
from deception_assets.graph.partitions import key
from deception_assets.graph.status import QUIET, Statuses
from deception_assets.levels import LEVELS, Level
from deception_assets.sources.fetching import Stored
from deception_assets.store.declare import Artifact, Request
from deception_assets.store.folder import Store

INTERRUPTS = ("KeyboardInterrupt", "DagsterExecutionInterruptedError")
Result = dg.ExecuteInProcessResult | dg.JobExecutionResult


def materialize(
    store: Store, level: Level, season: int, artifacts: Sequence[Artifact]
) -> list[str]:
    """Build from stored data, and return what the checks warn of."""
    config, names = downloads_config(offline=True), [artifact.name for artifact in artifacts]
    result: Result
    if broker_url():
        named = {"level": level, "names": names}
        job = dg.build_reconstructable_job(command_job.__module__, "command_job", None, named)
        keys = [key(level, artifact) for artifact in artifacts]
        result = _execute_on_workers(store, job, config, str(season), keys)
    else:
        result = execute(store, command_job(level, names), config, partition_key=str(season))
    return [
        f"{check.asset_key.to_user_string()} {check.partition}: {check.metadata['warning'].value}"
        for check in result.get_asset_check_evaluations()
        if "warning" in check.metadata
    ]


def execute(
    store: Store, job: dg.JobDefinition, config: dict[str, Any], **options: Any
) -> dg.ExecuteInProcessResult:
    """Run a job here. A step's expected failure is raised again as the error that it was."""
    with open_instance(store) as instance, alive(store) as tags:
        result = job.execute_in_process(
            config | QUIET, instance, raise_on_error=False, tags=tags, **options
        )
    _raise_failure(result)
    return result


def _execute_on_workers(
    store: Store, job: Any, config: dict[str, Any], season: str, keys: list[dg.AssetKey]
) -> dg.JobExecutionResult:
    with open_instance(store) as instance, alive(store) as tags:
        tags |= {"dagster/partition": season}
        result = dg.execute_job(job, instance, config | QUIET, tags, asset_selection=keys)
    _raise_failure(result)
    return result


def _raise_failure(result: Result) -> None:
    for event in result.get_step_failure_events():
        failure = event.step_failure_data
        if expected := failure.user_failure_data:
            exit_code = expected.metadata["exit_code"].value
            raise (InputError if exit_code == 2 else DeceptionError)(expected.description)
        if failure.error and failure.error.cls_name in INTERRUPTS:
            raise KeyboardInterrupt
        raise RuntimeError(f"{event.step_key} failed.\n{failure.error}")
    if not result.success:
        raise DeceptionError(
            f"Run {result.run_id} stopped early, as when a worker is lost or the broker is down. "
            "The UI has its log. Run the command again to finish it."
        )


def record_stored(store: Store, stored: Iterable[Stored], request: Request | None = None) -> None:
    """Show in the UI what was imported, or downloaded for `request`, outside a run."""
    with open_instance(store) as instance:
        emit = instance.report_runless_asset_event
        ui = {level: Statuses(instance, store, level, emit) for level in LEVELS}
        for level, source, partition in stored:
            ui[level].stored(source, partition)
        if request:
            ui[request.level].catch_up(request, raw_pitches, online=True)
