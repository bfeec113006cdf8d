"""A built season, whole or for some of its dates. Every question reads tables through it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Any, Self

import polars as pl

from deception_assets import catalog
from deception_assets.catalog.grades import (
    grade_models,
    grade_scales,
    pitch_grades,
    scale_season,
    whiff_models,
)
from deception_assets.catalog.pitches import season_pitches
from deception_assets.catalog.unpredictability import outings, pitch_scores
from deception_assets.errors import InputError
from deception_assets.levels import Level, check_level, check_season
from deception_assets.pitches.vocabulary import COMPETITIVE, REGULAR
from deception_assets.report.about import About
from deception_assets.season.dates import WHOLE, Day, Span, as_date
from deception_assets.season.models import load_model
from deception_assets.store import build
from deception_assets.store.declare import Artifact, Calibration, Input, Table
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node, ancestors, serves_a_span
from deception_assets.store.staleness import Plan


@dataclass(frozen=True)
class Season:
    """One level's season, seen through a span of dates. A stale table is never read."""

    plan: Plan
    year: int
    span: Span = WHOLE
    _rebuilt: dict[Table, pl.DataFrame] = field(default_factory=dict, init=False)

    @classmethod
    def open(
        cls,
        table: Table,
        season: int | None = None,
        level: str = "mlb",
        span: Span = WHOLE,
        store: Store | None = None,
    ) -> Self:
        """Open the season of the year or the dates given, or else the latest that has `table`."""
        plan = catalog.plan(store or Store(), check_level(level))
        plan.check_level(table)
        if (year := span.season(season)) is not None:
            check_season(plan.level, year)
        return cls(plan, year or plan.latest(table), span)

    @classmethod
    def as_of(cls, before: Day | None, table: Table, season: int | None, level: str) -> Self:
        """Open a season as it stood on the morning of `before`, or as it stands now."""
        opened, day = cls.open(table, season, level), as_date(before)
        if day is None:
            return opened
        check_season(opened.level, day.year)
        built = opened.plan.built(table)
        # On Opening Day only last season is stored.
        year = day.year - 1 if day.year not in built and day.year - 1 in built else day.year
        return cls(opened.plan, season or year, Span(last=day - timedelta(1)))

    @property
    def level(self) -> Level:
        return self.plan.level

    @property
    def whole(self) -> Self:
        """The same season with all of its dates."""
        return replace(self, span=WHOLE)

    def at(self, level: Level) -> Self:
        """Return the same year and dates at another level."""
        return replace(self, plan=self.plan.at(level))

    def has(self, table: Table) -> bool:
        """Tell whether the data that the table is made from is stored."""
        return self.plan.available(Node(table, self.year))

    def is_fresh(self, table: Table) -> bool:
        return not self.plan.reasons(Node(table, self.year))

    def read(self, table: Table) -> pl.LazyFrame:
        """Return a table for the span's dates, on the whole season's scales and models."""
        rows = self.plan.read(Node(table, self.year))
        if self.span == WHOLE or table.fit or table.for_span == "whole":
            return rows
        if table.for_span == "rebuilt" and isinstance(table, Artifact):
            return self._rebuild(table).lazy()
        if table.is_dated:
            return self.span.cut(rows)
        able = (t.name for t in catalog.artifacts() if t.for_span == "rebuilt")
        raise InputError(
            f"{table.name} covers a whole season, so it can't be cut to some dates. These can: "
            f"{', '.join(able)}, and any table with a game_date."
        )

    def version(self, *tables: Table) -> tuple[object, ...]:
        """Identify the tables as they are now, for a cache. Stale ones are refused."""
        nodes = [Node(table, self.year) for table in tables]
        for node in nodes:
            self.plan.read(node)
        return self.plan.store.root, self.level, *(repr(self.plan.manifest(n)) for n in nodes)

    def with_last_season(self, table: Table) -> list[pl.LazyFrame]:
        """Return last season's rows, if it is stored, and then this season's."""
        last, now = replace(self, year=self.year - 1), self.read(table)
        return [last.read(table), now] if last.has(table) else [now]

    def history(self, table: Table) -> pl.LazyFrame:
        """Return both seasons' rows as one table."""
        return pl.concat(self.with_last_season(table))

    def input(self, given: Input) -> Any:
        """Return a table as a build function would be given it, but cut to the span's dates."""
        rows = build.read(self.plan, given, self.year)
        if rows is None or not given.table.is_dated:
            return rows
        if isinstance(rows, dict):
            return {year: self.span.cut(each) for year, each in rows.items()}
        return self.span.cut(rows)

    def inputs(self, given: Mapping[str, Input]) -> dict[str, Any]:
        return {name: self.input(each) for name, each in given.items()}

    def model(self, table: Table) -> Any:
        """Load the fitted model that the table holds. A grade model knows this season's average."""
        model: Any = load_model(self.plan, table.name, self.year)
        is_grading = table in (grade_models, whiff_models)
        return model.with_scales(self._scales(table)) if is_grading else model

    def calibration(self, table: Table) -> Calibration | None:
        """Return what the fitted models behind the table learnt from, if it has any."""
        return self.plan.calibration(Node(table, self.year), self.span != WHOLE)

    def dates(self, game_types: Collection[str] = COMPETITIVE) -> list[date]:
        """List the span's stored dates that have such games."""
        stored = self.plan.stored(Node(self.plan.raw, self.year))
        return [
            day
            for name, manifest in stored.items()
            if manifest.rows and not set(game_types).isdisjoint(manifest.notes["game_types"])
            if self.span.holds(day := date.fromisoformat(name))
        ]

    def about(self, table: Table) -> About:
        """Say where a table's numbers come from, and what a reader must be warned of.

        A table without dates sums up the regular season, and any other has the postseason too.
        """
        days = self.dates(COMPETITIVE if table.is_dated else [REGULAR])
        guesses_pitches = outings in ancestors(table)
        about = About(
            self.level,
            self.year,
            (days[0], days[-1]) if days else None,
            self.plan.settings.model if guesses_pitches else "",
            self.calibration(table),
            self.plan.store.simulated,
            postseason_only=not days and bool(self.dates()),
        )
        about = replace(about, scale_season=self._scale_season(table))
        if not days and self.span != WHOLE and self.whole.dates():
            about = replace(about, subject=about.league)  # pitches are stored, on other dates
        if about.is_untried and self.is_fresh(pitch_scores):
            return about.tried_on(self.whole.read(pitch_scores))
        return about

    def _scale_season(self, table: Table) -> int | None:
        """Find the season whose average is 100 in the table's run grades, if it has any."""
        if table in (grade_models, whiff_models):
            scales = self._scales(table)
        elif grade_scales in ancestors(table) and self.is_fresh(grade_scales):
            scales = self.read(grade_scales)
        elif table is pitch_grades:
            scales = self.read(whiff_models)
        else:
            return None
        return scale_season(scales, self.year)

    def _scales(self, models: Table) -> pl.LazyFrame:
        """Return the season's `grade_scales`, or the model's own where they were never built.

        A whiff setting makes the stored ones stale without moving a run grade, so they are then
        worked out again from the model.
        """
        if self.is_fresh(grade_scales):
            return self.read(grade_scales)
        fitted, node = self.read(models), Node(grade_scales, self.year)
        if not self.plan.manifest(node) or not self.is_fresh(season_pitches):
            return fitted
        if grade_scales not in self._rebuilt:
            inputs = {"pitches": self.whole.read(season_pitches), "models": fitted}
            graded = build.compute(self.plan, Node(pitch_grades, self.year), inputs)
            inputs = {"graded": graded.lazy(), "models": fitted}
            self._rebuilt[grade_scales] = build.compute(self.plan, node, inputs)
        return self._rebuilt[grade_scales].lazy()

    def _rebuild(self, table: Artifact) -> pl.DataFrame:
        if not self.dates([REGULAR]):
            days = self.whole.dates([REGULAR])
            stored = f" Those stored run from {days[0]} to {days[-1]}." if days else ""
            raise InputError(
                f"No regular-season game of {self.year} lies within these dates.{stored}"
            )

        def read(given: Input) -> pl.LazyFrame | None:
            parent = given.table
            if parent.fit or parent.for_span == "whole":
                return build.read(self.plan, given, self.year)
            return self.read(parent) if serves_a_span(parent) and self.has(parent) else None

        if table not in self._rebuilt:
            inputs = {name: read(given) for name, given in table.inputs.items()}
            self._rebuilt[table] = build.compute(self.plan, Node(table, self.year), inputs)
        return self._rebuilt[table]
