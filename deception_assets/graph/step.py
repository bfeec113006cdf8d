"""One step of a run: build its tables in order, and record each as an asset of its own."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import dagster as dg

from deception_assets import catalog
from deception_assets.errors import DeceptionError, InputError, explain
from deception_assets.graph import checks
from deception_assets.graph.downloads import Downloads
from deception_assets.graph.home import broker_url
from deception_assets.graph.jobs import is_offline, tables_of_job
from deception_assets.graph.metadata import describe
from deception_assets.graph.partitions import key
from deception_assets.graph.status import Statuses
from deception_assets.levels import Level
from deception_assets.store.build import ensure
from deception_assets.store.columns import SchemaError
from deception_assets.store.declare import Artifact, Source, Table
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node, ancestors
from deception_assets.store.staleness import Plan

Results = Iterator[dg.MaterializeResult[None]]


@dataclass
class Step:
    """A table that fails stops only those that read it. The step fails once the rest are built."""

    context: dg.AssetExecutionContext
    downloads: Downloads
    store: Store
    level: Level
    _fetched: set[Table] = field(default_factory=set)
    _failed: dict[Table, Table] = field(default_factory=dict)  # and the table that is to blame
    _skipped: list[Table] = field(default_factory=list)
    _errors: list[Exception] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._ui = Statuses(self.context.instance, self.store, self.level, self.context.log_event)
        self._own = self.context.selected_asset_keys
        self._planned = self.context.selected_asset_check_keys
        if is_offline(self.level, self.context.job_name):
            self.downloads = Downloads(offline=True)

    def run(self) -> Results:
        for table in catalog.artifacts(self.level):
            if key(self.level, table) in self._own or self._is_stranded(table):
                yield from self._attempt(Node(table, self._season()))
            else:
                self._check_stored(table)
        if self._skipped:
            self.context.log.warning(
                f"No {self.level} pitches are stored for {self._season()}, so the tables that "
                "need them were skipped. Choose a season that has been played, or import its data."
            )
        self._raise_errors()

    def _season(self) -> int:
        if not self.context.has_partition_key:
            raise InputError(
                "This run names no season. Launch it with Materialize, or give it the tag "
                "dagster/partition, such as 2024."
            )
        return int(self.context.partition_key)

    def _plan(self) -> Plan:
        return catalog.plan(self.store, self.level)

    def _is_stranded(self, table: Artifact) -> bool:
        """Tell whether the run wants a table of another step, which Dagster is going to skip.

        It may be able to do without the table that this step skipped, as the forecasts can
        without pitches.
        """
        if not broker_url() or not any(each in ancestors(table) for each in self._skipped):
            return False
        if selected := self.context.run.asset_selection:
            return key(self.level, table) in selected
        return table in tables_of_job(self.level, self.context.job_name)

    def _attempt(self, node: Node) -> Results:
        table = node.table
        assert isinstance(table, Artifact)
        inputs = [given for given in table.inputs.values() if not given.level]
        for cause in (self._failed[i.table] for i in inputs if i.table in self._failed):
            self._failed[table] = cause
            self._ui.note(table, node.partition, f"Not built, because {cause.name} failed.")
            return
        working_on: Table = table
        try:
            # Other seasons are read where they are stored, and never downloaded.
            for working_on in (i.table for i in inputs if i.scope == "same"):
                if isinstance(working_on, Source) and working_on not in self._fetched:
                    self._fetched.add(working_on)
                    self.downloads.fetch(self._ui, working_on, node.season)
            working_on = table
            yield from self._build(node)
        except Exception as error:
            self._failed |= {table: working_on, working_on: working_on}
            self._errors.append(error)
            self._ui.note(table, node.partition, f"Failed: {_said(error)}")
            if isinstance(error, SchemaError):
                self._log(node, [checks.Outcome(checks.SCHEMA, False, str(error))])

    def _build(self, node: Node) -> Results:
        plan = self._plan()
        if not plan.available(node) and node.season not in plan.built(node.table):
            why = f"Skipped: the {self.level} data that it needs is not stored for {node.season}."
            self._ui.note(node.table, node.partition, why)
            self._skipped.append(node.table)
            self._check_stored(node.table)  # or its planned checks would hide the other seasons'
            return
        for built in ensure(self._plan, node):
            if built != node:
                yield from self._record(built, is_output=False)
        yield from self._record(node, is_output=key(self.level, node.table) in self._own)

    def _record(self, node: Node, is_output: bool) -> Results:
        """Record a table and its checks, under its lock, or another run could replace it."""
        level = node.level or self.level
        with self.store.lock(level, node.table.name, node.partition):
            plan, here = self._plan().at(level), node._replace(level=None)
            asset, metadata = key(level, node.table), describe(plan, here)
            version = plan.stored(here)[node.partition].output_hash
            outcomes = checks.outcomes(plan, here)
            if is_output:
                data_version = dg.DataVersion(version)
                yield dg.MaterializeResult(
                    asset_key=asset, metadata=metadata, data_version=data_version
                )
            else:
                code_version = plan.recipe(here).code_version
                tags = {"dagster/data_version": version, "dagster/code_version": code_version}
                self.context.log_event(
                    dg.AssetMaterialization(asset, None, metadata, node.partition, tags)
                )
            self._log(node, outcomes)

    def _check_stored(self, table: Table) -> None:
        """Run a table's planned checks on each stored season. The UI's button names none."""
        asset = key(self.level, table)
        if not (names := {check.name for check in self._planned if check.asset_key == asset}):
            return
        plan = self._plan()
        found = [
            (node, outcome)
            for node in (Node(table, season) for season in plan.built(table))
            for outcome in checks.outcomes(plan, node)
            if outcome.name in names
        ]
        if not found and not self._skipped:
            self.context.log.warning(f"No season of {table.name} is built and fresh, to check.")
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

    def _raise_errors(self) -> None:
        expected = DeceptionError | OSError
        for error in self._errors:
            if not isinstance(error, expected):
                raise error
        if self._errors:
            kind = InputError if isinstance(self._errors[0], InputError) else DeceptionError
            raise kind("\n".join(dict.fromkeys(map(_said, self._errors))))


def _said(error: Exception) -> str:
    return explain(error) if isinstance(error, DeceptionError | OSError) else repr(error)
