"""The sensor that says what is stale, and rebuilds it."""

import time
from collections.abc import Iterator

import dagster as dg
from pydantic import BaseModel, ValidationError

from deception_assets import catalog
from deception_assets.errors import DeceptionError
from deception_assets.graph import checks
from deception_assets.graph.instance import fail_dead_runs
from deception_assets.graph.jobs import downloads_config, season_job_name
from deception_assets.graph.partitions import key
from deception_assets.levels import Level
from deception_assets.store.declare import Artifact
from deception_assets.store.fingerprint import Code
from deception_assets.store.folder import Store
from deception_assets.store.manifest import digest
from deception_assets.store.presence import is_held
from deception_assets.store.staleness import Node, Plan, by_season
from deception_assets.store.upkeep import tidy

TICK_SECONDS = 15
FIRST_WAIT, LONGEST_WAIT = 60, 3600
REPLACED = "whatever the run made of it"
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
    """Only spares the UI repeats and the machine hopeless runs. The manifests say what is stale."""

    reported: dict[str, str] = {}  # by asset, what its failed `fresh` check says
    attempts: dict[int, Attempt] = {}  # by season


def rebuild_sensor(level: Level) -> dg.SensorDefinition:
    @dg.sensor(
        name=f"{level}_rebuild_stale",
        description="Fails the `fresh` check of whatever is stale, and rebuilds exactly that.",
        job_name=season_job_name(level),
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
    nodes = [
        Node(artifact, season)
        for artifact in catalog.artifacts()
        for season in plan.built(artifact)
        # Later seasons read the one in flight, so they wait for it too.
        if busy is None or season < busy
    ]
    stale = [node for node in nodes if plan.reasons(node)]
    events = list(_changed_checks(plan, stale, cursor, all_seen=busy is None))
    requests = []
    if not stale:
        why = "Nothing is stale." if busy is None else "A run is in flight."
    elif events:  # a run would at once replace the failed checks with planned ones
        why = f"{len(stale)} stale, to be rebuilt at the next tick."
    elif is_held(store, "download"):
        why = f"{len(stale)} stale, to be rebuilt after the download."
    else:
        runs = by_season(node for node in stale if plan.available(node))
        due = [run for run in runs.items() if _is_due(plan, *run, cursor)]
        requests = [_request(plan, *run) for run in due]
        cursor.reported |= {artifact.name: REPLACED for _, todo in due for artifact in todo}
        why = f"{len(stale)} stale, and rebuilding failed. `deception refresh` says why."
    if busy is None and not stale:
        cursor.attempts.clear()
    return dg.SensorResult(
        run_requests=requests,
        skip_reason=None if requests else why,
        asset_events=events,
        cursor=cursor.model_dump_json(),
    )


def _first_season_in_flight(instance: dg.DagsterInstance, level: Level) -> int | None:
    """A run that names no season, like the nightly one, counts as working on all of them."""
    seasons = []
    for run in instance.get_runs(dg.RunsFilter(statuses=IN_FLIGHT)):
        if run.job_name.startswith(level) or any(
            k.path[0] == level for k in run.asset_selection or ()
        ):
            first = run.tags.get("dagster/asset_partition_range_start", "")
            seasons.append(int(run.tags.get("dagster/partition", first)[:4] or 0))
    return min(seasons, default=None)


def _changed_checks(
    plan: Plan, stale: list[Node], cursor: Cursor, all_seen: bool
) -> Iterator[dg.AssetCheckEvaluation]:
    """One for all of an asset's seasons: outside a run, Dagster can store only one a partition."""
    for artifact in catalog.artifacts():
        why = " ".join(checks.staleness(plan, node) for node in stale if node.table is artifact)
        # A check passes again when an edit is undone, which takes no run.
        if (why or all_seen) and why != cursor.reported.get(artifact.name, ""):
            cursor.reported[artifact.name] = why
            yield dg.AssetCheckEvaluation(
                key(plan.level, artifact), checks.FRESH, passed=not why, description=why or None
            )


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
        tags={"stale": f"{first}: {plan.reasons(first)[0]}"},
        partition_key=str(season),
        asset_selection=[key(plan.level, artifact) for artifact in artifacts],
        run_config=downloads_config(offline=True),
    )
