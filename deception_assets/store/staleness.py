"""What is stale, and why. The CLI, the sensor, the checks and every read all ask `Plan.reasons`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from functools import cache
from typing import Any, NamedTuple

import polars as pl

from deception_assets.errors import InputError, StaleError
from deception_assets.levels import Level
from deception_assets.settings import Settings, load_settings
from deception_assets.store.calibration import Calibration, choose_calibration, has_ended, is_full
from deception_assets.store.declare import Artifact, Input, Source, Table
from deception_assets.store.fingerprint import LOADED, Code, Trace
from deception_assets.store.folder import NO_MANIFEST, Store
from deception_assets.store.manifest import Manifest, Recipe, digest
from deception_assets.store.site import is_published, site_folder

NOT_BUILT = "it is not built"
GONE = "the data that it was made from is gone"
UNPUBLISHED = "its site is missing or altered"
QUESTIONS = (
    "calibration", "_regular_dates", "_partitions", "_manifests", "stored", "manifest",
    "available", "parents", "version", "recipe", "outdated", "reasons",
)  # fmt: skip


class Node(NamedTuple):
    """One season of one table."""

    table: Table
    season: int

    @property
    def partition(self) -> str:
        return str(self.season)

    def __str__(self) -> str:
        return f"{self.table.name}/{self.partition}"


class Plan:
    """A level's tables, held against the code and settings. Make a new one after any write."""

    def __init__(self, store: Store, level: Level, raw: Source, code: Code = LOADED) -> None:
        self.store, self.level, self.raw, self.code = store, level, raw, code
        self.settings = load_settings(store.root)
        # The graph is full of diamonds, so every question is answered once.
        for name in QUESTIONS:
            setattr(self, name, cache(getattr(self, name)))

    def calibration(self, season: int) -> Calibration:
        named = self.settings.calibration_season.get(self.level)
        years = {named or season, *range(self._first_season(self.raw, season), season + 1)}
        regular_dates = {day: full for y in years for day, full in self._regular_dates(y).items()}
        ended = {year for year in years if year >= season and self._has_ended(year)}
        return choose_calibration(season, regular_dates, named, ended)

    def _has_ended(self, season: int) -> bool:
        dates = self.stored(Node(self.raw, season)).values()
        return has_ended(manifest.notes["game_types"] for manifest in dates if manifest.rows)

    def _regular_dates(self, season: int) -> dict[date, bool]:
        node = Node(self.raw, season)
        # A damaged date counts, so that it stops the builds and doesn't change their calibration.
        return {date.fromisoformat(day): True for day in self.unreadable(node)} | {
            date.fromisoformat(day): is_full(manifest.notes["game_types"]["R"])
            for day, manifest in self.stored(node).items()
            if "R" in manifest.notes["game_types"] and manifest.rows
        }

    def unreadable(self, node: Node) -> list[str]:
        """The node's partitions whose manifests are damaged."""
        return [partition for partition, found in self._manifests(node).items() if not found]

    def stored(self, node: Node) -> dict[str, Manifest]:
        """The node's manifests by partition: one, or one a date for a daily source."""
        return {partition: found for partition, found in self._manifests(node).items() if found}

    def _manifests(self, node: Node) -> dict[str, Manifest | None]:
        names = self._partitions(node.table).get(node.season, [])
        return {name: self.store.manifest(self.level, node.table, name) for name in names}

    def _partitions(self, table: Table) -> dict[int, list[str]]:
        found: dict[int, list[str]] = {}
        for name in self.store.partitions(self.level, table):
            found.setdefault(int(name[:4]), []).append(name)
        return found

    def manifest(self, node: Node) -> Manifest | None:
        """The node's manifest; for a daily source, one that stands for all its dates."""
        stored = self.stored(node)
        if isinstance(node.table, Source) and node.table.daily:
            dates = {day: m.output_hash for day, m in stored.items() if m.rows}
            return Manifest(output_hash=digest(dates), dates=dates) if dates else None
        return stored.get(node.partition)

    def built(self, table: Table) -> list[int]:
        """The seasons that have been written."""
        return sorted(self._partitions(table))

    def available(self, node: Node) -> bool:
        """Whether the data that it is made from is stored."""
        if not isinstance(node.table, Artifact):
            return bool(self.manifest(node) or self.unreadable(node))
        inputs = node.table.inputs.values()
        # An earlier season alone doesn't make this one exist.
        now = [i for i in inputs if i.scope not in ("previous", "earlier")]
        found = [(i, self.resolve(i, node.season)) for i in now]
        return any(n for _, n in found) and all(n for i, n in found if i.required)

    def resolve(self, given: Input, season: int) -> list[Node]:
        """The nodes that one input of a season reads."""
        if given.scope == "calibration" and not self._has(self.raw, season):
            return []
        seasons = self._seasons_asked(given, season)
        return [Node(given.table, s) for s in seasons if self._has(given.table, s)]

    def _seasons_asked(self, given: Input, season: int) -> Sequence[int]:
        match given.scope:
            case "same":
                return [season]
            case "previous":
                return [season - 1]
            case "earlier":
                return range(self._first_season(given.table, season), season)
            case "calibration":
                return [self.calibration(season).season + given.shift]

    def windows(self, artifact: Artifact) -> dict[Table, tuple[int, int]]:
        """For each parent, the first and last season read, counted from the one being built.

        They cover the seasons that are stored and the next one.
        """
        offsets: dict[Table, list[int]] = {}
        for given in artifact.inputs.values():
            sources = sources_of(given.table) if given.scope == "earlier" else [self.raw]
            stored = {season for source in sources for season in self.built(source)}
            found = []
            with suppress(InputError):  # the build will say that its calibration isn't stored
                for season in {*stored, max(stored, default=date.today().year) + 1}:
                    found += [asked - season for asked in self._seasons_asked(given, season)]
            offsets.setdefault(given.table, []).extend(found or [-1])
        return {table: (min(found), max(found)) for table, found in offsets.items()}

    def _has(self, table: Table, season: int) -> bool:
        return self.available(Node(table, season))

    def _first_season(self, table: Table, season: int) -> int:
        if isinstance(table, Artifact):
            return min(self._first_season(t, season) for t in sources_of(table))
        return min([season, *self.built(table)])

    def parents(self, node: Node) -> list[Node]:
        inputs = node.table.inputs.values() if isinstance(node.table, Artifact) else ()
        return list(dict.fromkeys(n for i in inputs for n in self.resolve(i, node.season)))

    def settings_of(self, artifact: Artifact) -> Settings:
        return artifact.view(self.settings) if artifact.view else self.settings

    def trace(self, artifact: Artifact) -> Trace:
        return self.code.trace(artifact.build.__module__, artifact.build.__qualname__)

    def version(self, artifact: Artifact) -> Recipe:
        """The part of the recipe that is the same for every season."""
        trace, inputs = self.trace(artifact), artifact.inputs
        settings = self.settings_of(artifact).model_dump(mode="json", include=set(trace.attributes))
        declared = [
            [(column.name, str(column.dtype)) for column in artifact.columns],
            [(k, i.table.name, i.scope, i.required, i.shift) for k, i in inputs.items()],
            list(artifact.key),
            artifact.by_date,
        ]
        code = trace.hashes | {"its declaration": digest(declared)}
        tables = (i.table for i in inputs.values())
        parents = [self.version(t).code_version for t in tables if isinstance(t, Artifact)]
        chained = digest([code, settings, parents])
        # A column's rules change no value, so they have the table checked again and nothing more.
        rules = digest([(c.nullable, c.between, list(c.among or ())) for c in artifact.columns])
        code |= {"its columns' rules": rules}
        return Recipe(code_version=chained, code=code, settings=settings, inputs={})

    def recipe(self, node: Node) -> Recipe:
        """What the node would be built from now."""
        artifact = node.table
        assert isinstance(artifact, Artifact)
        version = self.version(artifact)
        settings: dict[str, Any] = dict(version.settings)
        if "calibration" in self.trace(artifact).attributes:
            chosen = self.calibration(node.season)
            settings["calibrated on"] = chosen.season
            settings["calibrated through"] = str(chosen.through)
            settings["provisional"] = chosen.provisional
        inputs = {}
        for given in artifact.inputs.values():
            for parent in self.resolve(given, node.season):
                manifest = self.manifest(parent) or Manifest()
                if through := self.through(given, node.season):
                    inputs[f"{parent} for calibration"] = manifest.version_through(str(through))
                else:
                    inputs[str(parent)] = manifest.output_hash
        return version.model_copy(update={"settings": settings, "inputs": inputs})

    def through(self, given: Input, season: int) -> date | None:
        """The last date that an input may read, if it has one."""
        cut = given.scope == "calibration" and getattr(given.table, "by_date", False)
        return self.calibration(season).through if cut else None

    def reasons(self, node: Node) -> list[str]:
        """Why the node must be built. Empty if it is fresh."""
        reasons, manifest = self.outdated(node), self.manifest(node)
        if not isinstance(node.table, Artifact) or manifest is None:
            return reasons
        if problem := self.store.damage(self.level, node.table, node.partition):
            return [*reasons, problem]
        if not reasons and node.table.is_site:
            site = site_folder(self.store, self.level, node.partition)
            return [] if is_published(site, manifest) else [UNPUBLISHED]
        return reasons

    def outdated(self, node: Node) -> list[str]:
        """The reasons that pass down the graph. A damaged file spoils nothing made before it."""
        if not isinstance(node.table, Artifact):
            return [f"{partition}: {NO_MANIFEST}" for partition in self.unreadable(node)]
        manifest = self.manifest(node)
        if manifest is None or manifest.recipe is None:
            return [NO_MANIFEST if self.unreadable(node) else NOT_BUILT]
        if not self.available(node):
            return [GONE]
        was, now = manifest.recipe, self.recipe(node)
        reasons = []
        if changed := differing(was.code, now.code):
            reasons.append(f"its code changed ({', '.join(changed)})")
        for key in differing(was.settings, now.settings):
            reasons.append(f"{key} was {was.settings.get(key)}, is {now.settings.get(key)}")
        if waiting := [parent for parent in self.parents(node) if self.outdated(parent)]:
            state = {p: "stale" if isinstance(p.table, Artifact) else "damaged" for p in waiting}
            reasons.append(f"it reads {', '.join(f'{state[p]} {p}' for p in waiting)}")
        elif changed := differing(was.inputs, now.inputs):
            reasons.append(f"its inputs changed ({', '.join(changed)})")
        if not reasons and was.code_version != now.code_version:
            reasons.append("the math upstream of it changed")
        return reasons

    def stale(self, artifacts: Iterable[Artifact]) -> dict[Node, list[str]]:
        """Every season of `artifacts` that was built and is no longer fresh."""
        nodes = (
            Node(artifact, season) for artifact in artifacts for season in self.built(artifact)
        )
        return {node: self.reasons(node) for node in nodes if self.reasons(node)}

    def read(self, node: Node, since: date = date.min) -> pl.LazyFrame:
        """The node's rows. Refuses unless they are fresh. A daily source's start at `since`."""
        label = f"{self.level}/{node.table.name} {node.partition}"
        flag = "" if self.level == "mlb" else f" --level {self.level}"
        if isinstance(node.table, Source):
            for partition in self.unreadable(node):
                raise self.store.damaged(self.level, node.table, partition, NO_MANIFEST)
        if self.manifest(node) is None and not self.unreadable(node):
            command = f"deception season {node.season}{flag}"
            if not self.available(node):  # an offline build would change nothing
                raise StaleError(
                    f"{label} is not built, and its data is not stored. "
                    f"Download it with `{command}`, or import it."
                )
            raise StaleError(f"{label} is not built. Run `{command}`.")
        if reasons := self.reasons(node):
            raise StaleError(f"{label} is stale: {'; '.join(reasons)}. Run `deception refresh`.")
        if isinstance(node.table, Source) and node.table.daily:
            wanted = {day: m for day, m in self.stored(node).items() if day >= since.isoformat()}
            return self.store.scan(self.level, node.table, wanted)
        return self.scan(node)

    def scan(self, node: Node) -> pl.LazyFrame:
        """The node's rows, fresh or not: only for describing what was just written."""
        return self.store.scan(self.level, node.table, self.stored(node))


def by_season(nodes: Iterable[Node]) -> dict[int, list[Artifact]]:
    """The nodes as runs, earliest season first."""
    runs: dict[int, list[Artifact]] = {}
    for table, season in sorted(nodes, key=lambda node: node.season):
        assert isinstance(table, Artifact)
        runs.setdefault(season, []).append(table)
    return runs


@cache
def ancestors(table: Table) -> tuple[Table, ...]:
    """The table and everything upstream of it, parents first."""
    inputs = table.inputs.values() if isinstance(table, Artifact) else ()
    return tuple(dict.fromkeys([*(t for i in inputs for t in ancestors(i.table)), table]))


def sources_of(table: Table) -> list[Source]:
    return [t for t in ancestors(table) if isinstance(t, Source)]


def differing(was: dict[str, Any], now: dict[str, Any]) -> list[str]:
    return sorted(key for key in was | now if was.get(key) != now.get(key))
