"""Predict a pitcher's next pitch in a situation that may be only partly described.

The features that aren't given are averaged over, using his recent pitches: each is replayed with
its outing so far, changed to match the features that are given. All the replays of one question are
scored in one batch.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import product
from typing import Any, Self

import numpy as np
import polars as pl

from deception_assets.errors import InputError
from deception_assets.pitches.features import Count, Hand, high_leverage, situation_features
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.vocabulary import PITCH_NAMES
from deception_assets.settings import Settings
from deception_assets.unpredictability import histories
from deception_assets.unpredictability.league import LeagueModel
from deception_assets.unpredictability.sample import CLASS_NAMES, Sample, class_array
from deception_assets.unpredictability.scoring import fit_and_score

Situation = dict[str, Any]  # features by name

REPLAYS = 60
FEWEST_REPLAYS = 8
LAGS = {"last_pitch_type": 1, "pitch_two_back": 2}
SEQUENCE = {*LAGS, "last_result"}
# In each count, the baseline for a game not yet begun weighs as much as this many replays. Replays
# repeat the plans of past days, and are few in a rare count. Chosen on 2024.
FRESH_GAME_WEIGHT = 30
USUAL_REST = timedelta(5)
CELLS = pl.DataFrame(
    list(product("LR", range(4), range(3))),
    {"stand": Hand, "balls": pl.Int8, "strikes": pl.Int8},
    orient="row",
).with_columns(
    situation_features()[name].alias(name) for name in ("count", "two_strikes", "ahead_in_count")
)
BASE_STATES = (
    pl.DataFrame(list(product((None, 1), repeat=3)), ["on_1b", "on_2b", "on_3b"], orient="row")
    .with_columns(runners_known=True)
    .select(situation_features()[name].alias(name) for name in ("base_state", "is_risp"))
)
CELL = pl.col("stand").to_physical() * len(Count.categories) + pl.col("count").to_physical()


@dataclass(frozen=True)
class Predictor:
    """One pitcher's history, ready for questions about a game on `day`."""

    history: pl.DataFrame
    league: LeagueModel
    settings: Settings
    day: date

    @classmethod
    def fit(
        cls,
        features: pl.LazyFrame,
        league: LeagueModel,
        settings: Settings,
        day: date | None,
        fewest: int = histories.MIN_HISTORY,
    ) -> Self:
        """Keep the last `HISTORY` pitches of one pitcher's `features`.

        With no `day`, the game is taken to be `USUAL_REST` after his last one.
        """
        pitches = histories.choices(features, settings.model).sort(PITCH_ORDER)
        history = pitches.tail(histories.HISTORY).collect()
        if history.height < fewest:
            raise InputError(
                f"He has {history.height} pitches of history, and it takes "
                f"{fewest}. Spring games and outings that lack pitches don't count."
            )
        day = day or history["game_date"][-1] + USUAL_REST
        return cls(_under_todays_labels(history, settings.model), league, settings, day)

    @property
    def n_triple_a(self) -> int:
        """The pitches of his history that were borrowed from Triple-A."""
        return int(self.history["triple_a"].sum()) if "triple_a" in self.history else 0

    def predict(self, situation: Situation, counts: Sequence[str]) -> pl.DataFrame:
        """Return each class's probability in each of `counts`, the likeliest first."""
        if SEQUENCE & situation.keys():
            chances = self._after_a_sequence(situation, counts)
        else:
            cells = self.by_count([situation]).filter(pl.col("count").is_in(counts))
            sides = [situation["stand"]] if "stand" in situation else ["L", "R"]
            weight = pl.col("weight").sum().over("stand")
            chances = (
                cells.filter(pl.col("stand").is_in(sides))
                .with_columns(weight=weight)
                .group_by("count", "pitch_class")
                .agg(weighted_mean("probability"), weighted_mean("baseline"))
            )
        overall = self.history.group_by(pl.col("pitch_class").cast(pl.String)).agg(
            overall=pl.len() / self.history.height
        )
        return (
            chances.join(overall, on="pitch_class")
            .sort(pl.col("count").cast(Count), -pl.col("probability"), "pitch_class")
            .select(
                pl.col("count").cast(pl.String),
                "pitch_class",
                pl.col("pitch_class").replace_strict(PITCH_NAMES).alias("pitch"),
                "probability",
                "baseline",
                "overall",
            )
        )

    def by_count(self, situations: Sequence[Situation]) -> pl.DataFrame:
        """Return a row for each `situation` (by its place in the list), side, count and class.

        The situations say nothing of earlier pitches, so his whole history is replayed in each.
        `weight` is about how often he has met that side and count.
        """
        history, cell = self.history, self.history.select(CELL).to_series().to_numpy()
        fresh = history[-1].drop(CELLS.columns).join(CELLS, how="cross").select(history.columns)
        overrides = [
            {k: v for k, v in given.items() if k not in CELLS} for given in [{}, *situations]
        ]
        runs = [
            *fresh.iter_slices(1),
            *(_with_values(history, given, pl.lit(True)) for given in overrides),
        ]
        model, baseline = self._score(runs)
        fresh_baseline = baseline[: CELLS.height]

        in_cell = (cell == np.arange(CELLS.height)[:, None]).astype(np.float32)
        shape = len(overrides), history.height, -1
        sums = in_cell @ model[CELLS.height :].reshape(shape)
        # How far each situation moves each class, over all the counts with as many strikes.
        kind = CELLS.select(pl.struct("stand", "strikes").rank("dense")).to_numpy()
        totals = (kind == kind.T) @ sums + 1e-3
        tilted = _normalized(fresh_baseline * totals[1:] / totals[0])
        chances = _normalized(sums[1:] + FRESH_GAME_WEIGHT * tilted)
        baseline_sums = in_cell @ baseline[CELLS.height :].reshape(shape)[0]
        usual = _normalized(baseline_sums + FRESH_GAME_WEIGHT * fresh_baseline)

        cells = CELLS.select("stand", "count", weight=in_cell.sum(axis=1, dtype=float) + 0.5)
        return pl.concat(
            _by_class(cells.with_columns(situation=number), found, usual)
            for number, found in enumerate(chances)
        )

    def _after_a_sequence(self, situation: Situation, counts: Sequence[str]) -> pl.DataFrame:
        """Replay the pitches that are most like each count's, with their last pitches changed."""
        history, runs, replays = self.history, [], []
        first_rows = history["game_date"].search_sorted(history["game_date"], "left")
        for count in counts:
            given = situation | CELLS.drop("stand").filter(count=count).row(0, named=True)
            rows = _most_similar_rows(history, given)
            outings = (history[first_rows[row] : row + 1].with_columns(run=row) for row in rows)
            runs += _replay(pl.concat(outings), given).partition_by("run", include_key=False)
            replays += [count] * len(rows)
        lasts = np.cumsum([run.height for run in runs]) - 1
        model, baseline = (chances[lasts] for chances in self._score(runs))
        found = _by_class(pl.DataFrame({"count": replays}), model, baseline)
        return found.group_by("count", "pitch_class").mean()

    def _score(self, runs: Sequence[pl.DataFrame]) -> tuple[np.ndarray, np.ndarray]:
        """Return the model's and the baseline's chances, each of shape (n_rows, n_classes)."""
        history, lengths = self.history, np.array([run.height for run in runs])
        stops = history.height + lengths.cumsum()
        fits = pl.DataFrame({"test": stops - lengths, "test_stop": stops}).with_columns(
            game_date=pl.int_range(pl.len()).cast(pl.Date),  # only a key
            pitcher_id=history["pitcher_id"][0],
            past=0,
            past_stop=history.height,
        )
        # Outings are told apart by a change of date, so they take turns on two dates.
        run = pl.Series("run", np.arange(len(runs)).repeat(lengths))
        turn = pl.struct("game_date", run).rle_id() % 2
        tests = pl.concat(runs).with_columns(game_date=self.day + pl.duration(days=turn))
        scores = fit_and_score(
            Sample(pl.concat([history, tests]), fits), self.league, self.settings
        )
        return np.nan_to_num(class_array(scores, "p_")), np.nan_to_num(class_array(scores, "base_"))


