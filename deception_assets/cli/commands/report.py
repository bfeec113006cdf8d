"""Write the static site."""

from pathlib import Path
from typing import Annotated

import typer

from deception_assets.cli.options import DateOption, LevelOption, SeasonOption, season_of
from deception_assets.errors import InputError
from deception_assets.levels import LEVELS, check_season

app = typer.Typer()


@app.command()
def report(
    season: SeasonOption,
    out: Annotated[
        Path | None, typer.Option(help="The folder to write; ./site-LEVEL-SEASON if left out.")
    ] = None,
    level: LevelOption = "mlb",
    date: DateOption = None,
) -> None:
    """Write a season's static site. With --date, add that date's graphics to the latest's."""
    from deception_assets import catalog
    from deception_assets.catalog.plus_scores import scored_appearances
    from deception_assets.catalog.report import report as site
    from deception_assets.cli.building import build
    from deception_assets.cli.selection import check_day, describe
    from deception_assets.report.graphics import FOLDER, daily_graphics
    from deception_assets.store.folder import Store
    from deception_assets.store.site import publish
    from deception_assets.store.staleness import Node

    day = date.date() if date else None
    season_of(season, day)
    check_season(level, season)
    store, node = Store(), Node(site, season)
    folder = out or Path(f"site-{level}-{season}")
    if any(folder.resolve().is_relative_to(store.root / each) for each in LEVELS):
        raise InputError(f"{folder} is among the stored tables. Choose another --out.")
    plan = catalog.plan(store, level)
    appearances = plan.read(Node(scored_appearances, season))
    for parent in plan.parents(node):
        plan.read(parent)  # refuses what is stale
    graphics = {}
    if day:
        check_day(appearances, day)
        graphics = daily_graphics(
            appearances, day, describe(plan, Node(scored_appearances, season))
        )
    if plan.reasons(node):
        build(store, level, season, [site])
    pages = dict(catalog.plan(store, level).read(node).collect().iter_rows())
    publish(pages | graphics, folder, keep=FOLDER)
    for name in graphics:
        typer.echo(f"Wrote {folder / name}.")
    index = (folder / "index.html").resolve()
    typer.echo(f"The site{' (simulated data)' * store.simulated} is at {index.as_uri()}")
