"""The names that a user can ask about."""

import polars as pl

from deception_assets.catalog.advance import batter_names
from deception_assets.catalog.pitches import roster
from deception_assets.season.reader import Season


def known_names(batters: bool, level: str) -> list[str]:
    """List the pitchers, or the batters, of the latest built season."""
    table, name = (batter_names, "batter_name") if batters else (roster, "pitcher_name")
    rows = Season.open(table, level=level).read(table)
    return rows.select(pl.col(name).drop_nulls().unique().sort()).collect()[name].to_list()
