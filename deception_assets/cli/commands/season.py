"""Build seasons."""

from typing import Annotated

import typer

from deception_assets.cli.options import LevelOption
from deception_assets.errors import InputError
from deception_assets.levels import check_season

app = typer.Typer()


@app.command()
def season(
    years: Annotated[list[int], typer.Argument(metavar="YEAR...")],
    level: LevelOption = "mlb",
    offline: Annotated[bool, typer.Option("--offline", help="Download nothing.")] = False,
    refetch: Annotated[bool, typer.Option("--refetch", help="Download every date again.")] = False,
    select: Annotated[
        list[str] | None, typer.Option(metavar="ASSET", help="Only this asset and its ancestors.")
    ] = None,
) -> None:
    """Download what is missing, then build what is missing or stale."""
    from deception_assets.cli.building import update
    from deception_assets.store.declare import Request
    from deception_assets.store.folder import Store

    if offline and refetch:
        raise InputError("--refetch downloads, so it can't go with --offline.")
    for year in years:
        check_season(level, year)
    names = [name.removeprefix(f"{level}/") for name in select or []]
    store = Store()
    update([Request(store, level, year, refetch) for year in sorted(set(years))], names, offline)
