from datetime import date, timedelta

import polars as pl

from deception_assets.catalog.raw import raw_pitches
from deception_assets.store.declare import Request
from deception_assets.store.folder import Store

DAYS = [date(2024, 3, 28) + timedelta(n) for n in range(14)]
FIRST = DAYS[0]


def fetch(level="mlb", season=2024, **options):
    return list(raw_pitches.fetch(Request(Store(), level, season, **options)))


def stored(level="mlb"):
    return Store().read(level, raw_pitches, "").collect()


def statuses(raw, game_type="R"):
    return [types[game_type].status for types in raw.season(2024).values() if game_type in types]


def on(rows, day):
    return rows.filter(pl.col("game_date") == day)


def without_last_game(rows):
    return rows.filter(pl.col("game_pk") < pl.col("game_pk").max())


def relabelled(rows):
    return rows.with_columns(pl.col("pitch_type").replace("FF", "SI"))
