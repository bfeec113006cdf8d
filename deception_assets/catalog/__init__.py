"""Every table, declared once. A `Source` or `Artifact` in any module here joins the graph.

Build functions import their math lazily: `status` and `show` load this package and must be quick.
"""

import importlib
import pkgutil
from functools import cache

from deception_assets.calibration.policy import CalibrationPolicy
from deception_assets.errors import InputError
from deception_assets.levels import Level
from deception_assets.store.declare import Artifact, Source, Table
from deception_assets.store.fingerprint import LOADED, Code
from deception_assets.store.folder import Store
from deception_assets.store.lineage import ancestors
from deception_assets.store.staleness import Plan


@cache
def tables() -> dict[str, Table]:
    """All of them by name, parents first."""
    modules = (f"{__name__}.{found.name}" for found in pkgutil.iter_modules(__path__))
    values = (v for name in modules for v in vars(importlib.import_module(name)).values())
    return {t.name: t for value in values if isinstance(value, Table) for t in ancestors(value)}


def artifacts(level: Level | None = None) -> list[Artifact]:
    """The derived tables of one level, or of any."""
    derived = (table for table in tables().values() if isinstance(table, Artifact))
    return [table for table in derived if level is None or level in table.levels]


def usual(level: Level | None = None) -> list[Artifact]:
    """The derived tables that a season's build makes unasked."""
    return [table for table in artifacts(level) if not table.on_request]


def fits() -> list[Artifact]:
    """The tables that hold a fitted model."""
    return [table for table in artifacts() if table.fit]


def sources() -> list[Source]:
    return [table for table in tables().values() if isinstance(table, Source)]


def find(name: str) -> Table:
    if name not in tables():
        raise InputError(f"There is no asset {name!r}. The assets are {', '.join(tables())}.")
    return tables()[name]


def plan(store: Store, level: Level, code: Code = LOADED) -> Plan:
    from deception_assets.catalog.raw import raw_pitches

    return Plan(store, level, raw_pitches, CalibrationPolicy, code)
