import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from assets_tests.forecast import league
from deception_assets.forecast.features import GRADES
from deception_assets.forecast.lines import combine_lines
from deception_assets.forecast.model import forecast_season, forecast_seasons
from deception_assets.forecast.pairs import back_to_back
from deception_assets.forecast.study import run_study

LINES = league.lines(*range(2015, 2020))
TRUTH = 4.2 + league.talent()


def error(guess):
    return float(np.sqrt(np.mean((guess.to_numpy() - TRUTH) ** 2)))


def grades(*seasons):
    frames = (pl.DataFrame({"pitcher_id": range(1, 401), "season": s}) for s in seasons)
    perfect = dict.fromkeys(GRADES, pl.Series(100 - 10 * league.talent()))
    return pl.concat(frame.with_columns(n_pitches=1000, **perfect) for frame in frames)


def test_it_finds_planted_talent_better_than_fra():
    rows = forecast_season(LINES, 2019)
    assert error(rows["era_forecast"]) < 0.22 < error(rows["fra"])


def test_intervals_cover_four_in_five_of_each_role():
    rows = forecast_season(LINES, 2019)
    futures = pl.concat(rows.with_columns(next=league.lines(s)["era"]) for s in range(2020, 2025))
    inside = pl.col("next").is_between("era_forecast_low", "era_forecast_high")
    assert futures.group_by("role").agg(inside.mean())["next"].is_between(0.75, 0.85).all()


def test_later_seasons_change_nothing():
    walked = forecast_seasons(LINES, grades(*range(2015, 2020))).filter(season=2017)
    alone = forecast_season(LINES.filter(pl.col("season") <= 2017), 2017, grades(2015, 2016, 2017))
    assert_frame_equal(walked, alone, check_exact=True)


def test_it_is_centred_on_the_league():
    rows = forecast_season(league.lines(2017, 2018, 2019, level=5.5), 2019)
    assert rows["era_forecast"].mean() == pytest.approx(5.5, abs=0.1)


def test_grades_are_used_once_there_are_seasons_to_learn_from():
    plain = forecast_season(LINES, 2019)
    assert_frame_equal(forecast_season(LINES, 2019, grades(2019)), plain)
    graded = forecast_season(LINES, 2019, grades(2017, 2018, 2019))
    assert set(graded["method"]) == {"model with pitch grades"}
    assert error(graded["era_forecast"]) < 0.95 * error(plain["era_forecast"])


def test_a_lone_season_falls_back_to_fra_and_says_so():
    rows = forecast_season(LINES, 2015)
    assert rows["era_forecast"].to_list() == pytest.approx(rows["fra"].to_list(), abs=1e-4)
    assert set(rows["method"]) == {"FRA: no earlier season to learn from"}
    no_contact = forecast_season(combine_lines(2015, league.official(2015)), 2015)
    assert set(no_contact["method"]) == {"kwERA: no earlier season to learn from"}


@pytest.mark.parametrize("earlier", [(), (2017, 2018)])
def test_one_perfect_inning_is_forecast_near_the_league(earlier):
    official = league.official(2019)
    cameo = official.head(1).with_columns(
        pitcher_id=999, games=1, games_started=0, outs=3, earned_runs=0, batters_faced=3,
        strikeouts=3, walks=0, hit_batters=0, home_runs=0,
    )  # fmt: skip
    now = combine_lines(2019, pl.concat([official, cameo], how="vertical_relaxed"))
    lines = pl.concat([*(league.lines(season) for season in earlier), now])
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
