"""The daily update."""

from datetime import datetime
from typing import Annotated

import typer

from deception_assets.cli.options import LevelOption
from deception_assets.errors import InputError

app = typer.Typer()


@app.command()
def nightly(
    level: LevelOption = "mlb",
    as_of: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Run as on this date.")
    ] = None,
) -> None:
    """Download yesterday, the last ten days again and whatever was missed, then build."""
    from deception_assets.catalog.raw import raw_pitches
    from deception_assets.cli.building import update
    from deception_assets.sources.backlog import today
    from deception_assets.sources.downloads import nightly_seasons
    from deception_assets.store.declare import Request
    from deception_assets.store.folder import Store

    day, store = as_of.date() if as_of else today(), Store()
    if day > today():
        raise InputError(f"--as-of {day} is in the future: it is {today()} in New York.")
    seasons = nightly_seasons(store, level, raw_pitches, day)
    if not seasons:
        typer.echo(f"No {level} season is under way on {day}: nothing to do.")
        return
    update([Request(store, level, season, as_of=day) for season in seasons])
