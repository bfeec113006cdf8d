"""The levels of play, and the seasons that each has."""

from datetime import date
from typing import Literal

from deception_assets.errors import InputError

Level = Literal["mlb", "aaa"]
LEVELS: tuple[Level, ...] = ("mlb", "aaa")
LEVEL_NAMES: dict[Level, str] = {"mlb": "MLB", "aaa": "Triple-A"}
FIRST_SEASON: dict[Level, int] = {"mlb": 2008, "aaa": 2022}


def check_season(level: Level, season: int) -> None:
    first, last = FIRST_SEASON[level], date.today().year
    if not first <= season <= last:
        raise InputError(f"{level} has seasons from {first} to {last}, not {season}.")


def check_level(name: str) -> Level:
    """Return the level with this name, in any case."""
    for level in LEVELS:
        if level == name.lower():
            return level
    raise InputError(f"The levels are {' and '.join(LEVELS)}, not {name!r}.")


def levels_of(name: str | None) -> tuple[Level, ...]:
    """Return the level with this name, or every level if there is no name."""
    return (check_level(name),) if name else LEVELS
