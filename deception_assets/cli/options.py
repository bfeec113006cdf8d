"""Options that several commands share. The functions of `api` check their values."""

from pathlib import Path
from typing import Annotated

import typer

DATE = "YYYY-MM-DD"

PitcherArgument = Annotated[str, typer.Argument(help="His name, part of it, or his id.")]
LevelOption = Annotated[str, typer.Option(metavar="mlb|aaa", help="The level of play.")]
AnyLevelOption = Annotated[
    str | None, typer.Option(metavar="mlb|aaa", help="One level of play; both if left out.")
]
SeasonOption = Annotated[int, typer.Option(help="The season's year.")]
LatestSeasonOption = Annotated[int | None, typer.Option(help="The latest built, if left out.")]
DateOption = Annotated[str | None, typer.Option(metavar=DATE, help="One date.")]
FromOption = Annotated[
    str | None, typer.Option("--from", metavar=DATE, help="Count only this date and later.")
]
ToOption = Annotated[
    str | None, typer.Option("--to", metavar=DATE, help="Count only this date and earlier.")
]
BeforeOption = Annotated[
    str | None,
    typer.Option("--date", metavar=DATE, help="The game's date. Only earlier dates are read."),
]
WhiffGradesOption = Annotated[
    bool, typer.Option("--whiff-grades", help="Add the three whiff grades.")
]
OutOption = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE", help="The table as .csv or .parquet, or the page as .html. Repeatable."
    ),
]
