"""One Dagster asset for each table of the catalog, at each level."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

import dagster as dg
from pydantic import Field

from deception_assets import catalog
from deception_assets.errors import DeceptionError, explain
from deception_assets.graph import checks
from deception_assets.graph.instance import alive
from deception_assets.graph.metadata import column_schema, describe, stored_event
from deception_assets.graph.partitions import dates, key, seasons
from deception_assets.levels import Level
from deception_assets.store.build import ensure
from deception_assets.store.columns import SchemaError
from deception_assets.store.declare import Artifact, Input, Request, Source
from deception_assets.store.folder import Store
from deception_assets.store.staleness import Node, Plan


class Downloads(dg.ConfigurableResource):
    """What a run may download."""

    offline: bool = Field(default=False, description="Build from stored data alone.")
    refetch: bool = Field(default=False, description="Download stored dates again.")
    as_of: str | None = Field(
        default=None, description="Act as the nightly run of this YYYY-MM-DD date."
    )

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator["Downloads"]:
        """Every run has this resource from its first step to its last, so it marks it alive."""
        with alive(Store(), context.run.run_id if context.run else ""):
            yield self

    def fetch(
        self, source: Source, level: Level, season: int, days: list[date] | None = None
    ) -> Iterator[str]:
        store = Store()
        if source.fetch and not self.offline and not store.simulated:
            as_of = date.fromisoformat(self.as_of) if self.as_of else None
            yield from source.fetch(Request(store, level, season, self.refetch, as_of, days))


@contextmanager
def working() -> Iterator[Store]:
    """The data folder, with expected failures shown as their message."""
    try:
        yield Store()
    except (DeceptionError, OSError) as error:
        exit_code = getattr(error, "exit_code", 1)
        raise dg.Failure(explain(error), metadata={"exit_code": exit_code}) from None


def source_asset(level: Level, source: Source) -> dg.AssetsDefinition | dg.AssetSpec:
    common: dict[str, Any] = {
        "key": key(level, source),
        "description": source.description,
        "group_name": f"{level}_{source.group}",
        "metadata": column_schema(source),
        "kinds": {"parquet"},
    }
    if not source.daily:
        # Downloaded by the step that reads it, which knows the season.
        return dg.AssetSpec(partitions_def=seasons(level), **common)

    @dg.asset(
        partitions_def=dates(level),
        backfill_policy=dg.BackfillPolicy.single_run(),
        output_required=False,  # an output would give every date the same data version
        **common,
    )
    def download(context: dg.AssetExecutionContext, downloads: Downloads) -> Iterator[Any]:
        days = [date.fromisoformat(day) for day in context.partition_keys]
        with working() as store:
            for season in sorted({day.year for day in days}):
                wanted = [day for day in days if day.year == season]
                unreported = dict.fromkeys(map(str, wanted))
                for day in downloads.fetch(source, level, season, wanted):
                    unreported.pop(day, None)
                    yield stored_event(store, level, source, day)
                yield from (stored_event(store, level, source, day) for day in unreported)

    return download


def artifact_asset(level: Level, artifact: Artifact, code_version: str) -> dg.AssetsDefinition:
    @dg.asset(
        key=key(level, artifact),
        description=artifact.description,
        group_name=f"{level}_{artifact.group}",
        metadata=column_schema(artifact),
        kinds={"polars", "parquet"},
        deps=_dependencies(level, artifact),
        partitions_def=seasons(level),
        code_version=code_version,
        check_specs=checks.check_specs(level, artifact),
    )
    def materialize(context: dg.AssetExecutionContext, downloads: Downloads) -> Iterator[Any]:
        node = Node(artifact, int(context.partition_key))
        with working() as store:
            for source in _own_sources(artifact):
                for partition in downloads.fetch(source, level, node.season):
                    context.log_event(stored_event(store, level, source, partition))
            plan = catalog.plan(store, level)
            if not plan.available(node) and node.season not in plan.built(artifact):
                yield _nothing_to_build(context, plan, node)
                return
            try:
                for built in ensure(lambda: catalog.plan(store, level), node):
                    if built != node:
                        _report(context, store, level, built)
            except SchemaError as error:
                yield dg.AssetCheckResult(
                    check_name=checks.SCHEMA, passed=False, description=str(error)
                )
                raise
            metadata, version, outcomes = _account(store, level, node)
            yield dg.MaterializeResult(
                metadata=metadata,
                data_version=dg.DataVersion(version),
                check_results=[dg.AssetCheckResult(**outcome) for outcome in outcomes],
            )

    return materialize


def _own_sources(artifact: Artifact) -> list[Source]:
    """Other seasons are read where they are stored, and never downloaded."""
    tables = (given.table for given in artifact.inputs.values() if given.scope == "same")
    return [table for table in tables if isinstance(table, Source)]


def _nothing_to_build(
    context: dg.AssetExecutionContext, plan: Plan, node: Node
) -> dg.MaterializeResult:
    """A season may have lines and no pitches. One with nothing at all is a mistake."""
    if not any(plan.available(Node(s, node.season)) for s in catalog.sources()):
        raise DeceptionError(
            f"No {plan.level} data is stored for {node.season}. Download or import it."
        )
    why = "Nothing was built: the data that it needs is not stored."
    return dg.MaterializeResult(
        metadata={"dagster/row_count": 0, "skipped": why},
        check_results=[
            dg.AssetCheckResult(check_name=spec.name, passed=True, description=why)
            for spec in context.assets_def.check_specs
        ],
    )


def _account(
    store: Store, level: Level, node: Node
) -> tuple[dict[str, Any], str, list[dict[str, Any]]]:
    """A stored node's metadata, data version and check outcomes."""
    with store.lock(level, node.table.name, node.partition):  # or another run could replace it
        plan = catalog.plan(store, level)
        version = plan.stored(node)[node.partition].output_hash
        return describe(plan, node), version, list(checks.outcomes(plan, node))


def _report(context: dg.AssetExecutionContext, store: Store, level: Level, node: Node) -> None:
    """Record a stale ancestor that this step had to rebuild first."""
    metadata, version, outcomes = _account(store, level, node)
    code_version = catalog.plan(store, level).recipe(node).code_version
    context.log_event(
        dg.AssetMaterialization(
            key(level, node.table),
            partition=node.partition,
            metadata=metadata,
            tags={"dagster/data_version": version, "dagster/code_version": code_version},
        )
    )
    for outcome in outcomes:
        context.log_event(checks.evaluation(level, node, outcome))  # type: ignore[arg-type]


def _dependencies(level: Level, artifact: Artifact) -> list[dg.AssetDep]:
    def mapping(reads: list[Input]) -> dg.PartitionMapping | None:
        look_back = any(given.scope in ("previous", "earlier") for given in reads)
        return dg.TimeWindowPartitionMapping(
            start_offset=-look_back, allow_nonexistent_upstream_partitions=True
        )

    given = artifact.inputs.values()
    return [
        dg.AssetDep(
            key(level, table), partition_mapping=mapping([i for i in given if i.table is table])
        )
        for table in dict.fromkeys(i.table for i in given)
    ]
