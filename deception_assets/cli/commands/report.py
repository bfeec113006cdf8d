"""Write the static site."""

from datetime import date as Date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deception_assets.cli.options import DateOption, season_of
from deception_assets.errors import InputError, StaleError
from deception_assets.levels import LEVELS, Level, check_season

if TYPE_CHECKING:
    from deception_assets.store.folder import Store

app = typer.Typer()


@app.command()
def report(
    season: Annotated[
        int | None, typer.Option(help="Only this season; every built one if left out.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="The folder to write; ./site, or ./site-LEVEL-SEASON with --season."),
    ] = None,
    level: Annotated[
        Level | None,
        typer.Option(help="Only this level; both, or mlb with --season.", case_sensitive=False),
    ] = None,
    date: DateOption = None,
) -> None:
    """Write one static site over every built season. With --date, add that date's graphics."""
    from deception_assets.report.graphics import FOLDER
    from deception_assets.store.folder import Store
    from deception_assets.store.site import SHARED, publish

    day = date.date() if date else None
    season_of(season, day)
    store = Store()
    folder = out or Path("site" if season is None else f"site-{level or 'mlb'}-{season}")
    if any(folder.resolve().is_relative_to(store.root / own) for own in (*LEVELS, SHARED)):
        raise InputError(f"{folder} is among the stored tables. Choose another --out.")
    if season is None:
        files = _every_season(store, level, day)
    else:
        check_season(level or "mlb", season)
        files = _one_season(store, level or "mlb", season, day)
    publish(files, folder, keep=FOLDER)
    for name in (name for name in files if f"{FOLDER}/{day}-" in name):
        typer.echo(f"Wrote {folder / name}.")
    index = (folder / "index.html").resolve()
    typer.echo(f"The site{' (simulated data)' * store.simulated} is at {index.as_uri()}")


def _every_season(store: "Store", only: Level | None, day: Date | None) -> dict[str, bytes]:
    """A date's graphics are for the level asked for, or else MLB."""
    from deception_assets import catalog
    from deception_assets.catalog.report import leaderboard
    from deception_assets.store.site_index import joined

    levels = [only] if only else LEVELS
    built = [(level, s) for level in levels for s in catalog.plan(store, level).built(leaderboard)]
    if not built:
        flag = " --level aaa" * (only == "aaa")
        raise StaleError(f"No season is built. Run `deception season YEAR{flag}`.")
    drawn = day and (only or "mlb", day.year)
    if drawn and drawn not in built:
        raise InputError(f"--date {day} is in no season of {drawn[0]} that is built.")
    return joined({key: _one_season(store, *key, day if key == drawn else None) for key in built})


def _one_season(store: "Store", level: Level, season: int, day: Date | None) -> dict[str, bytes]:
    from deception_assets import catalog
    from deception_assets.catalog.plus_scores import scored_appearances
    from deception_assets.catalog.report import report as site
    from deception_assets.cli.building import build
    from deception_assets.cli.selection import check_day, describe
    from deception_assets.report.graphics import daily_graphics
    from deception_assets.store.lineage import Node

    plan, node = catalog.plan(store, level), Node(site, season)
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
    return dict(catalog.plan(store, level).read(node).collect().iter_rows()) | graphics
