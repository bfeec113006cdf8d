"""One date's board of changes: what `deception show changes` prints."""

from datetime import date

import polars as pl

from deception_assets import catalog
from deception_assets.api.frames import read_table
from deception_assets.catalog import changes as tables
from deception_assets.errors import InputError
from deception_assets.levels import Level, check_level
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node
from deception_assets.store.staleness import Plan


def changes(
    day: date | None = None, season: int | None = None, level: Level = "mlb"
) -> pl.DataFrame:
    """What had changed lately as `day` ended, strongest first. By default, the latest stored."""
    plan = catalog.plan(Store(), check_level(level))
    season = season or (day.year if day else plan.latest(tables.changes))
    rows = read_table(plan.store, plan.level, "changes", season)
    names = read_table(plan.store, plan.level, "roster", season).select(
        "pitcher_id", "pitcher_name"
    )
    board = rows.filter(pl.col("game_date") == board_date(plan, season, day))
    return names.join(board, on="pitcher_id").sort("strength", "pitcher_id", descending=True)


def board_date(plan: Plan, season: int, day: date | None) -> date | None:
    """Return the last date with games through `day`, since a day off changes nothing."""
    shapes = plan.read(Node(tables.outing_shapes, season))
    days = shapes.select(pl.col("game_date").unique().sort()).collect().to_series()
    if day and not (len(days) and days[0] <= day):
        first = f" The first is on {days[0]}." if len(days) else ""
        raise InputError(f"No outing of {season} is stored through {day}.{first}")
    return max(days.filter(days <= (day or date.max)), default=None)
