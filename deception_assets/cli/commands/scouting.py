"""Ask about one pitcher."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deception_assets.cli.options import (
    BeforeOption,
    LatestSeasonOption,
    LevelOption,
    OutOption,
    PitcherArgument,
    SeasonOption,
)
from deception_assets.cli.printing import print_answer

if TYPE_CHECKING:
    from deception_assets.sources.one_pitcher import Namesake

app = typer.Typer()

BATTERS = 'Names or ids with commas between, or a club such as NYY. "Name (L)" gives a side.'
LINEUP = f'{BATTERS} "both" is the two sides. If left out, the lineup of his next listed start.'


@app.command()
def pitcher(
    name: PitcherArgument,
    season: SeasonOption,
    out: Annotated[Path, typer.Option(help="The folder to add his card to.")] = Path("card"),
    level: LevelOption = "mlb",
) -> None:
    """Score one pitcher and write his card. He is downloaded unless his whole season is stored."""
    from deception_assets import api

    found = api.pitcher(name, season, out, level, choose=_choose)
    print_answer(found)
    assert found.card
    typer.echo(f"His card is at {found.card.resolve().as_uri()}")


def _choose(namesakes: Sequence["Namesake"]) -> int:
    """Ask at a terminal which of them is meant. A script is told the ids instead."""
    from deception_assets.questions.pitcher import refuse_namesakes
    from deception_assets.report.fields import printable

    if not sys.stdin.isatty():
        return refuse_namesakes(namesakes)
    for number, namesake in enumerate(namesakes, 1):
        typer.echo(printable(f"{number}. {namesake.description}"))
    while not 1 <= (number := typer.prompt("Which one?", type=int)) <= len(namesakes):
        typer.echo(f"Type a number from 1 to {len(namesakes)}.")
    return namesakes[number - 1].pitcher_id


@app.command()
def advance(
    pitcher: PitcherArgument,
    lineup: Annotated[str | None, typer.Option(help=LINEUP)] = None,
    season: LatestSeasonOption = None,
    level: LevelOption = "mlb",
    before: BeforeOption = None,
    out: OutOption = None,
) -> None:
    """Write one printable page on what each batter can expect of a pitcher.

    Without --out, it is advance-HIS-ID.html.
    """
    from deception_assets import api
    from deception_assets.report.export import check_folder

    if not out:
        check_folder(Path())
    report = api.advance(pitcher, lineup, season, level, before, out)
    if not out:
        report.save(out := [Path(f"advance-{report.pitcher_id}.html")])
    print_answer(report, out)


@app.command()
def predict(
    context: typer.Context,
    pitcher: PitcherArgument,
    count: Annotated[str, typer.Option(help="Balls-strikes, or all for every count.")] = "0-0",
    batter: Annotated[
        str | None, typer.Option(help="His name or id, for his side and how he is pitched to.")
    ] = None,
    stand: Annotated[str | None, typer.Option(help="The batter's side, L or R.")] = None,
    outs: int | None = None,
    runners: Annotated[str | None, typer.Option(help="Occupied bases, as 1,3; or none.")] = None,
    inning: int | None = None,
    score_diff: Annotated[int | None, typer.Option(help="The pitcher's lead.")] = None,
    last_pitch: Annotated[str | None, typer.Option(help="His last pitch, as SL or slider.")] = None,
    last_result: Annotated[
        str | None, typer.Option(help="ball, called_strike, whiff, foul or in_play.")
    ] = None,
    two_back: Annotated[str | None, typer.Option(help="The pitch before the last.")] = None,
    season: LatestSeasonOption = None,
    before: BeforeOption = None,
    level: LevelOption = "mlb",
) -> None:
    """Give the chance of each next pitch, averaged over whatever you leave unsaid."""
    from deception_assets.questions.predict import predict

    print_answer(predict(**context.params))  # `api.predict` returns this answer's frame
