"""Load the fitted model that a season uses, or the shipped one."""

import importlib
from datetime import date

from deception_assets import catalog
from deception_assets.errors import InputError, StaleError
from deception_assets.numerics.model import Model, Record
from deception_assets.store.declare import Artifact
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
