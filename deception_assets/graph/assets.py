"""One Dagster asset for each table of the catalog, at each level."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import dagster as dg
from pydantic import Field

from deception_assets import catalog
from deception_assets.errors import DeceptionError, InputError, explain
from deception_assets.graph import checks
from deception_assets.graph.instance import alive
from deception_assets.graph.jobs import stored_job_name, tables_of_job
from deception_assets.graph.metadata import column_schema, describe
from deception_assets.graph.partitions import dependencies, key, partitions_of
from deception_assets.graph.status import Statuses
from deception_assets.levels import Level
from deception_assets.sources.fetching import download
from deception_assets.store.build import ensure
from deception_assets.store.columns import SchemaError
from deception_assets.store.declare import Artifact, Request, Source, Table
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node, ancestors
from deception_assets.store.staleness import Plan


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
        self, ui: Statuses, sources: Sequence[Source], season: int, days: list[date] | None = None
    ) -> None:
        """Download unless offline, and show what is stored. Raises if any download failed."""
        try:
            as_of = date.fromisoformat(self.as_of) if self.as_of else None
        except ValueError:
            raise InputError(f"as_of must be a date as YYYY-MM-DD, not {self.as_of}.") from None
        request = Request(ui.store, ui.level, season, self.refetch, as_of, days)
        online = not self.offline and not ui.store.simulated
        failures = download(request, sources if online else (), lambda new: ui.stored(*new[1:]))
        for source in sources:
            ui.catch_up(request, source, failures if online else None)
        if failures:
            raise DeceptionError("\n".join(map(str, failures)))


@contextmanager
def working(log: logging.Logger) -> Iterator[Store]:
    """Yield the data folder, and show an expected failure in the UI as its plain message."""
    try:
        yield Store()
    except (DeceptionError, OSError) as error:
        log.error(explain(error))  # Dagster puts a stack trace under the failure itself
        exit_code = getattr(error, "exit_code", 1)
        raise dg.Failure(explain(error), metadata={"exit_code": exit_code}) from None


def _asset_options(level: Level, table: Table) -> dict[str, Any]:
    return {
        "key": key(level, table),
        "description": table.description,
        "group_name": f"{level}_{table.group}",
        "metadata": column_schema(table),
        "partitions_def": partitions_of(level, table),
    }


def source_asset(level: Level, source: Source) -> dg.AssetsDefinition | dg.AssetSpec:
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
                downloads.fetch(ui, [source], season, [d for d in days if d.year == season])
        yield from ()

    return fetch_dates


def artifact_asset(plan: Plan, artifact: Artifact) -> dg.AssetsDefinition:
    level = plan.level

    spec = dg.AssetSpec(
        kinds={"polars", "parquet"},
        deps=dependencies(plan, artifact),
        code_version=plan.version(artifact).code_version,
        skippable=True,
        **_asset_options(level, artifact),
    )

    @dg.multi_asset(
        name=f"{level}__{artifact.name}",
        specs=[spec],
        check_specs=checks.check_specs(level, artifact),
        can_subset=True,  # so that checks can be skipped with their table, or run without it
    )
    def materialize(context: dg.AssetExecutionContext, downloads: Downloads) -> Iterator[Any]:
        node = Node(artifact, int(context.partition_key))
        wanted = {check.name for check in context.selected_asset_check_keys}

        def results(outcomes: Iterable[dict[str, Any]]) -> list[dg.AssetCheckResult]:
            return [
                dg.AssetCheckResult(**each) for each in outcomes if each["check_name"] in wanted
            ]

        with working(context.log) as store:
            step = _Step(context, downloads, store, level)
            if not context.selected_asset_keys:
                yield from results(checks.outcomes(step.plan(), node))
                return
            try:
                if not step.update(node):
                    step.build_what_can_do_without(node)
                    return
            except SchemaError as error:
                yield from results(
                    [{"check_name": checks.SCHEMA, "passed": False, "description": str(error)}]
                )
                raise
            metadata, version, outcomes = step.summary(node)
            yield dg.MaterializeResult(
                asset_key=spec.key,
                metadata=metadata,
                data_version=dg.DataVersion(version),
                check_results=results(outcomes),
            )

    return materialize


@dataclass(frozen=True)
class _Step:
    context: dg.AssetExecutionContext
    downloads: Downloads
    store: Store
    level: Level

    def plan(self) -> Plan:
        return catalog.plan(self.store, self.level)

    def update(self, node: Node) -> bool:
        """Download a table's sources and build it. Return False if its data isn't stored."""
        assert isinstance(node.table, Artifact)
        # Other seasons are read where they are stored, and never downloaded.
        own = [
            given.table
            for given in node.table.inputs.values()
            if given.scope == "same" and not given.level
        ]
        ui = Statuses(self.context.instance, self.store, self.level, self.context.log_event)
        is_stored_job = self.context.job_name == stored_job_name(self.level)
        downloads = Downloads(offline=True) if is_stored_job else self.downloads
        downloads.fetch(ui, [t for t in own if isinstance(t, Source)], node.season)
        plan = self.plan()
        if not plan.available(node) and node.season not in plan.built(node.table):
            why = f"Skipped: the {self.level} data that it needs is not stored for {node.season}."
            ui.note(node.table, node.partition, why)
            return False
        for built in ensure(self.plan, node):
            if built != node:
                self.report(built)
        return True

    def build_what_can_do_without(self, skipped: Node) -> None:
        """Build the tables below a skipped one that don't need it, since Dagster skips them all.

        The forecasts, for example, can be made without pitches.
        """
        tables = tables_of_job(self.level, self.context.job_name)
        if selected := self.context.run.asset_selection:
            tables = [a for a in catalog.artifacts(self.level) if key(self.level, a) in selected]
        wanted = [Node(table, skipped.season) for table in tables]
        for node in wanted:
            if skipped.table in ancestors(node.table)[:-1] and self.update(node):
                self.report(node)
        # Several steps may be skipped for the one reason, and the first of them gives it.
        plan = self.plan()
        if skipped == next((n for n in wanted if not plan.available(n)), skipped):
            self.context.log.warning(
                f"No {self.level} pitches are stored for {skipped.season}, so the tables that "
                "need them were skipped. Choose a season that has been played, or import its data."
            )

    def summary(self, node: Node) -> tuple[dict[str, Any], str, list[dict[str, Any]]]:
        """Return a stored table's metadata, data version and check outcomes."""
        # Under its lock, or another run could replace it.
        with self.store.lock(self.level, node.table.name, node.partition):
            plan = self.plan()
            version = plan.stored(node)[node.partition].output_hash
            return describe(plan, node), version, list(checks.outcomes(plan, node))

    def report(self, node: Node) -> None:
        """Record a table that this step built besides its own."""
        if node.level:
            replace(self, level=node.level).report(node._replace(level=None))
            return
        metadata, version, outcomes = self.summary(node)
        asset, code_version = key(self.level, node.table), self.plan().recipe(node).code_version
        tags = {"dagster/data_version": version, "dagster/code_version": code_version}
        events: list[Any] = [
            dg.AssetMaterialization(asset, partition=node.partition, metadata=metadata, tags=tags),
            *(dg.AssetCheckEvaluation(asset, partition=node.partition, **o) for o in outcomes),
        ]
        for event in events:
            self.context.log_event(event)
