"""Guess a pitcher's next pitch."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from deception_assets.cli.options import LevelOption

if TYPE_CHECKING:
    import polars as pl

app = typer.Typer()


@app.command()
def predict(
    pitcher: Annotated[str, typer.Argument(help="His name, part of it, or his id.")],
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
    season: Annotated[int | None, typer.Option(help="The latest built, by default.")] = None,
    date: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Use pitches before this date.")
    ] = None,
    level: LevelOption = "mlb",
) -> None:
    """Give the chance of each next pitch, averaged over whatever you leave unsaid."""
    from deception_assets.api.guesses import guess, situation
    from deception_assets.report.fields import printable
    from deception_assets.store.folder import Store

    said = situation(
        count, stand, outs, runners, inning, score_diff, last_pitch, last_result, two_back
    )
    store = Store()
    found = guess(store, level, pitcher, said, season, date and date.date(), batter)
    label = f"{level} {found.season}{', simulated' * store.simulated}"
    who = found.pitcher_name + (f" to {found.batter_name}" if found.batter_name else "")
    asked = ", ".join(f"{name} {value}" for name, value in found.situation.items())
    typer.echo(printable(f"{who} ({label}): {asked}"))
    if "count" in found.chances:
        print_every_count(found.chances)
        return
    typer.echo(f"{'':18}{'model':>9}{'baseline':>9}{'overall':>9}")
    for code, name, *chances in found.chances.iter_rows():
        typer.echo(f"{f'{name} ({code})':20}{''.join(f'{c:7.1%}  ' for c in chances)}".rstrip())


def print_every_count(chances: "pl.DataFrame") -> None:
    by_use = chances.sort("overall", "pitch_class", descending=True, maintain_order=True)
    table = by_use.pivot("pitch_class", index="count", values="probability")
    pitches = by_use.unique("pitch_class", maintain_order=True)
    typer.echo(f"{'count':7}{''.join(f'{code:>7}' for code in pitches['pitch_class'])}")
    for label, *shares in [*table.iter_rows(), ("overall", *pitches["overall"])]:
        typer.echo(f"{label:7}{''.join(f'{share:7.0%}' for share in shares)}")
    typer.echo(", ".join(f"{code} {name}" for code, name in pitches["pitch_class", "pitch"].rows()))
