"""What each board's page holds, and the files of the boards that have one for each date."""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

import polars as pl

from deception_assets.report.about import About
from deception_assets.report.boards import BOARDS, RUN_GRADES, falls
from deception_assets.report.graphics import daily_layouts
from deception_assets.report.payload import data_file, encode, payload, payloads, with_ties

DATED = {"appearances": "days", "changes": "changes"}  # the folders of their dates' files
CHOICES = ("role", "p_throws", "team", "pitch_type", "kind")
HIDDEN = ("pitcher_id", "game_date", "status", "kind")  # the script needs them, shown or not
# Columns that only the site adds, and the column that they follow.
ADDED = {
    "leaderboard": {"role": ["ip"]},
    "pitchers": {"role": ["ip"]},
    "appearances": {"role": ["opponent"], "deception_plus": RUN_GRADES.split()},
}
SEASON_INNINGS = "season_ip"  # the script looks it up, so that it is stored once
NO_ROWS = "The stored pitches give this board no rows."

Tables = Mapping[str, pl.LazyFrame]


def board_rows(name: str, tables: Tables) -> pl.DataFrame:
    """Return the rows in order, with the columns to show and a few more for the script."""
    board, names = BOARDS[name], _stored_names(name)
    rows = board.rows(tables[board.asset])
    if lacking := [column for column in names if column not in rows.collect_schema()]:
        details = tables["pitchers"].select("pitcher_id", *lacking)
        rows = rows.join(details, on="pitcher_id", how="left", maintain_order="left")
    kept = dict.fromkeys([*(n for n in HIDDEN if n in rows.collect_schema()), *names])
    return board.ranked(rows).select(*kept).collect()


def board_page(name: str, rows: pl.DataFrame, tables: Tables, days: list[date]) -> dict[str, Any]:
    """Return the values of the page's template."""
    board, names = BOARDS[name], _stored_names(name)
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
        "empty": board.empty or NO_ROWS,
        "table": payload(rows.clear().drop("game_date") if days else with_ties(rows)),
    }
    notes = [note for note in board.caveats(tables[board.asset]) if note != board.empty]
    values = {"board": board, "names": names, "choices": choices, "minimums": minimums}
    return values | {"days": days, "notes": notes, "data": encode(data)}


def date_files(
    name: str, rows: pl.DataFrame, days: list[date], about: About
) -> Iterator[tuple[str, str]]:
    """Yield a file for each date. The daily board's also lay out that date's graphics."""
    layouts = daily_layouts(rows, days, about) if name == "appearances" else {}
    found = payloads(with_ties(rows, "game_date"), "game_date", [str(day) for day in days])
    for day in days:
        content = {"table": found[str(day)], "graphics": layouts.get(day)}
        yield f"{DATED[name]}/{day}.js", data_file(content)


def _stored_names(name: str) -> list[str]:
    """The player's name comes first, where it stays in view as the board scrolls."""
    added = ADDED.get(name, {})
    names = (n for own in BOARDS[name].names(wide=True) for n in (own, *added.get(own, ())))
    return sorted(dict.fromkeys(names), key=lambda column: not column.endswith("_name"))
