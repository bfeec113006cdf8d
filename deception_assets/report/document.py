"""An answer laid out as sections, tables and charts, which the terminal and a page both draw."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import polars as pl

from deception_assets.grades import terms
from deception_assets.report.about import About
from deception_assets.report.fields import FIELDS, Field
from deception_assets.report.noise import without_noise


class Cell(NamedTuple):
    text: str
    change: str = ""
    z: float | None = None  # a score's distance from average, in standard deviations
    doubt: str = ""  # half of a run grade's interval, as in "±4"


class Chart(NamedTuple):
    macro: str  # its name in templates/charts.html
    values: Mapping[str, Any]


@dataclass(frozen=True)
class Grid:
    """A table whose values are already words."""

    fields: Sequence[Field]
    rows: Sequence[Sequence[Cell]]
    pitch_types: Sequence[str] = ()  # of each row, for its colour

    @classmethod
    def of(cls, rows: pl.DataFrame, columns: Sequence[str] | Mapping[str, Field]) -> Self:
        """Word these columns of `rows`. Of a list of names, those without any value are left out.

        A column with a twin named `NAME_before` also shows how far it has moved.
        """
        rows = without_noise(rows)
        if not isinstance(columns, Mapping):
            known = {name: FIELDS[name] for name in columns}  # so that a misspelt name fails
            columns = {name: known[name] for name in known if name in rows and rows[name].count()}
        guessed = "unusual" in rows and rows["unusual"].any()
        cells = [
            [_cell(row, name, shown, guessed) for name, shown in columns.items()]
            for row in rows.iter_rows(named=True)
        ]
        types = rows["pitch_type"].to_list() if "pitch_type" in rows else []
        return cls(list(columns.values()), cells, types)

    def has_changes(self, column: int) -> bool:
        return any(row[column].change for row in self.rows)


@dataclass(frozen=True)
class Section:
    title: str = ""
    detail: str = ""
    table: Grid | None = None
    lines: Sequence[str] = ()  # below the table
    # A terminal leaves them out, so those that are slow to work out may be given as a function.
    charts: Sequence[Chart] | Callable[[], Sequence[Chart]] = ()
    in_terminal: bool = True
    # A section that has one is printed on a sheet of its own, under this line and over the key.
    sheet_label: str = ""
    parts: Sequence["Section"] = ()  # which follow it in the same panel

    @property
    def glossary(self) -> dict[str, str]:
        tables = (section.table for section in (self, *self.parts) if section.table)
        return {f.label: f.about for table in tables if table.rows for f in table.fields if f.about}


@dataclass(frozen=True)
class Document:
    kind: str  # of answer, such as "What if"
    title: str
    about: About
    notes: Sequence[str]
    sections: Sequence[Section]
    lead: str = ""
    guide: str = ""  # how to read its figures
    is_board: bool = False  # a terminal keeps it to a fixed width, and drops columns that overflow
    # A page with a layout of its own names its template, which is given `values`.
    template: str = "document.html"
    values: Mapping[str, Any] = field(default_factory=dict)

    @property
    def glossary(self) -> dict[str, str]:
        """The meaning of each column, once."""
        return {label: about for s in self.sections for label, about in s.glossary.items()}


def counted(count: int, thing: str = "pitch", things: str = "pitches") -> str:
    return f"{count:,} {thing if count == 1 else things}"


def _cell(row: dict[str, Any], name: str, shown: Field, guessed: bool) -> Cell:
    value, before = row[name], row.get(f"{name}_before")
    if value is None or shown.digits is None:
        return Cell(shown.text(value))
    change = "" if before is None else replace(shown, style="signed").text(value - before)
    if shown.style == "percent" or not change.strip("+0.,"):
        change = ""
    if not shown.spread:
        return Cell(shown.text(value), change)
    # A grade is a guess if it rests on a shape that nobody throws.
    uses_shape = name not in ("command_plus", "location_plus")
    if guessed and uses_shape and (row["unusual"] or change):
        return Cell(f"{value:.0f}?", change)
    high = row.get(f"{name}_high") if name in terms.RUN_GRADES and not change else None
    doubt = "" if high is None else f"±{max(high - value, 1):.0f}"
    return Cell(shown.text(value), change, (value - 100) / shown.spread, doubt)
