"""Grade a file, or an arsenal with one pitch changed."""

from pathlib import Path
from typing import Annotated

import typer

from deception_assets.cli.options import (
    FromOption,
    LatestSeasonOption,
    LevelOption,
    OutOption,
    PitcherArgument,
    ToOption,
    WhiffGradesOption,
)
from deception_assets.cli.printing import print_answer

app = typer.Typer()

RetagOption = Annotated[
    bool, typer.Option("--retag", help="Use the model's type where the shape contradicts a tag.")
]


@app.command()
def grade(
    context: typer.Context,
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Files, workbooks, archives or folders.")
    ],
    season: Annotated[
        int | None, typer.Option(help="Use this built MLB season's model, not the shipped one.")
    ] = None,
    team: Annotated[str | None, typer.Option(help="One club, as the files name it.")] = None,
    pitcher: Annotated[str | None, typer.Option(help="His name, part of it, or his id.")] = None,
    first: FromOption = None,
    last: ToOption = None,
    pitch_type: Annotated[str | None, typer.Option(help="One pitch, as SL or slider.")] = None,
    min_pitches: Annotated[int | None, typer.Option(help="Fewest pitches by a pitcher.")] = None,
    retag: RetagOption = False,
    peers: Annotated[
        str | None,
        typer.Option(metavar="college|mlb", help="Whom to rank among; college unless MLB's files."),
    ] = None,
    whiff_grades: WhiffGradesOption = False,
    out: OutOption = None,
) -> None:
    """Grade Trackman, Yakkertech, Rapsodo or Savant files on MLB's scale, and store nothing."""
    from deception_assets import api

    options = {name: value for name, value in context.params.items() if name != "files"}
    print_answer(api.grade(*files, **options), out)


@app.command()
def whatif(
    context: typer.Context,
    pitcher: PitcherArgument,
    pitch: Annotated[
        str | None, typer.Option(help="The pitch to change, as FF or slider. Values are changes.")
    ] = None,
    add: Annotated[
        str | None, typer.Option(help="Or a new pitch. Values are then the pitch's own.")
    ] = None,
    speed: Annotated[float | None, typer.Option(help="Miles an hour.")] = None,
    rise: Annotated[float | None, typer.Option(help="Inches of upward break.")] = None,
    run: Annotated[float | None, typer.Option(help="Inches toward his arm side.")] = None,
    extension: Annotated[float | None, typer.Option(help="Feet.")] = None,
    spin: Annotated[float | None, typer.Option(help="Revolutions a minute.")] = None,
    usage: Annotated[
        float | None, typer.Option(help="A new pitch's share of his pitches; 0.15 by default.")
    ] = None,
    file: Annotated[
        list[Path] | None,
        typer.Option(help="Take him from this file or folder, as `grade` reads it. Repeatable."),
    ] = None,
    retag: RetagOption = False,
    season: LatestSeasonOption = None,
    level: LevelOption = "mlb",
    whiff_grades: WhiffGradesOption = False,
    out: OutOption = None,
) -> None:
    """Change or add one pitch and see his grades move, or with no change rank what he could add."""
    from deception_assets import api

    print_answer(api.whatif(**context.params), out)
