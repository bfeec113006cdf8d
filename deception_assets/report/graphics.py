"""A date's most and least predictable starters and relievers, sized for social media."""

from dataclasses import replace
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


def daily_graphics(appearances: pl.LazyFrame, day: date, about: About) -> dict[str, bytes]:
    """A PNG for each role, by its path in the site."""
    about = replace(about, dates=(day, day))
    return {
        f"{FOLDER}/{day}-{role}s.png": png(
            WIDTH, HEIGHT, partial(_draw, role, *extremes(appearances, day, role), day, about)
        )
        for role in ("starter", "reliever")
    }


def extremes(appearances: pl.LazyFrame, day: date, role: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The hardest to guess and the easiest, each from the end inward. Nobody is in both."""
    rows = appearances.filter(
        pl.col("n_pitches") >= DAILY.minimum, game_date=day, role=role, status="evaluated"
    )
    ranked = DAILY.ranked(rows).collect()
    hardest = ranked.head(min(LISTED, (ranked.height + 1) // 2))
    return hardest, ranked[hardest.height :].reverse().head(LISTED)


def _draw(
    role: str,
    hardest: pl.DataFrame,
    easiest: pl.DataFrame,
    day: date,
    about: About,
    figure: "Figure",
) -> None:
    from matplotlib.patches import Rectangle

    def pixels(x: float, y: float) -> tuple[float, float]:
        return x / WIDTH, 1 - y / HEIGHT

    def box(x: float, y: float, width: float, height: float, color: str) -> None:
        shape = Rectangle(pixels(x, y), width / WIDTH, -height / HEIGHT, color=color, linewidth=0)
        figure.add_artist(shape)

    def write(x: float, y: float, text: str, size: float, **style: Any) -> None:
        figure.text(*pixels(x, y), printable(text), size=size, **style)

    both = pl.concat([hardest, easiest])
    metric = "normed_surprise" if both["surprise_plus"].has_nulls() else "surprise_plus"
    field, right = FIELDS[metric], WIDTH - MARGIN
    box(0, 0, WIDTH, 124, INK)
    write(MARGIN, 62, f"Which {role}s kept batters guessing?", 27, color="white", weight="bold")
    write(MARGIN, 98, f"{about.league} · {day:%B} {day.day}", 16, color="#c5d0e2")
    write(right, 98, "DECEPTION", 14, color="#f5a45d", weight="bold", ha="right")

    sides = (("HARDEST TO GUESS", hardest, HIGH), ("EASIEST TO GUESS", easiest, LOW))
    for (title, rows, color), left in zip(sides, (MARGIN, right - COLUMN), strict=True):
        write(left, 168, title, 14, color=color, weight="bold")
        write(left + COLUMN, 168, field.label, 12, color=MUTED, ha="right")
        box(left, 178, COLUMN, 3, color)
        if rows.is_empty():
            write(left, 222, f"No {'other ' * both.height}{role} qualified.", 15, color=MUTED)
        for place, row in enumerate(rows.iter_rows(named=True)):
            top, name = 186 + place * ROW, row["pitcher_name"]
            name = name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
            detail = [row["team"], f"{row['p_throws']}HP", f"{row['n_pitches']} pitches"]
            detail.append("new pitch" if row["n_new_pitches"] else None)
            write(left, top + 40, str(place + 1), 18, color=MUTED)
            write(left + 34, top + 31, name, 17, weight="bold")
            write(left + 34, top + 56, " · ".join(filter(None, detail)), 12, color=MUTED)
            score = field.text(row[metric])
            write(left + COLUMN, top + 38, score, 22, color=color, weight="bold", ha="right")
            if field.spread:
                middle, reach = left + COLUMN - GAUGE, (row[metric] - 100) / (3 * field.spread)
                box(middle - GAUGE, top + 50, 2 * GAUGE, 6, LINE)
                box(middle, top + 50, GAUGE * max(-1, min(1, reach)), 6, color)
                box(middle, top + 47, 1, 12, MUTED)
            box(left, top + ROW - 5, COLUMN, 1, LINE)

    write(MARGIN, 600, f"{field.label}: {field.about} {DAILY.minimum}+ pitches.", 11.5)
    write(MARGIN, 624, f"{about.line}. {about.credit}", 10, color=MUTED)
    write(MARGIN, 650, " ".join(about.warnings), 10.5, color=HIGH, weight="bold")
