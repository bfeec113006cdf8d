"""The games to come, their forecasts, and an advance report on each of the next day's starters."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING, Any

import polars as pl

from deception_assets.catalog.advance_inputs import NAMES, SCOUTING, batters_known, scout
from deception_assets.catalog.changes import changes
from deception_assets.catalog.matchups import (
    GAME_PK,
    GROUP,
    LINEUP,
    RECORDS,
    SETTING,
    Rows,
    forecast_columns,
    matchup_history,
    matchup_model,
)
from deception_assets.catalog.pitches import roster
from deception_assets.catalog.shared_columns import GAME_DATE, GAME_TYPE, number
from deception_assets.errors import InputError
from deception_assets.matchups.tables import Game
from deception_assets.matchups.terms import SIDE
from deception_assets.report.about import About
from deception_assets.store.columns import Column
from deception_assets.store.declare import (
    BuildContext,
    Input,
    Request,
    Source,
    artifact,
    at_level,
    optional,
    previous,
)

if TYPE_CHECKING:
    from deception_assets.matchups.history import History

TEAM, OPPONENT, AT_HOME, PARK, HAND = SETTING
GAME = [
    GAME_DATE,
    GAME_PK,
    AT_HOME,
    GAME_TYPE,
    Column("game_number", pl.Int8, "2 for a doubleheader's second game", nullable=True),
    Column("called_off", pl.String, "Postponed or cancelled, if it is", nullable=True),
    TEAM,
    OPPONENT,
    Column("venue_name", pl.String, "The park's name", nullable=True),
    Column("pitcher_id", pl.Int64, "The starter; blank until he is named", nullable=True),
    Column("pitcher_name", pl.String, "His name", nullable=True),
    LINEUP,
    Column("lineup_names", pl.List(pl.String), "Their names, once the lineup is posted"),
    Column("listed_on", pl.Date, "The morning on which it was downloaded", nullable=True),
]


def _fetch_slate(request: Request) -> Iterator[str]:
    from deception_assets.sources.slate import fetch_slate

    return fetch_slate(request, slate)


slate = Source(
    name="slate",
    description="Both sides of the coming week's games, with the probable starters and the "
    "lineups that they face, from the Stats API. Each nightly run replaces it.",
    group=GROUP,
    columns=[
        *GAME,
        Column("team_name", pl.String, "The pitcher's club, in full"),
        Column("opponent_name", pl.String, "The batters' club, in full"),
        Column("venue_id", pl.Int32, "MLB's id of the park", nullable=True),
    ],
    key=SIDE,
    fetch=_fetch_slate,
)

STARTERS: dict[str, Any] = {
    "model": Input(matchup_model),
    "roster": Input(roster),
    "last_roster": previous(roster),
    "minors_roster": at_level("aaa", optional(roster)),
    "changes": Input(changes),
}
FORECASTS = [
    *GAME,
    PARK,
    HAND,
    Column("projected", pl.Boolean, "His club hasn't named him, but it is his turn"),
    Column("lineup_posted", pl.Boolean, "If false, the lineup is the club's usual nine"),
    *forecast_columns(nullable=True),
    number("game_score", "The expected Game Score; 50 is an average start"),
    Column("rank", pl.Int16, "By that, among the date's starts", nullable=True),
    Column("starts_in_week", pl.Int8, "His starts in the seven days", nullable=True),
    Column("note", pl.String, "Why this is no regular starter's forecast", nullable=True),
    Column("changes", pl.List(pl.String), "What had changed at his last outing", nullable=True),
    Column("forecast_on", pl.Date, "The date that his rest was counted to", nullable=True),
]


def forecast_games(history: "History", games: pl.DataFrame, inputs: dict[str, Any]) -> pl.DataFrame:
    """Forecast rows of `slate`, given the inputs of `STARTERS`."""
    from deception_assets.matchups.model import MatchupModel
    from deception_assets.matchups.slate import forecast_slate

    rosters = (inputs[name] for name in ("minors_roster", "last_roster", "roster"))
    everyone = pl.concat(r for r in rosters if r is not None).unique("pitcher_id", keep="last")
    model = MatchupModel.from_table(inputs["model"].collect())
    found = forecast_slate(model, history, games, everyone.collect(), inputs["changes"])
    return found.select(pl.col(column.name).cast(column.dtype) for column in FORECASTS)


@artifact(
    group=GROUP,
    inputs={"games": optional(slate), **STARTERS, **RECORDS},
    columns=FORECASTS,
    key=SIDE,
)
def slate_forecasts(context: BuildContext, games: Rows | None, **inputs: Any) -> pl.DataFrame:
    """Each start of the stored slate that is still to come, with its forecast."""
    played = inputs["appearances"].select(pl.max("game_date")).collect().item() or date.min
    to_come = (
        pl.DataFrame() if games is None else games.filter(pl.col("game_date") > played).collect()
    )
    if to_come.is_empty():
        return pl.DataFrame(schema={column.name: column.dtype for column in FORECASTS})
    return forecast_games(matchup_history(context.season, inputs), to_come, inputs)


@artifact(
    group="report",
    inputs={"starts": slate_forecasts, **SCOUTING, **NAMES},
    columns=[GAME_PK, AT_HOME, Column("page", pl.String, "The report, as one file of HTML")],
    key=["game_pk", "at_home"],
)
def slate_reports(context: BuildContext, starts: Rows, **inputs: Any) -> pl.DataFrame:
    """The advance report on each named starter of the slate's first date, for the site."""
    from deception_assets.matchups.names import lineup_of
    from deception_assets.report.advance_page import advance_document, history_notes
    from deception_assets.report.rendering import as_page

    named = starts.drop_nulls("pitcher_id").filter(pl.col("game_date") == pl.min("game_date"))
    pages, known_starts, subjects = [], [], []
    if tonight := named.collect().to_dicts():
        scouting, known = scout(context.season, context.settings, inputs), batters_known(inputs)
        scouting = scouting.only([start["pitcher_id"] for start in tonight])
        model, calibration = context.settings.model, context.calibration
        about = About(context.level, context.season, None, model, calibration, context.simulated)
        for start in tonight:
            with suppress(InputError):  # he has thrown no stored pitch
                lineup = lineup_of(start, known)
                subjects.append(scouting.subject(start["pitcher_id"], lineup, Game.of(start)))
                known_starts.append(start)
        for start, found in zip(known_starts, scouting.reports(subjects), strict=True):
            notes = [*about.warnings, *history_notes(found.n_history, found.n_triple_a)]
            document = advance_document(found, start["pitcher_name"], Game.of(start), about, notes)
            pages.append((start["game_pk"], start["at_home"], as_page(document)))
    return pl.DataFrame(pages, ["game_pk", "at_home", "page"], orient="row")
