"""Draw a document as text."""

import io
from dataclasses import replace

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from deception_assets.report.document import Cell, Document, Grid, Section
from deception_assets.report.fields import printable

BOARD_WIDTH = 100
WIDEST_CELL = 24  # on a board, longer text wraps
LONGEST_TEXT = 200
UNLIMITED = 10_000  # so that a file or a pipe gets whole lines


def as_text(document: Document) -> str:
    """Return the document without colours."""
    text = io.StringIO()
    _draw(document, Console(file=text, color_system=None))
    return text.getvalue().rstrip()


def show(document: Document) -> None:
    """Print the document, in colour if the output is a terminal."""
    _draw(document, Console())


def _draw(document: Document, console: Console) -> None:
    printed = [part for s in document.sections for part in (s, *s.parts) if s.in_terminal]
    document = replace(document, sections=[replace(s, parts=()) for s in printed if s.in_terminal])
    if document.is_board:
        console.width = min(console.width, BOARD_WIDTH) if console.is_terminal else BOARD_WIDTH
        fitted = [_fit(section, console.width) for section in document.sections]
        document = replace(document, sections=fitted)
    else:
        console.width = UNLIMITED

    def say(line: str, style: str = "") -> None:
        if line:
            console.print(Text(printable(line), style))  # `Text` is never read as markup

    say(document.title, "bold")
    say(document.about.line)
    say("" if document.is_board else document.lead)
    for note in document.notes:
        say(note, "bold yellow")
    for section in (s for s in document.sections if s.table or s.lines):
        console.print()
        say(" · ".join(filter(None, [section.title, section.detail])), "bold")
        if section.table and section.table.rows:
            console.print(_table(section.table, document.is_board))
            if section.lines:
                console.print()
        for line in section.lines:
            say(line)
    if document.glossary:
        console.print()
    say(document.guide)
    for label, meaning in document.glossary.items():
        say(f"{label}: {meaning}", "dim")


def _fit(section: Section, room: int) -> Section:
    """Keep as many of the table's columns as there is room for, and name the others."""
    if not (table := section.table) or not table.rows:
        return section
    kept = 0
    for column, field in enumerate(table.fields):
        room -= max(len(field.label), min(WIDEST_CELL, _widest(table, column))) + 1
        if kept and room < -1:
            break
        kept += 1
    if not (rest := [field.label for field in table.fields[kept:]]):
        return section
    listed = ", ".join(rest[:12]) + (f" and {len(rest) - 12} more" if len(rest) > 12 else "")
    return replace(
        section,
        table=Grid(table.fields[:kept], [row[:kept] for row in table.rows]),
        lines=[*section.lines, f"No room for {listed}. Choose with --columns, or use --out."],
    )


def _widest(table: Grid, column: int) -> int:
    cells = [row[column] for row in table.rows]
    beside = max(len(_aside(cell)) for cell in cells)
    return max(cell_len(cell.text) for cell in cells) + (beside + 1 if beside else 0)


def _table(table: Grid, is_board: bool) -> Table:
    padding = 0 if is_board else (0, 1, 0, 0)
    drawn = Table(box=box.SIMPLE_HEAD, padding=padding, show_edge=False, pad_edge=False)
    for column, field in enumerate(table.fields):
        drawn.add_column(
            Text(field.label),
            justify="left" if field.digits is None else "right",
            no_wrap=_widest(table, column) <= WIDEST_CELL,
            overflow="fold",
        )
    rooms = [max(len(_aside(cell)) for cell in column) for column in zip(*table.rows, strict=True)]
    for row in table.rows:
        texts = (
            f"{cell.text} {_aside(cell):>{room}}" if room else cell.text[:LONGEST_TEXT]
            for cell, room in zip(row, rooms, strict=True)
        )
        drawn.add_row(*(Text(printable(text)) for text in texts))
    return drawn


def _aside(cell: Cell) -> str:
    return " ".join(filter(None, [cell.doubt, cell.change]))
