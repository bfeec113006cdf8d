"""The advance report on a stored pitcher: what `deception advance` runs."""

from dataclasses import dataclass
from datetime import date
from typing import Any

import polars as pl

from deception_assets.catalog.advance_inputs import NAMES, SCOUTING, batters_known, scout
from deception_assets.catalog.matchups import start_forecasts
from deception_assets.catalog.unpredictability import league_model
from deception_assets.matchups.names import lineup_of
from deception_assets.matchups.tables import Game, Scouted
from deception_assets.questions import today
from deception_assets.questions.answer import Answer
from deception_assets.questions.predict import hindsight_remarks
from deception_assets.report.advance_page import advance_document, history_notes
from deception_assets.report.document import Document
from deception_assets.season.dates import Day, as_date
from deception_assets.season.players import Lineup, find_lineup, find_pitcher
from deception_assets.season.reader import Season
from deception_assets.sources import backlog
from deception_assets.sources.http import ServiceError
from deception_assets.sources.slate import WEEK

BOTH_SIDES = "both"


@dataclass(frozen=True, kw_only=True)
class AdvanceReport(Answer, Scouted):
    pitcher_name: str
    game: Game

    @property
    def game_date(self) -> date | None:
        """Nothing from this date or later was read."""
        return self.game.day

    def table(self) -> pl.DataFrame:
        each = self.batters.select("order", "batter_name", "^.*_chance$", "woba_forecast")
        return each.join(self.chances, on="order")

    def document(self) -> Document:
        return advance_document(self, self.pitcher_name, self.game, self.about, self.notes)


def advance(
    asked: str | int, names: Lineup | None, season: int | None, level: str, before: Day | None
) -> AdvanceReport:
    """Scout a pitcher from earlier dates, against some batters, a club, or his next opponent."""
    known, day = Season.as_of(before, league_model, season, level), as_date(before)
    him = find_pitcher(known, asked)
    start, remarks = _next_start(known, him["pitcher_id"], day) if names is None else (None, [])
    game = Game.of(start) if start else Game(day)
    year = game.day.year if game.day and not season else known.year
    scouting = scout(year, known.plan.settings, known.inputs(SCOUTING))
    lineup = None
    if start:
        lineup = lineup_of(start, batters_known(known.whole.inputs(NAMES)))
    elif names is not None and str(names).strip().lower() != BOTH_SIDES:
        found = find_lineup(known, scouting.history, names, him["p_throws"], day or date.max)
        lineup, game = found.batters, Game(day, opponent=found.club, lineup_posted=not found.club)
    scouted = scouting.report(him["pitcher_id"], lineup, game)
    remarks += hindsight_remarks(known) + history_notes(scouted.n_history, scouted.n_triple_a)
    return AdvanceReport(
        **vars(scouted),
        about=known.about(league_model),
        remarks=remarks,
        pitcher_name=him["pitcher_name"],
        game=game,
    )


def _next_start(
    known: Season, pitcher_id: int, day: date | None
) -> tuple[dict[str, Any] | None, list[str]]:
    """Find his start of that date, or else of the coming week. A remark says if that failed."""
    if day in known.whole.dates():
        starts = known.whole.read(start_forecasts).filter(game_date=day, pitcher_id=pitcher_id)
        return next(iter(starts.collect().to_dicts()), None), []
    first = day or backlog.today()
    under_way = first in backlog.playing_days(first.year) and first.year - known.year in (0, 1)
    if not under_way or (first.year in known.plan.built(league_model) and first.year != known.year):
        return None, []
    try:
        games, remarks = today.games_from(known, first, 1 if day else WEEK)
    except ServiceError:
        return None, ["The schedule could not be had, so this covers both sides. Give --lineup."]
    his = games.filter(pl.col("called_off").is_null(), pitcher_id=pitcher_id).head(1)
    if his.is_empty():
        return None, []
    return today.forecast(known, first, his).row(0, named=True), remarks
