"""One season's static site, as files in memory. It stands alone, or joins other seasons'."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, replace
from datetime import date
from typing import Any

import polars as pl
from markupsafe import Markup

from deception_assets.pitches.colors import COLORS, PALE
from deception_assets.pitches.names import NICKNAMES, SUFFIXES
from deception_assets.pitches.vocabulary import REGULAR
from deception_assets.report import (
    cards,
    careers,
    front,
    glossary,
    packing,
    pages,
    rendering,
    slate,
    trust,
)
from deception_assets.report.about import About, scale_season
from deception_assets.report.board_pages import DATED, Tables, board_page, board_rows, data_files
from deception_assets.report.boards import BOARDS
from deception_assets.report.doubt import doubt_key
from deception_assets.report.export import FORMULA
from deception_assets.report.fields import FIELDS, INTERVALS
from deception_assets.report.graphics import daily_graphics
from deception_assets.report.noise import without_noise
from deception_assets.report.outings import days_of, described
from deception_assets.report.payload import encode, payload
from deception_assets.report.percentiles import RANKED, SAMPLES, peers
from deception_assets.report.reasons import FEWEST_FOR_TELLS
from deception_assets.store import site_index

Files = Iterator[tuple[str, str | bytes]]
Render = Callable[..., tuple[str, str]]  # from a path, a template and its values


def build_site(stored: Tables, about: About) -> pl.DataFrame:
    """Return each file's `path` and `content`. `stored` is by asset name.

    A board whose table isn't among them gets no page.
    """
    stored = {name: without_noise(rows) for name, rows in stored.items()}
    outings = described(stored).lazy()
    tables = {**stored, "scored_appearances": outings}
    tables["pitchers"] = cards.everyone(tables).lazy()
    days = days_of(outings)
    # Season figures are for the regular season, and outings include the postseason.
    span = _span(days_of(outings.filter(game_type=REGULAR)))
    regular = replace(about, dates=span, postseason_only=bool(days) and span is None)
    about = replace(about, dates=_span(days))
    line_period = _line_period(tables, regular)
    names = [name for name in pages.BOARD_FILES if BOARDS[name].asset in tables]
    boards = {name: board_rows(name, tables) for name in names}
    if "rest_of_season" in boards and boards["rest_of_season"].is_empty():
        del boards["rest_of_season"]  # the season is over
    menu = pages.menu(list(boards))
    shared = {"menu": menu, "about": regular, "line_period": line_period, "root": "", "notes": []}

    def render(path: str, template: str, **values: Any) -> tuple[str, str]:
        return path, rendering.render(template, path=path, **shared | values)

    chapters = front.chapters(boards, days[-1] if days else None, tables["pitchers"])
    files = [
        render(
            pages.FRONT.file,
            "front.html",
            chapters=chapters,
            slate=slate.front_page(tables),
            about=about,
        ),
        *slate.report_files(tables),
        render(pages.COMPARE.file, "compare.html"),
        render(pages.GLOSSARY.file, "glossary.html", sections=glossary.SECTIONS),
        render(pages.TRUST.file, "validation.html", chapters=trust.findings(tables, about.model)),
        *_boards(boards, tables, days, about, regular, render),
        *_cards(tables, render),
        *careers.summary_files(tables, regular, line_period),
        *_index(tables, about, [file for section in menu.values() for file in section]),
        ("static/data.js", _site_data(tables, regular, line_period)),
        *rendering.static_files().items(),
    ]
    rows = [(path, c.encode() if isinstance(c, str) else c) for path, c in files]
    return pl.DataFrame(rows, {"path": pl.String, "content": pl.Binary}, orient="row")


def one_card(stored: Tables, about: About, pitcher_id: int, notes: list[str]) -> str:
    """Return one pitcher's card as a single file, with no site around it."""
    stored = {name: without_noise(rows) for name, rows in stored.items()}
    tables = {**stored, "scored_appearances": described(stored).lazy()}
    tables["pitchers"] = cards.everyone(tables).lazy()
    line_period = _line_period(tables, about)
    who, card = next(pair for pair in cards.cards(tables) if pair[0]["pitcher_id"] == pitcher_id)
    shared = _card_values(tables)
    return rendering.render(
        "card.html",
        **shared | {"notes": [*notes, *shared["notes"]]},
        path=pages.card_file(pitcher_id),
        about=about,
        who=who,
        data=encode(card),
        site_data=_site_data(tables, about, line_period),
    )


