"""What is stored, which tables a node reads, and which fitted models stand behind it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cache, wraps
from typing import Any, NamedTuple, Protocol, Self, TypeVar, cast

from deception_assets.errors import InputError, StaleError
from deception_assets.levels import Level
from deception_assets.store.declare import Artifact, Calibration, Input, Shipped, Source, Table
from deception_assets.store.folder import Store
from deception_assets.store.manifest import Manifest, digest

Method = TypeVar("Method", bound=Callable[..., Any])


class Node(NamedTuple):
    """One season of one table."""

    table: Table
    season: int
    level: Level | None = None  # named only where it is not the plan's own

    @property
    def partition(self) -> str:
        return str(self.season)

    def __str__(self) -> str:
        return "/".join(filter(None, (self.level, self.table.name, self.partition)))


class Policy(Protocol):
    """Decides where fitted models come from. `calibration/policy.py` has the one in use."""

    def stored(self, season: int) -> Calibration: ...
    def fitted_on(self, node: Node) -> Calibration: ...
    def shipped(self, node: Node) -> Shipped | None: ...
    def why_not_shipped(self, node: Node) -> str | None: ...
    def objection(self, node: Node) -> str | None: ...
    def candidate(self, node: Node) -> Shipped | None: ...


def at_its_level(method: Method) -> Method:
    """Decorate a method so that another level's node is passed on to that level's plan."""

    @wraps(method)
    def call(plan: Lineage, node: Node, *rest: Any) -> Any:
        if node.level is None:
            return method(plan, node, *rest)
        return getattr(plan.at(node.level), method.__name__)(node._replace(level=None), *rest)

    return cast(Method, call)


class Lineage(ABC):
    """A level's stored tables. It remembers what it reads, so make a new one after any write."""

    # Many paths through the graph lead to the same node, so these methods' results are kept.
    CACHED: tuple[str, ...] = (
        "_partitions", "_manifests", "stored", "manifest", "available", "parents", "shipped",
        "models",
    )  # fmt: skip

    def __init__(
        self, store: Store, level: Level, raw: Source, make_policy: Callable[[Any], Policy]
    ) -> None:
        self.store, self.level, self.raw = store, level, raw
        self.policy, self._make_policy, self._levels = make_policy(self), make_policy, {level: self}
        for name in self.CACHED:
            setattr(self, name, cache(getattr(self, name)))

    def at(self, level: Level | None) -> Self:
        """Return the plan of another level, which shares what this one has read so far."""
        if level and level not in self._levels:
            self._levels[level] = self._for_level(level)
            self._levels[level]._levels = self._levels
        return cast(Self, self._levels[level or self.level])

    @abstractmethod
    def _for_level(self, level: Level) -> Self: ...

    @at_its_level
    def unreadable(self, node: Node) -> list[str]:
        """List the node's partitions whose manifests are damaged."""
        return [partition for partition, found in self._manifests(node).items() if not found]

    @at_its_level
    def stored(self, node: Node) -> dict[str, Manifest]:
        """Return the node's manifests by partition. A daily source has one for each date."""
        return {partition: found for partition, found in self._manifests(node).items() if found}

    def _manifests(self, node: Node) -> dict[str, Manifest | None]:
        names = self._partitions(node.table).get(node.season, [])
        return {name: self.store.manifest(self.level, node.table, name) for name in names}

    def _partitions(self, table: Table) -> dict[int, list[str]]:
        found: dict[int, list[str]] = {}
        for name in self.store.partitions(self.level, table):
            found.setdefault(int(name[:4]), []).append(name)
        return found

    @at_its_level
    def manifest(self, node: Node) -> Manifest | None:
        """Return the node's manifest. For a daily source, it sums up all the dates."""
        stored = self.stored(node)
        if isinstance(node.table, Source) and node.table.daily:
            dates = {day: m.output_hash for day, m in stored.items() if m.rows}
            return Manifest(output_hash=digest(dates), dates=dates) if dates else None
        return stored.get(node.partition)

    def built(self, table: Table) -> list[int]:
        """List the seasons of the table that have been written."""
        return sorted(self._partitions(table))

    def latest(self, table: Table) -> int:
        """Return the last season that has been written, and refuse if there is none."""
        if not (seasons := self.built(table)):
            raise StaleError(
                f"No {self.level} season is built. "
                f"Run `deception season YEAR --level {self.level}`."
            )
        return seasons[-1]

    @at_its_level
    def available(self, node: Node) -> bool:
        """Tell whether the data that the node is made from is stored."""
        if not isinstance(node.table, Artifact):
            return bool(self.manifest(node) or self.unreadable(node))
        if self.level not in node.table.levels:
            return False
        if node.table.fit and node.table.fit.walk_forward:
            return self.available(Node(self.raw, node.season))  # with no earlier season, too
        # An earlier season alone doesn't make this one exist, and nor does another level.
        now = [i for i in node.table.inputs.values() if i.scope not in ("previous", "earlier")]
        found = [i for i in now if self.resolve(i, node.season) or self.stand_in(i, node.season)]
        return any(not i.level for i in found) and all(i in found for i in now if i.required)

    def resolve(self, given: Input, season: int) -> list[Node]:
        """List the nodes that one input of a season's build reads."""
        if given.level == self.level:
            return []
        if given.scope == "calibration" and not self.available(Node(self.raw, season)):
            return []
        nodes = (Node(given.table, s, given.level) for s in self._seasons_asked(given, season))
        try:
            return [node for node in nodes if self.available(node)]
        except InputError:
            # A level whose settings don't suit its data lends nothing. Its own commands say why.
            if given.level and not given.required:
                return []
            raise

    def stand_in(self, given: Input, season: int) -> Shipped | None:
        """Return the shipped model that replaces another level's or year's, if none is stored."""
        if not given.table.fit or given.level == self.level:
            return None
        if not (given.level or given.scope == "earlier") or self.resolve(given, season):
            return None
        if not given.level:
            return self.shipped(Node(given.table, season - 1))
        policy, node = self.at(given.level).policy, Node(given.table, season)
        return None if policy.objection(node) else policy.candidate(node)

    def shipped(self, node: Node) -> Shipped | None:
        """Return the shipped model that this node copies, or None if it is built from data."""
        return self.policy.shipped(node) if node.table.fit else None

    def inputs(self, node: Node) -> Mapping[str, Input]:
        """Return the inputs that the node's build reads. A shipped model reads none."""
        is_built = isinstance(node.table, Artifact) and not self.shipped(node)
        return cast(Artifact, node.table).inputs if is_built else {}

    @at_its_level
    def models(self, node: Node, for_span: bool = False) -> dict[str, Calibration]:
        """Return what each fitted model behind the node learnt from, by the model's title.

        A table that is rebuilt `for_span` does without the parents that can't serve some dates.
        """
        found: dict[str, Calibration] = {}
        for_span = for_span and node.table.for_span == "rebuilt"
        for given in (i for i in self.inputs(node).values() if i.scope == "same"):
            if for_span and not serves_a_span(given.table):
                continue
            behind = [self.models(parent, for_span) for parent in self.resolve(given, node.season)]
            if (shipped := self.stand_in(given, node.season)) and (fit := given.table.fit):
                behind = [{fit.title: shipped.calibration}]
            for title, fitted in (pair for models in behind for pair in models.items()):
                found[f"{given.level.upper()} {title}" if given.level else title] = fitted
        if fit := node.table.fit:
            shipped = self.shipped(node)
            found[fit.title] = shipped.calibration if shipped else self.policy.fitted_on(node)
        return found

    def calibration(self, node: Node, for_span: bool = False) -> Calibration | None:
        """Return the least reliable of the node's `models`, with a label that names them all."""
        models = self.models(node, for_span)
        if not models:
            return None
        titles: dict[str, list[str]] = {}
        for title, fitted in sorted(models.items()):
            titles.setdefault(fitted.label, []).append(title)
        labels = [f"{label} ({', '.join(names)})" for label, names in titles.items()]
        label = " and ".join(titles if len(titles) == 1 else labels)
        least_reliable = max(
            models.values(),
            key=lambda fitted: (bool(fitted.why_not_shipped), fitted.provisional, not fitted.full),
        )
        return replace(least_reliable, label=label)

    def _seasons_asked(self, given: Input, season: int) -> Sequence[int]:
        match given.scope:
            case "same":
                return [season]
            case "previous":
                return [season - 1]
            case "earlier":
                return range(self.at(given.level)._first_season(given.table, season), season)
            case "calibration":
                asked = self.policy.stored(season).season + given.shift
                return [] if given.only_own and asked != season else [asked]

    def windows(self, artifact: Artifact) -> dict[tuple[Level, Table], tuple[int, int]]:
        """Return the first and last season that a build may read of each parent, for Dagster.

        They are offsets from the season being built, and hold for every stored season and the next.
        """
        offsets: dict[tuple[Level, Table], list[int]] = {}
        for given in (i for i in artifact.inputs.values() if i.level != self.level):
            if (given.level or self.level) not in given.table.levels:
                continue
            sources = sources_of(given.table) if given.scope == "earlier" else [self.raw]
            stored = {season for source in sources for season in self.built(source)}
            found = []
            with suppress(InputError):  # the build will say that its calibration isn't stored
                for season in {*stored, max(stored, default=date.today().year) + 1}:
                    found += [asked - season for asked in self._seasons_asked(given, season)]
            parent = (given.level or self.level, given.table)
            offsets.setdefault(parent, []).extend(found or [0 if given.only_own else -1])
        return {parent: (min(found), max(found)) for parent, found in offsets.items()}

    def _first_season(self, table: Table, season: int) -> int:
        if isinstance(table, Artifact):
            return min(self._first_season(t, season) for t in sources_of(table))
        return min([season, *self.built(table)])

    def parents(self, node: Node) -> list[Node]:
        inputs = self.inputs(node).values()
        return list(dict.fromkeys(n for i in inputs for n in self.resolve(i, node.season)))

    def through(self, given: Input, season: int) -> date | None:
        """Return the last date that an input may read, or None if it may read all."""
        cut = given.scope == "calibration" and getattr(given.table, "by_date", False)
        return self.policy.stored(season).through if cut else None


@cache
def ancestors(table: Table) -> tuple[Table, ...]:
    """Return the table and everything upstream of it, parents first."""
    inputs = table.inputs.values() if isinstance(table, Artifact) else ()
    return tuple(dict.fromkeys([*(t for i in inputs for t in ancestors(i.table)), table]))


def sources_of(table: Table) -> list[Source]:
    return [t for t in ancestors(table) if isinstance(t, Source)]


def serves_a_span(table: Table) -> bool:
    """Tell whether the table can be read for some of a season's dates."""
    return bool(table.fit) or table.is_dated or table.for_span != "withheld"
