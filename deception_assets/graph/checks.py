"""Asset checks: the schema blocks, an oddity warns, and `fresh` says what is stale and why."""

import re
from collections.abc import Iterator
from typing import Any

import dagster as dg

from deception_assets.graph.metadata import preview
from deception_assets.graph.partitions import key, seasons
from deception_assets.levels import Level
from deception_assets.store.declare import Artifact
from deception_assets.store.lineage import Node
from deception_assets.store.staleness import Plan

SCHEMA, FRESH = "schema", "fresh"


def check_specs(level: Level, artifact: Artifact) -> list[dg.AssetCheckSpec]:
    described = {
        SCHEMA: "Columns, types, ranges and a unique key, checked by pandera before writing.",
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


def outcomes(plan: Plan, node: Node) -> Iterator[dict[str, Any]]:
    """Yield the arguments of each check's result. A stale table gets only the `fresh` check."""
    assert isinstance(node.table, Artifact)
    why = staleness(plan, node)
    yield {"check_name": FRESH, "passed": not why, "description": why or None}
    if why:
        return
    yield {"check_name": SCHEMA, "passed": True}  # its rules are part of what is fresh
    for check in node.table.checks:
        odd = check.find(plan.scan(node), plan.store, plan.level, node.season)
        outcome: dict[str, Any] = {
            "check_name": check.name,
            "passed": odd.is_empty(),
            "severity": dg.AssetCheckSeverity.WARN,
        }
        if odd.height:
            outcome["description"] = check.explain(odd, plan.level, node.season, as_text)
            warning = check.explain(odd, plan.level, node.season)
            outcome["metadata"] = {"warning": warning, "rows": preview(odd)}
        yield outcome


def as_text(value: str) -> str:
    """Escape a value, so that it stays text in a description, which is Markdown."""
    return re.sub(r"([^\w\s]|_)", lambda mark: f"&#{ord(mark[0])};", value)


def staleness(plan: Plan, node: Node) -> str:
    """Say why a table is stale, or return an empty string if it is fresh."""
    reasons = "; ".join(plan.reasons(node))
    return f"{node.partition} is stale: {reasons}." if reasons else ""
