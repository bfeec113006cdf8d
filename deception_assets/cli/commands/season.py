"""Build seasons."""

from typing import Annotated

import typer

from deception_assets.cli.options import LevelOption
from deception_assets.errors import DeceptionError, InputError
from deception_assets.levels import check_season

app = typer.Typer()


@app.command()
def season(
    years: Annotated[list[int], typer.Argument(metavar="YEAR...")],
    level: LevelOption = "mlb",
    offline: Annotated[bool, typer.Option("--offline", help="Download nothing.")] = False,
    refetch: Annotated[bool, typer.Option("--refetch", help="Download every date again.")] = False,
    select: Annotated[
        list[str] | None, typer.Option(metavar="ASSET", help="Only this asset and its ancestors.")
    ] = None,
) -> None:
    """Download what is missing, then build what is missing or stale."""
    from deception_assets import catalog
    from deception_assets.cli.building import build_season, download, downloadable, noting, selected
    from deception_assets.settings import load_settings
    from deception_assets.store.declare import Artifact, Request
    from deception_assets.store.folder import Store
    from deception_assets.store.staleness import Node

    if offline and refetch:
        raise InputError("--refetch downloads, so it can't go with --offline.")
    for year in years:
        check_season(level, year)
    names = [name.removeprefix(f"{level}/") for name in select or []]
    store, tables = Store(), selected(names)
    load_settings(store.root)  # a bad setting should stop us before an hour of downloads
    failures = []
    for year in [] if offline else sorted(set(years)):
        failures += download(Request(store, level, year, refetch), downloadable(names))
    for failure in failures:
        typer.echo(f"Error: {failure}", err=True)
    unbuilt: list[str] = []
    if any(isinstance(table, Artifact) for table in tables):
        for year in sorted(set(years)):
            with noting(unbuilt):
                build_season(store, level, year, tables)
    if failures:
        raise DeceptionError(
            "Some downloads failed. Run the command again to fetch the rest, or add --offline to "
            "make do with what is stored."
        )
    if unbuilt:
        raise typer.Exit(1)
    plan = catalog.plan(store, level)
    if any(plan.outdated(Node(a, s)) for a in catalog.artifacts() for s in plan.built(a)):
        typer.echo("Other tables are stale. Run `deception refresh`.")
