"""Everything at work on a small simulated league."""

import os
from pathlib import Path
from typing import Annotated

import typer

from deception_assets.cli.commands.ui import PortOption, ui

app = typer.Typer()

TEAMS = 4
DATES = {2024: 120, 2025: 60}  # the first season is long enough to calibrate the second
BOARDS = ("pitchers", "arsenals", "forecasts")


@app.command()
def demo(
    no_ui: Annotated[bool, typer.Option("--no-ui", help="Stop after the boards.")] = False,
    port: PortOption = 3000,
) -> None:
    """Simulate a small league in ./demo-data, build every asset, print the boards, start the UI."""
    from deception_assets.catalog.simulated import store_league
    from deception_assets.cli.building import build_season, selected
    from deception_assets.cli.commands.show import show
    from deception_assets.graph.home import BROKER
    from deception_assets.sources.simulated import simulate
    from deception_assets.store.folder import Store
    from deception_assets.store.site import SHARED

    # Nothing of the user's own set-up: not the data, the run history or the workers.
    os.environ["DECEPTION_DATA"] = str(Path("demo-data").resolve())
    for name in ("DAGSTER_HOME", BROKER):
        os.environ.pop(name, None)
    store = Store()
    typer.echo(f"Simulating a league in {store.root}. Nothing in it is real.")
    for season, dates in DATES.items():
        store_league(store, simulate(season, TEAMS, dates))
    for season in DATES:
        build_season(store, "mlb", season, selected([]))
    for board in BOARDS:
        show(board, season=max(DATES), top=10)
    typer.echo(f"The report: {store.root / SHARED / 'index.html'}")
    typer.echo(f"To try other commands on this league, set DECEPTION_DATA={store.root}")
    if not no_ui:
        ui(port)
