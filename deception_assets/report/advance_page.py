"""Lay out an advance report: one printable sheet, and a summary for the terminal."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from deception_assets.matchups.tables import Game, Scouted
from deception_assets.matchups.terms import SITUATIONS
from deception_assets.report.about import About
from deception_assets.report.document import Cell, Document, Grid, Section, counted
from deception_assets.report.fields import FIELDS, Field
from deception_assets.report.slate import with_figures

PITCHES_SHOWN = 4  # with where each goes; a last line has the rest
OTHERS_NAMED = 3
SMALLEST_CHANCE = 0.05
MOST_WITH_COUNTS = 2  # batters; with more, the sheet has no room for every count
SHORT_HISTORY = 300  # pitches
FORECAST = ("k_chance", "bb_chance", "woba_forecast")


def advance_document(
    report: Scouted, name: str, game: Game, about: About, notes: Sequence[str]
) -> Document:
    every_count = report.batters.height <= MOST_WITH_COUNTS
    batters = [_batter_plan(report, batter, every_count) for batter in report.batters.to_dicts()]
    lines = [
        *(f"Tell: {tell}." for tell in report.tells["tell"]),
        *(f"Change: {change}." for change in report.changes["change"]),
    ]
    lead = " ".join(filter(None, [_game(game), _start(report.start), _basis(report)]))
    return Document(
        "Advance report",
        name,
        about,
        notes,
        [Section(table=_summary(batters), lines=lines)],
        lead,
        template="advance.html",
        values={
            "report": report,
            "arsenal": report.arsenal.to_dicts(),
            "batters": batters,
            "situations": SITUATIONS,
            "every_count": every_count,
        },
    )


def history_notes(pitches: int, in_triple_a: int) -> list[str]:
    """Warn of chances that rest on few pitches, or on Triple-A's."""
    notes = []
    if pitches < SHORT_HISTORY:
        notes.append(f"His history is only {counted(pitches)}, so the chances are rough.")
    if in_triple_a:
        notes.append(f"{in_triple_a} of his last {pitches} pitches were in Triple-A.")
    return notes


def _game(game: Game) -> str:
    if not game.opponent:
        return f"For the game of {game.day}." if game.day else ""
    nine = "lineup" if game.lineup_posted else "usual nine"
    return f"Against {game.opponent}'s {nine}{f' on {game.day}' if game.day else ''}."


def _start(forecast: pl.DataFrame) -> str:
    if forecast.is_empty():
        return ""
    return (
        "Expect {innings_forecast:.1f} innings, {strikeouts_forecast:.1f} strikeouts (likely "
        "{strikeout_range}), {walks_forecast:.1f} walks and {runs_forecast:.1f} runs."
    ).format_map(with_figures(forecast).row(0, named=True))


def _basis(report: Scouted) -> str:
    likeliest = report.chances.unique(["order", "situation"], keep="first")
    doubt = likeliest.select(pl.mean("doubt")).item()
    return (
        f"The chances rest on {counted(report.n_history)} through {report.last_outing}, and a "
        f"likeliest pitch's may be off by {100 * doubt:.0f} points."
    )


def _summary(batters: list[dict[str, Any]]) -> Grid:
    """List each batter's two likeliest pitches in each situation, and his forecast."""

    def likeliest(situation: dict[str, Any]) -> str:
        return " ".join(
            f"{p['pitch_class']:2} {p['probability']:3.0%}" for p in situation["pitches"][:2]
        )

    rows = (
        [b["batter_name"], b["side"], *map(likeliest, b["situations"]), b["put_away"]]
        + [FIELDS[name].text(b[name]) for name in FORECAST]
        for b in batters
    )
    labels = ("Batter", "Side", *map(str.capitalize, SITUATIONS), "Put-away")
    fields = [*map(Field, labels), *(FIELDS[name] for name in FORECAST)]
    return Grid(fields, [[*map(Cell, row)] for row in rows])


def _batter_plan(report: Scouted, batter: dict[str, Any], every_count: bool) -> dict[str, Any]:
    """Add to a row of `batters` his likeliest pitches in each situation, and his matchups."""
    his = pl.col("order") == batter["order"]
    chances = report.chances.filter(his)
    # His record is against a family of pitches, so the family's likeliest stands for it.
    families = (
        report.matchups.filter(his)
        .join(chances.group_by("pitch_class").agg(pl.mean("probability")), on="pitch_class")
        .sort("probability", "pitch_class", descending=True)
        .filter(pl.col("probability").sum().over("family") >= SMALLEST_CHANCE)
        .unique("family", keep="first", maintain_order=True)
    )
    pitches = chances.to_dicts()
    return batter | {
        "side": batter["stand"] if batter["side_known"] else f"{batter['stand']}?",
        "situations": [
            _situation([pitch for pitch in pitches if pitch["situation"] == name])
            for name in SITUATIONS
        ],
        "matchups": families.to_dicts(),
        "counts": _counts(report.by_count.filter(his)) if every_count else [],
    }


def _counts(chances: pl.DataFrame) -> list[dict[str, Any]]:
    return chances.pivot("pitch_class", index="count", values="probability").to_dicts()


def _situation(pitches: list[dict[str, Any]]) -> dict[str, Any]:
    """Split one situation's pitches, likeliest first, into those shown and the rest in words."""
    shown = [pitch for pitch in pitches if pitch["probability"] >= SMALLEST_CHANCE][:PITCHES_SHOWN]
    others = {pitch["pitch_class"]: pitch["probability"] for pitch in pitches[len(shown) :]}
    named = [code.replace("OTHER", "?") for code, chance in others.items() if chance >= 0.005]
    more = f" +{len(named) - OTHERS_NAMED}" if len(named) > OTHERS_NAMED else ""
    rest = f"{sum(others.values()):.0%} {' '.join(named[:OTHERS_NAMED])}{more}"
    return {"pitches": shown, "rest": rest if named else ""}
