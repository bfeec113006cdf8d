"""Options that several commands share."""

from datetime import date, datetime
from typing import Annotated

import typer

from deception_assets.errors import InputError
from deception_assets.levels import Level

LevelOption = Annotated[Level, typer.Option(help="The level of play.", case_sensitive=False)]
AnyLevelOption = Annotated[
    Level | None, typer.Option(help="One level of play; both if left out.", case_sensitive=False)
]
SeasonOption = Annotated[int, typer.Option(help="The season's year.")]
DateOption = Annotated[
    datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="One date.")
]


def season_of(season: int | None, day: date | None) -> int | None:
    """The season that --season and --date agree on."""
    if day and season not in (None, day.year):
        raise InputError(f"--date {day} is not in --season {season}.")
    return day.year if day else season
