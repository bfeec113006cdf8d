"""Bring a node up to date: its stale parents first, then only the dates that changed."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import cache
from importlib import metadata
from types import SimpleNamespace
from typing import Any, cast

import polars as pl

from deception_assets.errors import DeceptionError, StaleError
from deception_assets.settings import Settings
from deception_assets.store.columns import conform
from deception_assets.store.declare import Artifact, BuildContext, Input
from deception_assets.store.fingerprint import Code
from deception_assets.store.manifest import Manifest, digest
from deception_assets.store.site import publish
from deception_assets.store.staleness import GONE, UNPUBLISHED, Node, Plan

LIBRARIES = ("polars", "numpy", "numba", "scipy", "scikit-learn", "xgboost", "xgboost-cpu")
ATTEMPTS = 5


def ensure(new_plan: Callable[[], Plan], node: Node) -> Iterator[Node]:
    """Make `node` fresh, and yield each node that had to be built for that."""
    # Another run may replace an input at any moment, so the work is checked and redone if need be.
    for attempts_left in reversed(range(ATTEMPTS)):
        if attempts_left < ATTEMPTS - 1:
            with new_plan().store.lock("download"):  # it would undo the work with every date
                pass
        plan = new_plan()
        if not plan.reasons(node):
            return
        if not isinstance(node.table, Artifact):
            plan.read(node)  # a damaged source can't be rebuilt, and this says how to mend it
            return
        stale_parents = [parent for parent in plan.parents(node) if plan.reasons(parent)]
        for parent in stale_parents:
            yield from ensure(new_plan, parent)
        with plan.store.lock(plan.level, node.table.name, node.partition):
            stored = plan.store.manifest(plan.level, node.table, node.partition)
            if stale_parents or stored != plan.manifest(node):
                plan = new_plan()
            if not plan.reasons(node):
                return
            try:
                if plan.reasons(node) != [UNPUBLISHED]:
                    _build(plan, node)
            except (FileNotFoundError, StaleError):
                if not attempts_left:
                    raise
                continue
            publish(plan.store, plan.level, node.table, node.partition)
        yield node
        return


def _build(plan: Plan, node: Node) -> None:
    artifact = node.table
    assert isinstance(artifact, Artifact)
    if not plan.available(node):
        raise DeceptionError(
            f"{plan.level}/{node} can't be rebuilt: {GONE}. Download or import it again, or "
            f"delete {plan.store.folder(plan.level, artifact, node.partition)}."
        )
    recipe = plan.recipe(node)
    manifest = Manifest(recipe=recipe, seed=plan.settings.seed, libraries=_libraries())
    since, kept = date.min, None
    if artifact.by_date:
        manifest = _with_dates(plan, node, manifest)
        manifest, since, kept = _reuse_earlier_dates(plan, node, manifest)

    if (twin := _twin(plan, node)) is not None:
        rows = twin
    else:
        # Only the settings in the recipe are visible, so none can be read without being recorded.
        settings = plan.settings_of(artifact)
        visible = {k: v for k, v in settings if k in recipe.settings}
        context = BuildContext(
            plan.level,
            node.season,
            cast(Settings, SimpleNamespace(**visible)),
            plan.calibration(node.season),
            plan.store.simulated,
            since,
        )
        tables = {k: _read(plan, given, node.season, since) for k, given in artifact.inputs.items()}
        rows = artifact.build(context, **tables)
        rows = conform(f"{plan.level}/{node}", rows, artifact.columns, artifact.key)

    on_disk = Plan(plan.store, plan.level, plan.raw, Code.on_disk())
    if on_disk.version(artifact).code != recipe.code:
        raise DeceptionError(
            f"The code of {artifact.name} changed after this process started, so nothing was "
            "written. Run it again; restart any workers."
        )
    parts = _months(rows, kept) if artifact.by_date else [("all", rows)]
    plan.store.write(plan.level, artifact, node.partition, parts, manifest)


def _read(plan: Plan, given: Input, season: int, since: date) -> Any:
    since = since if given.scope == "same" else date.min
    frames = {parent.season: plan.read(parent, since) for parent in plan.resolve(given, season)}
    if given.scope == "earlier":
        return frames
    frame = next(iter(frames.values()), None)
    through = plan.through(given, season)
    return frame.filter(pl.col("game_date") <= through) if through and frame is not None else frame


def _with_dates(plan: Plan, node: Node, manifest: Manifest) -> Manifest:
    """Split the recipe into the season's raw dates and everything else."""
    assert manifest.recipe
    inputs, dates = dict(manifest.recipe.inputs), {}
    for parent in plan.parents(node):
        stored = plan.manifest(parent)
        if parent.season == node.season and str(parent) in inputs and stored and stored.dates:
            inputs[str(parent)], dates = stored.basis, stored.dates
    basis = digest([manifest.recipe.code_version, manifest.recipe.settings, inputs, _libraries()])
    return manifest.model_copy(update={"basis": basis, "dates": dates})


def _reuse_earlier_dates(
    plan: Plan, node: Node, new: Manifest
) -> tuple[Manifest, date, pl.DataFrame | None]:
    """The manifest with the months that stand, the first date to build, and its month so far."""
    old = plan.manifest(node)
    if (
        not old
        or old.basis != new.basis
        or plan.store.damage(plan.level, node.table, node.partition)
    ):
        return new, date.min, None
    changed = [day for day in old.dates | new.dates if old.dates.get(day) != new.dates.get(day)]
    since = date.fromisoformat(min(changed, default=min(new.dates)))
    files = {month: file for month, file in old.files.items() if month < f"{since:%Y-%m}"}
    stored = plan.store.scan(plan.level, node.table, {node.partition: old})
    kept = stored.filter(pl.col("game_date").is_between(since.replace(day=1), since, "left"))
    return new.model_copy(update={"files": files}), since, kept.collect()


def _months(rows: pl.DataFrame, kept: pl.DataFrame | None) -> Iterator[tuple[str, pl.DataFrame]]:
    rows = rows if kept is None else pl.concat([kept, rows])
    start = 0
    for length, month in rows["game_date"].dt.month_start().rle().struct.unnest().iter_rows():
        yield f"{month:%Y-%m}", rows.slice(start, length)
        start += length


def _twin(plan: Plan, node: Node) -> pl.DataFrame | None:
    """The same fit from another season that shares this one's calibration, if there is one."""
    artifact = cast(Artifact, node.table)
    if all(given.scope == "calibration" for given in artifact.inputs.values()):
        for other in (Node(artifact, season) for season in plan.built(artifact)):
            stored = plan.manifest(other)
            if stored and stored.recipe == plan.recipe(node) and not plan.reasons(other):
                return plan.read(other).collect()
    return None


@cache
def _libraries() -> dict[str, str]:
    found = (d for name in LIBRARIES for d in metadata.distributions(name=name))
    return {distribution.name: distribution.version for distribution in found}
