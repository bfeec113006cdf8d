"""Columns that mean the same in many tables."""

import polars as pl

from deception_assets.store.columns import Column

GAME_DATE = Column("game_date", pl.Date, "The game's official date")
GAME_TYPE = Column("game_type", pl.String, "R regular, S spring; F, D, L, W and C postseason")
PITCH_KEY_COLUMNS = (
    Column("game_pk", pl.Int64, "MLB's id of the game"),
    Column("at_bat_number", pl.Int16, "The at-bat's number in the game"),
    Column("pitch_number", pl.Int16, "The pitch's number in the at-bat"),
)
PITCHER_ID = Column("pitcher_id", pl.Int64, "MLB's id of the pitcher")
PITCHER_NAME = Column("pitcher_name", pl.String, "His name")


def number(name: str, doc: str, between: tuple[float, float] | None = None) -> Column:
    return Column(name, pl.Float64, doc, nullable=True, between=between)
