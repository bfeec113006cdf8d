"""Regrade a pitcher's arsenal with one pitch changed or added."""

from pathlib import Path
from typing import Annotated

import typer

from deception_assets.cli.options import LevelOption

app = typer.Typer()


@app.command()
def whatif(
    pitcher: Annotated[str, typer.Argument(help="His name, part of it, or his id.")],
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
    season: Annotated[int | None, typer.Option(help="The latest built, by default.")] = None,
    level: LevelOption = "mlb",
    whiff_grades: Annotated[
        bool, typer.Option("--whiff-grades", help="Add the three whiff grades.")
    ] = False,
    out: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="The page as .html, the arsenal as .csv or .parquet. Repeatable.",
        ),
    ] = None,
) -> None:
    """Change or add one pitch, and see every grade in his arsenal move."""
    from deception_assets import api
    from deception_assets.report import arsenal_tables
    from deception_assets.report.fields import printable

    found = api.whatif(
        pitcher,
        pitch,
        add=add,
        speed=speed,
        rise=rise,
        run=run,
        extension=extension,
        spin=spin,
        usage=usage,
        season=season,
        level=level,
        whiff_grades=whiff_grades,
        out=out or (),
    )
    arsenal = arsenal_tables.table(found.arsenal, arsenal_tables.WHATIF)
    like = arsenal_tables.table(found.like, arsenal_tables.LIKE)
    lines = [f"{found.pitcher_name} · {found.about}", found.change, *found.notes]
    lines += ["", *arsenal.lines(), ""]
    lines += ["The real pitches most like it:", *like.lines(), ""] * bool(like.rows)
    lines += [f"{k}: {about}" for k, about in arsenal_tables.glossary([arsenal, like]).items()]
    lines += [f"Wrote {path}." for path in out or ()] or ["--out FILE.html draws the map of stuff."]
    typer.echo("\n".join(map(printable, lines)))
