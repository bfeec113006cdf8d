"""List the fitted models, shipped and stored."""

import polars as pl

from deception_assets import catalog
from deception_assets.calibration import shipped
from deception_assets.calibration.records import record_of
from deception_assets.levels import LEVELS
from deception_assets.numerics.model import Record
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node

LISTING = pl.Schema(
    dict.fromkeys(["model", "source", "level"], pl.String())
    | {"season": pl.Int32()}
    | dict.fromkeys(["trained_on", "code_version", "problem"], pl.String())
)


def list_models(store: Store) -> pl.DataFrame:
    """Return a row for each shipped model, and one for each model that a built season uses."""
    rows: list[tuple[Record, str, str, int | None, str | None]] = []
    plan = catalog.plan(store, "mlb")
    for model in shipped.shipped_models(shipped.FOLDER):
        record = model.record
        node = Node(catalog.find(record.name), record.through.year)
        problem = model.damage() or plan.policy.objection(node)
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
