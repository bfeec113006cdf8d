"""Asset checks: the schema blocks, an oddity warns, and `fresh` says what is stale and why."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple, get_args, get_type_hints

import dagster as dg

from deception_assets.graph.metadata import preview
from deception_assets.graph.partitions import key, seasons
from deception_assets.levels import Level
from deception_assets.store.declare import Artifact
from deception_assets.store.lineage import Node
from deception_assets.store.staleness import Plan

SCHEMA, FRESH = "schema", "fresh"
# Dagster documents this argument, but doesn't export its type.
Target, _ = get_args(get_type_hints(dg.AssetCheckEvaluation)["target_materialization_data"])


def check_specs(level: Level, artifact: Artifact) -> list[dg.AssetCheckSpec]:
    described = {
        SCHEMA: "Columns, types, ranges and a unique key, checked before writing.",
        FRESH: "Made by today's code and settings from today's inputs.",
    } | {check.name: check.description for check in artifact.checks}
    return [
        dg.AssetCheckSpec(
            name,
            asset=key(level, artifact),
            description=description,
            blocking=name == SCHEMA,
            partitions_def=seasons(level),
        )
        for name, description in described.items()
    ]


class Outcome(NamedTuple):
    """What one check found."""

    check_name: str
    passed: bool
    description: str | None = None
    metadata: dict[str, Any] | None = None

    @property
    def severity(self) -> dg.AssetCheckSeverity:
        return dg.AssetCheckSeverity["ERROR" if self.check_name in (SCHEMA, FRESH) else "WARN"]

    def result(self, asset: dg.AssetKey) -> dg.AssetCheckResult:
        return dg.AssetCheckResult(asset_key=asset, severity=self.severity, **self._asdict())


def outcomes(plan: Plan, node: Node) -> list[Outcome]:
    """Run a table's checks. A stale table gets only the `fresh` check."""
    assert isinstance(node.table, Artifact)
    if why := staleness(plan, node):
        return [Outcome(FRESH, False, why)]
    found = [Outcome(FRESH, True), Outcome(SCHEMA, True)]  # its rules are part of what is fresh
    for check in node.table.checks:
        odd = check.find(plan.scan(node), plan.store, plan.level, node.season)
        if odd.is_empty():
            found.append(Outcome(check.name, True))
        else:
            cause = _why_refitted(plan, node)
            text = check.explain(odd, plan.level, node.season, as_text) + cause
            warning = check.explain(odd, plan.level, node.season) + cause
            metadata = {"warning": warning, "rows": preview(odd)}
            found.append(Outcome(check.name, False, text, metadata))
    return found


def _why_refitted(plan: Plan, node: Node) -> str:
    """A model fitted on little data explains most oddities, and the data is not to blame."""
    if (fitted := plan.calibration(node)) and fitted.why_not_shipped:
        return f" It comes from a model fitted on what is stored, because {fitted.why_not_shipped}."
    return ""


def evaluations(
    instance: dg.DagsterInstance, asset: dg.AssetKey, season: str | None, found: Iterable[Outcome]
) -> list[dg.AssetCheckEvaluation]:
    """Return the outcomes as results for the last materialization of the season, or of any.

    Yielding an `AssetCheckResult` would name it too, but only for a check that its run planned,
    and at three times the cost.
    """
    last = dg.AssetRecordsFilter(asset, asset_partitions=[season] if season else None)
    target = None
    for record in instance.fetch_materializations(last, 1).records:
        target = Target(
            storage_id=record.storage_id, run_id=record.run_id, timestamp=record.timestamp
        )
    about: dict[str, Any] = {"partition": season, "target_materialization_data": target}
    return [
        dg.AssetCheckEvaluation(
            asset, severity=o.severity, blocking=o.check_name == SCHEMA, **o._asdict(), **about
        )
        for o in found
    ]


def as_text(value: str) -> str:
    """Escape a value, so that it stays text in a description, which is Markdown."""
    return re.sub(r"([^\w\s]|_)", lambda mark: f"&#{ord(mark[0])};", value)


def staleness(plan: Plan, node: Node) -> str:
    """Say why a table is stale, or return an empty string if it is fresh."""
    reasons = "; ".join(plan.reasons(node))
    return f"{node.partition} is stale: {reasons}." if reasons else ""
