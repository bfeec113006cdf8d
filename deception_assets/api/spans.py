"""A table for part of a season: what `deception show --from --to` prints."""

from datetime import date
from typing import NamedTuple

import polars as pl

from deception_assets.errors import InputError
from deception_assets.pitches.vocabulary import REGULAR
from deception_assets.store.declare import Artifact, BuildContext, Table
from deception_assets.store.lineage import Node
from deception_assets.store.staleness import Plan

# These sum up a season's pitches or outings, so they can be built again from some dates alone.
SUMMARIES = (
    "leaderboard", "pitcher_seasons", "arsenals", "grade_splits", "best_pitches", "tells",
    "splits", "catchers",
)  # fmt: skip


class Span(NamedTuple):
    """The dates from `first` through `last`, within one season. Either end may be open."""

    first: date | None = None
    last: date | None = None

    def season(self, season: int | None) -> int | None:
        """Return the season that the dates and `season` agree on."""
        if self.first and self.last and self.first > self.last:
            raise InputError(f"The first date, {self.first}, is after the last, {self.last}.")
        years = sorted({day.year for day in self if day}.union([] if season is None else [season]))
        if len(years) > 1:
            raise InputError(
                f"The dates must lie in one season, not in {years[0]} and {years[-1]}."
            )
        return years[0] if years else None

    def holds(self, day: date) -> bool:
        return (self.first or date.min) <= day <= (self.last or date.max)


WHOLE = Span()


def read_span(plan: Plan, node: Node, span: Span) -> pl.LazyFrame:
    """Return the table's rows from these dates alone, on the whole season's scales and models."""
    table, rows = node.table, plan.read(node)
    if span == WHOLE:
        return rows
    if table.name in SUMMARIES and isinstance(table, Artifact):
        _check_games(plan, node.season, span)
        return _rebuilt(plan, table, node.season, span)
    if not _is_dated(table):
        raise InputError(
            f"{table.name} covers a whole season, so it can't be cut to some dates. These can: "
            f"{', '.join(SUMMARIES)}, and any table with a game_date."
        )
    return rows.filter(
        pl.col("game_date").is_between(span.first or date.min, span.last or date.max)
    )


def _check_games(plan: Plan, season: int, span: Span) -> None:
    days = [
        date.fromisoformat(day)
        for day, manifest in plan.stored(Node(plan.raw, season)).items()
        if manifest.rows and REGULAR in manifest.notes["game_types"]
    ]
    if not any(map(span.holds, days)):
        stored = f" Those stored run from {min(days)} to {max(days)}." if days else ""
        raise InputError(f"No regular-season game of {season} lies within these dates.{stored}")


def _is_dated(table: Table) -> bool:
    return any(column.name == "game_date" for column in table.columns)


def _rebuilt(plan: Plan, table: Artifact, season: int, span: Span) -> pl.LazyFrame:
    def read(node: Node) -> pl.LazyFrame | None:
        if node.table.name in SUMMARIES or _is_dated(node.table):
            return read_span(plan, node, span)
        # A season's ERA and the forecast from it would pass for those of the dates.
        return None if node.table.group == "forecast" else plan.read(node)

    inputs = {
        name: next(map(read, plan.resolve(given, season)), None)
        for name, given in table.inputs.items()
    }
    calibration = plan.calibration(Node(table, season))
    assert calibration  # a fitted model is behind every summary
    context = BuildContext(
        plan.level, season, plan.settings, calibration, plan.store.simulated, date.min
    )
    rows = table.build(context, **inputs).select(
        pl.col(c.name).cast(c.dtype) for c in table.columns
    )
    return rows.fill_nan(None).sort(table.key).lazy()
