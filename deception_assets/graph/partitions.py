"""Raw pitches are partitioned by date and all else by season, so a season is one pick."""

from collections.abc import Sequence
from functools import cache

import dagster as dg

from deception_assets.levels import FIRST_SEASON, Level
from deception_assets.store.declare import Artifact, Source, Table
from deception_assets.store.staleness import Plan


def key(level: Level, table: Table) -> dg.AssetKey:
    return dg.AssetKey([level, table.name])


def partitions_of(level: Level, table: Table) -> dg.TimeWindowPartitionsDefinition:
    return dates(level) if isinstance(table, Source) and table.daily else seasons(level)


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


def dependencies(plan: Plan, tables: Sequence[Artifact]) -> dict[Artifact, list[dg.AssetDep]]:
    """Return the parents of one step's tables, each with a window that holds the seasons read.

    Dagster allows a step one window for a parent, so the tables that read other seasons of it share
    the narrowest that serves them all. The rest need none.
    """
    found: dict[Artifact, list[dg.AssetDep]] = {table: [] for table in tables}
    readers: dict[tuple[Level, Table], dict[Artifact, tuple[int, int]]] = {}
    for table in tables:
        for parent, window in plan.windows(table).items():
            if window == (0, 0) and partitions_of(*parent) is seasons(plan.level):
                found[table].append(dg.AssetDep(key(*parent)))
            else:
                readers.setdefault(parent, {})[table] = window
    for parent, windows in readers.items():
        firsts, lasts = zip(*windows.values(), strict=True)
        mapping = dg.TimeWindowPartitionMapping(
            min(firsts), max(lasts), allow_nonexistent_upstream_partitions=True
        )
        for table in windows:
            found[table].append(dg.AssetDep(key(*parent), partition_mapping=mapping))
    return found
