"""Grade a file, or an arsenal with one pitch changed."""

from pathlib import Path
from typing import Annotated

import typer

from deception_assets.cli.options import (
    LatestSeasonOption,
    LevelOption,
    OutOption,
    PitcherArgument,
    WhiffGradesOption,
)
from deception_assets.cli.printing import print_answer

app = typer.Typer()


@app.command()
def grade(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Files, workbooks, archives or folders.")
    ],
    season: Annotated[
        int | None, typer.Option(help="Use this built MLB season's model, not the shipped one.")
    ] = None,
    whiff_grades: WhiffGradesOption = False,
    out: OutOption = None,
) -> None:
    """Grade a Savant or Trackman file on MLB's scale, and store nothing."""
    from deception_assets import api

    print_answer(api.grade(*files, season=season, whiff_grades=whiff_grades, out=out), out)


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
    season: LatestSeasonOption = None,
    level: LevelOption = "mlb",
    whiff_grades: WhiffGradesOption = False,
    out: OutOption = None,
) -> None:
    """Change or add one pitch, and see every grade in his arsenal move. The page has a map."""
    from deception_assets import api

    print_answer(api.whatif(**context.params), out)
