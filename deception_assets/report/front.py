"""The front page: the latest date's outings, what changed, who came up, and the leaders."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple

import polars as pl

from deception_assets.report.board import falls, sentence
from deception_assets.report.boards import BOARDS, DAILY
from deception_assets.report.fields import FIELDS
from deception_assets.report.pages import BOARD_FILES, card_file

LISTED = 5
ROLES = ("starter", "reliever")
SEASON_LEADERS = ("run_value_plus", "stuff_runs_plus", "command_plus", "deception_plus")
START_PITCHES = 50  # a starter's outing that is shorter is an opener's
IS_FIELDER = pl.col("method").str.ends_with("a position player")  # why he has no forecast

Row = dict[str, Any]


class Line(NamedTuple):
    name: str
    link: str
    detail: str
    figure: str = ""
    words: str = ""
    doubt: str = ""  # the figure's interval


class Story(NamedTuple):
    title: str
    about: str
    link: str  # to the board that it is the top of
    lines: list[Line]
    empty: str


def chapters(
    boards: Mapping[str, pl.DataFrame], day: date | None, pitchers: pl.LazyFrame
) -> dict[str, list[Story]]:
    """Return the stories by heading. `boards` has each board's ranked rows, by its name."""
    # A fielder who mops up a lost game is not news.
    fielders = pitchers.filter(IS_FIELDER).select("pitcher_id").collect()["pitcher_id"]
    is_pitcher = ~pl.col("pitcher_id").is_in(fielders.implode())
    found = {}
    if day:
        outings = boards["appearances"].filter(is_pitcher, game_date=day)
        titles = {"run_value_plus": "Best", "surprise_plus": "Most surprising"}
        found[f"The latest games: {day:%B} {day.day}"] = [
            _outings(outings, day, role, score, title)
            for score, title in titles.items()
            for role in ROLES
        ]
        news = {"changes": _changes, "call_ups": _call_ups}
        found["Lately"] = [
            tell(boards[name].filter(is_pitcher), day)
            for name, tell in news.items()
            if name in boards
        ]
    for role in ROLES:
        leaders = [_leaders(boards["leaderboard"], role, score) for score in SEASON_LEADERS]
        found[f"The season's leading {role}s"] = leaders
    return {heading: stories for heading, stories in found.items() if stories}


def _outings(rows: pl.DataFrame, day: date, role: str, score: str, title: str) -> Story:
    fewest = START_PITCHES if role == "starter" else DAILY.minimum
    long_enough = rows.filter(pl.col("n_pitches") >= fewest, role=role)
    rows = _best(long_enough, score)
    return Story(
        f"{title} {'starts' if role == 'starter' else 'relief'}",
        f"By {FIELDS[score].label}, with {fewest} pitches or more.",
        f"{BOARD_FILES['appearances']}#{day}&role={role}&pitches={fewest}&sort={score}",
        _lines(
            rows, lambda row: [row["opponent"], f"{row['n_pitches']} pitches"], score, "game_date"
        ),
        f"{FIELDS[score].label} is blank for every such outing on this date. The board says why."
        if long_enough.height
        else f"No {role} threw {fewest} pitches on this date.",
    )


def _leaders(rows: pl.DataFrame, role: str, score: str) -> Story:
    board, field = BOARDS["leaderboard"], FIELDS[score]
    size, counted = ("total_pitches", "pitches")
    if score == "deception_plus":
        size, counted = ("n_pitches_test", "scored pitches")
    # Early in a season few relievers have the board's minimum, so it follows the role's leader.
    rows = rows.filter(role=role)
    share = replace(board, minimum=None).default_minimum(rows.lazy())
    fewest = min(share, board.minimum or share)
    return Story(
        field.label,
        field.about,
        f"{BOARD_FILES['leaderboard']}#role={role}&pitches={fewest}&sort={score}",
        _lines(
            _best(rows.filter(pl.col(size) >= fewest), score),
            lambda row: [f"{row[size]:,} {counted}"],
            score,
        ),
        f"No {role} has this score yet. The board says why.",
    )


def _changes(rows: pl.DataFrame, day: date) -> Story:
    board = BOARDS["changes"]
    rows = rows.filter(game_date=day).unique("pitcher_id", keep="first", maintain_order=True)
    lines = _lines(rows, lambda row: [f"last pitched {row['last_outing']}"], None, "last_outing")
    told = [
        line._replace(words=sentence(words))
        for line, words in zip(lines, rows["change"], strict=False)
    ]
    return Story(board.title, board.about, f"{BOARD_FILES['changes']}#{day}", told, board.empty)


def _call_ups(rows: pl.DataFrame, day: date) -> Story:
    def details(row: Row) -> list[str | None]:
        minors = FIELDS["aaa_run_value_plus"].text(row["aaa_run_value_plus"])
        return [str(row["game_date"]), row["kind"], minors and f"{minors} in Triple-A"]

    board = BOARDS["call_ups"]
    about = "The latest arrivals, with that outing's Overall+. Triple-A grades are on MLB's scale."
    lines = _lines(rows, details, "run_value_plus", "game_date")
    return Story(board.title, about, BOARD_FILES["call_ups"], lines, board.empty)


def _interval(row: Row, score: str | None) -> str:
    low, high = row.get(f"{score}_low"), row.get(f"{score}_high")
    return "" if low is None or high is None else f"{low:z.0f}–{high:z.0f}"


def _best(rows: pl.DataFrame, score: str) -> pl.DataFrame:
    return rows.drop_nulls(score).sort(score, descending=falls(score), maintain_order=True)


def _lines(
    rows: pl.DataFrame,
    details: Callable[[Row], list[str | None]],
    score: str | None,
    outing: str | None = None,
) -> list[Line]:
    """Return the first few rows. A name links to the date in the column `outing`, if given."""
    return [
        Line(
            row["pitcher_name"],
            card_file(row["pitcher_id"]) + (f"#{row[outing]}" if outing else ""),
            " · ".join(filter(None, [row["team"], *details(row)])),
            FIELDS[score].text(row[score]) if score else "",
            doubt=_interval(row, score),
        )
        for row in rows.head(LISTED).iter_rows(named=True)
    ]
