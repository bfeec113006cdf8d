"""Find and mend what is stale or damaged."""

import typer

from deception_assets.cli.options import AnyLevelOption
from deception_assets.levels import LEVELS

app = typer.Typer()


@app.command()
def status(level: AnyLevelOption = None) -> None:
    """Say what is stale and why. Exits 1 if anything is."""
    from deception_assets import catalog
    from deception_assets.store.folder import Store

    store, count = Store(), 0
    for each in [level] if level else LEVELS:
        stale = catalog.plan(store, each).stale(catalog.artifacts())
        count += len(stale)
        for node, reasons in stale.items():
            typer.echo(f"{each}/{node.table.name} {node.partition} is stale: {'; '.join(reasons)}")
    typer.echo(f"{count} stale. Run `deception refresh`." if count else "Nothing is stale.")
    raise typer.Exit(bool(count))


@app.command()
def refresh(level: AnyLevelOption = None) -> None:
    """Rebuild exactly what is stale or damaged, with no download."""
    from deception_assets import catalog
    from deception_assets.cli.building import build
    from deception_assets.store.folder import Store

    store = Store()
    for each in [level] if level else LEVELS:
        seasons = {node.season for node in catalog.plan(store, each).stale(catalog.artifacts())}
        for season in sorted(seasons, key=lambda s: (not s, s)):
            stale = catalog.plan(store, each).stale(catalog.artifacts())
            build(store, each, season, [a for a in catalog.artifacts() if (a, season) in stale])
    typer.echo("Nothing is stale.")
