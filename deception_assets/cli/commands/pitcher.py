"""One pitcher's scores and card, with no season stored."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deception_assets.cli.options import LevelOption, SeasonOption

if TYPE_CHECKING:
    from deception_assets.sources.one_pitcher import Namesake

app = typer.Typer()


@app.command()
def pitcher(
    name: Annotated[str, typer.Argument(help="His name, part of it, or his MLB id.")],
    season: SeasonOption,
    out: Annotated[Path, typer.Option(help="The folder for his card.")] = Path("card"),
    level: LevelOption = "mlb",
) -> None:
    """Download one pitcher, score him with the shipped models, and write his card."""
    from deception_assets import api, catalog
    from deception_assets.cli.boards import print_board
    from deception_assets.cli.selection import Filters

    found = api.pitcher(name, season, out, level, choose=_choose)
    plan = catalog.plan(found.analysis.store, level)
    for board in ("leaderboard", "arsenals"):
        print_board(plan, board, season, Filters(min_pitches=0))
    assert found.card
    typer.echo(f"His card is at {found.card.resolve().as_uri()}")


def _choose(namesakes: Sequence["Namesake"]) -> int:
    """Ask at a terminal. A script is told the ids instead."""
    from deception_assets.api.one_pitcher import refuse_namesakes
    from deception_assets.report.fields import printable

    if not sys.stdin.isatty():
        return refuse_namesakes(namesakes)
    for number, namesake in enumerate(namesakes, 1):
        typer.echo(printable(f"{number}. {namesake.description}"))
    while not 1 <= (number := typer.prompt("Which one?", type=int)) <= len(namesakes):
        typer.echo(f"Type a number from 1 to {len(namesakes)}.")
    return namesakes[number - 1].pitcher_id
