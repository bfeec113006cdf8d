"""The static site, as files in memory."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from datetime import date
from pathlib import Path
from typing import Any

import polars as pl
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from deception_assets.pitches.vocabulary import REGULAR
from deception_assets.report import cards, packing, trust
from deception_assets.report.about import About
from deception_assets.report.boards import BOARDS, DAILY, Board
from deception_assets.report.export import FORMULA
from deception_assets.report.fields import FIELDS
from deception_assets.report.graphics import daily_graphics
from deception_assets.report.payload import encode, payload, payloads

HERE = Path(__file__).parent
# The boards that have a page, each with its file and its name in the menu.
PAGES = {
    "leaderboard": ("index.html", "Leaderboard"),
    "appearances": ("daily.html", "Daily"),
    "pitchers": ("unpredictability.html", "Unpredictability"),
    "tells": ("tells.html", "Tells"),
    "splits": ("splits.html", "Splits"),
    "catchers": ("catchers.html", "Catchers"),
    "pitch_types": ("pitch-types.html", "Pitch types"),
    "best_pitches": ("best-pitches.html", "Best pitches"),
    "forecasts": ("forecasts.html", "Forecasts"),
    "fallers": ("fallers.html", "Fallers"),
    "risers": ("risers.html", "Risers"),
}
TRUST = ("validation.html", "Can I trust it?")
CHOICES = ("role", "p_throws", "team", "pitch_type", "kind")

Tables = Mapping[str, pl.LazyFrame]


def build_site(tables: Tables, about: About) -> pl.DataFrame:
    """Each file's `path` and `content`. `tables` is by asset name, and may lack the forecasts."""
    files = dict(_files(tables, about))
    content = [c.encode() if isinstance(c, str) else c for c in files.values()]
    return pl.DataFrame({"path": list(files), "content": content})


def _files(tables: Tables, about: About) -> Iterator[tuple[str, str | bytes]]:
    appearances = tables["scored_appearances"]
    days = _days(appearances)
    season = replace(about, dates=_span(_days(appearances.filter(game_type=REGULAR)) or days))
    boards = {name: BOARDS[name] for name in PAGES if BOARDS[name].asset in tables}
    templates = Environment(
        loader=FileSystemLoader(HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    menu = [*(PAGES[name] for name in boards), TRUST]
    templates.globals |= {"menu": menu, "about": season, "fields": FIELDS, "root": "", "notes": []}

    def page(path: str, template: str, **values: Any) -> tuple[str, str]:
        return path, templates.get_template(template).render(path=path, **values)

    graphics = daily_graphics(appearances, days[-1], about) if days else {}
    yield from graphics.items()
    for name, board in boards.items():
        rows, daily = _board_rows(board, tables), {}
        if board is DAILY:
            for day, found in payloads(rows, "game_date", [str(day) for day in days]).items():
                yield f"days/{day}.js", f"showDay({encode(day)},{encode(found)});\n"
            daily = {"graphics": graphics, "days": days, "about": replace(about, dates=_span(days))}
        notes = board.caveats(tables[board.asset])
        yield page(PAGES[name][0], "board.html", notes=notes, **_board_page(name, rows), **daily)

    pitchers, minimum = [], cards.peer_minimum(tables["pitcher_summaries"])
    notes = BOARDS["leaderboard"].caveats(tables["pitcher_summaries"])
    for who, card in cards.cards(tables):
        pitchers.append(who["pitcher_id"])
        path = f"pitchers/{who['pitcher_id']}.html"
        yield page(
            path, "card.html", root="../", who=who, minimum=minimum, notes=notes, data=encode(card)
        )

    findings = trust.findings(tables, about.model)
    yield page(TRUST[0], "validation.html", findings=findings)
    shared = {
        "fields": {name: asdict(field) for name, field in FIELDS.items()},
        "ranked": cards.RANKED,
        "minimum": minimum,
        "packing": {"words": packing.WORDS, "numbers": packing.NUMBERS},
        "formula": FORMULA,
        "pitchers": pitchers,
        "label": about.league,
        "simulated": about.simulated,
    }
    yield "static/data.js", f"const SITE = {encode(shared)};\n"
    for file in sorted((HERE / "static").rglob("[!.]*.*")):
        yield file.relative_to(HERE).as_posix(), file.read_bytes()


def _board_page(name: str, rows: pl.DataFrame) -> dict[str, Any]:
    board = BOARDS[name]
    names = board.names(wide=True)
    data = {
        "name": name,
        "shown": names,
        "sort": board.sort[0],
        "reverse": board.reverse,
        "scoredOnly": board.scored_only,
        "size": board.size,
        "minimum": board.default_minimum(rows.lazy()),
        "table": payload(rows.clear() if board is DAILY else rows),
    }
    choices = {n: rows[n].drop_nulls().unique().sort().to_list() for n in CHOICES if n in rows}
    return {"board": board, "names": names, "choices": choices, "data": encode(data)}


def _board_rows(board: Board, tables: Tables) -> pl.DataFrame:
    """The rows in order, with the columns to show and a few more for the script."""
    rows, names = board.rows(tables[board.asset]), board.names(wide=True)
    if lacking := [name for name in names if name not in rows.collect_schema()]:
        details = tables["pitcher_summaries"].select("pitcher_id", *lacking)
        rows = rows.join(details, on="pitcher_id", how="left", maintain_order="left")
    hidden = ("pitcher_id", "game_date", "status", "kind")
    kept = dict.fromkeys([*(n for n in hidden if n in rows.collect_schema()), *names])
    return board.ranked(rows).select(*kept).collect()


def _days(appearances: pl.LazyFrame) -> list[date]:
    return appearances.select(pl.col("game_date").unique().sort()).collect().to_series().to_list()


def _span(days: list[date]) -> tuple[date, date] | None:
    return (days[0], days[-1]) if days else None
