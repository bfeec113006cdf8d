"""How an artifact is declared. Lineage, code version, manifest and checks follow from this."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import polars as pl

from deception_assets.errors import DeceptionError
from deception_assets.levels import LEVELS, Level
from deception_assets.numerics.model import Record, load_table
from deception_assets.settings import Settings
from deception_assets.store.columns import Column
from deception_assets.store.hashes import sha256

if TYPE_CHECKING:
    from deception_assets.store.folder import Store

LISTED = 3  # values that a warning names before it counts the rest


@dataclass(frozen=True)
class Request:
    """What to download for one season."""

    store: Store
    level: Level
    season: int
    refetch: bool = False
    as_of: date | None = None  # set by the nightly run: the day that it runs on
    days: Sequence[date] | None = None  # only these dates, for a backfill or a study
    spring: bool = False  # spring training too


@dataclass(frozen=True)
class Calibration:
    """What the fitted models behind a table learnt from."""

    season: int
    through: date
    provisional: bool  # they will be fitted again as the season goes on
    label: str = ""  # such as "stored MLB 2024" or "shipped MLB 2024"
    full: bool = True  # they had a whole season
    why_not_shipped: str | None = None  # set where they stand in for an unusable shipped model


@dataclass(frozen=True)
class Shipped:
    """A fitted model that comes with the package."""

    path: Path
    record: Record
    calibration: Calibration

    def damage(self) -> str | None:
        """Say what is wrong with its file, if anything is."""
        if self.path.exists() and sha256(str(self.path)) == self.record.sha256:
            return None
        return f"{self.path.name} is missing, damaged or swapped for another file"

    def read(self) -> pl.DataFrame:
        """Return its parameters, and refuse any but those that its record names."""
        if damage := self.damage():
            raise DeceptionError(
                f"The shipped model {damage}. Restore it in {self.path.parent}, or install "
                "Deception again. If it was just exported, start this program again."
            )
        return load_table(self.path, self.record)


@dataclass(frozen=True)
class BuildContext:
    """What a build function knows besides its input tables."""

    level: Level
    season: int
    settings: Settings
    calibration: Calibration
    simulated: bool
    since: date  # a `by_date` artifact returns only its rows from this date on


@dataclass(frozen=True)
class Check:
    """An oddity to warn of. `find` returns the offending rows of the stored table.

    `description` states what holds when the check passes. `warning` says what is wrong, where, and
    what to do. In it, `{level}` and `{season}` are the table's, `{count}` is the number of rows
    found, and any other `{name}` lists the first few values of that column of those rows.
    """

    name: str
    description: str
    find: Callable[[pl.LazyFrame, Store, Level, int], pl.DataFrame]
    warning: str

    def explain(
        self, odd: pl.DataFrame, level: Level, season: int, quote: Callable[[str], str] = str
    ) -> str:
        """Write the warning about these rows, with each value passed through `quote`."""

        def listed(column: pl.Series) -> str:
            values = column.unique(maintain_order=True)
            shown = [quote(f"{v:.3g}" if isinstance(v, float) else str(v)) for v in values[:LISTED]]
            if len(values) > LISTED:
                shown.append(f"{len(values) - LISTED:,} more")
            return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))

        named = {c.name: listed(c) for c in odd if f"{{{c.name}}}" in self.warning}
        return self.warning.format_map(
            named | {"level": level, "season": season, "count": f"{odd.height:,}"}
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    """What sources and artifacts have in common: a name, columns and a key."""

    name: str
    description: str
    group: str
    columns: Sequence[Column]
    key: Sequence[str]  # unique, and the stored order
    levels: Sequence[Level] = LEVELS
    fit: Fit | None = None
    # What a reader of only some dates gets. A table with a `game_date` is simply cut to them. Any
    # other is "rebuilt" from those dates' rows, is read "whole" (names, and every fitted model), or
    # is "withheld", since a season's figure would pass for one of the dates.
    for_span: Literal["rebuilt", "whole", "withheld"] = "withheld"

    @property
    def is_dated(self) -> bool:
        return any(column.name == "game_date" for column in self.columns)


@dataclass(frozen=True, eq=False, kw_only=True)
class Source(Table):
    """A downloaded or imported table, which is never stale. `fetch` yields what it stored."""

    daily: bool = False
    # It is one table with a `game_date`, and a change to one date leaves earlier ones standing.
    by_date: bool = False
    fetch: Callable[[Request], Iterable[str]] | None = None


@dataclass(frozen=True)
class Input:
    """A table that a build reads, and which of its seasons."""

    table: Table
    scope: Literal["same", "previous", "earlier", "calibration"] = "same"
    required: bool = True
    shift: int = 0  # seasons after the calibration season
    only_own: bool = False  # it is None unless the season is its own calibration season
    level: Level | None = None  # another level's table; at that level itself, the input is None


@dataclass(frozen=True)
class Fit:
    """Marks a table as a fitted model's parameters, for which a shipped model can stand in."""

    title: str  # what an output calls it, where its models come from different places
    model: str = ""  # the class that reads the table, as "module:Class" within the package
    sets_scale: bool = False  # it says what is average, which differs between the levels
    needs: Sequence[str] = ()  # raw columns; for a season that has them, it must learn from them
    lines: Sequence[Source] = ()  # it learns from these, up to its own season, and not from pitches
    walk_forward: bool = False  # it learns from the pitches of earlier seasons, never its own


