"""Scout one pitcher against a lineup: the tables of an advance report."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import polars as pl

from deception_assets.matchups import batters, lineups, pitcher, plans
from deception_assets.matchups.history import History
from deception_assets.matchups.model import MatchupModel
from deception_assets.matchups.tables import Game, Scouted
from deception_assets.matchups.terms import LINEUP
from deception_assets.numerics.threads import side_by_side
from deception_assets.pitches.names import TEAM
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.tendencies import tendencies, unseen_batter
from deception_assets.pitches.vocabulary import COMPETITIVE, PITCH_NAMES
from deception_assets.settings import Settings
from deception_assets.unpredictability.league import LeagueModel
from deception_assets.unpredictability.predict import Predictor, Situation
from deception_assets.unpredictability.scouting.tells import find_tells

TELL_PITCHES = 2000  # last season's make up the number
BOTH_SIDES = pl.DataFrame(
    {
        "order": [1, 2],
        "batter_id": pl.Series([None, None], dtype=pl.Int64),
        "batter_name": ["Left-handed batters", "Right-handed batters"],
        "stand": ["L", "R"],
    }
)


class Subject(NamedTuple):
    """A pitcher as he stands before a game, and the batters that he will face."""

    pitcher_id: int
    hand: str
    features: pl.DataFrame
    predictor: Predictor
    lineup: pl.DataFrame
    game: Game


@dataclass(frozen=True)
class Scout:
    """All that a report is drawn from. None of it is from the game's date or later."""

    features: pl.LazyFrame  # of the pitches that a prediction may learn from
    pitches: pl.LazyFrame  # these five have this season and the last
    changes: pl.LazyFrame
    triple_a_pitches: pl.LazyFrame | None
    triple_a_changes: pl.LazyFrame | None
    batter_days: pl.LazyFrame
    every_season: pl.LazyFrame  # of plate appearances
    history: History
    league: LeagueModel
    league_tells: pl.DataFrame
    model: MatchupModel
    settings: Settings

    def report(self, pitcher_id: int, lineup: pl.DataFrame | None, game: Game) -> Scouted:
        """`lineup` has `order`, `batter_id`, `batter_name` and a `stand`, which may be null."""
        return self.reports([self.subject(pitcher_id, lineup, game)])[0]

    def only(self, pitcher_ids: Collection[int]) -> Self:
        """Return a scout of these pitchers alone, who has read their features once."""
        theirs = self.features.filter(pl.col("pitcher_id").is_in(pitcher_ids))
        return replace(self, features=theirs.collect().lazy())

    def subject(self, pitcher_id: int, lineup: pl.DataFrame | None, game: Game) -> Subject:
        """Fit the pitcher's model, and work out each batter's side against him."""
        features = self.features.filter(pitcher_id=pitcher_id).sort(PITCH_ORDER).collect()
        predictor = Predictor.fit(features.lazy(), self.league, self.settings, game.day, fewest=1)
        hand, turns = predictor.history["p_throws"][-1], self.history.appearances.lazy()
        lineup = lineups.with_sides(BOTH_SIDES if lineup is None else lineup, turns, hand)
        lineup = lineup.with_columns(
            side_known=pl.col("stand").is_not_null(), stand=pl.col("stand").fill_null("R")
        )
        return Subject(pitcher_id, hand, features, predictor, lineup, game)

    def reports(self, subjects: Sequence[Subject]) -> list[Scouted]:
        """Report on each subject. The seasons are read once for all of them."""
        if not subjects:
            return []
        ids = [subject.pitcher_id for subject in subjects]
        faced = pl.concat(subject.lineup["batter_id"] for subject in subjects).drop_nulls()
        pitches = self.pitches.filter(pl.col("game_type").is_in(COMPETITIVE))
        thrown, turns, days, since = pl.collect_all(
            [
                pitches.filter(pl.col("pitcher").is_in(ids)),
                self.every_season.filter(pl.col("pitcher_id").is_in(ids)),
                self.batter_days.filter(pl.col("batter").is_in(faced.implode())),
                self.every_season.select(pl.min("game_date")),
            ]
        )
        own = [thrown.filter(pitcher=him) for him in ids]
        teams = [max(his.tail(1).select(TEAM).to_series(), default=None) for his in own]
        by_counts, forecasts, sums, tells = side_by_side(
            lambda: [
                plans.chances_by_count(s.predictor, s.lineup, situations(days.lazy(), s.lineup))
                for s in subjects
            ],
            lambda: self._forecasts(subjects, teams),
            lambda: batters.family_sums(pitches, faced),
            lambda: [self._tells(subject.features) for subject in subjects],
        )

        def scouted(at: int) -> Scouted:
            pitcher_id, hand, _, predictor, lineup, game = subjects[at]
            below, (rates, start) = self._below(predictor.history), forecasts[at]
            latest = pitcher.latest_pitches(pl.concat([own[at].lazy(), *below]))
            chances = plans.chances_by_situation(by_counts[at]).join(
                pitcher.locations(latest),
                on=[*pitcher.PITCH, "situation"],
                how="left",
                maintain_order="left",
            )
            arsenal = _arsenal(predictor.history, latest)
            family = pl.col("pitch_class").replace_strict(batters.FAMILY_OF, default=None)
            against = batters.against_families(sums, lineup, hand)
            matchups = arsenal.select("pitch_class", family=family).join(against, on="family")
            met = batters.meetings(turns.filter(pitcher_id=pitcher_id))
            return Scouted(
                pitcher_id=pitcher_id,
                team=game.team or teams[at],
                p_throws=hand,
                last_outing=predictor.history["game_date"][-1],
                n_history=predictor.history.height,
                n_triple_a=predictor.n_triple_a,
                meetings_since=since.item(),
                arsenal=arsenal,
                batters=lineup.hstack(rates)
                .join(plans.put_away_pitches(chances, pitcher.put_away_rates(latest)), on="order")
                .join(met, on="batter_id", how="left")
                .sort("order"),
                start=start,
                chances=chances,
                by_count=by_counts[at].drop("weight"),
                matchups=matchups.sort("order", "pitch_class"),
                tells=tells[at],
                changes=self._changes(predictor.history),
            )

        return [scouted(at) for at in range(len(subjects))]

    def _forecasts(
        self, subjects: Sequence[Subject], teams: Sequence[str | None]
    ) -> list[tuple[pl.DataFrame, pl.DataFrame]]:
        """Forecast each one's first meeting with each batter, and any start against nine."""
        asked = pl.concat(
            self._meetings(subject, team).with_columns(subject=at)
            for at, (subject, team) in enumerate(zip(subjects, teams, strict=True))
        )
        rates = self.model.predict(self.history, asked).select(
            k_chance="strikeouts", bb_chance="walks", hr_chance="home_runs", woba_forecast="woba"
        )
        nines = (
            asked.filter("started", pl.len().over("subject") == LINEUP)
            .group_by("subject", maintain_order=True)
            .agg(pl.exclude("batter_id").first(), lineup="batter_id")
        )
        starts = self.model.predict_starts(self.history, nines) if nines.height else pl.DataFrame()
        return [
            (rates.filter(asked["subject"] == at), starts.filter(nines["subject"] == at))
            for at in range(len(subjects))
        ]

    def _meetings(self, subject: Subject, team: str | None) -> pl.DataFrame:
        """Set out his first meeting with each batter, as the model is asked about it."""
        him, game = subject.pitcher_id, subject.game
        return subject.lineup.select(
            "batter_id",
            stand=pl.when("side_known").then("stand"),
            game_date=game.forecast_on or game.day or lineups.next_outing(self.history, him),
            game_type=pl.lit(game.game_type),
            pitcher_id=pl.lit(him, pl.Int64),
            p_throws=pl.lit(subject.hand),
            team=pl.lit(game.team or team, pl.String),
            park=pl.lit(game.park, pl.String),
            at_home=pl.lit(game.at_home, pl.Boolean),
            started=game.team is not None or lineups.starts_lately(self.history, him),
            faced=1,
        )

    def _below(self, history: pl.DataFrame) -> list[pl.LazyFrame]:
        """Return a call-up's pitches of the Triple-A outings that his history borrows."""
        if "triple_a" not in history or self.triple_a_pitches is None:
            return []
        dates = history.filter("triple_a")["game_date"].implode()
        his = self.triple_a_pitches.filter(pitcher=history["pitcher_id"][0])
        return [his.filter(pl.col("game_date").is_in(dates))]

    def _changes(self, history: pl.DataFrame) -> pl.DataFrame:
        """Return the changes that stood after his last outing, at the level where he made it."""
        last = history.row(-1, named=True)
        below = self.triple_a_changes if last.get("triple_a") else None
        boards = self.changes if below is None else below
        his = boards.filter(pitcher_id=last["pitcher_id"], game_date=last["game_date"])
        return his.sort("strength", descending=True).collect()

    def _tells(self, features: pl.DataFrame) -> pl.DataFrame:
        """The stored tells cover the whole season, so his are found again from earlier dates."""
        this_season = (features["game_date"].dt.year() == self.history.season).sum()
        recent = features.tail(max(int(this_season), TELL_PITCHES))
        return find_tells(recent.lazy(), self.league_tells)


def situations(batter_days: pl.LazyFrame, lineup: pl.DataFrame) -> list[Situation]:
    """Return what the model of the next pitch reads of each batter. A whole side has nothing."""
    theirs = pl.col("batter").is_in(lineup["batter_id"].drop_nulls().implode())
    rates = tendencies(batter_days.filter(theirs), lagged=False)

    def of(batter_id: int | None, name: str) -> Situation:
        latest = rates.filter(pl.col("batter").eq_missing(batter_id)).select(*unseen_batter())
        if latest.height:
            return latest.row(-1, named=True)
        return {} if name in BOTH_SIDES["batter_name"] else unseen_batter()

    return [of(*batter) for batter in lineup.select("batter_id", "batter_name").rows()]


def _arsenal(history: pl.DataFrame, latest: pl.DataFrame) -> pl.DataFrame:
    return (
        history.group_by(pl.col("pitch_class").cast(pl.String))
        .agg(usage=pl.len() / history.height)
        .join(pitcher.shapes(latest.tail(history.height)), on="pitch_class", how="left")
        .with_columns(pitch=pl.col("pitch_class").replace_strict(PITCH_NAMES))
        .sort("usage", "pitch_class", descending=True)
    )
