"""What the data folder holds, and what in it is stale or damaged."""

from collections import Counter
from dataclasses import dataclass

import polars as pl

from deception_assets import catalog
from deception_assets.catalog.raw import raw_pitches
from deception_assets.levels import Level, levels_of
from deception_assets.store.folder import Store, forget_what_was_read
from deception_assets.store.hashes import trusting_saved_hashes
from deception_assets.store.lineage import Node
from deception_assets.store.staleness import Plan
from deception_assets.store.upkeep import lost_dates, problems

PROBLEMS = dict.fromkeys(["level", "table", "partition", "problem"], pl.String())


@dataclass(frozen=True)
class Health:
    problems: pl.DataFrame  # a row for each partition that is stale or damaged
    notes: list[str]  # the whole account, in sentences

    def __repr__(self) -> str:
        return "\n".join(self.notes)


def status(level: str | None = None) -> Health:
    """Say what is stored, and what is stale and why."""
    store = Store()
    with trusting_saved_hashes(store.root):
        plans = [catalog.plan(store, each) for each in levels_of(level)]
        stored = [
            _summary(plan, season)
            for plan in plans
            for season in sorted({s for source in catalog.sources() for s in plan.built(source)})
        ]
        stale = [
            (plan.level, node.table.name, node.partition, "; ".join(reasons))
            for plan in plans
            for node, reasons in plan.stale(catalog.artifacts()).items()
        ]
    notes = [
        f"Data folder: {store.root}{' (simulated)' if store.simulated else ''}",
        *(stored or ["Nothing is stored. Run `deception season YEAR`."]),
        *(f"{at}/{table} {partition} is stale: {why}" for at, table, partition, why in stale),
        f"{len(stale)} stale. Run `deception refresh`." if stale else "Nothing is stale.",
    ]
    return Health(pl.DataFrame(stale, PROBLEMS, orient="row"), notes)


def verify(level: str | None = None) -> Health:
    """Check every stored file against its manifest."""
    forget_what_was_read()
    store, checked = Store(), 0
    found: list[tuple[Level, str, str, str]] = []
    for each in levels_of(level):
        plan = catalog.plan(store, each)
        for table in catalog.tables().values():
            checked += len(store.partitions(each, table))
            found += [
                (each, table.name, partition, str(store.damaged(each, table, partition, problem)))
                for partition, problem in problems(plan, table)
            ]
        for day in lost_dates(store, each, raw_pitches, catalog.artifacts()):
            problem = (
                f"{each}/{raw_pitches.name} {day}: scores were built from it, and it is gone. "
                "Download or import it again, or run `deception refresh` to score without it."
            )
            found.append((each, raw_pitches.name, day, problem))
    verdict = f"{len(found)} damaged or missing" if found else "all are sound"
    notes = [
        *(row[-1] for row in found),
        f"Checked {checked} partitions in {store.root}: {verdict}.",
    ]
    return Health(pl.DataFrame(found, PROBLEMS, orient="row"), notes)


def _summary(plan: Plan, season: int) -> str:
    raw = Node(plan.raw, season)
    days = [manifest for manifest in plan.stored(raw).values() if manifest.rows]
    states = Counter(
        state for day in days for state in {t["status"] for t in day.notes["game_types"].values()}
    )
    states["damaged"] = len(plan.unreadable(raw))
    doubts = ", ".join(f"{n} {s}" for s, n in sorted(states.items()) if n and s != "verified")
    pitches = f"{sum(day.rows for day in days):,} pitches on {len(days)} dates"
    nodes = [Node(artifact, season) for artifact in catalog.usual()]
    possible = [node for node in nodes if plan.available(node)]
    built = sum(plan.manifest(node) is not None for node in possible)
    return (
        f"{plan.level} {season}: {pitches if days else 'no pitches'}"
        f"{f' ({doubts})' if doubts else ''}; {built} of {len(possible)} assets built"
    )
