"""Scout one pitcher against a lineup: the tables of an advance report."""

from dataclasses import dataclass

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
        features = self.features.filter(pitcher_id=pitcher_id).sort(PITCH_ORDER).collect()
        predictor = Predictor.fit(features.lazy(), self.league, self.settings, game.day, fewest=1)
        hand, last_outing = predictor.history.select("p_throws", "game_date").row(-1)
        turns = self.history.appearances.lazy()
        lineup = lineups.with_sides(BOTH_SIDES if lineup is None else lineup, turns, hand)
        lineup = lineup.with_columns(
            side_known=pl.col("stand").is_not_null(), stand=pl.col("stand").fill_null("R")
        )

        pitches = self.pitches.filter(pl.col("game_type").is_in(COMPETITIVE))
        his = pitches.filter(pitcher=pitcher_id).collect()
        latest = pitcher.latest_pitches(pl.concat([his.lazy(), *self._below(predictor.history)]))
        team = max(his.tail(1).select(TEAM).to_series(), default=None)
        by_count, (forecasts, start), against, tells = side_by_side(
            lambda: plans.chances_by_count(predictor, lineup, situations(self.batter_days, lineup)),
            lambda: self._forecasts(pitcher_id, hand, team, lineup, game),
            lambda: batters.against_families(pitches, lineup, hand),
            lambda: self._tells(features),
        )
        chances = plans.chances_by_situation(by_count).join(
            pitcher.locations(latest),
            on=[*pitcher.PITCH, "situation"],
            how="left",
            maintain_order="left",
        )
        arsenal = _arsenal(predictor.history, latest)
        family = pl.col("pitch_class").replace_strict(batters.FAMILY_OF, default=None)
        matchups = arsenal.select("pitch_class", family=family).join(against, on="family")
        met = batters.meetings(self.every_season.filter(pitcher_id=pitcher_id).collect())
        return Scouted(
            pitcher_id=pitcher_id,
            team=game.team or team,
            p_throws=hand,
            last_outing=last_outing,
            n_history=predictor.history.height,
            n_triple_a=predictor.n_triple_a,
            meetings_since=self.every_season.select(pl.min("game_date")).collect().item(),
            arsenal=arsenal,
            batters=lineup.hstack(forecasts)
            .join(plans.put_away_pitches(chances, pitcher.put_away_rates(latest)), on="order")
            .join(met, on="batter_id", how="left")
            .sort("order"),
            start=start,
            chances=chances,
            by_count=by_count.drop("weight"),
            matchups=matchups.sort("order", "pitch_class"),
            tells=tells,
            changes=self._changes(predictor.history),
        )

    def _forecasts(
        self, pitcher_id: int, hand: str, team: str | None, lineup: pl.DataFrame, game: Game
    ) -> tuple[pl.DataFrame, pl.DataFrame]:
        """Forecast his first meeting with each batter and, if he starts against nine, his start."""
        starts = game.team is not None or lineups.starts_lately(self.history, pitcher_id)
        setting = {
            "game_date": pl.lit(
                game.forecast_on or game.day or lineups.next_outing(self.history, pitcher_id)
            ),
            "game_type": pl.lit(game.game_type),
            "pitcher_id": pl.lit(pitcher_id, pl.Int64),
            "p_throws": pl.lit(hand),
            "team": pl.lit(game.team or team, pl.String),
            "park": pl.lit(game.park, pl.String),
            "at_home": pl.lit(game.at_home, pl.Boolean),
        }
        asked = lineup.with_columns(
            **setting, started=starts, faced=1, stand=pl.when("side_known").then("stand")
        )
        found = self.model.predict(self.history, asked)
        rates = found.select(
            k_chance="strikeouts", bb_chance="walks", hr_chance="home_runs", woba_forecast="woba"
        )
        nine = lineup.select(lineup=pl.col("batter_id").implode()).with_columns(**setting)
        whole_start = starts and lineup.height == LINEUP
        return rates, self.model.predict_starts(
            self.history, nine
        ) if whole_start else pl.DataFrame()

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
