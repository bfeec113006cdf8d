"""Lay out a slate of starts, for the terminal, for a page of its own and for the front page."""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any, NamedTuple

import polars as pl

from deception_assets.matchups.record import chance_of_at_least
from deception_assets.report.document import Grid, Section
from deception_assets.report.fields import FIELDS, Field
from deception_assets.report.pages import card_file

MANY_STRIKEOUTS = 6
FIGURES = (
    "game_score", "innings_forecast", "strikeouts_forecast", "strikeout_range", "many_strikeouts",
    "walks_forecast", "runs_forecast",
)  # fmt: skip
COLUMNS = {
    "rank": Field("#", digits=0),
    "starter": Field("Starter"),
    "p_throws": FIELDS["p_throws"],
    "team": FIELDS["team"],
    "against": Field("Against"),
    **{name: FIELDS[name] for name in FIGURES},
    "venue_name": Field("Park"),
    "notes": Field("Notes"),
}
PROJECTED = "A starter marked ? is next in the rotation, and his club has not named him."


class Day(NamedTuple):
    title: str
    starts: list[dict[str, Any]]
    lines: list[str]


def strikeout_range() -> pl.Expr:
    """Word the strikeouts from the 10th percentile to the 90th."""
    below = pl.col("strikeout_chances").list.eval(pl.element().cum_sum())
    return pl.format("{}-{}", *(below.list.eval(pl.element() < q).list.sum() for q in (0.1, 0.9)))


def with_figures(forecasts: pl.DataFrame) -> pl.DataFrame:
    """Add the figures that a reader is shown to a table of starts' forecasts."""
    return forecasts.with_columns(
        innings_forecast=pl.col("outs_forecast") / 3,
        strikeout_range=strikeout_range(),
        many_strikeouts=chance_of_at_least(MANY_STRIKEOUTS),
    )


def sections(slate: pl.DataFrame) -> list[Section]:
    """Give each date's ranked starts, and below them what has changed in the starters."""
    found = []
    for rows in _worded(slate).partition_by("game_date"):
        starts = rows.drop_nulls("pitcher_id")
        changes = [
            f"{name}: {'; '.join(said)}."
            for name, said in starts.drop_nulls("changes").select("pitcher_name", "changes").rows()
        ]
        shown = {name: field for name, field in COLUMNS.items() if starts[name].count()}
        table = Grid.of(starts, shown) if starts.height else None
        found.append(Section(_title(rows["game_date"][0]), "", table, [*_lines(rows), *changes]))
    return found


def front_page(tables: Mapping[str, pl.LazyFrame]) -> dict[str, Any]:
    """Return the values of `slate.html`. `tables` is by asset name."""
    slate = tables["slate_forecasts"].collect()
    cards = set(tables["pitchers"].select("pitcher_id").collect()["pitcher_id"])
    reports = set(tables["slate_reports"].select("game_pk", "at_home").collect().rows())

    def linked(start: dict[str, Any]) -> dict[str, Any]:
        side = start["game_pk"], start["at_home"]
        return start | {
            "card": card_file(start["pitcher_id"]) if start["pitcher_id"] in cards else None,
            "report": _report_file(*side) if side in reports else None,
        }

    days = [
        Day(
            _title(rows["game_date"][0]),
            [*map(linked, rows.drop_nulls("pitcher_id").to_dicts())],
            _lines(rows),
        )
        for rows in _worded(slate).partition_by("game_date")
    ]
    return {"days": days, "figures": FIGURES, "listed_on": slate["listed_on"].max()}


def report_files(tables: Mapping[str, pl.LazyFrame]) -> Iterator[tuple[str, str]]:
    for game_pk, at_home, page in tables["slate_reports"].collect().iter_rows():
        yield _report_file(game_pk, at_home), page


def _report_file(game_pk: int, at_home: bool) -> str:
    return f"advance/{game_pk}-{'home' if at_home else 'away'}.html"


def _title(day: date) -> str:
    return f"{day:%A, %B} {day.day}"


def _worded(slate: pl.DataFrame) -> pl.DataFrame:
    on = pl.col("called_off").is_null()
    plays_twice = on.sum().over("game_date", "team") > 1
    nth = pl.col("game_number").fill_null(pl.col("game_pk").rank("dense").over("game_date", "team"))
    some_posted = pl.col("lineup_posted").any().over("game_date")
    notes = pl.concat_str(
        pl.when(pl.col("starts_in_week") > 1).then(pl.format("{} starts", "starts_in_week")),
        "note",
        pl.when(some_posted & ~pl.col("lineup_posted")).then(pl.lit("usual nine")),
        separator=", ",
        ignore_nulls=True,
    )
    return with_figures(slate.sort("game_date", "rank", "team", nulls_last=True)).with_columns(
        starter=pl.when("projected").then(pl.col("pitcher_name") + " ?").otherwise("pitcher_name"),
        against=pl.concat_str(
            pl.when("at_home").then(pl.lit("vs")).otherwise(pl.lit("at")),
            "opponent",
            pl.when(plays_twice & on).then(pl.format("(game {})", nth)),
            separator=" ",
            ignore_nulls=True,
        ),
        notes=notes.replace("", None),
    )


def _lines(rows: pl.DataFrame) -> list[str]:
    """Say what one date's table leaves out, and what it assumes."""
    starts, lines = rows.drop_nulls("pitcher_id"), []
    if starts.height and not starts["lineup_posted"].any():
        lines.append(
            "No lineup is posted yet, so each faces the club's usual nine against his hand."
        )
    if starts["projected"].any():
        lines.append(PROJECTED)
    unnamed = rows.filter(pl.col("pitcher_id").is_null(), pl.col("called_off").is_null())
    if sides := [f"{team} {against}" for team, against in unnamed["team", "against"].rows()]:
        lines.append(f"No starter is named for {', '.join(sides)}.")
    off = rows.filter(~pl.col("at_home")).drop_nulls("called_off")
    return [
        *lines,
        *(
            f"{team} {against} is {why}."
            for team, against, why in off["team", "against", "called_off"].rows()
        ),
    ]
