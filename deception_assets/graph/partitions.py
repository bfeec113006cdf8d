"""Raw pitches are partitioned by date and all else by season, so a season is one pick."""

from functools import cache

import dagster as dg

from deception_assets.levels import FIRST_SEASON, Level
from deception_assets.store.declare import Table


def key(level: Level, table: Table) -> dg.AssetKey:
    return dg.AssetKey([level, table.name])


@cache
def dates(level: Level) -> dg.DailyPartitionsDefinition:
    return dg.DailyPartitionsDefinition(
        start_date=f"{FIRST_SEASON[level]}-02-01", exclusions=["0 0 * 12,1 *"]
    )


@cache
def seasons(level: Level) -> dg.TimeWindowPartitionsDefinition:
    return dg.TimeWindowPartitionsDefinition(
        start=str(FIRST_SEASON[level]), fmt="%Y", cron_schedule="0 0 1 1 *", end_offset=1
    )
