"""Write the advance report on a pitcher."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deception_assets.cli.options import LevelOption

if TYPE_CHECKING:
    from collections.abc import Iterator

    from deception_assets.advance.report import AdvanceReport

app = typer.Typer()

LINEUP = 'Names or ids, with commas between. "Name (L)" gives a side. Both sides, if left out.'


@app.command()
def advance(
    pitcher: Annotated[str, typer.Argument(help="His name, part of it, or his id.")],
    lineup: Annotated[str | None, typer.Option(help=LINEUP)] = None,
    out: Annotated[
        Path | None, typer.Option(help="The page to write; advance-HIS-ID.html, if left out.")
    ] = None,
    date: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], help="The game's date. Only earlier dates are read."),
    ] = None,
    season: Annotated[int | None, typer.Option(help="The latest built, by default.")] = None,
    level: LevelOption = "mlb",
) -> None:
    """Write one printable page on what each batter can expect of a pitcher."""
    from deception_assets.api import scouting
    from deception_assets.report.fields import printable

    report = scouting.advance(pitcher, lineup, season, level, date and date.date(), out)
    if out is None:
        out = Path(f"advance-{report.pitcher_id}.html")
        scouting.write_page(report, out)
    for line in summary(report):
        typer.echo(printable(line.rstrip()))
    typer.echo(f"Wrote {out}. Open it in a browser to read or print the whole report.")


def summary(report: "AdvanceReport") -> "Iterator[str]":
    """The two likeliest pitches in each situation, and then his tells and changes."""
    from deception_assets.advance.terms import SITUATIONS

    yield f"{report.pitcher_name} ({report.league}), through {report.last_outing}"
    yield from report.warnings
    yield f"{'':26}{''.join(f'{name:16}' for name in SITUATIONS)}put-away"
    for batter in report.batters.iter_rows(named=True):
        his = report.chances.filter(order=batter["order"]).select(
            "situation", "pitch_class", "probability"
        )
        cells = (
            " ".join(
                f"{code:2} {chance:3.0%}"
                for _, code, chance in his.filter(situation=name).head(2).rows()
            )
            for name in SITUATIONS
        )
        name = f"{batter['batter_name'][:22]:23}{batter['stand']:3}"
        yield f"{name}{''.join(f'{cell:16}' for cell in cells)}{batter['put_away']}"
    yield from (f"Tell: {tell}." for tell in report.tells["tell"])
    yield from (f"Change: {change}." for change in report.changes["change"])
