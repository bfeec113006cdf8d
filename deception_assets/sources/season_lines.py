"""Official season lines from the Stats API. Outs, earned runs and ages are not in pitch data."""

import logging
from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from typing import Any

import polars as pl

from deception_assets.forecast.columns import COUNTS, DECISIONS, OFFICIAL, shaped
from deception_assets.forecast.teams import CODES
from deception_assets.levels import Level
from deception_assets.sources.http import ServiceError
from deception_assets.sources.statsapi import SPORT_IDS, get_json, people
from deception_assets.store.columns import SchemaError
from deception_assets.store.declare import Request, Source

log = logging.getLogger(__name__)

STATS = (
    "gamesPlayed", "gamesStarted", "outs", "earnedRuns", "battersFaced", "strikeOuts",
    "baseOnBalls", "hitBatsmen", "homeRuns",
)  # fmt: skip
OPTIONAL = ("hits", *DECISIONS)  # the API has the same names for them
PAGE = 10_000


def is_over(season: int, today: date | None = None) -> bool:
    """Say whether the regular season is over. None has run past the first week of October."""
    return (today or date.today()) >= date(season, 10, 15)


def fetch_season(
    request: Request,
    source: Source,
    download: Callable[[], pl.DataFrame],
    needed: str = "pitcher_id",
) -> Iterator[str]:
    """Store a season-long table, unless its final form is stored. A failure is only a warning.

    A table that was stored before the column `needed` was asked for is downloaded again.
    """
    store, level, partition = request.store, request.level, str(request.season)
    store.admit(simulated=False)
    with store.lock("download"):
        stored = store.manifest(level, source, partition)
        sound = stored and stored.notes.get("final") and not store.damage(level, source, partition)
        if sound and not request.refetch:
            values = store.read(level, source, partition).select(needed).collect().to_series()
            if values.count() or (stored and stored.notes.get("asked_for") == needed):
                return
        try:
            rows = download()
            final = is_over(request.season, request.as_of) or bool(sound)
            changed = rows.height and store.put(
                level, source, partition, rows, final=final, asked_for=needed
            )
        except (ServiceError, SchemaError) as error:
            log.warning(
                "Going on without new %s/%s for %s: %s", level, source.name, partition, error
            )
            return
    if changed:
        yield partition


def fetch_lines(request: Request, lines: Source, status: Source) -> Iterator[str]:
    """Download the official lines, and store in `status` whether they are final."""
    store, level, partition = request.store, request.level, str(request.season)
    download = partial(_with_birth_dates, request, lines)
    changed = list(fetch_season(request, lines, download, needed="saves"))
    with store.lock("download"):
        if stored := store.manifest(level, lines, partition):
            final = bool(stored.notes.get("final"))
            store.put(
                level, status, partition, pl.DataFrame({"season": request.season, "final": final})
            )
    yield from changed


def download_lines(level: Level, season: int) -> pl.DataFrame:
    """Download every pitcher's line, with his teams combined. Birth dates are left blank."""
    try:
        splits = [s for s in _splits(level, season) if s["sport"]["id"] == SPORT_IDS[level]]
        rows = pl.DataFrame([_line(split) for split in splits], schema=OFFICIAL)
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise ServiceError(f"The Stats API's season lines lack a field ({error}).") from None
    # A line for several teams is his total. Without one, his teams' lines add up to it.
    widest = pl.col("n_teams") == pl.col("n_teams").max().over("pitcher_id")
    totals = (
        rows.filter(widest)
        .group_by("pitcher_id")
        .agg(
            pl.col("pitcher_name", "position").last(),
            pl.col(COUNTS).sum(),
            *(pl.when(~pl.col(n).has_nulls()).then(pl.col(n).sum()) for n in OPTIONAL),
            # A total is filed under his last club. Separate lines don't say which that was.
            team=pl.when(pl.len() == 1).then(pl.col("team").last()),
            n_teams=pl.max_horizontal(pl.col("n_teams").max(), pl.len()),
        )
    )
    return shaped(totals.sort("pitcher_id"), OFFICIAL)


def _splits(level: Level, season: int) -> list[dict[str, Any]]:
    query = {
        "stats": "season", "group": "pitching", "season": season, "sportId": SPORT_IDS[level],
        "gameType": "R", "playerPool": "ALL", "limit": PAGE,
    }  # fmt: skip
    splits: dict[tuple[Any, ...], dict[str, Any]] = {}
    while True:
        stats = get_json("stats", query | {"offset": len(splits)})["stats"]
        if not stats and not splits:
            return []
        before, total = len(splits), stats[0]["totalSplits"]
        for split in stats[0]["splits"]:
            team = split.get("team", {}).get("id")
            splits[split["player"]["id"], split["sport"]["id"], team, split.get("numTeams")] = split
        if len(splits) >= total:
            return list(splits.values())
        if len(splits) == before:
            raise ServiceError(f"The Stats API sent {before} of the season's {total} lines.")


def _line(split: dict[str, Any]) -> dict[str, Any]:
    return {
        "pitcher_id": split["player"]["id"],
        "pitcher_name": split["player"].get("fullName"),
        **{count: split["stat"][stat] for count, stat in zip(COUNTS, STATS, strict=True)},
        **{name: split["stat"].get(name) for name in OPTIONAL},
        "team": CODES.get(split.get("team", {}).get("id")),
        "n_teams": split.get("numTeams", 1),
        "position": split.get("position", {}).get("abbreviation"),
    }


def _with_birth_dates(request: Request, source: Source) -> pl.DataFrame:
    """Download the lines, and look up the birth dates of the pitchers who are new."""
    store, level, partition = request.store, request.level, str(request.season)
    lines = download_lines(level, request.season)
    known = lines.select("pitcher_id", "birth_date").clear()
    if not request.refetch and not store.damage(level, source, partition):
        known = store.read(level, source, partition).select(known.columns).drop_nulls().collect()
    if new := lines.join(known, on="pitcher_id", how="anti")["pitcher_id"].sort().to_list():
        born = people(new).select(pitcher_id="player_id", birth_date="birth_date")
        known = pl.concat([known, born])
    return lines.drop("birth_date").join(known, on="pitcher_id", how="left")
