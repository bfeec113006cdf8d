"""The figures of docs/accuracy.md that are about tonight's starts and match-ups.

Usage: python benchmarks/matchups_accuracy.py STRIKEOUT_LINES.csv [--trials]
The data folder has `start_forecasts` built for 2024 and 2026, each with the season before it.
The lines are a yardstick, and no model reads them. With --trials, it also tries inputs that the
model leaves out, which takes `pitch_grades` of 2024 to 2026, and 2025's `plate_appearances` of
Triple-A.
"""

import sys

import numpy as np
import polars as pl
from scipy import optimize, stats

from deception_assets.catalog.grades import pitch_grades
from deception_assets.catalog.matchups import (
    RECORDS,
    matchup_history,
    matchup_model,
    plate_appearances,
    start_forecasts,
)
from deception_assets.catalog.pitches import season_pitches
from deception_assets.matchups import lineups, record, regression
from deception_assets.matchups.batters import FAMILY_OF
from deception_assets.matchups.history import History
from deception_assets.matchups.model import MatchupModel
from deception_assets.matchups.regression import logit, sigmoid
from deception_assets.pitches.measures import IS_MISS, IS_SWING
from deception_assets.pitches.vocabulary import FAMILIES
from deception_assets.season.reader import Season

DRAWS = 2000
TRIPLE_A_SEASON = 2025


def opened(year: int) -> tuple[Season, History, MatchupModel]:
    season = Season.open(start_forecasts, year)
    model = season.model(matchup_model)
    assert model.record.through.year < year
    return season, matchup_history(year, season.inputs(RECORDS)), model


def interval(losses: np.ndarray, root: bool = False, digits: int = 3) -> str:
    """Give the mean, or its root, with a 95% bootstrap interval."""
    rng = np.random.default_rng(0)
    means = np.array(
        [losses.mean(), *(rng.choice(losses, len(losses)).mean() for _ in range(DRAWS))]
    )
    means = np.sqrt(means) if root else means
    low, high = np.quantile(means[1:], [0.025, 0.975])
    return f"{means[0]:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def log_losses(happened: np.ndarray, chances: np.ndarray) -> np.ndarray:
    return -np.log(np.where(happened, chances, 1 - chances))


def turns_of(history: History, model: MatchupModel) -> pl.DataFrame:
    """Return the regular season's plate appearances, with each forecast as `NAME_forecast`."""
    own = pl.col("game_date").dt.year() == history.season
    turns = history.appearances.filter(own, game_type="R", batters=1)
    return turns.hstack(model.predict(history, turns).select(pl.all().name.suffix("_forecast")))


def whole_season(year: int) -> None:
    season, history, model = opened(year)
    starts = season.read(start_forecasts).filter(game_type="R").collect()
    print(year, model.record.trained_on, record.misses(starts), record.calibration(starts))
    for name in ("strikeouts", "batters"):
        errors = (starts[name] - starts[f"{name}_forecast"]).drop_nulls().to_numpy()
        print(name, interval(errors**2, root=True))
    turns, log5 = turns_of(history, model), turns_of(history, MatchupModel())
    for name in ("strikeouts", "walks", "hit_batters", "home_runs"):
        ours, simple = (
            log_losses(rows[name].to_numpy(), rows[f"{name}_forecast"].to_numpy()).mean()
            for rows in (turns, log5)
        )
        print(f"{name}: log loss {ours:.4f}, log5 {simple:.4f}, of {turns.height:,}")
    for name in ("strikeouts", "walks", "woba"):
        tenth = (pl.col(f"{name}_forecast").rank("ordinal") - 1) * 10 // pl.len()
        means = turns.group_by(tenth=tenth).agg(pl.mean(f"{name}_forecast", name)).sort("tenth")
        for column in means.drop("tenth"):
            print(f"{column.name:>20}", *(f"{value:.3f}" for value in column))


