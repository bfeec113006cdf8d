"""Find one pitcher, and download his pitches and lines alone."""

import logging
from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from deception_assets.errors import InputError
from deception_assets.levels import Level
from deception_assets.pitches.names import candidates, no_match
from deception_assets.sources import statsapi
from deception_assets.sources.http import ServiceError
from deception_assets.sources.season_lines import download_lines

log = logging.getLogger(__name__)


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


def league_lines(level: Level, season: int, needed: bool = False) -> pl.DataFrame | None:
    """Return every pitcher's official line, or None if the Stats API fails and it isn't needed."""
    try:
        return download_lines(level, season)
    except ServiceError as error:
        if needed:
            raise ServiceError(f"{error}, so the name can't be looked up. Give his id.") from None
        log.warning(f"{error}. Going on without his line of {season}.")
        return None


def people(ids: Iterable[int]) -> pl.DataFrame | None:
    """Return players' names and birth dates. Scores don't need them, so a failure gives None."""
    try:
        return statsapi.people(ids)
    except ServiceError as error:
        log.warning(f"{error}. His name comes from his pitches, and his age is unknown.")
        return None
