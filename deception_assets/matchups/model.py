"""The model of a plate appearance, and the model of a start that is built on it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from deception_assets.matchups import appearances, counts, regression
from deception_assets.matchups.history import History
from deception_assets.matchups.length import Length
from deception_assets.matchups.ratings import RATES, Features, Ratings, ratings
from deception_assets.matchups.regression import Weights, linear, logit, sigmoid
from deception_assets.matchups.terms import LINEUP, OUTCOMES, TOTALS
from deception_assets.matchups.workload import workload
from deception_assets.numerics.model import Model

# The most that one plate appearance can add, where that is not 1.
CEILINGS = {"woba": max(appearances.WOBA_WEIGHTS.values())}
PENALTY, TOTALS_PENALTY = 10.0, 30.0
LONGEST_START = 40  # batters
LENGTH_SCALE = 1.9  # of the logistic distribution of batters faced, whose spread is then 3.4
RUNS_A_BATTER, WOBA_A_RUN = 0.118, 1.22
SUMMED = ("outs", "strikeouts", "walks", "home_runs")
USUAL_A_BATTER = {name: RATES[name].usual for name in SUMMED} | {"runs": RUNS_A_BATTER}
# The features of the lineup's plate appearances that bear on how long he lasts.
QUALITY = (
    "pitcher_strikeouts", "pitcher_walks", "pitcher_xwoba", "pitcher_xwoba_lately",
    "pitcher_pitches", "pitcher_balls", "pitcher_is_new", "batter_strikeouts", "batter_walks",
    "batter_xwoba", "batter_pitches", "park_woba", "at_home",
)  # fmt: skip


def _log5() -> dict[str, Weights]:
    """Give the weights of a model that has learnt nothing: both players' rates, multiplied."""
    return {name: {f"pitcher_{name}": 1.0, f"batter_{name}": 1.0} for name in OUTCOMES}


@dataclass
class MatchupModel(Model):
    """Forecasts plate appearances and starts. Every input comes from earlier dates alone."""

    outcomes: dict[str, Weights] = field(default_factory=_log5)
    length: Length = field(default_factory=Length)
    # A pitcher who does well stays in, so a total is not quite the sum of its plate appearances.
    totals: dict[str, Weights] = field(default_factory=dict)
    shape: counts.Shape = field(default_factory=counts.Shape)

    @classmethod
    @threadpool_limits.wrap(1, "blas")
    def fit(cls, seasons: Sequence[History]) -> Self:
        """Learn from each history's own season. With no seasons, it is log5 and his average."""
        model = cls()
        played = [_own_season(history) for history in seasons]
        if not any(rows["batters"].sum() for rows in played):
            return model
        model._fit_outcomes(seasons, [_of_hitters(rows) for rows in played])
        starts = [appearances.starts(rows).filter(~pl.col("incomplete")) for rows in played]
        rated = [_rate_starts(*pair) for pair in zip(seasons, starts, strict=True)]
        happened = pl.concat(starts)
        if happened.height:
            lengths = _joined([features for _, features in rated])
            model.length = Length.fit(lengths, happened["batters"].to_numpy())
            model._fit_totals(_joined([model._sums(*pair) for pair in rated]), happened)
        return model

    def predict(self, history: History, asked: pl.DataFrame) -> pl.DataFrame:
        """Forecast plate appearances: each of `OUTCOMES`, and the standard errors of the wOBA.

        `asked` has the columns that `ratings` names, and the batters `faced` so far in his outing.
        """
        rated = ratings(history, asked)
        faced = _tiring(asked["faced"].to_numpy())
        found = {name: self._expected(name, rated, faced) for name in OUTCOMES}
        doubts = dict(zip(("pitcher_doubt", "batter_doubt"), rated.woba_doubt(), strict=True))
        records = {"pitcher_record": rated.pitcher_record, "batter_record": rated.batter_record}
        return pl.DataFrame(found | doubts | records)

    def predict_starts(self, history: History, asked: pl.DataFrame) -> pl.DataFrame:
        """Forecast starts: each of `TOTALS` as `NAME_forecast`, and `strikeout_chances`.

        `asked` has `game_date`, `game_type`, `pitcher_id`, `p_throws`, `team`, `park`, `at_home`,
        and the `lineup` as a list of ids. Average batters fill a lineup of fewer than nine.
        """
        sums = self._sums(*_rate_starts(history, asked))
        found = {f"{name}_forecast": self._total(name, sums) for name in TOTALS}
        chances = counts.chances(found["strikeouts_forecast"], self.shape)
        shape = pl.Array(pl.Float64, len(counts.COUNTS))
        return pl.DataFrame({name: values.round(6) for name, values in found.items()}).with_columns(
            strikeout_chances=pl.Series(chances.round(8), dtype=shape).arr.to_list()
        )

    def _expected(self, name: str, rated: Ratings, faced: Features) -> np.ndarray:
        """Return the outcome's mean. `faced` may have a leading axis, which the result then has."""
        weights, ceiling = self.outcomes[name], CEILINGS.get(name, 1.0)
        margin = logit(rated.league[name] / ceiling) + linear(weights, rated.features)
        tiring = sum(weights.get(term, 0.0) * values for term, values in faced.items())
        return ceiling * sigmoid(margin + tiring)

    def _sums(self, rated: Ratings, lengths: Features) -> Features:
        """Add up each start's plate appearances, by the chance that he is still in for each."""
        batters = self.length.predict(lengths)
        turns = np.arange(LONGEST_START)
        stays = sigmoid((batters[:, None] - turns - 0.5) / LENGTH_SCALE)
        stays *= (batters / stays.sum(axis=1))[:, None]

        def total(name: str) -> np.ndarray:
            by_turn = self._expected(name, rated, _tiring(turns[:, None]))
            by_turn = by_turn.reshape(LONGEST_START, len(batters), LINEUP)[turns, :, turns % LINEUP]
            return (stays * np.ascontiguousarray(by_turn.T)).sum(axis=1)

        sums = {name: total(name) for name in SUMMED}
        return sums | {"batters": batters, "runs": _runs(total("woba"), batters)}

    def _total(self, name: str, sums: Features) -> np.ndarray:
        if name not in self.totals:
            return sums[name]
        return sums[name] * np.exp(linear(self.totals[name], _against_usual(sums)))

    def _fit_outcomes(self, seasons: Sequence[History], turns: Sequence[pl.DataFrame]) -> None:
        rated = [ratings(*pair) for pair in zip(seasons, turns, strict=True)]
        happened, league = pl.concat(turns), _joined([each.league for each in rated])
        features = _joined([each.features for each in rated])
        del rated
        features |= _tiring(happened["faced"].to_numpy())
        for name, prior in _log5().items():
            ceiling = CEILINGS.get(name, 1.0)
            target = (happened[name].cast(pl.Float64).to_numpy() / ceiling).clip(0, 1)
            offset = logit(league[name] / ceiling)
            self.outcomes[name] = regression.fit(features, target, offset, "logit", prior, PENALTY)

    def _fit_totals(self, sums: Features, happened: pl.DataFrame) -> None:
        # Where the pitches have no scores, the runs that his results are worth stand in.
        worth = _runs(happened["woba"].to_numpy(), happened["batters"].to_numpy(), least=-np.inf)
        happened = happened.with_columns(
            pl.col("runs").cast(pl.Float64).fill_null(pl.Series(worth))
        )
        rates = _against_usual(sums)
        for name in USUAL_A_BATTER:
            own = {each: rates[each] for each in (name, "runs")}
            target, offset = happened[name].to_numpy(), np.log(sums[name])
            self.totals[name] = regression.fit(own, target, offset, "log", {}, TOTALS_PENALTY)
        strikeouts = happened["strikeouts"].to_numpy()
        self.shape = counts.fit_shape(self._total("strikeouts", sums), strikeouts)

    @property
    def feature_names(self) -> list[str]:
        named = {name for weights in self.outcomes.values() for name in weights}
        return sorted(named.union(self.length.feature_names) - {regression.INTERCEPT})

    def to_table(self) -> pl.DataFrame:
        weights = {f"{name} a batter": found for name, found in self.outcomes.items()}
        weights |= {f"{name} a start": found for name, found in self.totals.items()}
        rows = [(part, n, [w]) for part, found in weights.items() for n, w in found.items()]
        rows += [("length", name, array.tolist()) for name, array in self.length.arrays.items()]
        rows += [("length's features", name, []) for name in self.length.feature_names]
        rows.append(("chances", "shape", list(self.shape)))
        schema = {"part": pl.String(), "name": pl.String(), "values": pl.List(pl.Float64)}
        return pl.DataFrame(rows, schema, orient="row").sort("part", "name")

    @classmethod
    def from_table(cls, table: pl.DataFrame) -> Self:
        parts: dict[str, dict[str, list[float]]] = {"length": {}, "length's features": {}}
        for part, name, values in table.select("part", "name", "values").iter_rows():
            parts.setdefault(part, {})[name] = values

        def weights(unit: str) -> dict[str, Weights]:
            return {
                part.removesuffix(unit): {name: values[0] for name, values in found.items()}
                for part, found in parts.items()
                if part.endswith(unit)
            }

        arrays = {name: np.array(values) for name, values in parts["length"].items()}
        length = Length(sorted(parts["length's features"]), arrays)
        return cls(
            weights(" a batter"),
            length,
            weights(" a start"),
            counts.Shape(*parts["chances"]["shape"]),
        )


