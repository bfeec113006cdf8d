import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from assets_tests.forecast import league
from deception_assets.errors import InputError
from deception_assets.forecast.columns import FORECAST_COLUMNS, FORECASTS
from deception_assets.forecast.lines import combine_lines
from deception_assets.forecast.model import ForecastModel
from deception_assets.forecast.pairs import back_to_back
from deception_assets.forecast.study import run_study

LINES = league.lines(*range(2015, 2020))
FROM_ANY_LINE = [n for n in FORECAST_COLUMNS if not n.startswith(("sv_", "era_from_grades"))]
TRUTH = 4.2 + league.talent()


def error(guess):
    return float(np.sqrt(np.mean((guess.to_numpy() - TRUTH) ** 2)))


def forecast_season(lines, season):
    known = lines.filter(pl.col("season") <= season)
    return ForecastModel().fit(known).predict(known)


@pytest.fixture(scope="module")
def model():
    return ForecastModel().fit(LINES)


def test_it_finds_planted_talent_better_than_fra(model):
    rows = model.predict(LINES)
    assert error(rows["era_forecast"]) < 0.22 < error(rows["fra"])


@pytest.mark.parametrize(
    ("name", "level", "slope"), [("k_pct", 0.23, -0.06), ("bb_pct", 0.08, 0.02)]
)
def test_it_finds_planted_rates_twice_as_well_as_one_season_does(model, name, level, slope):
    rows, truth = model.predict(LINES), level + slope * league.talent()
    assert 2 * (rows[f"{name}_forecast"] - truth).abs().mean() < (rows[name] - truth).abs().mean()


def test_whip_is_that_of_the_planted_walks_and_hits(model):
    truth = 4.25 * (0.30 + 0.045 * league.talent())
    assert (model.predict(LINES)["whip_forecast"] - truth).abs().mean() < 0.05


@pytest.mark.parametrize("name", FORECASTS)
def test_intervals_cover_four_in_five_of_each_role(model, name):
    rows = model.predict(LINES)
    futures = pl.concat(rows.with_columns(next=league.lines(s)[name]) for s in range(2020, 2025))
    inside = pl.col("next").is_between(f"{name}_forecast_low", f"{name}_forecast_high")
    assert futures.group_by("role").agg(inside.mean())["next"].is_between(0.75, 0.85).all()


def test_fitting_again_keeps_nothing_of_later_seasons():
    known = LINES.filter(pl.col("season") <= 2016)
    refitted = ForecastModel().fit(LINES).fit(known).predict(known)
    assert_frame_equal(refitted, forecast_season(LINES, 2016), check_exact=True)


def test_seasons_are_lagged_by_year():
    lines = pl.concat([league.lines(2018, 2019, level=5), league.lines(2024, level=4)])
    assert forecast_season(lines, 2024)["era_forecast"].mean() == pytest.approx(4, abs=0.1)


def test_an_unfinished_season_teaches_nothing():
    unfinished = ForecastModel().fit(LINES.with_columns(final=pl.col("season") < 2019))
    assert unfinished.training_pairs == 3 * league.PITCHERS


def test_a_planted_park_is_in_the_forecast_and_out_of_the_neutral_one():
    lines = league.lines(*range(2015, 2020), coors=1.0)
    rows = forecast_season(lines, 2019).with_columns(truth=TRUTH)
    means = rows.group_by(coors=pl.col("team") == "COL").agg(
        park=(pl.col("era_forecast") - pl.col("era_forecast_neutral")).mean(),
        bias=(pl.col("era_forecast_neutral") - pl.col("truth")).mean(),
    )
    others, colorado = means.sort("coors").iter_rows(named=True)
    assert colorado["park"] - others["park"] == pytest.approx(1, abs=0.25)
    assert colorado["bias"] == pytest.approx(others["bias"], abs=0.1)


