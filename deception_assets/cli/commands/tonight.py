"""Ask about the games to come."""

from typing import Annotated

import typer

from deception_assets.cli.commands.scouting import BATTERS
from deception_assets.cli.options import (
    DATE,
    BeforeOption,
    LatestSeasonOption,
    LevelOption,
    OutOption,
)
from deception_assets.cli.printing import print_answer

app = typer.Typer()


@app.command()
def today(
    date: Annotated[str | None, typer.Option(metavar=DATE, help="Today, if left out.")] = None,
    days: Annotated[int, typer.Option(help="How many dates, from that one on.")] = 1,
    level: LevelOption = "mlb",
    out: OutOption = None,
) -> None:
    """List the probable starters, each with his forecast, the best start first."""
    from deception_assets import api

    print_answer(api.today(date, days, level, out), out)


@app.command()
def matchup(
    context: typer.Context,
    pitchers: Annotated[list[str] | None, typer.Argument(help="Names or ids.")] = None,
    batters: Annotated[str | None, typer.Option(help=BATTERS)] = None,
    team: Annotated[str | None, typer.Option(help="A club's code, for its relievers.")] = None,
    park: Annotated[str | None, typer.Option(help="The home club's code.")] = None,
    faced: Annotated[int, typer.Option(help="Batters that he has already faced today.")] = 1,
    season: LatestSeasonOption = None,
    level: LevelOption = "mlb",
    before: BeforeOption = None,
    out: OutOption = None,
) -> None:
    """Rank some pitchers, or a club's relievers, against some batters."""
    from deception_assets import api

    options = {name: value for name, value in context.params.items() if name != "pitchers"}
    print_answer(api.matchup(*pitchers or (), **options), out)
