"""Find and mend what is stale or damaged."""

from collections import Counter
from typing import TYPE_CHECKING

import typer

from deception_assets.cli.options import AnyLevelOption
from deception_assets.levels import LEVELS

if TYPE_CHECKING:
    from deception_assets.store.staleness import Plan

app = typer.Typer()


@app.command()
def status(level: AnyLevelOption = None) -> None:
    """Say what is stored, and what is stale and why. Exits 1 if anything is stale."""
    from deception_assets import catalog
    from deception_assets.store.folder import Store
    from deception_assets.store.hashes import save_hashes, trust_saved_hashes

    store, count = Store(), 0
    trust_saved_hashes(store.root)
    typer.echo(f"Data folder: {store.root}{' (simulated)' * store.simulated}")
    plans = [catalog.plan(store, each) for each in ([level] if level else LEVELS)]
    stored = [
        _summary(plan, season)
        for plan in plans
        for season in sorted({s for source in catalog.sources() for s in plan.built(source)})
    ]
    typer.echo("\n".join(stored) or "Nothing is stored. Run `deception season YEAR`.")
    for plan in plans:
        for node, reasons in plan.stale(catalog.artifacts()).items():
            count += 1
            label = f"{plan.level}/{node.table.name} {node.partition}"
            typer.echo(f"{label} is stale: {'; '.join(reasons)}")
    save_hashes(store.root)
    typer.echo(f"{count} stale. Run `deception refresh`." if count else "Nothing is stale.")
    raise typer.Exit(bool(count))


def _summary(plan: "Plan", season: int) -> str:
    from deception_assets import catalog
    from deception_assets.store.lineage import Node

    raw = Node(plan.raw, season)
    days = [manifest for manifest in plan.stored(raw).values() if manifest.rows]
    states = Counter(
        state for day in days for state in {t["status"] for t in day.notes["game_types"].values()}
    )
    states["damaged"] = len(plan.unreadable(raw))
    doubts = ", ".join(f"{n} {s}" for s, n in sorted(states.items()) if n and s != "verified")
    pitches = f"{sum(day.rows for day in days):,} pitches on {len(days)} dates"
    nodes = [Node(artifact, season) for artifact in catalog.usual()]
    possible = [node for node in nodes if plan.available(node)]
    built = sum(plan.manifest(node) is not None for node in possible)
    return (
        f"{plan.level} {season}: {pitches if days else 'no pitches'}"
        f"{f' ({doubts})' if doubts else ''}; {built} of {len(possible)} assets built"
    )


@app.command()
def refresh(level: AnyLevelOption = None) -> None:
    """Rebuild exactly what is stale or damaged, with no download."""
    from deception_assets import catalog
    from deception_assets.cli.building import build, noting
    from deception_assets.store.folder import Store
    from deception_assets.store.staleness import by_season
    from deception_assets.store.upkeep import tidy

    store, artifacts = Store(), catalog.artifacts()
    failures: list[str] = []
    for each in [level] if level else LEVELS:
        tidy(store, each, catalog.tables().values())
        # Again if need be: a rebuilt table can differ, as after a library's upgrade.
        known = len(failures)
        while len(failures) == known and (stale := catalog.plan(store, each).stale(artifacts)):
            for season, todo in by_season(stale).items():
                with noting(failures):
                    build(store, each, season, todo)
    if failures:
        raise typer.Exit(1)
    typer.echo("Nothing is stale.")


@app.command()
def verify(level: AnyLevelOption = None) -> None:
    """Check every stored file against its manifest. Exits 1 if any is damaged or missing."""
    from deception_assets import catalog
    from deception_assets.catalog.raw import raw_pitches
    from deception_assets.store.folder import Store
    from deception_assets.store.upkeep import lost_dates, problems

    store, checked, found = Store(), 0, []
    for each in [level] if level else LEVELS:
        for table in catalog.tables().values():
            checked += len(store.partitions(each, table))
            found += [str(store.damaged(each, table, *p)) for p in problems(store, each, table)]
        found += [
            f"{each}/{raw_pitches.name} {day}: scores were built from it, and it is gone. Download "
            "or import it again, or run `deception refresh` to score without it."
            for day in lost_dates(store, each, raw_pitches, catalog.artifacts())
        ]
    verdict = f"{len(found)} damaged or missing" if found else "all are sound"
    typer.echo("\n".join([*found, f"Checked {checked} partitions in {store.root}: {verdict}."]))
    raise typer.Exit(bool(found))
