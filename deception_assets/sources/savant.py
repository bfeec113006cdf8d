"""One date's pitches, or one pitcher's season, from Baseball Savant's search."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from deception_assets.errors import InputError
from deception_assets.levels import FIRST_SEASON, Level
from deception_assets.pitches.schema import PITCH_KEY, SAVANT_SCHEMA
from deception_assets.sources.http import BadReply, Service, ServiceError
from deception_assets.sources.pitch_rows import savant_rows
from deception_assets.sources.tables import read_table

SAVANT = Service(
    "Savant",
    "https://baseballsavant.mlb.com",
    "DECEPTION_SAVANT_URL",
    pause=2,
    timeout=180,
    waits=(5, 15, 45, 90, 90, 90),
)
ROW_CAP = 25_000


def search(level: Level, day: date, spring: bool, inspect: Callable[[pl.DataFrame], None]) -> None:
    """Pass the date's rows to `inspect`, which raises `BadReply` to have them asked for again."""
    SAVANT.get(*_query(level, day, day, spring), lambda body: inspect(_parse(body, day, day)))


def pitcher_season(level: Level, pitcher: int, season: int) -> pl.DataFrame:
    """Return one pitcher's rows of a season, without asking for one that Savant never had."""
    if season < FIRST_SEASON[level]:
        return SAVANT_SCHEMA.to_frame()
    first, last = date(season, 1, 1), date(season, 12, 31)
    path, params = _query(level, first, last, spring=False)
    params["pitchers_lookup[]"] = str(pitcher)
    rows = SAVANT.get(path, params, lambda body: _parse(body, first, last))
    return rows.filter(pitcher=pitcher)


def _query(level: Level, first: date, last: date, spring: bool) -> tuple[str, dict[str, str]]:
    path = "/statcast_search/csv"
    params = {
        "all": "true",
        "type": "details",
        "player_type": "pitcher",
        "hfGT": "R|PO|S|" if spring else "R|PO|",
        "game_date_gt": str(first),
        "game_date_lt": str(last),
    }
    if level == "aaa":
        # The path alone still gives MLB rows, and without hfLevel Single-A's mix in.
        path = "/statcast-search-minors/csv"
        params |= {"minors": "true", "hfLevel": "AAA|", "hfSea": f"{first.year}|"}
        params["hfGT"] = "R|PO|C|"  # PO may not cover the championship game, whose type is C
    return path, params


def _parse(body: bytes, first: date, last: date) -> pl.DataFrame:
    with TemporaryDirectory() as folder:
        (path := Path(folder, "reply")).write_bytes(body)
        try:
            table = read_table(path)
            if "game_pk" not in table:
                raise BadReply(f"Savant sent {body[:60]!r} in place of pitches")
            rows = savant_rows(table, path, drop_unplaced=True)
        except InputError as error:
            raise BadReply(str(error).replace(str(path), "Savant's reply").rstrip(".")) from None
    if table.height >= ROW_CAP:
        raise ServiceError(f"Savant's reply has {table.height:,} rows, so it was cut short")
    rows = rows.filter(pl.col("game_date").is_between(first, last))
    return rows.unique(PITCH_KEY, keep="first").sort(PITCH_KEY)
