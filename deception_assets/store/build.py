"""Bring a node up to date: its stale parents first, then only the dates that changed."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from datetime import date
from functools import cache
from importlib import metadata
from itertools import pairwise
from typing import Any, NoReturn, cast

import polars as pl

from deception_assets.errors import DeceptionError, StaleError
from deception_assets.loading import FILES, RESTART, is_touched
from deception_assets.store.columns import conform, in_columns
from deception_assets.store.declare import Artifact, BuildContext, Input, Source
from deception_assets.store.fingerprint import Code
from deception_assets.store.hashes import hash_dates
from deception_assets.store.lineage import Node
from deception_assets.store.manifest import Manifest, Recipe, digest
from deception_assets.store.memory import release_memory
from deception_assets.store.site import unpack
from deception_assets.store.staleness import GONE, UNPUBLISHED, Plan, differing

LIBRARIES = ("polars", "numpy", "numba", "scipy", "scikit-learn", "xgboost", "xgboost-cpu")
ATTEMPTS = 5


def ensure(new_plan: Callable[[], Plan], node: Node) -> Iterator[Node]:
    """Make `node` fresh, and yield each node that had to be built for that."""
    if level := node.level:
        own = new_plan().level
        for built in ensure(lambda: new_plan().at(level), node._replace(level=None)):
            yield built._replace(level=None if built.level == own else built.level or level)
        return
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
                    release_memory()
            except (FileNotFoundError, StaleError):
                if not attempts_left:
                    raise
                continue
            if node.table.is_site:
                unpack(plan.store, plan.level, node.table, node.partition)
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
    manifest = Manifest(recipe=recipe, seed=recipe.settings.get("seed"), libraries=_libraries())
    since, kept = date.min, None
    if artifact.by_date:
        manifest = _with_dates_read(plan, node, manifest)
        manifest, since, kept = _reuse_earlier_dates(plan, node, manifest)

    shipped = plan.shipped(node)
    if (rows := shipped.read() if shipped else _twin(plan, node, manifest)) is None:
        rows = pl.concat(_rows(plan, node, *dates) for dates in _stretches(plan, node, since))

    # Modules come from the process's own copy, but data files are read from the disk. And a table
    # of older code than the disk's would only replace one that a newer process has built.
    trace, function = plan.trace(artifact), artifact.build
    on_disk = Code.on_disk().trace(function.__module__, function.__qualname__)
    if on_disk != trace or any(map(is_touched, trace.hashes.keys() & FILES.keys())):
        raise DeceptionError(f"Nothing was written: the code of {artifact.name} {RESTART}")
    if artifact.by_date:
        manifest = manifest.model_copy(update={"dates": manifest.dates | hash_dates(rows)})
    parts = _months(rows, kept) if artifact.by_date else [("all", rows)]
    plan.store.write(plan.level, artifact, node.partition, parts, manifest)


def _stretches(plan: Plan, node: Node, since: date) -> Iterator[tuple[date, date]]:
    """Divide the dates to build. A daily source is taken a month at a time, to save memory."""
    daily = (p for p in plan.parents(node) if isinstance(p.table, Source) and p.table.daily)
    days = {day for p in daily for day, stored in plan.stored(p).items() if stored.rows}
    months = sorted({date.fromisoformat(day).replace(day=1) for day in days if day >= str(since)})
    return pairwise([since, *(months[1:] if cast(Artifact, node.table).by_date else ()), date.max])


def _rows(plan: Plan, node: Node, since: date, before: date) -> pl.DataFrame:
    artifact = cast(Artifact, node.table)
    inputs = {k: read(plan, it, node.season, since, before) for k, it in artifact.inputs.items()}
    rows = _run(plan, node, inputs, since)
    return conform(f"{plan.level}/{node}", rows, artifact.columns, artifact.key)


def compute(plan: Plan, node: Node, inputs: dict[str, Any]) -> pl.DataFrame:
    """Work out a table from these inputs, for an answer. Only what is stored is validated."""
    artifact = cast(Artifact, node.table)
    return in_columns(_run(plan, node, inputs, date.min), artifact.columns).sort(artifact.key)


def _run(plan: Plan, node: Node, inputs: dict[str, Any], since: date) -> pl.DataFrame:
    artifact = cast(Artifact, node.table)
    return artifact.build(_context(plan, node, plan.recipe(node), since), **inputs)


class _Recorded:
    """Shows only what the recipe records, so that nothing else can shape the rows."""

    def __init__(self, whole: object, names: Collection[str]) -> None:
        vars(self).update({name: value for name, value in vars(whole).items() if name in names})

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(
            f"A build can't read `{name}` this way, since its code version would not show it. "
            "Spell the attribute out, as in `settings.decay`."
        )


def _context(plan: Plan, node: Node, recipe: Recipe, since: date) -> BuildContext:
    artifact = cast(Artifact, node.table)
    settings: Any = _Recorded(plan.settings_of(artifact), recipe.settings)
    calibration: Any = plan.calibration(node)  # None where no fitted model is behind the table
    context = BuildContext(
        plan.level, node.season, settings, calibration, plan.store.simulated, since
    )
    return cast(BuildContext, _Recorded(context, plan.trace(artifact).attributes))


def read(plan: Plan, given: Input, season: int, *dates: date) -> Any:
    """Return one input as a build function is given it. `dates` are as for `Plan.read`."""
    if shipped := plan.stand_in(given, season):
        rows = shipped.read().lazy()
        return {shipped.calibration.season: rows} if given.scope == "earlier" else rows
    dates = dates if given.scope == "same" else ()
    frames = {parent.season: plan.read(parent, *dates) for parent in plan.resolve(given, season)}
    if given.scope == "earlier":
        return frames
    frame = next(iter(frames.values()), None)
    through = plan.through(given, season)
    return frame.filter(pl.col("game_date") <= through) if through and frame is not None else frame


def _with_dates_read(plan: Plan, node: Node, manifest: Manifest) -> Manifest:
    """Split the recipe into what its parents hold for each date, and everything else."""
    assert manifest.recipe
    inputs, dated = dict(manifest.recipe.inputs), {}
    for parent in plan.parents(node):
        stored = plan.manifest(parent)
        if parent.season == node.season and str(parent) in inputs and stored and stored.dates:
            inputs[str(parent)], dated[str(parent)] = "by date", stored.dates
    days = {day for dates in dated.values() for day in dates}
    read = {day: digest({name: dates.get(day) for name, dates in dated.items()}) for day in days}
    basis = digest([manifest.recipe.model_dump() | {"inputs": inputs}, manifest.libraries])
    return manifest.model_copy(update={"basis": basis, "dates_read": read})


def _reuse_earlier_dates(
    plan: Plan, node: Node, new: Manifest
) -> tuple[Manifest, date, pl.DataFrame | None]:
    """The manifest with the dates that stand, the first date to build, and its month so far."""
    old = plan.manifest(node)
    if (
        not old
        or old.basis != new.basis
        or plan.store.damage(plan.level, node.table, node.partition)
    ):
        return new, date.min, None
    if not (changed := differing(old.dates_read, new.dates_read)):
        return new, date.min, None
    since = date.fromisoformat(changed[0])
    since = since.replace(day=1) if cast(Artifact, node.table).monthly else since
    files = {month: file for month, file in old.files.items() if month < f"{since:%Y-%m}"}
    dates = {day: rows for day, rows in old.dates.items() if day < str(since)}
    kept = plan.scan(node).filter(
        pl.col("game_date").is_between(since.replace(day=1), since, "left")
    )
    return new.model_copy(update={"files": files, "dates": dates}), since, kept.collect()


def _months(rows: pl.DataFrame, kept: pl.DataFrame | None) -> Iterator[tuple[str, pl.DataFrame]]:
    rows = rows if kept is None else pl.concat([kept, rows])
    start = 0
    for length, month in rows["game_date"].dt.month_start().rle().struct.unnest().iter_rows():
        yield f"{month:%Y-%m}", rows.slice(start, length)
        start += length


def _twin(plan: Plan, node: Node, new: Manifest) -> pl.DataFrame | None:
    """The same fit from another season that shares this one's calibration, if there is one."""
    artifact = cast(Artifact, node.table)
    is_fit = all(given.scope == "calibration" for given in artifact.inputs.values())
    if is_fit and not artifact.by_date and "season" not in plan.trace(artifact).attributes:
        for other in (Node(artifact, season) for season in plan.built(artifact)):
            stored = plan.manifest(other) or Manifest()
            alike = (stored.recipe, stored.libraries) == (new.recipe, new.libraries)
            if alike and not plan.reasons(other):
                return plan.read(other).collect()
    return None


@cache
def _libraries() -> dict[str, str]:
    """Of two versions on the path, the first: that is the one that Python imports."""
    versions = {}
    for name in LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions
