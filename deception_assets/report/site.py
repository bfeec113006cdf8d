"""The static site, as files in memory."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, replace
from datetime import date
from pathlib import Path
from typing import Any

import polars as pl
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from deception_assets.pitches.vocabulary import REGULAR
from deception_assets.report import cards, packing, percentiles, trust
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
    "rest_of_season": ("rest-of-season.html", "Rest of season"),
    "buy_low": ("buy-low.html", "Buy low"),
    "sell_high": ("sell-high.html", "Sell high"),
}
TRUST = ("validation.html", "Can I trust it?")
CHOICES = ("role", "p_throws", "team", "pitch_type", "kind")

Tables = Mapping[str, pl.LazyFrame]
Files = Iterator[tuple[str, str | bytes]]
Render = Callable[..., tuple[str, str]]  # from a path, a template and its values


def build_site(tables: Tables, about: About) -> pl.DataFrame:
    """Each file's `path` and `content`. `tables` is by asset name, and may lack the forecasts."""
    appearances = tables["scored_appearances"]
    regular = _days(appearances.filter(game_type=REGULAR)) or _days(appearances)
    boards = [name for name in PAGES if BOARDS[name].asset in tables]
    if "rest_of_season" in boards and tables["rest_of_season"].head(1).collect().is_empty():
        boards.remove("rest_of_season")  # the season is over
    templates = Environment(
        loader=FileSystemLoader(HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {
        "menu": [*(PAGES[name] for name in boards), TRUST],
        "about": replace(about, dates=_span(regular)),
        "fields": FIELDS,
        "root": "",
        "notes": [],
    }

    def render(path: str, template: str, **values: Any) -> tuple[str, str]:
        return path, templates.get_template(template).render(path=path, **values)

    files = [
        *(file for name in boards for file in _board(name, tables, about, render)),
        *_cards(tables, render),
        render(TRUST[0], "validation.html", findings=trust.findings(tables, about.model)),
        *_static(tables, about),
    ]
    rows = [(path, c.encode() if isinstance(c, str) else c) for path, c in files]
    return pl.DataFrame(rows, {"path": pl.String, "content": pl.Binary}, orient="row")


def _board(name: str, tables: Tables, about: About, render: Render) -> Files:
    board = BOARDS[name]
    rows, table = _board_rows(board, tables), tables[board.asset]
    values = _board_page(name, rows) | {"notes": board.caveats(table), "days": [], "graphics": {}}
    if board is DAILY and (days := _days(table)):
        for day, found in payloads(rows, "game_date", [str(day) for day in days]).items():
            yield f"days/{day}.js", f"showDay({encode(day)},{encode(found)});\n"
        graphics = daily_graphics(table, days[-1], about)
        yield from graphics.items()
        values |= {"graphics": graphics, "days": days, "about": replace(about, dates=_span(days))}
    yield render(PAGES[name][0], "board.html", **values)


def _cards(tables: Tables, render: Render) -> Files:
    seasons = tables["leaderboard"]
    shared = {
        "peers": percentiles.peers(seasons, tables["league_quantiles"]).words,
        "notes": BOARDS["leaderboard"].caveats(seasons),
    }
    for who, card in cards.cards(tables):
        path = f"pitchers/{who['pitcher_id']}.html"
        yield render(path, "card.html", root="../", who=who, data=encode(card), **shared)


def _static(tables: Tables, about: About) -> Files:
    pitchers = tables["scored_appearances"].select(pl.col("pitcher_id").unique().sort())
    shared = {
        "fields": {name: asdict(field) for name, field in FIELDS.items()},
        "ranked": percentiles.RANKED,
        "minimum": percentiles.peers(tables["leaderboard"], tables["league_quantiles"]).minimum,
        "packing": {"words": packing.WORDS, "numbers": packing.NUMBERS},
        "formula": FORMULA,
        "pitchers": pitchers.collect().to_series().to_list(),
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
        details = tables["leaderboard"].select("pitcher_id", *lacking)
        rows = rows.join(details, on="pitcher_id", how="left", maintain_order="left")
    hidden = ("pitcher_id", "game_date", "status", "kind")
    kept = dict.fromkeys([*(n for n in hidden if n in rows.collect_schema()), *names])
    return board.ranked(rows).select(*kept).collect()


def _days(appearances: pl.LazyFrame) -> list[date]:
    return appearances.select(pl.col("game_date").unique().sort()).collect().to_series().to_list()


def _span(days: list[date]) -> tuple[date, date] | None:
    return (days[0], days[-1]) if days else None
