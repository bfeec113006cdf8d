"""Small plots of stored tables for the Dagster UI, as SVG, which is quick to draw each night."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from deception_assets.grades import terms
from deception_assets.report.fields import FIELDS

TAIL = 0.005  # a few tiny samples would otherwise squeeze everyone else into one bar
BINS = 30
TOP_FEATURES = 6


class Axis:
    """Round ticks that cover some values."""

    def __init__(self, values: Sequence[float]) -> None:
        low, high = min(values, default=0), max(values, default=0)
        rough = (high - low or 1) / 5
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * n for n in (1, 2, 5, 10) if power * n >= rough)
        first = math.floor(low / step)
        self.ticks = [step * n for n in range(first, max(math.ceil(high / step), first + 1) + 1)]

    def at(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


@dataclass(frozen=True)
class Panel:
    """Points by the name of their series, drawn as dots or `joined` into lines."""

    x: str
    y: str
    series: dict[str, list[Any]]
    joined: bool = True
    title: str = ""

    def axes(self) -> list[Axis]:
        return [Axis([p[i] for points in self.series.values() for p in points]) for i in (0, 1)]


def preview(x: str, y: str | None = None) -> Callable[[pl.LazyFrame], str | None]:
    """Return what draws a histogram of `x`, or a scatter of `y` against it, if there are values."""
    names = [x, y] if y else [x]

    def plot(table: pl.LazyFrame) -> str | None:
        usual = (c.is_between(c.quantile(TAIL), c.quantile(1 - TAIL)) for c in map(pl.col, names))
        rows = table.select(names).drop_nulls().filter(usual).collect()
        if rows.is_empty():
            return None
        points = rows.rows() if y else _outline(rows[x])
        panel = Panel(FIELDS[x].label, FIELDS[y].label if y else "Rows", {"": points}, not y)
        return _draw([[panel]], zoom=1.6)

    return plot


def diagnostics(table: pl.LazyFrame) -> str | None:
    """Draw a row for each pitch group: ROC, calibration, and what matters to stuff."""
    figures = table.collect()
    grid = [_diagnosed(group, figures.filter(pitch_group=group)) for group in terms.GROUPS]
    return _draw(grid, zoom=1) if figures.height else None


def _diagnosed(group: str, figures: pl.DataFrame) -> list[Any]:
    def curves(metric: str) -> dict[str, list[Any]]:
        rows = figures.filter(metric=metric).drop_nulls(["x", "value"])
        lines = {m: rows.filter(model=m)["x", "value"].rows() for m in terms.WHIFF_MODELS}
        end = rows["x"].max() or 1
        return {**lines, "": [(0, 0), (end, end)]}

    top = figures.filter(model="stuff_runs", metric="importance").head(TOP_FEATURES)
    bars = top.select("feature", pl.col("value") / pl.max("value")).drop_nulls().rows()
    return [
        Panel("False positives", "True positives", curves("roc"), title=f"{group}: whiff ROC"),
        Panel("Predicted", "Observed", curves("calibration"), title="Calibration"),
        {"title": "What moves Stuff", "bars": bars},
    ]


def _outline(values: pl.Series) -> list[Any]:
    """Return the corners of a histogram."""
    ends, counts = values.hist(bin_count=BINS, include_category=False).get_columns()
    edges = [2 * ends[0] - ends[1], *ends]
    tops = [(edge, n) for i, n in enumerate(counts) for edge in edges[i : i + 2]]
    return [(edges[0], 0), *tops, (edges[-1], 0)]


def _draw(grid: list[list[Any]], zoom: float) -> str:
    from deception_assets.report.rendering import render

    return render("sketch.svg", grid=grid, zoom=zoom)
