"""The validation table, laid out for reading: a table for each section, a column for each model."""

from collections import defaultdict
from typing import Any

import polars as pl
from rich import box
from rich.console import Console
from rich.table import Table

from deception_assets.validation.sections import BINS, SECTIONS

PERCENTAGES = ("model_gain", "in_80_interval", "mean_error")


def print_validation(rows: pl.DataFrame, label: str) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 160  # a file or a pipe has no edge to wrap at
    console.print(f"{label}, regular season. Brackets hold 95% intervals.")
    for section, title in SECTIONS.items():
        if not (part := rows.filter(section=section)).is_empty():
            console.print(f"\n{section}: {title}", style="bold")
            console.print(_table(part))
    if absent := [section for section in SECTIONS if section not in rows["section"]]:
        console.print(f"\nToo little data, or no season before, for: {', '.join(absent)}.")


def _table(rows: pl.DataFrame) -> Table:
    models = rows["model"].unique().sort().to_list()
    table = Table("", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for model in models:
        table.add_column(model, justify="right", overflow="fold")
        table.add_column("n", justify="right", style="dim", no_wrap=True)
    # A label that is the same on every line says nothing.
    labels = [name for name in ("subject", "measure") if rows[name].n_unique() > 1]
    lines: dict[str, dict[str, dict[str, Any]]] = defaultdict(lambda: defaultdict(dict))
    for row in rows.sort("group", "subject", "measure", "x").iter_rows(named=True):
        label = " ".join([*(row[name] for name in labels), _place(row)]).strip()
        lines[row["group"]][label][row["model"]] = row
    for group, figures in lines.items():
        if "" not in figures:
            table.add_row(group, style="bold")
        for label, found in figures.items():
            cells = (cell for model in models for cell in _cells(found.get(model)))
            table.add_row(f"  {label}" if label else group, *cells)
    return table


def _place(row: dict[str, Any]) -> str:
    if row["x"] is None:
        return ""
    if row["measure"] != "observed":
        return f"{row['x']:g}"
    start = min(int(row["x"] * BINS), BINS - 1) / BINS
    return f"{start:.2f}-{start + 1 / BINS:.2f}"


def _cells(row: dict[str, Any] | None) -> tuple[str, str]:
    if row is None:
        return "", ""
    style = ".1%" if row["measure"] in PERCENTAGES else ".3f"
    text = f"{row['value']:{style}}"
    if row["measure"] == "observed":
        text += f" for {row['x']:.3f}"
    if row["low"] is not None:
        text += f" [{row['low']:{style}}, {row['high']:{style}}]"
    return text, f"{row['n']:,}"
