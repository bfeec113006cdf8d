"""Download and build for a command. Dagster is imported only once there is work for it."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import product

import typer

from deception_assets import catalog
from deception_assets.catalog.raw import raw_pitches
from deception_assets.cli.machine import check_xgboost
from deception_assets.errors import DeceptionError, InputError
from deception_assets.levels import Level
from deception_assets.settings import load_settings
from deception_assets.sources.fetching import Stored, download
from deception_assets.store.declare import Artifact, Request, Source, Table
from deception_assets.store.folder import Store
from deception_assets.store.hashes import save_hashes
from deception_assets.store.lineage import Node, ancestors
from deception_assets.store.upkeep import tidy


def selected(names: Sequence[str]) -> list[Table]:
    """The named tables and their ancestors, parents first; the usual ones if none is named."""
    named = map(catalog.find, names) if names else catalog.usual()
    wanted = {table for each in named for table in ancestors(each)}
    return [table for table in catalog.tables().values() if table in wanted]


def downloadable(names: Sequence[str]) -> list[Table]:
    """`selected`, less the pitches where the named tables can do without them."""

    def needs(table: Table, source: Table) -> bool:
        inputs = table.inputs.values() if isinstance(table, Artifact) else ()
        return table is source or any(i.required and needs(i.table, source) for i in inputs)

    def wanted(table: Table) -> bool:
        daily = isinstance(table, Source) and table.daily
        return not (names and daily) or any(needs(catalog.find(name), table) for name in names)

    return [table for table in selected(names) if wanted(table)]


@contextmanager
def recording(store: Store) -> Iterator[list[Stored]]:
    """Show the partitions added to this list in the UI, even if the work stops halfway."""
    stored: list[Stored] = []
    try:
        yield stored
    finally:
        if stored:
            from deception_assets.graph.launch import record_stored

            record_stored(store, stored)


def _download(request: Request, tables: Sequence[Table]) -> list[DeceptionError]:
    with recording(request.store) as stored:
        failures = download(request, tables, stored.append)
    if (stored or failures) and raw_pitches in tables:
        from deception_assets.graph.launch import record_stored

        record_stored(request.store, [], request, failures)
    return failures


def update(requests: Sequence[Request], names: Sequence[str] = (), offline: bool = False) -> None:
    """Download each season, then build the named tables, or all, from whatever arrived."""
    tables, failures = selected(names), []
    check_xgboost(tables)
    for request, name in product(requests[:1], names):
        catalog.plan(request.store, request.level).check_level(catalog.find(name))
    for request in [] if offline else requests:
        load_settings(request.store.root)  # a bad setting should stop an hour of downloads
        failures += _download(request, downloadable(names))
    for failure in failures:
        typer.echo(f"Error: {failure}", err=True)
    unbuilt: list[str] = []
    if any(isinstance(table, Artifact) for table in tables):
        for request in requests:
            with noting(unbuilt):
                kept_up = [] if names else _asked_for_before(request)
                build_season(request.store, request.level, request.season, [*tables, *kept_up])
    if failures:
        raise DeceptionError(
            "Some downloads failed. Run the command again to fetch the rest, or run "
            "`deception season YEAR --offline` to make do with what is stored."
        )
    if unbuilt:
        raise typer.Exit(1)
    for plan in (catalog.plan(request.store, request.level) for request in requests[-1:]):
        if any(plan.outdated(Node(a, s)) for a in catalog.artifacts() for s in plan.built(a)):
            typer.echo("Other tables are stale. Run `deception refresh`.")


def _asked_for_before(request: Request) -> list[Artifact]:
    plan = catalog.plan(request.store, request.level)
    return [a for a in catalog.artifacts() if a.on_request and request.season in plan.built(a)]


def build_season(store: Store, level: Level, season: int, tables: Sequence[Table]) -> None:
    """Build those of `tables` that are missing or stale, and that the stored data allows."""
    tidy(store, level, catalog.tables().values())
    plan = catalog.plan(store, level)
    artifacts = [table for table in tables if isinstance(table, Artifact)]
    possible = [a for a in artifacts if plan.available(Node(a, season))]
    if not possible:
        raise DeceptionError(
            f"No {level} data to build from is stored for {season}. Download or import it first."
        )
    todo = [a for a in possible if plan.reasons(Node(a, season))]
    build(store, level, season, todo)


@contextmanager
def noting(failures: list[str]) -> Iterator[None]:
    """Print a failure and go on, so that one season's trouble doesn't hold up the others."""
    try:
        yield
    except InputError:
        raise
    except DeceptionError as error:
        typer.echo(f"Error: {error}", err=True)
        failures.append(str(error))


def build(store: Store, level: Level, season: int, artifacts: Sequence[Artifact]) -> None:
    label = f"{level} {season}{' (simulated)' * store.simulated}"
    if not artifacts:
        typer.echo(f"{label}: up to date.")
        return
    check_xgboost(artifacts)
    policy, fits = catalog.plan(store, level).policy, (Node(a, season) for a in artifacts if a.fit)
    for why in dict.fromkeys(filter(None, map(policy.why_not_shipped, fits))):
        typer.echo(f"Note: {label} is calibrated on what is stored, because {why}.", err=True)
    typer.echo(f"{label}: building {len(artifacts)} asset{'s' * (len(artifacts) > 1)}...")
    from deception_assets.graph.launch import materialize

    start = time.perf_counter()
    for warning in materialize(store, level, season, artifacts):
        typer.echo(f"Warning: {warning}", err=True)
    save_hashes(store.root)
    typer.echo(f"{label}: built in {time.perf_counter() - start:.1f} s.")
