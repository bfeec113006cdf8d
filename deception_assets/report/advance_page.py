"""Lay out an advance report: one printable sheet, and a summary for the terminal."""

from typing import Any

import polars as pl

from deception_assets.matchups.terms import SITUATIONS
from deception_assets.report.document import Cell, Document, Grid, Section
from deception_assets.report.fields import Field

PITCHES_SHOWN = 4
SMALLEST_CHANCE = 0.05
MOST_WITH_COUNTS = 2  # batters; with more, the sheet has no room for every count


def advance_document(report: Any) -> Document:
    """`report` is the `AdvanceReport` that `questions/advance.py` returns."""
    batters = [_batter_plan(report, batter) for batter in report.batters.to_dicts()]
    lines = [
        *(f"Tell: {tell}." for tell in report.tells["tell"]),
        *(f"Change: {change}." for change in report.changes["change"]),
    ]
    return Document(
        "Advance report",
        report.pitcher_name,
        report.about,
        report.notes,
        [Section(table=_summary(batters), lines=lines)],
        lead=f"He last pitched on {report.last_outing}.",
        template="advance.html",
        values={
            "report": report,
            "arsenal": report.arsenal.to_dicts(),
            "batters": batters,
            "situations": SITUATIONS,
            "every_count": len(batters) <= MOST_WITH_COUNTS,
        },
        viewport="width=800",
    )


def _summary(batters: list[dict[str, Any]]) -> Grid:
    """List each batter's two likeliest pitches in each situation."""

    def likeliest(pitches: list[dict[str, Any]]) -> str:
        return " ".join(f"{p['pitch_class']:2} {p['probability']:3.0%}" for p in pitches[:2])

    rows = (
        [b["batter_name"], b["stand"], *map(likeliest, b["situations"]), b["put_away"]]
        for b in batters
    )
    labels = ("Batter", "Side", *map(str.capitalize, SITUATIONS), "Put-away")
    return Grid([Field(label) for label in labels], [[*map(Cell, row)] for row in rows])


def _batter_plan(report: Any, batter: dict[str, Any]) -> dict[str, Any]:
    """Add to a row of `batters` his likeliest pitches in each situation, and his matchups."""
    his = pl.col("order") == batter["order"]
    likely = report.chances.filter(his, pl.col("probability") >= SMALLEST_CHANCE)
    seen_most = likely.group_by("pitch_class").agg(pl.sum("probability"))
    matchups = report.matchups.filter(his).join(seen_most, on="pitch_class")
    return batter | {
        "situations": [
            likely.filter(situation=name).head(PITCHES_SHOWN).to_dicts() for name in SITUATIONS
        ],
        "matchups": matchups.sort("probability", descending=True).head(PITCHES_SHOWN).to_dicts(),
        "counts": report.by_count.filter(his)
        .pivot("pitch_class", index="count", values="probability")
        .to_dicts(),
    }
