"""A date's most and least predictable starters and relievers, sized for social media."""

from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Any

import polars as pl

from deception_assets.report.about import About
from deception_assets.report.boards import DAILY
from deception_assets.report.drawing import HIGH, INK, LOW, MUTED, png
from deception_assets.report.fields import FIELDS, printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FOLDER = "graphics"
WIDTH, HEIGHT = 1200, 675
LISTED = 5
LONGEST_NAME = 24
MARGIN, COLUMN, ROW, GAUGE = 48, 528, 76, 48  # pixels
LINE = "#e4e8ef"
ROLES = ("starter", "reliever")
POINTS_PER_PIXEL = 0.72

Outing = dict[str, Any]


@dataclass
class Layout:
    """A picture as boxes and texts, in pixels. Matplotlib and the site's canvas both paint it."""

    width: int = WIDTH
    height: int = HEIGHT
    boxes: list[tuple[float, float, float, float, str]] = field(default_factory=list)
    texts: list[tuple[float, float, str, float, str, str, str]] = field(default_factory=list)

    def box(self, x: float, y: float, width: float, height: float, color: str) -> None:
        self.boxes.append((x, y, width, height, color))

    def write(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        color: str = INK,
        weight: str = "normal",
        align: str = "left",
    ) -> None:
        self.texts.append((x, y, printable(text), size, color, weight, align))


def daily_graphics(appearances: pl.LazyFrame, day: date, about: About) -> dict[str, bytes]:
    """Return a PNG for each role, by its path in the site."""
    outings = _qualified(appearances.filter(game_date=day))
    return {
        f"{FOLDER}/{day}-{role}s.png": png(
            WIDTH, HEIGHT, partial(_paint, _lay_out(outings.get((day, role), []), role, day, about))
        )
        for role in ROLES
    }


def daily_layouts(
    appearances: pl.DataFrame, days: list[date], about: About
) -> dict[date, dict[str, Any]]:
    """Return the same pictures as plain data, by date and role."""
    outings = _qualified(appearances.lazy())
    return {
        day: {
            role: vars(_lay_out(outings.get((day, role), []), role, day, about)) for role in ROLES
        }
        for day in days
    }


def extremes(ranked: list[Outing]) -> tuple[list[Outing], list[Outing]]:
    """Return the hardest to guess and the easiest, each from its end inward.

    The hardest are above average and the easiest below it. With no scale, each half is a side.
    """
    scores = [outing["surprise_plus"] for outing in ranked]
    above = (len(ranked) + 1) // 2 if None in scores else sum(score >= 100 for score in scores)
    return ranked[:above][:LISTED], ranked[above:][::-1][:LISTED]


def _qualified(appearances: pl.LazyFrame) -> dict[tuple[date, str], list[Outing]]:
    rows = appearances.filter(pl.col("n_pitches") >= DAILY.minimum, status="evaluated")
    return DAILY.ranked(rows).collect().rows_by_key(["game_date", "role"], named=True)


def _lay_out(ranked: list[Outing], role: str, day: date, about: About) -> Layout:
    about, picture = replace(about, dates=(day, day)), Layout()
    box, write = picture.box, picture.write
    scaled = all(outing["surprise_plus"] is not None for outing in ranked)
    metric = "surprise_plus" if scaled else "normed_surprise"
    shown, right = FIELDS[metric], WIDTH - MARGIN
    box(0, 0, WIDTH, HEIGHT, "white")
    box(0, 0, WIDTH, 124, INK)
    write(MARGIN, 62, f"Which {role}s kept batters guessing?", 37, "white", "bold")
    write(MARGIN, 98, f"{about.league} · {day:%B} {day.day}", 22, "#c5d0e2")
    write(right, 98, "DECEPTION", 19, "#f5a45d", "bold", "right")

    hardest, easiest = extremes(ranked)
    for title, outings, color, side, left in (
        ("HARDEST TO GUESS", hardest, HIGH, "above", MARGIN),
        ("EASIEST TO GUESS", easiest, LOW, "below", right - COLUMN),
    ):
        write(left, 168, title, 19, color, "bold")
        write(left + COLUMN, 168, shown.label, 17, MUTED, align="right")
        box(left, 178, COLUMN, 3, color)
        if not outings:
            why = f"was {side} average" if ranked and scaled else "qualified"
            write(left, 222, f"No {role if scaled else f'other {role}'} {why}.", 21, MUTED)
        for place, outing in enumerate(outings):
            _lay_out_row(picture, outing, metric, place, left, color)

    write(MARGIN, 600, f"{shown.label}: {shown.about} {DAILY.minimum}+ pitches.", 16)
    write(MARGIN, 624, f"{about.line}. {about.credit}", 13, MUTED)
    write(MARGIN, 650, " ".join(about.warnings), 14, HIGH, "bold")
    return picture


def _lay_out_row(
    picture: Layout, outing: Outing, metric: str, place: int, left: int, color: str
) -> None:
    box, write, shown = picture.box, picture.write, FIELDS[metric]
    top, name = 186 + place * ROW, outing["pitcher_name"]
    name = name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
    detail = [outing["team"], f"{outing['p_throws']}HP", f"{outing['n_pitches']} pitches"]
    detail.append("new pitch" if outing["n_new_pitches"] else None)
    write(left, top + 40, str(place + 1), 25, MUTED)
    write(left + 34, top + 31, name, 24, weight="bold")
    write(left + 34, top + 56, " · ".join(filter(None, detail)), 17, MUTED)
    write(left + COLUMN, top + 38, shown.text(outing[metric]), 30, color, "bold", "right")
    if shown.spread:
        middle, reach = left + COLUMN - GAUGE, (outing[metric] - 100) / (3 * shown.spread)
        box(middle - GAUGE, top + 50, 2 * GAUGE, 6, LINE)
        box(middle, top + 50, round(GAUGE * max(-1, min(1, reach))), 6, color)
        box(middle, top + 47, 1, 12, MUTED)
    box(left, top + ROW - 5, COLUMN, 1, LINE)


def _paint(picture: Layout, figure: "Figure") -> None:
    from matplotlib.patches import Rectangle

    def place(x: float, y: float) -> tuple[float, float]:
        return x / WIDTH, 1 - y / HEIGHT

    for x, y, width, height, color in picture.boxes:
        shape = Rectangle(place(x, y), width / WIDTH, -height / HEIGHT, color=color, linewidth=0)
        figure.add_artist(shape)
    for x, y, text, size, color, weight, align in picture.texts:
        points = size * POINTS_PER_PIXEL
        figure.text(*place(x, y), text, size=points, color=color, weight=weight, ha=align)