def _own_season(history: History) -> pl.DataFrame:
    return history.appearances.filter(pl.col("game_date").dt.year() == history.season)


def _of_hitters(turns: pl.DataFrame) -> pl.DataFrame:
    """Keep the finished turns, but not those of pitchers, who batted until 2021."""
    faced = turns.group_by(batter_id="pitcher_id").agg(pitched=pl.len())
    rows = turns.filter(batters=1).join(faced, on="batter_id", how="left", maintain_order="left")
    return rows.filter(pl.col("pitched").fill_null(0) < 2 * pl.len().over("batter_id"))


def _rate_starts(history: History, starts: pl.DataFrame) -> tuple[Ratings, Features]:
    """Rate each start's nine plate appearances, and give the features of its length."""
    nine = [pl.col("lineup").list.get(slot, null_on_oob=True) for slot in range(LINEUP)]
    asked = (
        starts.select(
            "game_date", "pitcher_id", "p_throws", "park", "at_home", batter_id=pl.concat_list(nine)
        )
        .explode("batter_id")
        .with_columns(stand=pl.lit(None, pl.String), started=True)
    )
    rated = ratings(history, asked)
    quality = {name: rated.features[name].reshape(-1, LINEUP).mean(axis=1) for name in QUALITY}
    return rated, workload(history, starts) | quality


def _tiring(faced: np.ndarray) -> Features:
    """Give the features of how far he is into his outing."""
    return {
        "first_batter": (faced == 0).astype(float),
        "times_round": faced.clip(0, 3 * LINEUP) / LINEUP,
        "second_time": (faced >= LINEUP).astype(float),
        "third_time": (faced >= 2 * LINEUP).astype(float),
    }


def _runs(woba: np.ndarray, batters: np.ndarray, least: float = 0.01) -> np.ndarray:
    """Turn the summed wOBA of some batters into runs, by linear weights."""
    above_average = (woba - RATES["woba"].usual * batters) / WOBA_A_RUN
    return np.maximum(RUNS_A_BATTER * batters + above_average, least)


def _against_usual(sums: Features) -> Features:
    return {n: np.log(sums[n] / sums["batters"] / usual) for n, usual in USUAL_A_BATTER.items()}


def _joined(parts: Sequence[Features]) -> Features:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
