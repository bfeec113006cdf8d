"""An advance report as one page of HTML, which needs no other file and prints on one sheet."""

from pathlib import Path
from typing import Any

import polars as pl
from jinja2 import Environment, StrictUndefined

from deception_assets.advance.report import AdvanceReport
from deception_assets.advance.terms import SITUATIONS
from deception_assets.pitches.colors import COLORS, PALE

PITCHES_SHOWN = 4
SMALLEST_CHANCE = 0.05
MOST_WITH_COUNTS = 2  # batters; with more, the sheet has no room for every count


def render(report: AdvanceReport) -> str:
    templates = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters |= {"percent": "{:.0%}".format, "woba": lambda x: f"{x:.3f}".lstrip("0")}
    template = templates.from_string(Path(__file__).with_name("advance.html").read_text("utf-8"))
    return template.render(
        report=report,
        arsenal=report.arsenal.to_dicts(),
        batters=[batter_plan(report, batter) for batter in report.batters.to_dicts()],
        situations=SITUATIONS,
        every_count=report.batters.height <= MOST_WITH_COUNTS,
        colors=COLORS,
        pale=PALE,
    )


def batter_plan(report: AdvanceReport, batter: dict[str, Any]) -> dict[str, Any]:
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