def against_lines(year: int, path: str) -> None:
    season, history, model = opened(year)
    lines = pl.read_csv(path, try_parse_dates=True)
    starts = season.read(start_forecasts).drop_nulls("strikeouts").collect()
    starts = record.with_own_averages(starts).join(lines, on=["game_date", "pitcher_id"])
    happened, line = starts["strikeouts"].to_numpy(), starts["line"].to_numpy()
    usual = model.predict_starts(history, starts.with_columns(lineups.usual_nines(history, starts)))

    def poisson_mean(line: float, over: float) -> float:
        return optimize.brentq(lambda mean: stats.poisson.sf(int(line), mean) - over, 0.1, 20)

    def ours(forecasts: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        over = record.chance_of_at_least(pl.col("line").cast(int) + 1)
        chances = forecasts.with_columns(starts["line"]).select(over).to_series()
        return forecasts["strikeouts_forecast"].to_numpy(), chances.to_numpy()

    average = starts["strikeouts_average"].to_numpy()
    books = np.array([poisson_mean(*row) for row in starts["line", "p_over"].rows()])
    rivals = {
        "the lines": (books, starts["p_over"].to_numpy()),
        "posted lineups": ours(starts),
        "the usual nine": ours(usual),
        "his padded average": (average, stats.poisson.sf(line.astype(int), average)),
    }
    print(f"{year}: {starts.height} starts with a line", record.calibration(starts))
    yardstick = log_losses(happened > line, rivals["the lines"][1])
    for name, (mean, over) in rivals.items():
        losses, squares = log_losses(happened > line, over), (mean - happened) ** 2
        print(f"{name}: RMSE {interval(squares, root=True)}, log loss {interval(losses, digits=4)}")
        print(f"  less the lines': squared error {interval(squares - (books - happened) ** 2)},")
        print(f"  log loss {interval(losses - yardstick, digits=4)}")


def pitch_type_edge(season: Season, history: History, turns: pl.DataFrame) -> np.ndarray:
    """Weigh the batter's extra misses against each family by how much the pitcher throws it."""
    family = pl.col("pitch_type").replace_strict(FAMILY_OF, default=None)
    pitches = season.history(season_pitches).select(
        "game_date",
        family.alias("family"),
        swing=IS_SWING.cast(int),
        miss=IS_MISS,
        pitcher_id="pitcher",
        batter_id="batter",
    )
    pitches = pitches.drop_nulls().collect()
    usual = (pl.sum("miss") / pl.sum("swing")).over("family")
    pitches = pitches.with_columns(thrown=1, extra=pl.col("miss") - pl.col("swing") * usual)

    def by_family(who: str, name: str) -> np.ndarray:
        columns = {each: pl.col(name) * (pl.col("family") == each) for each in FAMILIES}
        return history.sums(pitches.select(who, "game_date", **columns), turns, [who], [300])[
            0
        ].to_numpy()

    thrown, swings, extra = (
        by_family("pitcher_id", "thrown"),
        by_family("batter_id", "swing"),
        by_family("batter_id", "extra"),
    )
    overall = extra.sum(axis=1, keepdims=True) / (swings.sum(axis=1, keepdims=True) + 60)
    particular = (extra - swings * overall) / (swings + 150)
    return (particular * thrown).sum(axis=1) / (thrown.sum(axis=1) + 50)


def graded(column: str):
    def above_average(season: Season, history: History, turns: pl.DataFrame) -> np.ndarray:
        grades = season.history(pitch_grades).select("pitcher_id", "game_date", column).drop_nulls()
        rows = grades.with_columns((pl.col(column) - pl.mean(column)) / 100, n=1).collect()
        (sums,) = history.sums(rows, turns, ["pitcher_id"], [45])
        return (sums[column] / (sums["n"] + 30)).to_numpy()

    return above_average


def triple_a_edge(season: Season, history: History, turns: pl.DataFrame) -> np.ndarray:
    """Give his strikeouts above Triple-A's rate, as far as he is still new to MLB."""
    minors = Season(season.plan.at("aaa"), TRIPLE_A_SEASON).read(plate_appearances)
    extra = pl.col("strikeouts") - pl.col("batters") * pl.sum("strikeouts") / pl.sum("batters")
    rows = minors.select("pitcher_id", "game_date", "batters", extra=extra).collect()
    (below,) = history.sums(rows, turns, ["pitcher_id"], [300])
    known = below["batters"] + turns["pitcher_record_forecast"]
    return (below["extra"] / (known + 80)).to_numpy()


def trial(name: str, feature, learn: int, test: int) -> None:
    """Fit one more input's weight on one season, and say what it saves on a later one."""
    found = {}
    for year in (learn, test):
        season, history, model = opened(year)
        turns = turns_of(history, model)
        margin = logit(turns["strikeouts_forecast"].to_numpy())
        found[year] = feature(season, history, turns), turns["strikeouts"].to_numpy(), margin
    values, happened, margin = found[learn]
    weight = regression.fit({name: values}, happened, margin, "logit", {}, 0.01)[name]
    values, happened, margin = found[test]
    with_it = margin + weight * (values - found[learn][0].mean())
    saved = log_losses(happened, sigmoid(margin)) - log_losses(happened, sigmoid(with_it))
    print(f"{name}: weight {weight:.2f} from {learn} saves {saved.mean():.5f}", end=" ")
    print(f"± {1.96 * saved.std() / len(saved) ** 0.5:.5f} of a strikeout's log loss in {test}")


if __name__ == "__main__":
    pl.Config.set_float_precision(3)
    if "--trials" in sys.argv:
        trial("pitch types", pitch_type_edge, 2024, 2026)
        trial("Triple-A", triple_a_edge, 2025, 2026)
        for grade in ("stuff_plus", "pitching_plus", "stuff_runs_plus"):
            trial(grade, graded(grade), 2025, 2026)
    else:
        whole_season(2024)
        against_lines(2026, sys.argv[1])