@dataclass(frozen=True, eq=False, kw_only=True)
class Artifact(Table):
    """A derived table. `build(context, **inputs)` depends only on inputs, code and settings."""

    build: Callable[..., pl.DataFrame]
    inputs: Mapping[str, Input]
    # Rows of a date depend on no later date, so only the dates from the first change are rebuilt.
    # Of a daily source it is given those dates alone, and a month of them at a time.
    by_date: bool = False
    # Its rows sum up a month and bear its first date, so a `by_date` rebuild goes back to that.
    monthly: bool = False
    checks: Sequence[Check] = ()
    # Changes the settings that this artifact sees.
    view: Callable[[Settings], Settings] | None = None
    # Draws the stored table as a small SVG for the UI.
    plot: Callable[[pl.LazyFrame], str | None] | None = field(default=None, repr=False)
    # Its rows are files, as `path` and `content`, to be unpacked for people to open.
    is_site: bool = False
    # A season's build leaves it out until someone has asked for it. Nothing usual may read it.
    on_request: bool = False


def artifact(
    *, inputs: Mapping[str, Table | Input], **fields: Any
) -> Callable[[Callable[..., pl.DataFrame]], Artifact]:
    """Declare a build function as an artifact, named and described by the function."""

    def declare(build: Callable[..., pl.DataFrame]) -> Artifact:
        return Artifact(
            name=build.__name__,
            description=inspect.getdoc(build) or "",
            build=build,
            inputs={k: v if isinstance(v, Input) else Input(v) for k, v in inputs.items()},
            **fields,
        )

    return declare


def optional(table: Table) -> Input:
    """Read this season's table, or None where its data isn't stored."""
    return Input(table, required=False)


def previous(table: Table) -> Input:
    """Read the previous season's table, or None if it isn't stored."""
    return Input(table, "previous", required=False)


def earlier(table: Table) -> Input:
    """Read the table of every earlier stored season, as a dict by season."""
    return Input(table, "earlier", required=False)


def calibration(table: Table, required: bool = True) -> Input:
    """Read the calibration season's table. One that is `by_date` stops at the last date used."""
    return Input(table, "calibration", required)


def own_calibration(table: Table) -> Input:
    """Read the table as `calibration` does if the season calibrates itself, and otherwise None."""
    return Input(table, "calibration", required=False, only_own=True)


def before_calibration(table: Table) -> Input:
    """Read the table of the season before the calibration season, or None."""
    return Input(table, "calibration", required=False, shift=-1)


def at_level(level: Level, given: Table | Input) -> Input:
    """Read an input at another level. If a model isn't stored there, the shipped one is read."""
    return replace(given if isinstance(given, Input) else Input(given), level=level)
