"""Download and build outside the UI. Dagster is imported only once there is work for it."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import product

from deception_assets import catalog
from deception_assets.catalog.raw import raw_pitches
from deception_assets.errors import DeceptionError, InputError
from deception_assets.graph.journal import Journal
from deception_assets.graph.machine import check_xgboost
from deception_assets.graph.recorder import Recorder
from deception_assets.levels import Level
from deception_assets.report.document import counted
from deception_assets.settings import load_settings
from deception_assets.sources.fetching import download
from deception_assets.store.declare import Artifact, Request, Source, Table
from deception_assets.store.folder import Store
from deception_assets.store.hashes import save_hashes
from deception_assets.store.lineage import Node, ancestors
from deception_assets.store.staleness import by_season
from deception_assets.store.upkeep import tidy


def selected(names: Sequence[str]) -> list[Table]:
    """Return the named tables, or else the usual ones, with their ancestors before them."""
    named = map(catalog.find, names) if names else catalog.usual()
    wanted = {table for each in named for table in ancestors(each)}
    return [table for table in catalog.tables().values() if table in wanted]


def downloadable(names: Sequence[str]) -> list[Table]:
    """Return the `selected` tables, less the pitches if the named ones can do without them."""

    def needs(table: Table, source: Table) -> bool:
        inputs = table.inputs.values() if isinstance(table, Artifact) else ()
        return table is source or any(i.required and needs(i.table, source) for i in inputs)

    def wanted(table: Table) -> bool:
        daily = isinstance(table, Source) and table.daily
        return not (names and daily) or any(needs(catalog.find(name), table) for name in names)

    return [table for table in selected(names) if wanted(table)]


def update(
    journal: Journal, requests: Sequence[Request], names: Sequence[str] = (), offline: bool = False
) -> None:
    """Download each season, then build the named tables, or all, from whatever arrived."""
    tables, failures = selected(names), list[str]()
    if raw_pitches in downloadable(names):  # the forecasts read grades only if there are pitches
        check_xgboost(tables)
    for request, name in product(requests[:1], names):
        catalog.plan(request.store, request.level).check_level(catalog.find(name))
    for request in [] if offline else requests:
        load_settings(request.store.root)  # a bad setting should stop an hour of downloads
        failures += map(str, _download(request, downloadable(names)))
    if failures:
        failures.append(
            "Some downloads failed. Run the command again to fetch the rest, or run "
            "`deception season YEAR --offline` to make do with what is stored."
        )
    for request in requests if any(isinstance(table, Artifact) for table in tables) else ():
        with _going_on(failures):
            kept_up = [] if names else _asked_for_before(request)
            build_season(journal, request.store, request.level, request.season, tables + kept_up)
    journal.sum_up()
    if failures:
        raise DeceptionError("\n".join(failures))
    for plan in (catalog.plan(request.store, request.level) for request in requests[-1:]):
        if any(plan.outdated(Node(a, s)) for a in catalog.artifacts() for s in plan.built(a)):
            journal.say("Other tables are stale. Run `deception refresh`.")


def refresh(journal: Journal, store: Store, levels: Sequence[Level]) -> None:
    """Rebuild exactly what is stale or damaged."""
    failures: list[str] = []
    for level in levels:
        tidy(store, level, catalog.tables().values())
        # It goes round again if need be: a rebuilt table can differ, as after a library's upgrade.
        known, artifacts = len(failures), catalog.artifacts()
        while len(failures) == known and (stale := catalog.plan(store, level).stale(artifacts)):
            for season, todo in by_season(stale).items():
                with _going_on(failures):
                    build(journal, store, level, season, todo)
    journal.sum_up()
    if failures:
        raise DeceptionError("\n".join(failures))
    journal.say("Nothing is stale.")


def build_season(
    journal: Journal, store: Store, level: Level, season: int, tables: Sequence[Table]
) -> None:
    """Build those of `tables` that are missing or stale, and that the stored data allows."""
    tidy(store, level, catalog.tables().values())
    plan = catalog.plan(store, level)
    artifacts = [table for table in tables if isinstance(table, Artifact)]
    possible = [a for a in artifacts if plan.available(Node(a, season))]
    if not possible:
        raise DeceptionError(
            f"No {level} data to build from is stored for {season}. Download or import it first."
        )
    build(journal, store, level, season, [a for a in possible if plan.reasons(Node(a, season))])


def build(
    journal: Journal, store: Store, level: Level, season: int, artifacts: Sequence[Artifact]
) -> None:
    """Build these tables of one season in one Dagster run."""
    label = f"{level} {season} (simulated)" if store.simulated else f"{level} {season}"
    if not artifacts:
        journal.say(f"{label}: up to date.")
        return
    check_xgboost(artifacts)
    policy, fits = catalog.plan(store, level).policy, (Node(a, season) for a in artifacts if a.fit)
    for why in dict.fromkeys(filter(None, map(policy.why_not_shipped, fits))):
        journal.warn(f"Note: {label} is calibrated on what is stored, because {why}.")
    journal.say(f"{label}: building {counted(len(artifacts), 'asset', 'assets')}...")
    from deception_assets.graph.launch import materialize

    start = time.perf_counter()
    for warning in materialize(store, level, season, artifacts):
        journal.warn_once(f"Warning: {warning}")
    save_hashes(store.root)
    journal.say(f"{label}: built in {time.perf_counter() - start:.1f} s.")


def _download(request: Request, tables: Sequence[Table]) -> list[DeceptionError]:
    with Recorder(request.store) as recorder:
        failures = download(request, tables, recorder.add)
    if (recorder.started or failures) and raw_pitches in tables:
        from deception_assets.graph.launch import record_stored

        record_stored(request.store, [], request)
    return failures


def _asked_for_before(request: Request) -> list[Table]:
    plan = catalog.plan(request.store, request.level)
    return [a for a in catalog.artifacts() if a.on_request and request.season in plan.built(a)]


@contextmanager
def _going_on(failures: list[str]) -> Iterator[None]:
    """Note a failure and go on, so that one season's trouble doesn't hold up the others."""
    try:
        yield
    except InputError:
        raise
    except DeceptionError as error:
        failures.append(str(error))
