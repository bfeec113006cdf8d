"""One step of a run: download, build its tables in order, and record each as an asset."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass

import dagster as dg

from deception_assets import catalog
from deception_assets.errors import InputError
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

Results = Iterator[dg.MaterializeResult[None]]


@dataclass
class Step:
    context: dg.AssetExecutionContext
    downloads: Downloads
    store: Store
    level: Level

    def __post_init__(self) -> None:
        self._ui = Statuses(self.context.instance, self.store, self.level, self.context.log_event)
        self._own = self.context.selected_asset_keys
        self._planned = self.context.selected_asset_check_keys
        if is_offline(self.level, self.context.job_name):
            self.downloads = Downloads(offline=True)

    def run(self) -> Results:
        """Build the selected tables. The step fails only once all that can be built is."""
        tables = catalog.artifacts(self.level)
        own = [table for table in tables if key(self.level, table) in self._own]
        for table in (table for table in tables if table not in own):
            self._check_stored(table)
        if not own:
            return
        if not self.context.has_partition_key:
            raise InputError(
                "This run names no season. Launch it with Materialize, or give it the tag "
                "dagster/partition, such as 2024."
            )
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
            for *others, result in pool.map(builder.build, tables):
                for other in others:
                    yield from self._record(other, is_output=False)
                yield from self._record(result, key(self.level, result.node.table) in self._own)

    def _stranded(self, skipped: list[Table]) -> list[Artifact]:
        """List the tables of a cluster's later steps, which Dagster skips along with this one.

        Some can do without what was skipped, as the forecasts can without pitches.
        """
        tables = tables_of_job(self.level, self.context.job_name) if broker_url() else []
        if selected := self.context.run.asset_selection:
            tables = [table for table in tables if key(self.level, table) in selected]
        later = (table for table in tables if key(self.level, table) not in self._own)
        return [table for table in later if set(skipped) & set(ancestors(table))]

    def _record(self, built: Built | Unbuilt, is_output: bool) -> Results:
        if isinstance(built, Unbuilt):
            self._excuse(built)
            return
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
            self._log(node, built.outcomes)

    def _excuse(self, unbuilt: Unbuilt) -> None:
        node = unbuilt.node
        self._ui.note(node.table, node.partition, unbuilt.why)
        if isinstance(unbuilt.error, SchemaError):
            self._log(node, [checks.Outcome(checks.SCHEMA, False, str(unbuilt.error))])
        elif not unbuilt.error:  # its planned checks would read "Skipped" in place of any result
            self._check_stored(node.table)

    def _check_stored(self, table: Table) -> None:
        """Run a table's planned checks on each stored season. The UI's button names none."""
        asset = key(self.level, table)
        if not (names := {check.name for check in self._planned if check.asset_key == asset}):
            return
        plan = catalog.plan(self.store, self.level)
        if not plan.built(table) and asset not in self._own:
            self.context.log.warning(f"No season of {table.name} is built, so none was checked.")
        found = [
            (node, outcome)
            for node in (Node(table, season) for season in plan.built(table))
            for outcome in checks.outcomes(plan, node)
            if outcome.name in names
        ]
        # The UI heads a check with its last result, which must not hide a season that fails.
        found.sort(key=lambda pair: not pair[1].passed)
        if not self.context.has_partition_key:
            for outcome in {outcome.name: outcome for _, outcome in found}.values():
                self.context.log_event(outcome.evaluation(asset))
        for node, outcome in found:
            self._log(node, [outcome])

    def _log(self, node: Node, outcomes: list[checks.Outcome]) -> None:
        instance, asset = self.context.instance, key(node.level or self.level, node.table)
        for result in checks.evaluations(instance, asset, node.partition, outcomes):
            self.context.log_event(result)
            # A planned result keeps its place in the history, behind those of overlapping runs.
            if (check := result.asset_check_key) in self._planned:
                last = instance.get_latest_asset_check_evaluation_record(check)
                if last and last.run_id != self.context.run.run_id:
                    instance.report_runless_asset_event(result)
