"""How far each number can be trusted: what `deception validate` prints."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import polars as pl

from deception_assets.catalog.rival import model_comparison
from deception_assets.catalog.validation import validation
from deception_assets.questions.answer import Answer
from deception_assets.report.document import Cell, Document, Grid, Section
from deception_assets.report.fields import Field
from deception_assets.season.reader import Season
from deception_assets.validation.sections import BINS, SECTIONS

TABLES = (validation, model_comparison)
PERCENTAGES = ("model_gain", "in_80_interval", "mean_error")


@dataclass(frozen=True, kw_only=True)
class Validation(Answer):
    figures: pl.DataFrame  # a row for each, with its interval

    def table(self) -> pl.DataFrame:
        return self.figures

    def document(self) -> Document:
        parts = {name: self.figures.filter(section=name) for name in SECTIONS}
        sections = [
            Section(f"{name}: {SECTIONS[name]}", table=_table(rows))
            for name, rows in parts.items()
            if rows.height
        ]
        if absent := ", ".join(name for name, rows in parts.items() if rows.is_empty()):
            sections.append(
                Section(lines=[f"Too little data, or no season before, for: {absent}."])
            )
        lead = "The regular season. Brackets hold 95% intervals."
        return Document("Validation", "Can I trust it?", self.about, self.notes, sections, lead)


def validate(season: int, level: str) -> Validation:
    """Read the figures of both models, the grades and the forecasts for a built season."""
    built = Season.open(validation, season, level)
    figures = pl.concat(map(built.read, TABLES)).sort(validation.key).collect()
    return Validation(about=built.about(validation), figures=figures)


def _table(rows: pl.DataFrame) -> Grid:
    """Give a line for each figure, and a pair of columns for each model."""
    models = rows["model"].unique().sort().to_list()
    # A label that is the same on every line says nothing.
    labels = [name for name in ("subject", "measure") if rows[name].n_unique() > 1]
    lines: dict[tuple[str, str], dict[str, dict[str, Any]]] = defaultdict(dict)
    for row in rows.sort("group", "subject", "measure", "x").iter_rows(named=True):
        label = " ".join([*(row[name] for name in labels), _place(row)]).strip()
        lines[row["group"], label][row["model"]] = row
    headings = (Field(name, digits=0) for model in models for name in (model, "n"))
    texts = (
        [*names, *(text for model in models for text in _cells(found.get(model)))]
        for names, found in lines.items()
    )
    return Grid([Field("Group"), Field("Figure"), *headings], [[*map(Cell, t)] for t in texts])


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
