"""The parts of the forecasts, each against a value worked out separately or a planted truth."""

from datetime import date

import numpy as np
import polars as pl
import pytest
import xgboost as xgb
from scipy import stats
from sklearn.linear_model import LogisticRegression

from deception_assets.matchups import appearances, counts, length, record, regression
from deception_assets.matchups.history import History
from deception_assets.pitches.clean import clean_pitches


@pytest.fixture(scope="module")
def turns(league):
    return appearances.plate_appearances(clean_pitches(league[2025].pitches.lazy()).lazy())


def test_outings_add_up_to_the_simulators_own_lines(turns, league):
    names = ["outs", "strikeouts", "walks", "home_runs"]
    ours = (
        appearances.outings(turns)
        .group_by("pitcher_id")
        .agg(pl.sum(*names, "batters", "runs", "started"))
    )
    both = ours.join(league[2025].lines, on="pitcher_id", suffix="_true")
    assert both.height == league[2025].lines.height
    for name, truth in {n: f"{n}_true" for n in names}.items():
        assert both[name].to_list() == both[truth].to_list()
    assert both["batters"].to_list() == both["batters_faced"].to_list()
    assert both["started"].to_list() == both["games_started"].to_list()
    # The simulator follows each runner, and charges his run to the pitcher who let him on.
    starters = both.filter(pl.col("started") > 0)
    assert (starters["runs"] - starters["earned_runs"]).abs().sum() <= 0.02 * starters["runs"].sum()


def test_an_export_of_strikeouts_alone_is_nobodys_record(league):
    only = league[2025].pitches.filter(events="strikeout")
    kept = appearances.plate_appearances(clean_pitches(only.lazy()).lazy())
    assert kept.height < 0.02 * only.height


def test_sums_leave_out_the_day_itself_and_halve_with_age():
    days = [date(2024, 9, 30), date(2025, 4, 1), date(2025, 4, 11), date(2025, 4, 11)]
    rows = pl.DataFrame({"who": [1, 1, 1, 2], "game_date": days, "x": [256, 8, 100, 7]})
    asked = pl.DataFrame({"who": [1, 2, None, 1], "game_date": [days[2]] * 3 + [days[1]]})
    (sums,) = History(2025, pl.DataFrame()).sums(rows, asked, ["who"], [10])
    winter = 265 + 91 - 274  # from the 274th day of one year to the 91st of the next
    carried = 256 * 0.5 ** (winter / 10)
    assert sums["x"].to_list() == pytest.approx([(carried + 8) / 2, 0, 0, carried])


def test_a_line_adds_only_what_the_stored_pitches_lack(turns, league):
    him = turns["pitcher_id"].mode().min()
    line = league[2025].lines.filter(pitcher_id=him).lazy()
    faced = line.collect()["batters_faced"].item()
    half = turns.filter(pitcher_id=him).head(faced // 2)
    lacking = [
        History.of(2026, [rows.lazy()], {2025: line, 2026: line}).unstored["batters_faced"].sum()
        for rows in (turns, half)
    ]
    assert lacking == pytest.approx([0, faced - faced // 2])


def test_the_regression_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(3000, 2))
    target = rng.random(3000) < regression.sigmoid(values @ [1, -0.5] - 1)
    ours = regression.fit(
        {"a": values[:, 0], "b": values[:, 1]}, target, np.zeros(3000), "logit", {}, 5
    )
    peer = LogisticRegression(C=1 / 5, fit_intercept=False, tol=1e-10)
    peer.fit(np.column_stack([np.ones(3000), values]), target)
    assert list(ours.values()) == pytest.approx(peer.coef_[0], abs=1e-4)


def test_the_trees_predict_as_xgboost_does():
    rng = np.random.default_rng(0)
    features = {
        name: rng.integers(0, 9, 400).astype(float) for name in ("a", "b", "league_batters")
    }
    values = np.column_stack(list(features.values()))
    above = features["a"] * (features["b"] > 4) + rng.normal(size=400)
    fitted = length.Length.fit(features, features["league_batters"] + above)
    booster = xgb.train(length.TREE_PARAMS, xgb.DMatrix(values, above), length.ROUNDS)
    assert fitted._trees(values) == pytest.approx(booster.inplace_predict(values), abs=1e-3)
    assert np.corrcoef(fitted._network(values), above)[0, 1] > 0.7


def test_the_chances_have_their_mean_and_can_be_the_poissons():
    means = np.array([0.4, 4.8, 9.0])
    poisson = stats.poisson.pmf(counts.COUNTS, means[:, None])
    assert counts.chances(means, counts.Shape()) == pytest.approx(poisson, abs=2e-4)
    assert counts.chances(means, counts.Shape(0.5, 0.04)) @ counts.COUNTS == pytest.approx(means)
    binomial = np.random.default_rng(0).binomial(22, 0.22, 5000)  # narrower than a Poisson
    mean = np.full(5000, 22 * 0.22)
    fitted = counts.chances(mean[:1], counts.fit_shape(mean, binomial))[0]
    assert fitted == pytest.approx(stats.binom.pmf(counts.COUNTS, 22, 0.22), abs=0.008)


def test_a_season_of_biased_forecasts_is_noticed():
    rng = np.random.default_rng(0)
    happened = {name: rng.poisson(5, 2000) for name in record.TOTALS}
    starts = pl.LazyFrame(happened | {f"{name}_forecast": 5.0 for name in happened})
    assert record.biases(starts).is_empty()
    assert record.biases(starts.with_columns(walks_forecast=6.0))["total"].to_list() == ["walks"]
