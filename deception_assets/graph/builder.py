"""Build a season's tables one by one, and say what became of each."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any, NamedTuple

import dagster as dg

from deception_assets import catalog
from deception_assets.errors import DeceptionError, InputError, explain
from deception_assets.graph import checks
from deception_assets.graph.metadata import describe
from deception_assets.levels import Level
from deception_assets.store.build import ensure
from deception_assets.store.declare import Artifact, Source, Table
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node, ancestors
from deception_assets.store.staleness import Plan


class Built(NamedTuple):
    """What the UI is told of a stored table."""

    node: Node
    metadata: dict[str, Any]
    code_version: str
    data_version: str
    outcomes: list[checks.Outcome]

    @classmethod
    def of(cls, plan: Plan, node: Node) -> "Built":
        plan, here = plan.at(node.level), node._replace(level=None)
        versions = plan.recipe(here).code_version, plan.stored(here)[node.partition].output_hash
        return cls(node, describe(plan, here), *versions, checks.outcomes(plan, here))

    def materialization(self, asset: dg.AssetKey) -> dg.AssetMaterialization:
        """Return its event, for a table that is not an output of the step."""
        tags = {
            "dagster/data_version": self.data_version,
            "dagster/code_version": self.code_version,
        }
        return dg.AssetMaterialization(asset, None, self.metadata, self.node.partition, tags)


class Unbuilt(NamedTuple):
    node: Node
    why: str
    error: Exception | None = None


class Builder:
    """A table or a download that fails stops only the tables that read it."""

    def __init__(self, store: Store, level: Level, season: int) -> None:
        self.store, self.level, self.season = store, level, season
        self.skipped: list[Table] = []  # for lack of data
        self._errors: dict[Table, Exception] = {}
        self._blamed: dict[Table, Table] = {}  # for each table that can't be built, what failed
        self._fetched: set[Table] = set()
        self._last_plan: Plan | None = None

    def download(self, tables: Iterable[Artifact], fetch: Callable[[Source], None]) -> None:
        """Fetch each source that the tables read, once. Other seasons are never downloaded."""
        for table in tables:
            for given in table.inputs.values():
                source, own = given.table, given.scope == "same" and not given.level
                is_due = own and source not in self._fetched and not self._cause(table)
                if isinstance(source, Source) and is_due:
                    self._fetched.add(source)
                    try:
                        fetch(source)
                    except Exception as error:
                        self._errors[source], self._blamed[source] = error, source
            self._cause(table)
        self._last_plan = None

    def build(self, table: Artifact) -> list[Built | Unbuilt]:
        """Bring a table up to date, after whatever it reads that is stale. Its result is last."""
        node, results = Node(table, self.season), list[Built | Unbuilt]()
        if cause := self._cause(table):
            why = f"Not built, because {cause.name} failed."
            return [Unbuilt(node, why, DeceptionError(why))]
        try:
            # Nothing has been written since the last table was described, and a plan is costly.
            plan = self._last_plan or self._plan()
            if not plan.available(node) and self.season not in plan.built(table):
                self.skipped.append(table)
                lacking = f"the {self.level} data that it needs is not stored for {self.season}"
                return [Unbuilt(node, f"Skipped: {lacking}.")]
            plans = chain([plan], iter(self._plan, None))
            for other in (built for built in ensure(plans.__next__, node) if built != node):
                results.append(self._describe(other))
            results.append(self._describe(node))
        except Exception as error:
            self._errors[table], self._blamed[table], self._last_plan = error, table, None
            results.append(Unbuilt(node, f"Failed: {_said(error)}", error))
        return results

    def raise_errors(self) -> None:
        """Raise the first fault in the code, or else one error with every message."""
        errors = list(self._errors.values())
        for error in errors:
            if not isinstance(error, DeceptionError | OSError):
                raise error
        if errors:
            kind = InputError if isinstance(errors[0], InputError) else DeceptionError
            raise kind("\n".join(dict.fromkeys(map(_said, errors))))

    def _cause(self, table: Artifact) -> Table | None:
        """Return the failed table that this one reads, directly or not."""
        for reader in (each for each in ancestors(table) if isinstance(each, Artifact)):
            for given in reader.inputs.values():
                is_read = given.scope == "same" or isinstance(given.table, Artifact)
                if is_read and not given.level and given.table in self._blamed:
                    self._blamed.setdefault(reader, self._blamed[given.table])
        return self._blamed.get(table)

    def _plan(self) -> Plan:
        self._last_plan = catalog.plan(self.store, self.level)
        return self._last_plan

    def _describe(self, node: Node) -> Built:
        # Under its lock, or another run could replace it.
        with self.store.lock(node.level or self.level, node.table.name, node.partition):
            return Built.of(self._plan(), node)


def _said(error: Exception) -> str:
    return explain(error) if isinstance(error, DeceptionError | OSError) else repr(error)
