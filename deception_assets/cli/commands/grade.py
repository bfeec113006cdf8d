"""Grade any Savant or Trackman file."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def grade(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Files, workbooks, archives or folders.")
    ],
    out: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Every pitch as .csv or .parquet, the card as .html. Repeatable.",
        ),
    ] = None,
    whiff_grades: Annotated[
        bool, typer.Option("--whiff-grades", help="Add the three whiff grades.")
    ] = False,
    season: Annotated[
        int | None, typer.Option(help="Use this built MLB season's model, not the shipped one.")
    ] = None,
) -> None:
    """Grade a Savant or Trackman file on MLB's scale, and store nothing."""
    from deception_assets import api
    from deception_assets.report import arsenal_tables
    from deception_assets.report.fields import printable

    graded = api.grade(*files, season=season, whiff_grades=whiff_grades, out=out or ())
    arms = list(arsenal_tables.by_arm(graded.arsenals))
    lines = [graded.about]
    for him, details, table in arms:
        lines += ["", f"{him['pitcher_name']} · {details}", *table.lines()]
    glossary = arsenal_tables.glossary([table for *_, table in arms])
    lines += ["", *graded.notes, *(f"{label}: {about}" for label, about in glossary.items())]
    lines += [f"Wrote {path}." for path in out or ()]
    typer.echo("\n".join(map(printable, lines)))
