"""One Dagster asset for each table of the catalog, at each level."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

import dagster as dg

from deception_assets import catalog
from deception_assets.catalog.raw import raw_pitches
from deception_assets.graph import checks
from deception_assets.graph.downloads import Downloads, working
from deception_assets.graph.home import broker_url
from deception_assets.graph.metadata import column_schema
from deception_assets.graph.partitions import dependencies, key, partitions_of
from deception_assets.graph.status import Statuses
from deception_assets.graph.step import Step
from deception_assets.levels import Level
from deception_assets.store.declare import Artifact, Source, Table
from deception_assets.store.folder import Store
from deception_assets.store.staleness import Plan


def level_assets(level: Level) -> list[dg.AssetsDefinition | dg.AssetSpec]:
    plan = catalog.plan(Store(), level)
    return [
        *(_source_asset(level, source) for source in catalog.sources()),
        *(_step_assets(plan, name, tables) for name, tables in _steps(level).items()),
    ]


def _steps(level: Level) -> dict[str, list[Artifact]]:
    """Group the tables into steps. A step is costly, so only workers get one for each table.

    Those that read the raw pitches always share a step, which downloads them once.
    """
    steps: dict[str, list[Artifact]] = {}
    for table in catalog.artifacts(level):
        downloads = any(given.table is raw_pitches for given in table.inputs.values())
        name = "tables" if not broker_url() else "pitches" if downloads else table.name
        steps.setdefault(f"{level}__{name}", []).append(table)
    return steps


def _asset_options(level: Level, table: Table) -> dict[str, Any]:
    return {
        "key": key(level, table),
        "description": table.description,
        "group_name": f"{level}_{table.group}",
        "metadata": column_schema(table),
        "partitions_def": partitions_of(level, table),
    }


def _source_asset(level: Level, source: Source) -> dg.AssetsDefinition | dg.AssetSpec:
    if not source.daily:
        # Downloaded by the step that reads it, which knows the season.
        return dg.AssetSpec(kinds={"parquet"}, **_asset_options(level, source))

    @dg.asset(
        kinds={"parquet"},
        backfill_policy=dg.BackfillPolicy.single_run(),
        output_required=False,  # an output would give every date the same data version
        **_asset_options(level, source),
    )
    def fetch_dates(context: dg.AssetExecutionContext, downloads: Downloads) -> Iterator[Any]:
        days = [date.fromisoformat(day) for day in context.partition_keys]
        with working(context.log) as store:
            ui = Statuses(context.instance, store, level, context.log_event)
            for season in sorted({day.year for day in days}):
                downloads.fetch(ui, source, season, [d for d in days if d.year == season])
        yield from ()

    return fetch_dates


def _step_assets(plan: Plan, name: str, tables: Sequence[Artifact]) -> dg.AssetsDefinition:
    level = plan.level
    specs = [
        dg.AssetSpec(
            kinds={"polars", "parquet"},
            deps=parents,
            code_version=plan.version(table).code_version,
            skippable=True,
            **_asset_options(level, table),
        )
        for table, parents in dependencies(plan, tables).items()
    ]

    @dg.multi_asset(
        name=name,
        specs=specs,
        check_specs=[spec for table in tables for spec in checks.check_specs(level, table)],
        can_subset=True,
    )
    def build(context: dg.AssetExecutionContext, downloads: Downloads) -> Iterator[Any]:
        with working(context.log) as store:
            yield from Step(context, downloads, store, level).run()

    return build
