"""Guess a pitcher's next pitch."""

from datetime import datetime
from typing import Annotated

import typer

from deception_assets.cli.options import LevelOption

app = typer.Typer()


@app.command()
def predict(
    pitcher: Annotated[str, typer.Argument(help="His name, part of it, or his id.")],
    count: Annotated[str, typer.Option(help="Balls-strikes.")] = "0-0",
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
    from deception_assets.store.folder import Store

    said = situation(
        count, stand, outs, runners, inning, score_diff, last_pitch, last_result, two_back
    )
    store = Store()
    found = guess(store, level, pitcher, said, season, date and date.date())
    label = f"{level} {found.season}{', simulated' * store.simulated}"
    typer.echo(f"{found.pitcher_name} ({label}): {', '.join(f'{k} {v}' for k, v in said.items())}")
    typer.echo(f"{'':18}{'model':>9}{'baseline':>9}{'overall':>9}")
    for code, name, *chances in found.chances.iter_rows():
        typer.echo(f"{f'{name} ({code})':20}{''.join(f'{c:7.1%}  ' for c in chances)}".rstrip())
