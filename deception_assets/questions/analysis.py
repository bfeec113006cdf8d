"""Analyse frames held in memory, by the same code that builds a data folder."""

import shutil
import weakref
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import polars as pl

from deception_assets import catalog
from deception_assets.catalog.imports import import_tables
from deception_assets.errors import InputError
from deception_assets.levels import Level, check_level
from deception_assets.numerics.model import Model
from deception_assets.questions.answer import warn_of
from deception_assets.questions.board import BoardRows, board
from deception_assets.questions.selection import Filters, find_board
from deception_assets.season.reader import Season
from deception_assets.settings import SETTINGS_FILE, Settings, checked
from deception_assets.store.build import ensure
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node


class Analysis:
    """Pitches and season tables, and every table that follows from them, built when asked for.

    They are kept in a temporary data folder, which goes when this object does. `triple_a` is a
    frame of Triple-A pitches, which give MLB's call-ups a history.
    """

    def __init__(
        self, *frames: Any, level: Level = "mlb", triple_a: Any = None, **settings: Any
    ) -> None:
        import tomlkit

        chosen = checked(Settings, "settings", settings).model_dump(mode="json")
        self.level, self.store = check_level(level), Store(Path(mkdtemp(prefix="deception-")))
        weakref.finalize(self, shutil.rmtree, self.store.root, ignore_errors=True)
        (self.store.root / SETTINGS_FILE).write_text(tomlkit.dumps(chosen))
        self.add(self.level, *frames)
        if triple_a is not None:
            self.add("aaa", triple_a)

    def add(self, level: Level, *frames: Any) -> None:
        """Take in more frames of one level."""
        from deception_assets.sources.pitch_rows import table_from_frame

        given = [(Path(f"Frame {n}"), iter([table_from_frame(f)])) for n, f in enumerate(frames, 1)]
        import_tables(self.store, level, given)

    def show(self, table: str, season: int | None = None, **filters: Any) -> BoardRows:
        """Return a board as `api.show` does, for `season` or else the latest of the frames."""
        year = self.build(table, season).year
        return board(table, year, self.level, filters=Filters(**filters), store=self.store)

    def table(self, name: str, season: int | None = None) -> pl.DataFrame:
        """Return any table as `api.load` does."""
        return self.show(name, season).as_frame()

    def model(self, name: str, season: int | None = None) -> Model:
        """Return the fitted model that a season's tables use, such as `grade_models`."""
        built, table = self.build(name, season), catalog.find(name)
        warn_of(built.about(table).warnings)
        return built.model(table)

    def build(self, name: str, season: int | None = None) -> Season:
        """Build a table and all that it reads, and open its season."""
        new_plan = partial(catalog.plan, self.store, self.level)
        plan, table = new_plan(), catalog.find(find_board(name).asset)
        given = {year for source in catalog.sources() for year in plan.built(source)}
        possible = [year for year in sorted(given) if plan.available(Node(table, year))]
        if not possible or season not in (None, *possible):
            raise InputError(f"The frames lack the data for {name} of {season or 'any season'}.")
        node = Node(table, season or possible[-1])
        for _ in ensure(new_plan, node):
            pass
        return Season(new_plan(), node.season)
