"""What is stale, and why. The CLI, the sensor, the checks and every read all ask `Plan.reasons`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from datetime import date
from typing import Any, Self

import polars as pl

from deception_assets.errors import InputError, StaleError
from deception_assets.levels import Level
from deception_assets.numerics.threads import in_threads
from deception_assets.settings import Settings, load_settings
from deception_assets.store.declare import Artifact, Source, Table
from deception_assets.store.fingerprint import LOADED, Code, Trace
from deception_assets.store.folder import NO_MANIFEST, Store
from deception_assets.store.lineage import Lineage, Node, Policy, ancestors, at_its_level
from deception_assets.store.manifest import Manifest, Recipe, digest
from deception_assets.store.site import is_published, site_folder

NOT_BUILT = "it is not built"
GONE = "the data that it was made from is gone"
UNPUBLISHED = "its site is missing or altered"


class Plan(Lineage):
    """Compares a level's tables with the code and settings. Make a new one after any write."""

    CACHED = (*Lineage.CACHED, "version", "recipe", "outdated", "reasons")

    def __init__(
        self,
        store: Store,
        level: Level,
        raw: Source,
        make_policy: Callable[[Any], Policy],
        code: Code = LOADED,
    ) -> None:
        self.settings, self.code = load_settings(store.root), code
        super().__init__(store, level, raw, make_policy)

    def _for_level(self, level: Level) -> Self:
        return type(self)(self.store, level, self.raw, self._make_policy, self.code)

    def settings_of(self, artifact: Artifact) -> Settings:
        return artifact.view(self.settings) if artifact.view else self.settings

    def settings_behind(self, artifact: Artifact) -> dict[str, Any]:
        """Return every setting that the table or anything upstream of it reads."""
        upstream = (table for table in ancestors(artifact) if isinstance(table, Artifact))
        read = {key: value for a in upstream for key, value in self.version(a).settings.items()}
        return dict(sorted(read.items()))

    def trace(self, artifact: Artifact) -> Trace:
        return self.code.trace(artifact.build.__module__, artifact.build.__qualname__)

    def version(self, artifact: Artifact) -> Recipe:
        """Return the part of the table's recipe that is the same for every season."""
        trace, inputs = self.trace(artifact), artifact.inputs
        settings = self.settings_of(artifact).model_dump(mode="json", include=set(trace.settings))
        declared = [
            [(column.name, str(column.dtype)) for column in artifact.columns],
            [(name, vars(given) | {"table": given.table.name}) for name, given in inputs.items()],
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
        """Return the code, settings and inputs that the node would be built from now."""
        artifact = node.table
        assert isinstance(artifact, Artifact)
        version = self.version(artifact)
        settings: dict[str, Any] = dict(version.settings)
        if "calibration" in self.trace(artifact).attributes and (chosen := self.calibration(node)):
            settings["calibrated on"] = chosen.label
            settings["calibrated through"] = str(chosen.through)
            settings["provisional"] = chosen.provisional
            if chosen.why_not_shipped:
                settings["not shipped because"] = chosen.why_not_shipped
        inputs = {}
        stand_ins = (self.stand_in(given, node.season) for given in self.inputs(node).values())
        for shipped in filter(None, (self.shipped(node), *stand_ins)):
            inputs[f"shipped {shipped.record.name}"] = shipped.record.sha256
        for given in self.inputs(node).values():
            for parent in self.resolve(given, node.season):
                manifest = self.manifest(parent) or Manifest()
                if through := self.through(given, node.season):
                    inputs[f"{parent} for calibration"] = manifest.version_through(str(through))
                else:
                    inputs[str(parent)] = manifest.output_hash
        return version.model_copy(update={"settings": settings, "inputs": inputs})

    @at_its_level
    def reasons(self, node: Node) -> list[str]:
        """List the reasons why the node must be built. There are none if it is fresh."""
        reasons, manifest = self.outdated(node), self.manifest(node)
        if not isinstance(node.table, Artifact) or manifest is None:
            return reasons
        if problem := self.store.damage(self.level, node.table, node.partition):
            return [*reasons, problem]
        if not reasons and node.table.is_site:
            site = site_folder(self.store, self.level, node.partition)
            return [] if is_published(site, manifest) else [UNPUBLISHED]
        return reasons

    @at_its_level
    def outdated(self, node: Node) -> list[str]:
        """List the reasons that also make the node's descendants stale.

        A damaged file is not one of them, since what was built from it earlier is still right.
        """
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
        """Return each built season of `artifacts` that is no longer fresh, with the reasons."""
        nodes = [Node(a, season) for a in artifacts for season in self.built(a)]
        # Hashing the files takes most of the time, and the hashes are kept.
        in_threads(lambda node: self.store.damage(self.level, node.table, node.partition), nodes)
        return {node: self.reasons(node) for node in nodes if self.reasons(node)}

    def check_level(self, table: Table) -> None:
        if self.level not in table.levels:
            level = table.levels[0]
            raise InputError(f"{table.name} exists only for {level}. Ask with --level {level}.")

    @at_its_level
    def read(self, node: Node, since: date = date.min, before: date = date.max) -> pl.LazyFrame:
        """Return the node's rows, and refuse stale ones. A daily source's are cut to the dates."""
        label = f"{self.level}/{node.table.name} {node.partition}"
        self.check_level(node.table)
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
            first, stop = str(since), str(before)
            wanted = {day: m for day, m in self.stored(node).items() if first <= day < stop}
            return self.store.scan(self.level, node.table, wanted)
        return self.scan(node)

    @at_its_level
    def scan(self, node: Node) -> pl.LazyFrame:
        """Return the node's rows even if they are stale, to describe what was just written."""
        return self.store.scan(self.level, node.table, self.stored(node))


def by_season(nodes: Iterable[Node]) -> dict[int, list[Artifact]]:
    """Group the nodes' tables by season, earliest first."""
    runs: dict[int, list[Artifact]] = {}
    for table, season, _ in sorted(nodes, key=lambda node: node.season):
        assert isinstance(table, Artifact)
        runs.setdefault(season, []).append(table)
    return runs


def differing(was: dict[str, Any], now: dict[str, Any]) -> list[str]:
    """List the keys whose values differ, including those that only one side has."""
    return sorted(key for key in was | now if was.get(key) != now.get(key))
