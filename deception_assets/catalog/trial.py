"""Fit and apply the models on a seeded simulated league, in a folder of its own.

Every module of the catalog is loaded by `status`, so this one imports its math lazily.
"""

from collections.abc import Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from deception_assets import catalog
from deception_assets.calibration.policy import CalibrationPolicy
from deception_assets.catalog.lines import imported_lines, official_lines
from deception_assets.catalog.raw import raw_pitches
from deception_assets.catalog.simulated import store_league
from deception_assets.forecast.columns import OFFICIAL, TABLE, shaped
from deception_assets.levels import LEVELS
from deception_assets.store.build import ensure
from deception_assets.store.declare import Artifact, Shipped, Table
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node, ancestors
from deception_assets.store.manifest import digest
from deception_assets.store.staleness import Plan

if TYPE_CHECKING:
    from deception_assets.calibration.checks import Summaries


class _ShipOnly(CalibrationPolicy):
    """Uses one shipped model, whatever its code version, and fits all the others."""

    def __init__(self, fit: Artifact | None, plan: Plan) -> None:
        super().__init__(plan)
        self.fit = fit

    def shipped(self, node: Node) -> Shipped | None:
        return self.candidate(node) if node.table is self.fit else None


def predictions(fit: Artifact) -> list[Artifact]:
    """Return the tables that apply a model. Other models and the pages are left out.

    The forecast is judged on the lines alone, so that no change of grades counts against it.
    """
    tables = [
        table for table in catalog.artifacts("mlb") if not table.fit and table.group != "report"
    ]
    if fit.fit and fit.fit.lines:
        tables = [table for table in tables if {a for a in ancestors(table) if a.fit} == {fit}]
    return [table for table in tables if any(i.table is fit for i in table.inputs.values())]


class Trial:
    """The league is simulated on first use, and each table is built only when it is asked for."""

    def __init__(self, folder: Path) -> None:
        self.store = Store(folder)
        self.plan = catalog.plan(self.store, "mlb")  # with the default settings

    def code(self, fit: Artifact) -> str:
        """Hash the code behind a model and its predictions."""
        return digest([self.plan.version(table).code_version for table in (fit, *predictions(fit))])

    @cached_property
    def simulator(self) -> str:
        """Hash the code that simulates the league."""
        hashes = self.plan.code.trace(__name__, _store_leagues.__name__).hashes
        return digest({name: hashes[name] for name in hashes if "simulated" in name})

    @cached_property
    def season(self) -> int:
        return _store_leagues(self.store)

    def fitted(self, fit: Artifact) -> "Summaries":
        """Summarize the model as it is fitted on the league, and its predictions."""
        return self._summaries([fit, *predictions(fit)])

    def shipped(self, fit: Artifact) -> "Summaries":
        """Summarize the predictions that the shipped parameters give."""
        return self._summaries(predictions(fit), shipped=fit)

    def _summaries(self, tables: Iterable[Table], shipped: Artifact | None = None) -> "Summaries":
        from deception_assets.calibration.checks import summarize

        new_plan = partial(Plan, self.store, "mlb", raw_pitches, partial(_ShipOnly, shipped))
        found: Summaries = {}
        for node in (Node(table, self.season) for table in tables):
            list(ensure(new_plan, node))
            found |= summarize(node.table, new_plan().read(node).collect())
        return found


def _store_leagues(store: Store) -> int:
    """Store the simulated pitches and lines, and return the season that the models are tried on."""
    from deception_assets.sources.simulated import rough

    for league in rough.rough_leagues():
        store_league(store, league)
    for level in LEVELS:
        for season in rough.PAST_SEASONS if level == "mlb" else rough.PAST_SEASONS[-1:]:
            lines = rough.rough_lines(season, level)
            store.put(level, official_lines, str(season), shaped(lines, OFFICIAL))
            store.put(level, imported_lines, str(season), shaped(lines, TABLE))
    return rough.SEASON
