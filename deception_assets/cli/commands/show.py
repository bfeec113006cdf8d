"""Print a board, or write a table."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from deception_assets.cli.options import DateOption, LevelOption, season_of

app = typer.Typer()

DATE: dict[str, Any] = {"formats": ["%Y-%m-%d"], "metavar": "YYYY-MM-DD"}
TABLES = (
    "leaderboard, pitchers, appearances, splits, catchers, tells, arsenals, pitch_types, "
    "best_pitches, forecasts, rest_of_season, buy_low, sell_high, pitches, pitch_scores, "
    "changes, grade_splits, pitch_grades, or any asset."
)


@app.command()
def show(
    table: Annotated[str, typer.Argument(help=TABLES)],
    season: Annotated[int | None, typer.Option(help="The latest built, if left out.")] = None,
    level: LevelOption = "mlb",
    date: DateOption = None,
    first: Annotated[
        datetime | None, typer.Option("--from", **DATE, help="Count only this date and later.")
    ] = None,
    last: Annotated[
        datetime | None, typer.Option("--to", **DATE, help="Count only this date and earlier.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Write the whole table to this .csv or .parquet file.")
    ] = None,
    role: Annotated[
        Literal["starter", "reliever"] | None, typer.Option(case_sensitive=False)
    ] = None,
    hand: Annotated[Literal["L", "R"] | None, typer.Option(case_sensitive=False)] = None,
    team: Annotated[str | None, typer.Option(help="Savant's code, such as SEA.")] = None,
    pitch_type: Annotated[str | None, typer.Option(help="Savant's code, such as SL.")] = None,
    kind: Annotated[
        str | None, typer.Option(help="Of split, tell or change, such as side.")
    ] = None,
    name: Annotated[
        str | None, typer.Option("--name", "--search", help="Part of a name, accents ignored.")
    ] = None,
    min_pitches: Annotated[int | None, typer.Option(min=0, max=10**6)] = None,
    min_ip: Annotated[float | None, typer.Option(min=0, help="Fewest innings.")] = None,
    sort: Annotated[str | None, typer.Option(help="A column's name; best first.")] = None,
    ascending: Annotated[bool | None, typer.Option("--ascending/--descending")] = None,
    top: Annotated[
        int | None, typer.Option(min=1, max=10**9, help="Rows to keep; a board prints 25.")
    ] = None,
    columns: Annotated[str, typer.Option(help="Column names, with commas between.")] = "",
) -> None:
    """Print a board, or write a whole table as .csv or .parquet."""
    from deception_assets import catalog
    from deception_assets.api.spans import Span
    from deception_assets.cli.selection import Filters, Selection
    from deception_assets.report.export import check_target, write_table
    from deception_assets.store.folder import Store

    day = date.date() if date else None
    span = Span(first.date() if first else None, last.date() if last else None)
    season = span.season(season_of(season, day))
    filters = Filters(
        day=day,
        role=role,
        hand=hand,
        team=team,
        pitch_type=pitch_type,
        kind=kind,
        name=name,
        min_pitches=min_pitches,
        min_ip=min_ip,
        sort=sort,
        ascending=ascending,
        top=top,
        columns=tuple(dict.fromkeys(columns.replace(",", " ").split())),
    )
    plan = catalog.plan(Store(), level)
    if out is None:
        from deception_assets.cli.boards import print_board

        print_board(plan, table, season, filters, span)
    else:
        check_target(out)
        simulated = plan.store.simulated
        count = write_table(Selection(plan, table, season, span).export(filters), out, simulated)
        typer.echo(f"Wrote {count:,}{' simulated' * simulated} rows to {out}.")
