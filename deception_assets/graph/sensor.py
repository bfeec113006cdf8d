"""The sensor that says what is stale, and rebuilds it."""

import time
from typing import Any

import dagster as dg
from pydantic import BaseModel, ValidationError

from deception_assets import catalog
from deception_assets.errors import DeceptionError
from deception_assets.graph import checks
from deception_assets.graph.instance import fail_dead_runs
from deception_assets.graph.partitions import key, seasons
from deception_assets.graph.status import GREEN, RED, Statuses
from deception_assets.levels import Level
from deception_assets.store.declare import Artifact, Table
from deception_assets.store.fingerprint import Code
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node
from deception_assets.store.manifest import digest
from deception_assets.store.presence import is_held
from deception_assets.store.staleness import Plan, by_season
from deception_assets.store.upkeep import lost_dates, tidy

TICK_SECONDS = 15
FIRST_WAIT, LONGEST_WAIT = 60, 3600
REBUILT_SOON = "There is nothing to retry. This run marks stale tables, which the sensor rebuilds."
IN_FLIGHT = [
    dg.DagsterRunStatus[name]
    for name in ("QUEUED", "NOT_STARTED", "STARTING", "STARTED", "CANCELING")
]


class Attempt(BaseModel):
    """A rebuild that was asked for. If the very same is needed again, it failed."""

    of: str
    wait: float
    at: float


class Cursor(BaseModel):
    """Remembers failed rebuilds, so as to retry less often. The manifests say what is stale."""

    attempts: dict[int, Attempt] = {}  # by season


def rebuild_sensor(level: Level, job: Any) -> dg.SensorDefinition:
    @dg.sensor(
        name=f"{level}_rebuild_stale",
        description="Turns whatever is stale red, fails its `fresh` check, and rebuilds it.",
        job=job,
        minimum_interval_seconds=TICK_SECONDS,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def rebuild(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        try:
            cursor = Cursor.model_validate_json(context.cursor or "{}")
        except ValidationError:  # the UI lets anyone edit it
            cursor = Cursor()
        try:
            return _tick(context.instance, level, cursor)
        except (DeceptionError, OSError) as error:
            return dg.SensorResult(skip_reason=f"Can't tell what is stale: {error}")

    return rebuild


def _tick(instance: dg.DagsterInstance, level: Level, cursor: Cursor) -> dg.SensorResult:
    store = Store()
    fail_dead_runs(store, instance)
    tidy(store, level, catalog.tables().values())
    # After an edit this process still has the old modules, and each run loads the new ones.
    plan = catalog.plan(store, level, Code.on_disk())
    busy = _first_season_in_flight(instance, level)
    ui = Statuses(instance, store, level, instance.report_runless_asset_event)
    downloading = is_held(store, "download")
    if busy is None and not downloading:
        ui.fail_dates(gone=lost_dates(store, level, plan.raw, catalog.artifacts()))
        _clear_statuses_without_data(ui, plan)
    stale, not_yet_red, red_but_fresh = [], [], []
    for artifact in catalog.artifacts(level):
        # Later seasons read the one in flight, so they wait for it too.
        built = [str(season) for season in plan.built(artifact) if busy is None or season < busy]
        failed = ui.shown(artifact, RED, built)
        for node in (Node(artifact, int(season)) for season in built):
            if plan.reasons(node):
                stale.append(node)
                if node.partition not in failed:
                    not_yet_red.append(node)
            elif node.partition in failed:  # as when an edit was undone, or a download failed
                red_but_fresh.append(node)
    for season, artifacts in by_season(not_yet_red).items():
        reasons: dict[Table, str] = {a: checks.staleness(plan, Node(a, season)) for a in artifacts}
        ui.fail("stale", [str(season)], reasons, REBUILT_SOON, checks.FRESH)
    requests = []
    if not stale and not red_but_fresh:
        why = "Nothing is stale." if busy is None else "A run is in flight."
        if busy is None:
            cursor.attempts.clear()
    elif not_yet_red:  # a run would at once replace the failed checks with planned ones
        why = f"{len(stale)} stale, to be rebuilt at the next tick."
    elif downloading:
        why = f"{len(stale)} stale, to be rebuilt after the download."
    else:
        runs = by_season(node for node in (*stale, *red_but_fresh) if plan.available(node))
        requests = [_request(plan, *run) for run in runs.items() if _is_due(plan, *run, cursor)]
        why = f"{len(stale)} stale, and rebuilding failed. `deception refresh` says why."
    return dg.SensorResult(
        run_requests=requests,
        skip_reason=None if requests else why,
        cursor=cursor.model_dump_json(),
    )


def _clear_statuses_without_data(ui: Statuses, plan: Plan) -> None:
    """Show as missing a green season that was deleted, and a red one that has not begun."""
    every = seasons(plan.level).get_partition_keys()
    begun = any(int(every[-1]) in plan.built(source) for source in catalog.sources())
    unbegun = [] if begun else every[-1:]
    yearly = (source for source in catalog.sources() if not source.daily)
    for table in (*yearly, *catalog.artifacts(plan.level)):
        shown = ui.shown(table, GREEN, every) | ui.shown(table, RED, unbegun)
        if wrong := shown - set(map(str, plan.built(table))):
            ui.forget(plan, table, wrong)


def _first_season_in_flight(instance: dg.DagsterInstance, level: Level) -> int | None:
    """Return the earliest season that a run is building, or 0 if a run names no season."""
    seasons = []
    for run in instance.get_runs(dg.RunsFilter(statuses=IN_FLIGHT)):
        if run.job_name.startswith(level) or any(
            k.path[0] == level for k in run.asset_selection or ()
        ):
            first = run.tags.get("dagster/asset_partition_range_start", "")
            seasons.append(int(run.tags.get("dagster/partition", first)[:4] or 0))
    return min(seasons, default=None)


def _is_due(plan: Plan, season: int, artifacts: list[Artifact], cursor: Cursor) -> bool:
    """New work is due at once. Work that failed waits twice as long each time."""
    nodes = (Node(a, season) for a in artifacts)
    work = digest({str(node): plan.recipe(node).model_dump() for node in nodes})
    last, wait = cursor.attempts.get(season), float(FIRST_WAIT)
    if last and last.of == work:
        if time.time() < last.at + last.wait:
            return False
        wait = min(2 * last.wait, LONGEST_WAIT)
    cursor.attempts[season] = Attempt(of=work, wait=wait, at=time.time())
    return True


def _request(plan: Plan, season: int, artifacts: list[Artifact]) -> dg.RunRequest:
    first = Node(artifacts[0], season)
    return dg.RunRequest(
        tags={"stale": f"{first}: {next(iter(plan.reasons(first)), 'it is shown as failed')}"},
        partition_key=str(season),
        asset_selection=[key(plan.level, artifact) for artifact in artifacts],
        asset_check_keys=[],  # they are run all the same, as `asset_job` says
    )
