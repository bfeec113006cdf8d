"""Run jobs in this process, on the instance that the UI shows."""

from collections.abc import Iterable, Sequence
from typing import Any

import dagster as dg

from deception_assets.errors import DeceptionError, InputError
from deception_assets.graph.defs import build_defs
from deception_assets.graph.instance import open_instance
from deception_assets.graph.jobs import downloads_config, season_job_name
from deception_assets.graph.metadata import stored_event
from deception_assets.graph.partitions import key
from deception_assets.levels import Level
from deception_assets.store.declare import Artifact, Source
from deception_assets.store.folder import Store

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def materialize(
    store: Store, level: Level, season: int, artifacts: Sequence[Artifact]
) -> list[str]:
    """Build from stored data, and return what the checks warn of."""
    result = execute(
        store,
        build_defs([level]).resolve_job_def(season_job_name(level)),
        downloads_config(offline=True),
        partition_key=str(season) if any(a.partitioned for a in artifacts) else None,
        asset_selection=[key(level, artifact) for artifact in artifacts],
    )
    return [
        f"{check.asset_key.to_user_string()} {check.partition or ''}: {check.description}"
        for check in result.get_asset_check_evaluations()
        if not check.passed
    ]


def execute(
    store: Store, job: dg.JobDefinition, config: dict[str, Any], **options: Any
) -> dg.ExecuteInProcessResult:
    """Run a job. A step's expected failure is raised again as the error that it was."""
    with open_instance(store) as instance:
        result = job.execute_in_process(config | QUIET, instance, raise_on_error=False, **options)
    for event in result.get_step_failure_events():
        failure = event.step_failure_data
        if expected := failure.user_failure_data:
            exit_code = expected.metadata["exit_code"].value
            raise (InputError if exit_code == 2 else DeceptionError)(expected.description)
        raise RuntimeError(f"{event.step_key} failed.\n{failure.error}")
    if not result.success:
        raise DeceptionError("The run was interrupted. Run the command again to finish it.")
    return result


def record_stored(store: Store, stored: Iterable[tuple[Level, Source, str]]) -> None:
    """Show partitions that were downloaded or imported outside a run in the UI."""
    with open_instance(store) as instance:
        for level, source, partition in stored:
            instance.report_runless_asset_event(stored_event(store, level, source, partition))
