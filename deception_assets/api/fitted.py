"""The fitted models: list them, load one as an object, and rewrite those that ship."""

from pathlib import Path

import polars as pl

from deception_assets import catalog
from deception_assets.calibration import shipped
from deception_assets.errors import InputError, StaleError
from deception_assets.levels import LEVELS, Level, check_level
from deception_assets.numerics.model import Model, Record, save_table
from deception_assets.season.models import load_model, record_of
from deception_assets.store.declare import Table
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
