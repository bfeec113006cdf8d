"""Analyse frames held in memory, by the same code that builds a data folder."""

import shutil
import weakref
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import polars as pl
import tomlkit

from deception_assets import catalog
from deception_assets.api.spans import WHOLE, Span, read_span
from deception_assets.errors import InputError
from deception_assets.levels import Level, check_level
from deception_assets.report.boards import BOARDS
from deception_assets.settings import SETTINGS_FILE, Settings, checked
from deception_assets.store.build import ensure
from deception_assets.store.declare import Table
from deception_assets.store.folder import Store
from deception_assets.store.staleness import Node


class Analysis:
    """Pitches and season tables, and every table that follows from them, built when asked for."""

    def __init__(self, *frames: Any, level: Level = "mlb", **settings: Any) -> None:
        # The file readers are slow to import, and `show` and `predict` load this package too.
        from deception_assets.api.imports import import_tables
        from deception_assets.sources.pitch_rows import table_from_frame

        chosen = checked(Settings, "settings", settings).model_dump(mode="json")
        self._level, self._store = check_level(level), Store(Path(mkdtemp(prefix="deception-")))
        weakref.finalize(self, shutil.rmtree, self._store.root, ignore_errors=True)
        (self._store.root / SETTINGS_FILE).write_text(tomlkit.dumps(chosen))
        given = [(Path(f"Frame {n}"), iter([table_from_frame(f)])) for n, f in enumerate(frames, 1)]
        import_tables(self._store, self._level, given)

    def table(self, name: str, season: int | None = None) -> pl.DataFrame:
        """Any table of `deception show`, for `season` or else the latest that the frames allow."""
        plan = partial(catalog.plan, self._store, self._level)
        now, table = plan(), _table_of(name)
        given = {year for source in catalog.sources() for year in now.built(source)}
        possible = [year for year in sorted(given) if now.available(Node(table, year))]
        if not possible or season not in (None, *possible):
            raise InputError(f"The frames lack the data for {name} of {season or 'any season'}.")
        node = Node(table, season or possible[-1])
        for _ in ensure(plan, node):
            pass
        return read_table(self._store, self._level, name, node.season)


def _table_of(name: str) -> Table:
    return catalog.find(BOARDS[name].asset if name in BOARDS else name)


def read_table(
    store: Store, level: Level, name: str, season: int, span: Span = WHOLE
) -> pl.DataFrame:
    """A fresh table, or a board's rows of it, labelled if it is simulated."""
    table = _table_of(name)
    rows = read_span(catalog.plan(store, level), Node(table, season), span)
    if name != table.name:
        rows = BOARDS[name].ranked(BOARDS[name].rows(rows)).select(rows.collect_schema().names())
    return (rows.with_columns(simulated=True) if store.simulated else rows).collect()
