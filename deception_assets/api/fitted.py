"""The fitted models: list them, load one as an object, and rewrite those that ship."""

import importlib
from datetime import date
from pathlib import Path

import polars as pl

from deception_assets import catalog
from deception_assets.calibration import shipped
from deception_assets.errors import InputError, StaleError
from deception_assets.levels import LEVELS, Level, check_level
from deception_assets.numerics.model import Model, Record, save_table
from deception_assets.store.declare import Artifact, Table
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node
from deception_assets.store.staleness import Plan

LISTING = pl.Schema(
    dict.fromkeys(["model", "source", "level"], pl.String())
    | {"season": pl.Int32()}
    | dict.fromkeys(["trained_on", "code_version", "problem"], pl.String())
)


def models() -> pl.DataFrame:
    """List the shipped models and the data folder's, with what each was trained on.

    `problem` says why a model can't be used, and is blank for one that can.
    """
    store = Store()
    rows: list[tuple[Record, str, str, int | None, str | None]] = []
    plan = catalog.plan(store, "mlb")
    for model in shipped.shipped_models(shipped.FOLDER):
        record = model.record
        problem = plan.policy.objection(Node(catalog.find(record.name), record.through.year))
        rows.append((record, "shipped", record.level, None, problem))
    for plan in (catalog.plan(store, level) for level in LEVELS):
        for node in (Node(fit, year) for fit in catalog.fits() for year in plan.built(fit)):
            problem = "; ".join(plan.reasons(node)) or None
            source = "shipped" if plan.shipped(node) else "stored"
            rows.append((record_of(plan, node), source, plan.level, node.season, problem))
    listed = [
        (r.name, *where, r.trained_on, r.code_version, problem) for r, *where, problem in rows
    ]
    return pl.DataFrame(listed, LISTING, orient="row")


def model(name: str, season: int | None = None, level: Level = "mlb") -> Model:
    """Load the model that a built season uses or, with no season, the shipped one."""
    return load_model(catalog.plan(Store(), check_level(level)), name, season)


def load_model(plan: Plan, name: str, season: int | None) -> Model:
    """Load a fitted model with its record. One that is stale or out of date is refused."""
    fits = {fit.name: fit for fit in catalog.fits() if fit.fit and fit.fit.model}
    if name not in fits:
        raise InputError(f"There is no model {name!r}. The models are {', '.join(fits)}.")
    node = Node(fits[name], season or date.today().year)
    if season:
        table, record = plan.read(node).collect(), record_of(plan, node)
    elif (found := plan.policy.candidate(node)) and not plan.policy.objection(node):
        table, record = found.read(), found.record
    else:
        raise StaleError(f"The shipped {name} can't be used: {plan.policy.objection(node)}.")
    assert node.table.fit
    module, _, kind = node.table.fit.model.partition(":")
    loaded = getattr(importlib.import_module(f"deception_assets.{module}"), kind).from_table(table)
    loaded.record = record
    return loaded


def record_of(plan: Plan, node: Node) -> Record:
    """Describe what a fitted table of the data folder was trained on."""
    if model := plan.shipped(node):
        return model.record
    assert isinstance(node.table, Artifact) and node.table.fit
    fitted, lines = plan.policy.fitted_on(node), node.table.fit.lines
    if lines:
        first = min([node.season, *(year for source in lines for year in plan.built(source))])
        since, words = date(first, 1, 1), f"season lines of {first} to {node.season}"
    else:
        stored = plan.stored(Node(plan.raw, fitted.season))
        days = [
            day
            for day, manifest in stored.items()
            if day <= str(fitted.through) and manifest.rows and "R" in manifest.notes["game_types"]
        ]
        since = date.fromisoformat(min(days, default=str(fitted.through)))
        words = f"pitches of {len(days)} dates, {since} to {fitted.through}"
    return Record(
        name=node.table.name,
        code_version=plan.version(node.table).code_version,
        settings=plan.settings_behind(node.table),
        level=plan.level,
        since=since,
        through=fitted.through,
        trained_on=f"{'simulated ' * plan.store.simulated}{plan.level.upper()} {words}",
        simulated=plan.store.simulated,
    )


def export_models(season: int | None = None, out: Path | str | None = None) -> list[Path]:
    """Write the models of a built MLB season over the shipped ones, or into the folder `out`.

    The forecast is written for every built season, so that none need see its own future.
    """
    plan, folder = catalog.plan(Store(), "mlb"), Path(out or shipped.FOLDER)
    if plan.store.simulated and out is None:
        raise InputError("Models of simulated data are never shipped. Give --out to write them.")
    if strangers := [p.name for p in folder.glob("*") if not _is_a_model_file(p)]:
        raise InputError(f"{folder} holds other files, such as {strangers[0]}. Choose another.")
    built = [year for fit in catalog.fits() if not _of_lines(fit) for year in plan.built(fit)]
    if (season := season or max(built, default=None)) is None:
        raise StaleError("No MLB season is built. Run `deception season YEAR` first.")
    nodes = [
        Node(fit, year)
        for fit in catalog.fits()
        for year in (plan.built(fit) if _of_lines(fit) else [season])
    ]
    nodes = [node for node in nodes if not _of_lines(node.table) or _has_learnt(plan, node)]
    for node in nodes:
        if plan.shipped(node) or not plan.policy.fitted_on(node).full:
            raise InputError(
                f"{node} was not fitted on a full stored season, so it can't be shipped. Store "
                'one, set calibrate_on = "stored", and build it.'
            )
    tables = [(record_of(plan, node), plan.read(node).collect()) for node in nodes]
    folder.mkdir(parents=True, exist_ok=True)
    names = [f"{record.name}-{record.through.year}" for record, _ in tables]
    for name, (record, table) in zip(names, tables, strict=True):
        save_table(table, record, folder / f"{name}.parquet")
    for path in (path for path in list(folder.iterdir()) if path.stem not in names):
        path.unlink()
    shipped.shipped_models.cache_clear()
    return sorted(folder.glob("*.parquet"))


def _of_lines(table: Table) -> bool:
    return bool(table.fit and table.fit.lines)


def _has_learnt(plan: Plan, node: Node) -> bool:
    """Tell whether a forecast model was fitted here, and on a pair of seasons or more."""
    return not plan.shipped(node) and record_of(plan, node).since.year < node.season


def _is_a_model_file(path: Path) -> bool:
    name = path.stem.rpartition("-")[0]
    return path.suffix in (".parquet", ".json") and name in {fit.name for fit in catalog.fits()}
