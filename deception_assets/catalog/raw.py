"""Pitches and names as they were downloaded or imported."""

from collections.abc import Iterator

import polars as pl

from deception_assets.catalog.raw_columns import SAVANT_DOCS
from deception_assets.pitches.schema import PITCH_KEY, REQUIRED, SAVANT_SCHEMA
from deception_assets.store.columns import Column
from deception_assets.store.declare import Request, Source


def _fetch_pitches(request: Request) -> Iterator[str]:
    from deception_assets.sources.downloads import fetch_pitches

    return fetch_pitches(request, raw_pitches, venues)


def _fetch_players(request: Request) -> Iterator[str]:
    from deception_assets.sources.players import fetch_players

    return fetch_players(request, raw_pitches, players)


raw_pitches = Source(
    name="raw_pitches",
    description="One date's rows from Baseball Savant or from imported files. For each game type "
    "the date is verified against the schedule, unverified or partial.",
    group="pitches",
    columns=[
        Column(name, dtype, SAVANT_DOCS[name], nullable=name not in REQUIRED)
        for name, dtype in SAVANT_SCHEMA.items()
    ],
    key=PITCH_KEY,
    daily=True,
    fetch=_fetch_pitches,
)

venues = Source(
    name="venues",
    description="Where each stored MLB game was played, by the schedule. It is stored with the "
    "pitches.",
    group="pitches",
    columns=[
        Column("game_date", pl.Date, "The date that its pitches are stored under"),
        Column("game_pk", pl.Int64, "MLB's id of the game"),
        Column("venue_id", pl.Int32, "MLB's id of the venue"),
    ],
    key=["game_date", "game_pk"],
    by_date=True,
)

players = Source(
    name="players",
    description="Names and birth dates of the season's players, from the Stats API.",
    group="pitches",
    columns=[
        Column("player_id", pl.Int64, "MLB's id of the player"),
        Column("name", pl.String, "His full name", nullable=True),
        Column("birth_date", pl.Date, "His date of birth", nullable=True),
    ],
    key=["player_id"],
    fetch=_fetch_players,
    for_span="whole",
)
