"""Analyse frames held in memory, by the same code that builds a data folder."""

import shutil
import weakref
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import Any
from warnings import warn

import polars as pl
import tomlkit

from deception_assets import catalog
from deception_assets.api.spans import WHOLE, Span, read_span
from deception_assets.errors import InputError
from deception_assets.levels import Level, check_level
from deception_assets.numerics.model import Model
from deception_assets.report.about import named
from deception_assets.report.boards import BOARDS
from deception_assets.season.models import load_model
from deception_assets.settings import SETTINGS_FILE, Settings, checked
from deception_assets.store.build import ensure
from deception_assets.store.declare import Table
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node


class Analysis:
    """Pitches and season tables, and every table that follows from them, built when asked for.

    `triple_a` is a frame of Triple-A pitches, which give MLB's call-ups a history.
    """

    def __init__(
        self, *frames: Any, level: Level = "mlb", triple_a: Any = None, **settings: Any
    ) -> None:
        # The file readers are slow to import, and `show` and `predict` load this package too.
        from deception_assets.api.imports import import_tables
        from deception_assets.sources.pitch_rows import table_from_frame

        chosen = checked(Settings, "settings", settings).model_dump(mode="json")
        self.level, self.store = check_level(level), Store(Path(mkdtemp(prefix="deception-")))
        weakref.finalize(self, shutil.rmtree, self.store.root, ignore_errors=True)
        (self.store.root / SETTINGS_FILE).write_text(tomlkit.dumps(chosen))
        given = [(Path(f"Frame {n}"), iter([table_from_frame(f)])) for n, f in enumerate(frames, 1)]
        import_tables(self.store, self.level, given)
        if triple_a is not None:
            import_tables(
                self.store, "aaa", [(Path("triple_a"), iter([table_from_frame(triple_a)]))]
            )

    def table(self, name: str, season: int | None = None) -> pl.DataFrame:
        """Any table of `deception show`, for `season` or else the latest that the frames allow."""
        return read_table(self.store, self.level, name, self._built(name, season))

    def model(self, name: str, season: int | None = None) -> Model:
        """The fitted model that a season's tables use, such as `grade_models`."""
        season = self._built(name, season)
        return load_model(catalog.plan(self.store, self.level), name, season)

    def _built(self, name: str, season: int | None) -> int:
        plan = partial(catalog.plan, self.store, self.level)
        now, table = plan(), _table_of(name)
        given = {year for source in catalog.sources() for year in now.built(source)}
        possible = [year for year in sorted(given) if now.available(Node(table, year))]
        if not possible or season not in (None, *possible):
            raise InputError(f"The frames lack the data for {name} of {season or 'any season'}.")
        node = Node(table, season or possible[-1])
        for built in ensure(plan, node):
            if built.table.fit and (why := now.at(built.level).policy.why_not_shipped(built)):
                warn(f"{built} is fitted on the frames given, because {why}.", stacklevel=3)
        return node.season


def _table_of(name: str) -> Table:
    return catalog.find(BOARDS[name].asset if name in BOARDS else name)


def read_table(
    store: Store, level: Level, name: str, season: int, span: Span = WHOLE
) -> pl.DataFrame:
    """A fresh table, or a board's rows of it, with its models named and any simulation labelled."""
    table, plan = _table_of(name), catalog.plan(store, level)
    node = Node(table, season)
    rows = named(read_span(plan, node, span), plan.calibration(node))
    if name != table.name:
        rows = BOARDS[name].ranked(BOARDS[name].rows(rows)).select(rows.collect_schema().names())
    return (rows.with_columns(simulated=True) if store.simulated else rows).collect()
