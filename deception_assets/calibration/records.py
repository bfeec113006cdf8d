"""The record that goes with a model which was fitted in a data folder."""

from datetime import date

from deception_assets.calibration.seasons import WALK_FORWARD_SEASONS
from deception_assets.numerics.model import Record
from deception_assets.store.declare import Artifact
from deception_assets.store.lineage import Node
from deception_assets.store.staleness import Plan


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
        back = WALK_FORWARD_SEASONS if node.table.fit.walk_forward else 1
        years = range(fitted.season - back + 1, fitted.season + 1)
        days = [
            day
            for year in years
            for day, manifest in plan.stored(Node(plan.raw, year)).items()
            if day <= str(fitted.through) and manifest.rows and "R" in manifest.notes["game_types"]
        ]
        since = date.fromisoformat(min(days, default=str(fitted.through)))
        words = f"pitches of {len(days)} dates, {since} to {fitted.through}"
        if node.table.fit.walk_forward and not days:
            words = "pitches of no earlier season"
    kind = "simulated " if plan.store.simulated else ""
    return Record(
        name=node.table.name,
        code_version=plan.version(node.table).code_version,
        settings=plan.settings_behind(node.table),
        level=plan.level,
        since=since,
        through=fitted.through,
        trained_on=f"{kind}{plan.level.upper()} {words}",
        simulated=plan.store.simulated,
    )