def weighted_mean(name: str) -> pl.Expr:
    """Average the column `name`, weighted by the column `weight`."""
    return (pl.col(name) * pl.col("weight")).sum() / pl.sum("weight")


def _normalized(amounts: np.ndarray) -> np.ndarray:
    return amounts / amounts.sum(axis=-1, keepdims=True)


def _by_class(rows: pl.DataFrame, model: np.ndarray, baseline: np.ndarray) -> pl.DataFrame:
    """Repeat `rows` for each class that he throws, with its two chances."""
    return pl.concat(
        rows.with_columns(
            pitch_class=pl.lit(CLASS_NAMES[code]),
            probability=model[:, code].astype(float),
            baseline=baseline[:, code].astype(float),
        )
        for code in np.flatnonzero(model.any(axis=0))
    )


def _under_todays_labels(history: pl.DataFrame, model: str) -> pl.DataFrame:
    end = history.height
    fit = pl.DataFrame({"past": 0, "past_stop": end, "test": end, "test_stop": end})
    return histories.with_current_labels(Sample(history, fit), model).pitches.tail(end)


def _most_similar_rows(history: pl.DataFrame, situation: Situation) -> list[int]:
    """Return his latest rows that match the situation, skipping conditions that leave too few."""
    has_lags = [pl.col(name) != "NONE" for name in LAGS if name in situation]
    same = [(pl.col("count") == "0-0") == (situation["count"] == "0-0")]
    same += [
        pl.col(name) == situation[name]
        for name in ("stand", "strikes", "balls", "last_pitch_type", "last_result")
        if name in situation
    ]
    rows = history.with_row_index()
    for condition in has_lags + same:
        if rows.filter(condition).height >= FEWEST_REPLAYS:
            rows = rows.filter(condition)
    return rows["index"].tail(REPLAYS).to_list()


def _replay(outings: pl.DataFrame, situation: Situation) -> pl.DataFrame:
    """Change the last pitches of each `run` to fit the situation."""
    back = (pl.len() - 1 - pl.int_range(pl.len())).over("run")
    for name, lag in LAGS.items():
        # A class that he has never thrown can't be scored, but the next pitch still follows it.
        if name in situation and situation[name] in outings["pitch_class"]:
            outings = _with_values(outings, {"pitch_class": situation[name]}, back == lag)
    if "last_result" in situation:
        outings = _with_values(outings, {"result": situation["last_result"]}, back == 1)
    return _with_values(outings, situation, back == 0)


def _with_values(pitches: pl.DataFrame, values: Situation, where: pl.Expr) -> pl.DataFrame:
    """Set these features in the rows `where`, and update the features derived from them."""
    if "base_state" in values:
        values = values | BASE_STATES.filter(base_state=values["base_state"]).row(0, named=True)
    types = pitches.schema
    return pitches.with_columns(
        pl.when(where).then(pl.lit(value).cast(types[name])).otherwise(name).alias(name)
        for name, value in values.items()
    ).with_columns(high_leverage=high_leverage(pl.col("score_diff")))
