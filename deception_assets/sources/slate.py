"""The games to come, with their probable starters and lineups, from the Stats API's schedule."""

import logging
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

import polars as pl

from deception_assets.forecast.teams import CODES, as_in_season
from deception_assets.levels import Level
from deception_assets.pitches.vocabulary import COMPETITIVE
from deception_assets.sources import statsapi
from deception_assets.sources.http import ServiceError
from deception_assets.store.declare import Request, Source

log = logging.getLogger(__name__)

WEEK = 7
CALLED_OFF = {"D": "postponed", "C": "cancelled"}


def listing(level: Level, first: date, days: int, source: Source) -> pl.DataFrame:
    """Return both clubs' rows of each game, with the columns of `source`. It takes one request.

    Spring training is left out, and so is the rest of a suspended game, which nobody starts.
    """
    last = min(first + timedelta(days - 1), date(first.year, 12, 31))
    span = {"startDate": str(first), "endDate": str(last), "hydrate": "probablePitcher,lineups"}
    reply = statsapi.get_json("schedule", {"sportId": statsapi.SPORT_IDS[level]} | span)
    try:
        rows = [
            _side(date.fromisoformat(day["date"]), game, side)
            for day in reply["dates"]
            for game in day["games"]
            if game["gameType"] in COMPETITIVE and "resumedFromDate" not in game
            for side in ("away", "home")
        ]
        sides = pl.DataFrame(rows, {column.name: column.dtype for column in source.columns})
    except (AttributeError, LookupError, TypeError, ValueError, pl.exceptions.PolarsError) as error:
        name = statsapi.STATS_API.name
        raise ServiceError(f"{name} sent an unreadable schedule ({error!r})") from None
    return (
        sides.filter(pl.col("game_date").is_between(first, last))
        .with_columns(as_in_season(pl.col("team", "opponent"), first.year))
        .unique(source.key, keep="last")
        .sort(source.key)
    )


def _side(day: date, game: dict[str, Any], side: str) -> dict[str, Any]:
    other = "away" if side == "home" else "home"
    club, opponent = (game["teams"][each]["team"] for each in (side, other))
    starter, venue = game["teams"][side].get("probablePitcher") or {}, game.get("venue") or {}
    batters = (game.get("lineups") or {}).get(f"{other}Players") or []
    return {
        "game_date": day,
        "game_pk": game["gamePk"],
        "at_home": side == "home",
        "game_type": game["gameType"],
        "game_number": game.get("gameNumber"),
        "called_off": CALLED_OFF.get(game["status"]["codedGameState"]),
        "team": CODES.get(club["id"]),
        "team_name": club.get("name") or f"Club {club['id']}",
        "opponent": CODES.get(opponent["id"]),
        "opponent_name": opponent.get("name") or f"Club {opponent['id']}",
        "venue_id": venue.get("id"),
        "venue_name": venue.get("name"),
        "pitcher_id": starter.get("id"),
        "pitcher_name": starter.get("fullName"),
        "lineup": [batter["id"] for batter in batters],
        "lineup_names": [batter.get("fullName") for batter in batters],
    }


def fetch_slate(request: Request, source: Source) -> Iterator[str]:
    """Store the week's games on a nightly run. Scores don't need them, so a failure only warns."""
    store, day = request.store, request.as_of
    if day is None or day.year != request.season:
        return
    with store.lock("download"):
        try:
            games = listing(request.level, day, WEEK, source)
        except ServiceError as error:
            log.warning(f"{error}. The site keeps the last slate that was stored.")
            return
        if games.height or store.manifest(request.level, source, str(day.year)):
            store.admit(simulated=False)
            if store.put(request.level, source, str(day.year), games.with_columns(listed_on=day)):
                yield str(day.year)
