"""Find one pitcher, and download his pitches and lines alone."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from deception_assets.errors import InputError
from deception_assets.levels import LEVEL_NAMES, Level
from deception_assets.pitches.names import candidates, no_match
from deception_assets.pitches.schema import SAVANT_SCHEMA
from deception_assets.sources import savant, statsapi
from deception_assets.sources.http import ServiceError
from deception_assets.sources.season_lines import download_lines


class Namesake(NamedTuple):
    pitcher_id: int
    description: str


def find_pitchers(asked: str, season: int, lines: pl.DataFrame | None) -> list[Namesake]:
    """Return those who have this name or id among the pitchers of the season's `lines`."""
    if lines is None or asked.strip().isdecimal():
        return [Namesake(int(asked), f"Pitcher {asked.strip()}")]
    found = candidates(lines, asked)
    if found.is_empty():
        raise InputError(no_match(lines["pitcher_name"], asked, f"pitcher of {season}"))
    return [
        Namesake(number, f"{name}{f' of {team}' if team else ''}, {games} games ({number})")
        for number, name, team, games in found["pitcher_id", "pitcher_name", "team", "games"].rows()
    ]


def history(level: Level, pitcher: int, season: int, notes: list[str]) -> pl.DataFrame:
    """Return a season of his pitches that his scores can do without, so a failure gives none."""
    try:
        return savant.pitcher_season(level, pitcher, season)
    except ServiceError as error:
        notes.append(f"{error}. Going on without his {LEVEL_NAMES[level]} pitches of {season}.")
        return SAVANT_SCHEMA.to_frame()


def league_lines(
    level: Level, season: int, notes: list[str], needed: bool = False
) -> pl.DataFrame | None:
    """Return every pitcher's official line, or None if the Stats API fails and it isn't needed."""
    try:
        return download_lines(level, season)
    except ServiceError as error:
        if needed:
            raise ServiceError(f"{error}, so the name can't be looked up. Give his id.") from None
        notes.append(f"{error}. Going on without his line of {season}.")
        return None


def people(ids: Iterable[int], notes: list[str]) -> pl.DataFrame | None:
    """Return players' names and birth dates. Scores don't need them, so a failure gives None."""
    try:
        return statsapi.people(ids)
    except ServiceError as error:
        notes.append(f"{error}. His name comes from his pitches, and his age is unknown.")
        return None
