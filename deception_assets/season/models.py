"""Load the fitted model that a season uses, or the shipped one."""

import importlib
from datetime import date

from deception_assets import catalog
from deception_assets.calibration.records import record_of
from deception_assets.errors import InputError, StaleError
from deception_assets.numerics.model import Model
from deception_assets.store.lineage import Node
from deception_assets.store.staleness import Plan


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
