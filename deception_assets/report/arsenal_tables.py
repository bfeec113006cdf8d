"""The tables of `grade` and `whatif` as text, the same in the terminal and on their pages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import polars as pl

from deception_assets.grades import terms
from deception_assets.report.fields import FIELDS, Field, printable

SHAPE = ("speed", "vertical_break", "arm_side_break")
GRADES = (
    "stuff_runs_plus", "command_plus", "run_value_plus", "stuff_plus", "location_plus",
    "pitching_plus",
)  # fmt: skip
ARSENAL = (
    "pitch_type", "n_thrown", "usage", *SHAPE, "spin_rate", *GRADES, "stuff_runs_percentile",
    "whiff_rate",
)  # fmt: skip
WHATIF = ("pitch_type", "usage", *SHAPE, *GRADES)
LIKE = (
    "pitcher_name", "p_throws", "pitch_type", *SHAPE, "arm_angle", "stuff_runs_plus", "whiff_rate",
    "distance",
)  # fmt: skip
OWN_FIELDS = {
    "n_thrown": Field("Thrown", "Stuff shows in a few pitches. Command takes hundreds.", 0),
    "arm_angle": Field("Arm", "His arm's angle above the horizontal, in degrees.", 0),
    "distance": Field("Apart", "1 is as far as 2 mph, 2.5 inches or 8 degrees of arm angle.", 1),
}


class Cell(NamedTuple):
    text: str
    change: str = ""
    z: float | None = None  # a grade's distance from average, in standard deviations


class Table(NamedTuple):
    fields: list[Field]
    rows: list[list[Cell]]
    pitch_types: list[str]  # of each row

    def lines(self) -> Iterator[str]:
        """Give it for a terminal, with words to the left and numbers to the right."""
        columns = []
        for field, cells in zip(self.fields, zip(*self.rows, strict=True), strict=False):
            room = max(len(cell.change) for cell in cells)
            texts = [
                field.label,
                *(
                    f"{printable(c.text)} {c.change:>{room}}" if room else printable(c.text)
                    for c in cells
                ),
            ]
            align = str.ljust if field.digits is None else str.rjust
            columns.append([align(text, max(map(len, texts))) for text in texts])
        return ("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def pitches(count: int) -> str:
    return f"{count:,} pitch{'es' * (count != 1)}"


def by_arm(arsenals: pl.DataFrame) -> Iterator[tuple[dict[str, Any], str, Table]]:
    """Give each arm's first row, his heading, and his arsenal."""
    for _, rows in arsenals.group_by("pitcher_name", "pitcher_id", "p_throws", maintain_order=True):
        him = rows.row(0, named=True)
        details = (f"{him['p_throws']}HP", him["team"], pitches(rows["n_thrown"][-1]))
        yield him, " · ".join(filter(None, details)), table(rows, ARSENAL)


def table(rows: pl.DataFrame, names: Sequence[str]) -> Table:
    """Give the columns that have any value, each with its change if `rows` has it as it was."""
    fields = {n: (FIELDS | OWN_FIELDS)[n] for n in names if n in rows and rows[n].count()}
    guessed = "unusual" in rows and rows["unusual"].any()

    def cell(row: dict[str, Any], name: str, field: Field) -> Cell:
        value, before = row[name], row.get(f"{name}_before")
        if value is None or field.digits is None:
            return Cell(field.text(value))
        change = "" if before is None else replace(field, style="signed").text(value - before)
        if field.style == "percent" or not change.strip("+0.,"):
            change = ""
        if not field.spread:
            return Cell(field.text(value), change)
        rests_on_it = row.get("unusual") or row["pitch_type"] == terms.ALL or change
        if guessed and rests_on_it and name not in ("command_plus", "location_plus"):
            return Cell(f"{value:.0f}?", change)
        return Cell(field.text(value), change, (value - 100) / field.spread)

    cells = [[cell(row, *named) for named in fields.items()] for row in rows.iter_rows(named=True)]
    return Table(list(fields.values()), cells, rows["pitch_type"].to_list())


def glossary(tables: Sequence[Table]) -> dict[str, str]:
    """Explain each column of these tables once."""
    return {field.label: field.about for table in tables for field in table.fields if field.about}
