"""One step of a run: download, build its tables in order, and record each as an asset."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass

import dagster as dg

from deception_assets import catalog
from deception_assets.graph import checks
from deception_assets.graph.builder import Builder, Built, Unbuilt
from deception_assets.graph.downloads import Downloads
from deception_assets.graph.home import broker_url
from deception_assets.graph.jobs import is_offline, tables_of_job
from deception_assets.graph.partitions import key
from deception_assets.graph.status import Statuses
from deception_assets.levels import Level
from deception_assets.store.columns import SchemaError
from deception_assets.store.declare import Artifact, Table
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node, ancestors

Results = Iterator[dg.MaterializeResult[None] | dg.AssetCheckResult]


@dataclass
class Step:
    context: dg.AssetExecutionContext
    downloads: Downloads
    store: Store
    level: Level

    def __post_init__(self) -> None:
        self._ui = Statuses(self.context.instance, self.store, self.level, self.context.log_event)
        self._own = self.context.selected_asset_keys
        self._planned = set(self.context.selected_asset_check_keys)  # and not yet reported
        self._season = self.context.partition_key if self.context.has_partition_key else None
        if is_offline(self.level, self.context.job_name):
            self.downloads = Downloads(offline=True)

    def run(self) -> Results:
        """Build the selected tables. The step fails only once all that can be built is."""
        tables = catalog.artifacts(self.level)
        own = [table for table in tables if key(self.level, table) in self._own]
        for table in (table for table in tables if table not in own):
            yield from self._check_stored(table)
        if not own:
            return
        builder = Builder(self.store, self.level, int(self.context.partition_key))
        yield from self._build(builder, own)
        if builder.skipped:
            yield from self._build(builder, self._stranded(builder.skipped))
            self.context.log.warning(
                f"No {self.level} pitches are stored for {builder.season}, so the tables that "
                "need them were skipped. Choose a season that has been played, or import its data."
            )
        builder.raise_errors()

    def _build(self, builder: Builder, tables: list[Artifact]) -> Results:
        builder.download(tables, lambda it: self.downloads.fetch(self._ui, it, builder.season))
        # Recording a table takes about as long as a night's build of it, so the two overlap.
        with ExitStack() as stack:
            pool = ThreadPoolExecutor(1)
            stack.callback(pool.shutdown, cancel_futures=True)
            for table, results in zip(tables, pool.map(builder.build, tables), strict=True):
                is_own = key(self.level, table) in self._own
                for result in results:
                    if isinstance(result, Built):
                        yield from self._record(result, is_own and result is results[-1])
                    else:
                        yield from self._excuse(result)

    def _stranded(self, skipped: list[Table]) -> list[Artifact]:
        """List the tables of a cluster's later steps, which Dagster skips along with this one.

        Some can do without what was skipped, as the forecasts can without pitches.
        """
        tables = tables_of_job(self.level, self.context.job_name) if broker_url() else []
        if selected := self.context.run.asset_selection:
            tables = [table for table in tables if key(self.level, table) in selected]
        later = (table for table in tables if key(self.level, table) not in self._own)
        return [table for table in later if set(skipped) & set(ancestors(table))]

    def _record(self, built: Built, is_output: bool) -> Results:
        node, level = built.node, built.node.level or self.level
        asset = key(level, node.table)
        # Or an overlapping run could record the table between this one's record and its checks.
        with self.store.lock("recording", level, node.table.name, node.partition):
            if is_output:
                version = dg.DataVersion(built.data_version)
                yield dg.MaterializeResult(
                    asset_key=asset, metadata=built.metadata, data_version=version
                )
            else:
                self.context.log_event(built.materialization(asset))
            yield from self._report(asset, node.partition, built.outcomes)

    def _excuse(self, unbuilt: Unbuilt) -> Results:
        node, outcomes = unbuilt.node, []
        asset = key(self.level, node.table)
        self._ui.note(node.table, node.partition, unbuilt.why)
        if isinstance(unbuilt.error, SchemaError):
            outcomes = [checks.Outcome(checks.SCHEMA, False, str(unbuilt.error))]
        elif not unbuilt.error:
            # The UI heads a check with its worst season, and takes a skipped one for the worse.
            why = f"There is nothing to check, since {node.season} has no data."
            outcomes = [checks.Outcome(name, True, why) for name in self._planned_of(asset)]
        yield from self._report(asset, node.partition, outcomes)

    def _check_stored(self, table: Table) -> Results:
        """Run checks without their table: on the run's season, or on all if it names none."""
        asset = key(self.level, table)
        if not (names := self._planned_of(asset)):
            return
        plan, worst = catalog.plan(self.store, self.level), dict[str, checks.Outcome]()
        nodes = [Node(table, season) for season in plan.built(table)]
        if not (nodes := [node for node in nodes if self._season in (None, node.partition)]):
            self.context.log.warning(f"{table.name} is not built, so there is nothing to check.")
        for node in nodes:
            outcomes = [each for each in checks.outcomes(plan, node) if each.check_name in names]
            yield from self._report(asset, node.partition, outcomes)
            worst |= {
                o.check_name: o for o in outcomes if o.check_name not in worst or not o.passed
            }
        if not self._season:
            # Yielding these would have Dagster ask for the run's season, and fail.
            for result in checks.evaluations(self.context.instance, asset, None, worst.values()):
                self.context.log_event(result)

    def _planned_of(self, asset: dg.AssetKey) -> list[str]:
        return sorted(check.name for check in self._planned if check.asset_key == asset)

    def _report(self, asset: dg.AssetKey, season: str, outcomes: list[checks.Outcome]) -> Results:
        instance, hidden = self.context.instance, []
        results = checks.evaluations(instance, asset, season, outcomes)
        for outcome, result in zip(outcomes, results, strict=True):
            if season != self._season or (check := result.asset_check_key) not in self._planned:
                self.context.log_event(result)
                continue
            self._planned.remove(check)
            yield outcome.result(asset)
            # A planned result keeps its place in the history, behind that of an overlapping run.
            last = instance.get_latest_asset_check_evaluation_record(check)
            if last and last.partition == season and last.run_id != self.context.run.run_id:
                hidden.append(result)
        if hidden:
            self._ui.repeat(hidden)