def _boards(
    boards: Mapping[str, pl.DataFrame],
    tables: Tables,
    days: list[date],
    about: About,
    regular: About,
    render: Render,
) -> Files:
    for name, rows in boards.items():
        own = about if name in DATED else regular
        yield from data_files(name, rows, days, own)
        values = board_page(name, rows, tables, days, own)
        yield render(pages.BOARD_FILES[name], "board.html", **values)
    if days:
        yield from daily_graphics(tables["scored_appearances"], days[-1], about).items()


def _card_values(tables: Tables) -> dict[str, Any]:
    seasons = tables["leaderboard"]
    return {
        "peers": peers(seasons, tables["league_quantiles"]).hint(scale_season(tables["arsenals"])),
        "notes": BOARDS["leaderboard"].caveats(seasons),
    }


def _cards(tables: Tables, render: Render) -> Files:
    shared = _card_values(tables)
    for who, card in cards.cards(tables):
        path = pages.card_file(who["pitcher_id"])
        yield render(path, "card.html", root="../", who=who, data=encode(card), **shared)


def _index(tables: Tables, about: About, files: list[str]) -> Files:
    # The search lists the busiest first.
    busiest = tables["pitchers"].sort(-pl.col("total_pitches"), "pitcher_id", nulls_last=True)
    pitchers = busiest.select("pitcher_id", "pitcher_name", "team").collect().rows()
    season = site_index.Season(about.level, about.season, about.league, files)
    yield from site_index.own_index(season, pitchers).items()


def _site_data(tables: Tables, about: About, line_period: str) -> Markup:
    """Return the script that tells a page's other scripts about the season."""
    innings = payload(tables["pitchers"].select("pitcher_id", "ip").collect())
    shared = {
        "level": about.level,
        "season": about.season,
        "label": about.league,
        "simulated": about.simulated,
        "period": about.period,
        "linePeriod": line_period,
        "fields": {name: asdict(field) for name, field in FIELDS.items()},
        "intervals": INTERVALS,
        "pitchColors": COLORS,
        "palePitches": PALE,
        "ranked": RANKED,
        "samples": SAMPLES,
        "doubt": doubt_key(set(tables["pitchers"].collect_schema()) - {"stuff_note"}),
        "fewestForTells": FEWEST_FOR_TELLS,
        "minimum": peers(tables["leaderboard"], tables["league_quantiles"]).minimum,
        "packing": {"words": packing.WORDS, "numbers": packing.NUMBERS, "base": packing.BASE},
        "batters": packing.batters(tables),
        "innings": dict(innings["rows"]),  # of everyone who has a card
        "summaryFiles": careers.FILES,
        "mostCompared": careers.MOST_COMPARED,
        "nicknames": NICKNAMES,
        "suffixes": SUFFIXES,
        "formula": FORMULA,
    }
    return Markup("const SITE = {};\n").format(encode(shared))


def _line_period(tables: Tables, about: About) -> str:
    """Say what innings and ERA cover. A downloaded line doesn't stop at the stored pitches."""
    lines = tables.get("forecasts", pl.LazyFrame()).head(1).collect()
    if lines.is_empty() or lines["line_source"][0] == "pitches":
        return "counted from the stored pitches"
    return {
        True: f"for the whole {about.season} season",
        False: f"for the {about.season} season so far",
        None: f"from the stored {about.season} line",
    }[lines["final"][0]]


def _span(days: list[date]) -> tuple[date, date] | None:
    return (days[0], days[-1]) if days else None
