"""The MLB Stats API: schedules and names."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date
from typing import Any, NamedTuple

import polars as pl

from deception_assets.levels import Level
from deception_assets.sources.http import BadReply, Service, ServiceError

STATS_API = Service(
    "The Stats API",
    "https://statsapi.mlb.com",
    "DECEPTION_STATSAPI_URL",
    pause=1,
    timeout=30,
    waits=(2, 5, 15),
)
SPORT_IDS: dict[Level, int] = {"mlb": 1, "aaa": 11}
PEOPLE_PER_CALL = 100


class Game(NamedTuple):
    game_pk: int
    game_type: str
    day: date  # the date that its pitches are filed under
    last_day: date  # later than `day` if it was suspended and resumed
    final: bool
    venue_id: int | None = None


def get_json(path: str, params: Mapping[str, Any]) -> dict[str, Any]:
    """Return the reply from a path under /api/v1, or raise `ServiceError`."""
    return STATS_API.get(f"/api/v1/{path.lstrip('/')}", params, _parse)


def _parse(body: bytes) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(reply := json.loads(body), dict):
            return reply
    raise BadReply(f"{STATS_API.name} sent {body[:40]!r} in place of JSON")


def people(ids: Iterable[int]) -> pl.DataFrame:
    """Return `player_id`, `name` and `birth_date` for those of `ids` that the API knows."""
    wanted, found = sorted(set(ids)), []
    for start in range(0, len(wanted), PEOPLE_PER_CALL):
        batch = ",".join(map(str, wanted[start : start + PEOPLE_PER_CALL]))
        found += get_json("people", {"personIds": batch}).get("people", [])
    rows = [(p["id"], p.get("fullName"), p.get("birthDate")) for p in found if "id" in p]
    schema = {"player_id": pl.Int64, "name": pl.String, "birth_date": pl.String}
    return (
        pl.DataFrame(rows, schema, orient="row")
        .with_columns(pl.col("birth_date").str.to_date("%Y-%m-%d", strict=False))
        .unique("player_id", keep="first")
        .sort("player_id")
    )


def schedule(level: Level, season: int) -> list[Game]:
    """List the season's games of every type that were played, or still may be."""
    span = {"startDate": f"{season}-01-01", "endDate": f"{season}-12-31"}
    reply = get_json("schedule", {"sportId": SPORT_IDS[level]} | span)
    games: dict[int, Game] = {}
    try:
        # A postponed or suspended game is listed again, and its later listing is the true one.
        for listing in sorted(reply["dates"], key=lambda listing: listing["date"]):
            for game in listing["games"]:
                state = game["status"]["codedGameState"]
                if state not in ("C", "D"):  # cancelled, postponed
                    day = date.fromisoformat(game.get("officialDate", listing["date"]))
                    last_day = max(day, date.fromisoformat(listing["date"]))
                    pk = game["gamePk"]
                    venue = (game.get("venue") or {}).get("id")
                    games[pk] = Game(pk, game["gameType"], day, last_day, state == "F", venue)
    except (KeyError, TypeError, ValueError) as error:
        raise ServiceError(f"{STATS_API.name} sent an unreadable schedule ({error!r})") from None
    return list(games.values())