def test_the_table_gives_back_the_model_and_one_pitcher_is_forecast_as_in_his_league(model):
    stored = ForecastModel.from_table(model.to_table())
    assert stored == model
    alone = stored.predict(LINES.filter(pitcher_id=7))
    assert_frame_equal(alone, model.predict(LINES).filter(pitcher_id=7))


def test_a_pitcher_alone_in_seasons_that_the_model_never_saw_is_judged_by_its_last_league(model):
    best = int(league.talent().argmin()) + 1
    his = pl.concat(
        combine_lines(s, league.official(s).filter(pitcher_id=best)) for s in (2023, 2024)
    )
    assert his["fip"].count() == 0  # his own ERA is not a league's
    assert model.predict(his)["era_forecast"].item() == pytest.approx(TRUTH.min(), abs=0.6)


def test_an_input_that_training_lacked_is_ignored(model):
    assert "xera" not in model.feature_names and "k_pct" in model.feature_names
    given = model.predict(LINES.with_columns(xera=pl.col("era")))
    assert_frame_equal(
        given.select(FORECAST_COLUMNS), model.predict(LINES).select(FORECAST_COLUMNS)
    )


def test_a_blank_input_is_named_and_estimated_and_an_absent_column_is_refused(model):
    assert model.predict(LINES)["missing_inputs"].count() == 0
    rows = model.predict(LINES.with_columns(avg_exit_velocity=pl.lit(None, pl.Float64)))
    assert set(rows["missing_inputs"]) == {"avg_exit_velocity"}
    assert error(rows["era_forecast"]) < 0.25
    with pytest.raises(InputError, match="the columns bb_pct"):
        model.predict(LINES.drop("bb_pct"))


def cameo(**changes):
    """The league of 2019 and pitcher 999, who threw an inning."""
    official = league.official(2019)
    line = {
        "pitcher_id": 999, "games": 1, "games_started": 0, "outs": 3, "earned_runs": 0,
        "batters_faced": 3, "strikeouts": 3, "walks": 0, "hit_batters": 0, "home_runs": 0,
        "hits": 0,
    }  # fmt: skip
    his = official.head(1).with_columns(**{k: pl.lit(v) for k, v in (line | changes).items()})
    return combine_lines(2019, pl.concat([official, his], how="vertical_relaxed"))


@pytest.mark.parametrize(
    ("position", "strikeouts", "method"),
    [("C", 3, "none: a position player"), (None, 0, "none: probably a position player"),
     ("P", 0, "model"), ("TWP", 0, "model"), (None, 3, "model")],
)  # fmt: skip
def test_a_position_player_gets_no_forecast(model, position, strikeouts, method):
    his = model.predict(cameo(position=position, strikeouts=strikeouts)).tail(1)
    assert his["method"].item() == method
    assert set(his.select(FROM_ANY_LINE).count().row(0)) == {method == "model"}


def test_a_rookies_triple_a_record_counts_and_a_veterans_does_not(model):
    lines = pl.concat([LINES.filter(pl.col("season") < 2019), cameo(strikeouts=1)])

    def forecast(strikeouts, season=2019):
        minors = (
            league.official(season)
            .head(2)
            .with_columns(
                pitcher_id=pl.Series([1, 999]), batters_faced=500, strikeouts=strikeouts, walks=40
            )
        )
        rows = model.predict(lines, combine_lines(season, minors, level="aaa"))
        return rows.filter(pl.col("pitcher_id").is_in([1, 999]))

    plain = model.predict(lines).filter(pl.col("pitcher_id").is_in([1, 999]))
    weak, par, strong = forecast(80), forecast(138), forecast(200)
    assert strong["method"].to_list() == ["model", "model with Triple-A"]
    assert_frame_equal(strong.head(1), plain.head(1))
    assert weak["era_forecast"][1] > plain["era_forecast"][1] > strong["era_forecast"][1]
    # 27.6% in Triple-A is this league's 23%.
    assert par["k_pct_forecast"][1] == pytest.approx(0.23, abs=0.005)
    assert_frame_equal(forecast(200, season=2020), plain)


