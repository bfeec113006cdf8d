"""Print a board, or write the site."""

from pathlib import Path
from typing import Annotated

import typer

from deception_assets.cli.options import (
    AnyLevelOption,
    DateOption,
    FromOption,
    LatestSeasonOption,
    LevelOption,
    OutOption,
    ToOption,
)
from deception_assets.cli.printing import print_answer

app = typer.Typer()

TABLES = (
    "leaderboard, pitchers, appearances, splits, catchers, tells, arsenals, pitch_types, "
    "best_pitches, whiff_grades, forecasts, draft, rest_of_season, buy_low, sell_high, "
    "pitches, pitch_scores, changes, grade_splits, pitch_grades, or any asset."
)


@app.command()
def show(
    context: typer.Context,
    table: Annotated[str, typer.Argument(help=TABLES)],
    season: LatestSeasonOption = None,
    level: LevelOption = "mlb",
    date: DateOption = None,
    first: FromOption = None,
    last: ToOption = None,
    role: Annotated[str | None, typer.Option(metavar="starter|reliever")] = None,
    hand: Annotated[str | None, typer.Option(metavar="L|R")] = None,
    team: Annotated[str | None, typer.Option(help="Savant's code, such as SEA.")] = None,
    pitch_type: Annotated[str | None, typer.Option(help="Savant's code, such as SL.")] = None,
    kind: Annotated[
        str | None, typer.Option(help="Of split, tell or change, such as side.")
    ] = None,
    name: Annotated[
        str | None, typer.Option("--name", "--search", help="Part of a name, accents ignored.")
    ] = None,
    min_pitches: Annotated[int | None, typer.Option(help="Fewest pitches.")] = None,
    min_ip: Annotated[float | None, typer.Option(help="Fewest innings.")] = None,
    sort: Annotated[str | None, typer.Option(help="A column's name; best first.")] = None,
    ascending: Annotated[bool | None, typer.Option("--ascending/--descending")] = None,
    top: Annotated[int | None, typer.Option(help="Rows to keep; a board prints 25.")] = None,
    columns: Annotated[str, typer.Option(help="Column names, with commas between.")] = "",
    teams: Annotated[int | None, typer.Option(help="In your draft; 12 if left out.")] = None,
    budget: Annotated[
        float | None, typer.Option(help="Each team's dollars, hitters included; 260 if left out.")
    ] = None,
    out: OutOption = None,
) -> None:
    """Print a board. A .csv or .parquet file gets every row that you don't rule out."""
    from deception_assets import api

    print_answer(api.show(**context.params), out)


@app.command()
def report(
    season: Annotated[
        int | None, typer.Option(help="Only this season; every built one if left out.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="The folder to write; ./site, or ./site-LEVEL-SEASON with --season."),
    ] = None,
    level: AnyLevelOption = None,
    date: DateOption = None,
) -> None:
    """Write one static site over every built season. With --date, add that date's graphics."""
    from deception_assets import api

    api.report(season, out, level, date)
