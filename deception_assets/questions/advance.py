"""The advance report on a stored pitcher: what `deception advance` runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import polars as pl

from deception_assets.catalog.changes import changes
from deception_assets.catalog.pitches import season_pitches
from deception_assets.catalog.scouting import league_tells
from deception_assets.catalog.unpredictability import league_model
from deception_assets.matchups import batters, pitcher
from deception_assets.pitches.names import TEAM
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.vocabulary import COMPETITIVE, PITCH_NAMES
from deception_assets.questions.answer import Answer
from deception_assets.questions.predict import fit_predictor, history_remarks, pitcher_history
from deception_assets.report.advance_page import advance_document
from deception_assets.report.document import Document
from deception_assets.season.dates import Day, as_date
from deception_assets.season.players import (
    Batter,
    find_batters,
    find_pitcher,
    lineup_table,
    split_lineup,
)
from deception_assets.season.reader import Season

BOTH_SIDES = [
    Batter(None, "Left-handed batters", "L", None, {}),
    Batter(None, "Right-handed batters", "R", None, {}),
]
TELL_PITCHES = 2000  # last season's make up the number


@dataclass(frozen=True, kw_only=True)
class AdvanceReport(Answer):
    """Tables about batters share `order`, a batter's place in the lineup from 1."""

    pitcher_id: int
    pitcher_name: str
    team: str | None
    p_throws: str
    game_date: date | None  # nothing from this date or later was read
    last_outing: date
    arsenal: pl.DataFrame  # a row for each pitch, the most used first
    batters: pl.DataFrame  # his side, the put-away pitch and their past meetings
    chances: pl.DataFrame  # by batter, situation and pitch, with where it goes
    by_count: pl.DataFrame  # by batter, count and pitch
    matchups: pl.DataFrame  # by batter and pitch: how he does against its family, shrunk
    tells: pl.DataFrame
    changes: pl.DataFrame

    def table(self) -> pl.DataFrame:
        return self.batters["order", "batter_name"].join(self.chances, on="order")

    def document(self) -> Document:
        return advance_document(self)


def advance(
    asked: str | int,
    names: str | Sequence[str | int] | None,
    season: int | None,
    level: str,
    before: Day | None,
) -> AdvanceReport:
    """Scout a pitcher against the named batters, or against both sides, from earlier dates."""
    from deception_assets.matchups import plans

    known = Season.as_of(before, league_model, season, level)
    him = find_pitcher(known, asked)
    names = split_lineup(names) if isinstance(names, str) else names
    features = pitcher_history(known, him["pitcher_id"]).sort(PITCH_ORDER).collect()
    predictor = fit_predictor(known, features.lazy(), before)
    hand, last_outing = predictor.history.select("p_throws", "game_date").row(-1)
    found = BOTH_SIDES if names is None else find_batters(known, names, hand)
    lineup = lineup_table(found)

    pitches = known.history(season_pitches).filter(pl.col("game_type").is_in(COMPETITIVE))
    his = pitches.filter(pitcher=him["pitcher_id"]).collect()
    latest = pitcher.latest_pitches(
        pl.concat([his.lazy(), *_in_triple_a(known, predictor.history)])
    )
    by_count = plans.chances_by_count(predictor, lineup, [batter.tendencies for batter in found])
    chances = plans.chances_by_situation(by_count).join(
        pitcher.locations(latest),
        on=[*pitcher.PITCH, "situation"],
        how="left",
        maintain_order="left",
    )
    arsenal = _arsenal(predictor.history, latest)
    families = arsenal.select(
        "pitch_class", family=pl.col("pitch_class").replace_strict(batters.FAMILY_OF, default=None)
    )
    matchups = families.join(batters.against_families(pitches, lineup, hand), on="family")
    return AdvanceReport(
        about=known.about(league_model),
        remarks=history_remarks(known, predictor),
        pitcher_id=him["pitcher_id"],
        pitcher_name=him["pitcher_name"],
        team=max(his.tail(1).select(TEAM).to_series(), default=None),
        p_throws=hand,
        game_date=as_date(before),
        last_outing=last_outing,
        arsenal=arsenal,
        batters=lineup.join(
            plans.put_away_pitches(chances, pitcher.put_away_rates(latest)), on="order"
        )
        .join(batters.meetings(his), on="batter_id", how="left")
        .sort("order"),
        chances=chances,
        by_count=by_count.drop("weight"),
        matchups=matchups.sort("order", "pitch_class"),
        tells=_tells(known, features),
        changes=_changes(known, predictor.history),
    )


def _in_triple_a(season: Season, history: pl.DataFrame) -> list[pl.LazyFrame]:
    """Return a call-up's pitches of the Triple-A outings that his history borrows."""
    if "triple_a" not in history or not (below := season.at("aaa")).has(season_pitches):
        return []
    dates = history.filter("triple_a")["game_date"].implode()
    his = below.history(season_pitches).filter(pitcher=history["pitcher_id"][0])
    return [his.filter(pl.col("game_date").is_in(dates))]


def _arsenal(history: pl.DataFrame, latest: pl.DataFrame) -> pl.DataFrame:
    return (
        history.group_by(pl.col("pitch_class").cast(pl.String))
        .agg(usage=pl.len() / history.height)
        .join(pitcher.shapes(latest.tail(history.height)), on="pitch_class", how="left")
        .with_columns(pitch=pl.col("pitch_class").replace_strict(PITCH_NAMES))
        .sort("usage", "pitch_class", descending=True)
    )


def _changes(season: Season, history: pl.DataFrame) -> pl.DataFrame:
    """Return the changes that stood after his last outing, at the level where he made it."""
    last = history.row(-1, named=True)
    minors = season.at("aaa")
    boards = (minors if last.get("triple_a") and minors.has(changes) else season).history(changes)
    his = boards.filter(pitcher_id=last["pitcher_id"], game_date=last["game_date"])
    return his.sort("strength", descending=True).collect()


def _tells(season: Season, features: pl.DataFrame) -> pl.DataFrame:
    """The stored tells cover the whole season, so his are found again from earlier dates."""
    from deception_assets.unpredictability.scouting.tells import find_tells

    this_season = (features["game_date"].dt.year() == season.year).sum()
    recent = features.tail(max(int(this_season), TELL_PITCHES))
    return find_tells(recent.lazy(), season.read(league_tells).collect())