def test_luck_is_what_an_era_hides_and_not_the_era_again(model):
    rows = model.predict(LINES).with_columns(truth=TRUTH)
    assert abs(rows.select(pl.corr("luck", "era")).item()) < 0.5
    surprise = rows.group_by("trade").agg((pl.col("truth") - pl.col("era_implied")).mean())
    found = dict(surprise.rows())
    assert found["buy low"] < -0.2 and found["sell high"] > 0.2
    assert (rows.filter(trade="buy low")["expected_change"] < 0).all()
    assert (rows.filter(trade="sell high")["expected_change"] > 0).all()


def test_it_is_centred_on_the_league():
    rows = forecast_season(league.lines(2017, 2018, 2019, level=5.5), 2019)
    assert rows["era_forecast"].mean() == pytest.approx(5.5, abs=0.1)


def test_a_lone_season_falls_back_to_fra_and_says_so():
    rows = forecast_season(LINES, 2015)
    era, fra = (np.average(rows[name], weights=rows["outs"]) for name in ("era", "fra"))
    assert rows["era_forecast"].to_list() == pytest.approx(list(rows["fra"] + era - fra), abs=1e-3)
    assert set(rows["method"]) == {"FRA: no earlier season to learn from"}
    no_contact = forecast_season(combine_lines(2015, league.official(2015)), 2015)
    assert set(no_contact["method"]) == {"kwERA: no earlier season to learn from"}


@pytest.mark.parametrize("level", [3.4, 5.0])
def test_a_formula_finds_luck_of_both_kinds_whatever_the_leagues_level(level):
    trades = forecast_season(league.lines(2019, level=level), 2019)["trade"].drop_nulls()
    assert len(trades) > 100 and 0.35 < (trades == "buy low").mean() < 0.65


@pytest.mark.parametrize("earlier", [(), (2017, 2018)])
def test_one_perfect_inning_is_forecast_near_the_league(earlier):
    lines = pl.concat([*(league.lines(season) for season in earlier), cameo()])
    assert 3.4 < forecast_season(lines, 2019)["era_forecast"][-1] < 5


def test_one_teams_table_is_judged_against_the_last_league():
    best = league.official(2019).filter(pl.Series(league.talent() < -0.7))
    lines = pl.concat([league.lines(2016, 2017, 2018), combine_lines(2019, table=best)])
    assert 3.1 < forecast_season(lines, 2019)["era_forecast"].mean() < 3.7


def test_lines_without_an_out_yet_are_forecast_from_earlier_seasons():
    opening = combine_lines(2020, league.official(2020).head(2).with_columns(outs=0))
    assert forecast_season(pl.concat([LINES, opening]), 2020)["era_forecast"].count() == 2


def test_the_study_recovers_a_planted_formula():
    noise = pl.Series(np.random.default_rng(1).normal(0, 0.05, 134 * 4))
    pairs = back_to_back(LINES).with_columns(next_era=pl.col("fra") + noise)
    figures = {row[:3]: row[3] for row in run_study(pairs).rows()}
    assert figures["refit", "k_bb_pct", "coefficient"] == pytest.approx(-8.339, abs=0.15)
    assert figures["accuracy", "fra", "rmse"] == pytest.approx(0.05, abs=0.005)
    assert figures["validation", "10-fold, 5 times", "rmse"] == pytest.approx(0.05, abs=0.005)
    assert figures["inputs", "avg_launch_angle", "vif"] == pytest.approx(1, abs=0.03)
    assert figures["stickiness", "avg_launch_angle", "r2"] < 0.02
    assert figures["inputs", "k_bb_pct", "importance"] > 10 * figures["inputs", "age", "importance"]


def test_a_season_in_progress_makes_no_pairs():
    unfinished = LINES.with_columns(final=pl.col("season") < 2019)
    assert set(back_to_back(unfinished)["season"]) == {2015, 2016, 2017}
