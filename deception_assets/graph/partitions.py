"""Raw pitches are partitioned by date and all else by season, so a season is one pick."""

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


def dependencies(plan: Plan, artifact: Artifact) -> list[dg.AssetDep]:
    """Return a table's parents, each with the narrowest window that holds the seasons it reads."""
    return [
        dg.AssetDep(
            key(level, table),
            partition_mapping=dg.TimeWindowPartitionMapping(
                start_offset=first, end_offset=last, allow_nonexistent_upstream_partitions=True
            ),
        )
        for (level, table), (first, last) in plan.windows(artifact).items()
    ]
