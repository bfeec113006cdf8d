"""What each board's page holds, and the files of the boards that have one for each date."""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

import polars as pl

from deception_assets.report import draft_page, trust
from deception_assets.report.about import About
from deception_assets.report.board import Board, falls
from deception_assets.report.boards import BOARDS, IN_COUNT, RUN_GRADES
from deception_assets.report.doubt import doubt_key, with_ends
from deception_assets.report.fields import FIELDS
from deception_assets.report.graphics import daily_layouts
from deception_assets.report.payload import data_file, encode, payload, payloads, with_ties
from deception_assets.report.reasons import why_empty

DATED = {"appearances": "days", "changes": "changes"}  # the folders of their dates' files
CHOICES = ("role", "p_throws", "team", "pitch_type", "kind")
# The script needs these, shown or not.
HIDDEN = ("pitcher_id", "catcher_id", "game_date", "status", "kind", "pitch_type")
# What tells one row from another. A row with no date or tell is there again in the next season.
IDENTITY = ("pitcher_id", "catcher_id", "club_name", "pitch_type", "kind", "split")
OCCASION = ("game_date", "tell", "balls", "strikes", "speed", *IN_COUNT.split())
SPANS = {7: "The last 7 days", 14: "The last 14 days", 30: "The last 30 days", 366: "The season"}
# Columns that only the site adds, and the column that they follow.
ADDED = {
    "leaderboard": {"role": ["ip"]},
    "pitchers": {"role": ["ip"]},
    "appearances": {"role": ["opponent"], "surprise_plus_reliability": RUN_GRADES.split()},
}
NO_ERA = "ERA is blank, since no stored line has one and pitches alone don't give it."
SEASON_INNINGS = "season_ip"  # the script looks it up, so that it is stored once

Tables = Mapping[str, pl.LazyFrame]


def board_rows(name: str, tables: Tables) -> pl.DataFrame:
    """Return the rows in order, with the columns to show and a few more for the script."""
    board, names = _board(name, tables)
    rows = board.rows(tables[board.asset])
    stored = rows.collect_schema()
    if lacking := [column for column in names if column not in stored]:
        details = tables["pitchers"].select("pitcher_id", *lacking)
        rows = rows.join(details, on="pitcher_id", how="left", maintain_order="left")
    if "stuff_runs_plus" in names and "stuff_note" in stored:
        names.append("stuff_note")
    kept = dict.fromkeys([*(n for n in HIDDEN if n in stored), *with_ends(names, stored)])
    return board.ranked(rows).select(*kept).collect()


def board_page(
    name: str, rows: pl.DataFrame, tables: Tables, days: list[date], about: About
) -> dict[str, Any]:
    """Return the values of the page's template."""
    board, names = _board(name, tables)
    days = days if name in DATED else []
    adds_innings = "pitcher_id" in rows and "ip" not in names
    if adds_innings:
        names.append(SEASON_INNINGS)
    minimums = {"pitches": board.size} if board.size not in (None, "ip") else {}
    if "pitcher_id" in rows:
        minimums["innings"] = SEASON_INNINGS if adds_innings else "ip"
    choices = {n: rows[n].drop_nulls().unique().sort().to_list() for n in CHOICES if n in names}
    if "kind" in rows:
        choices["kind"] = rows["kind"].unique().sort().to_list()
    repeats = "game_date" not in rows and "tell" not in rows
    identity = [n for n in (*IDENTITY, *(() if repeats or days else OCCASION)) if n in rows]
    data = {
        "name": name,
        "shown": names,
        "sort": board.sort[0],
        "descending": falls(board.sort[0]) != board.reverse,
        "scoredOnly": board.scored_only,
        "size": board.size,
        "minimum": board.default_minimum(rows.lazy()),
        "minimums": minimums,
        "addsInnings": adds_innings,
        "choices": list(choices),
        "days": [str(day) for day in days],
        "folder": DATED.get(name),
        "empty": why_empty(name, tables) if days or rows.is_empty() else "",
        "file": table_file(name),
        "identity": identity,
        "repeats": repeats,
        "sources": [*filter(None, [f"{about.line}. {about.credit}", " ".join(about.warnings)])],
    }
    league = draft_page.leagues(tables[board.asset]) if name == "draft" else None
    notes = [note for note in board.caveats(tables[board.asset]) if note != board.empty]
    known = [n for n in rows.columns if rows[n].count()]
    if name == "leaderboard" and rows.height and "era" not in known:
        notes.append(NO_ERA)
    figures = [n for n in names if n in (*known, SEASON_INNINGS) and FIELDS[n].digits is not None]
    return {
        "about": about,
        "board": board,
        "is_empty": rows.is_empty(),
        "names": names,
        "choices": choices,
        "minimums": minimums,
        "days": days,
        "spans": SPANS if name == "changes" else {},
        "plotted": [n for n in figures if not n.endswith(("_low", "_high"))],
        "doubt": doubt_key(known),
        "trusted": trust.anchors(board.asset),
        "file": table_file(name),
        "notes": notes,
        "league": league,
        "data": encode(data | {"league": league} if league else data),
    }


def table_file(name: str) -> str:
    """Return the path of a board's rows, which the next season's chart reads too."""
    return f"boards/{name}.js"


def data_files(
    name: str, rows: pl.DataFrame, days: list[date], about: About
) -> Iterator[tuple[str, str]]:
    """Yield the board's rows, or a file for each date. The daily board's lay out its graphics."""
    if name not in DATED:
        yield table_file(name), data_file(payload(with_ties(rows)))
        return
    yield table_file(name), data_file(payload(rows.clear().drop("game_date")))
    if name == "changes":  # a span lists each change from the date of its outing
        seen = rows.filter(game_date=pl.col("last_outing")).drop("game_date")
        yield f"{DATED[name]}/season.js", data_file({"table": payload(with_ties(seen))})
    layouts = daily_layouts(rows, days, about) if name == "appearances" else {}
    found = payloads(with_ties(rows, "game_date"), "game_date", [str(day) for day in days])
    for day in days:
        content = {"table": found[str(day)], "graphics": layouts.get(day)}
        yield f"{DATED[name]}/{day}.js", data_file(content)


def _board(name: str, tables: Tables) -> tuple[Board, list[str]]:
    """Return the board and its columns. The name comes first, to stay in view as it scrolls."""
    board, added = BOARDS[name].now(tables), ADDED.get(name, {})
    own = board.names_for(tables[board.asset], wide=True)
    names = dict.fromkeys(n for each in own for n in (each, *added.get(each, ())))
    return board, sorted(names, key=lambda column: not column.endswith("_name"))
