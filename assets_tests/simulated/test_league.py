import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from deception_assets.catalog.simulated import store_league
from deception_assets.errors import InputError
from deception_assets.pitches.schema import PITCH_ORDER, SAVANT_SCHEMA
from deception_assets.sources.simulated import simulate
from deception_assets.store.folder import Store

c = pl.col
AT_BAT, HALF = ["game_pk", "at_bat_number"], ["game_pk", "inning", "inning_topbot"]
OUTS_MADE = c("events").is_in(["strikeout", "field_out", "sac_fly", "sac_bunt"]).cast(int) + 2 * (
    c("events") == "grounded_into_double_play"
)
RUNS = c("post_bat_score") - c("bat_score")


@pytest.fixture(scope="module")
def season(league):
    return league[2024]


@pytest.fixture(scope="module")
def turns(season):
    return season.pitches.drop_nulls("events")


def holds(rows, rule):
    return rows.select(rule.all()).item()


def test_a_seed_gives_one_league_however_many_dates_are_played(season):
    short = simulate(2024, teams=4, dates=3).pitches
    assert_frame_equal(short, season.pitches.head(short.height), check_exact=True)
    assert not short.equals(simulate(2024, teams=4, dates=3, seed=1).pitches)


def test_players_persist_and_levels_and_seasons_share_no_ids(league):
    lasting = ["pitcher_id", "role", "habit", "habit_pitch"]
    assert_frame_equal(league[2024].truth[lasting], league[2025].truth[lasting])
    minors = simulate(2024, teams=4, dates=1, level="aaa").pitches
    assert not set(minors["pitcher"]) & set(league[2024].truth["pitcher_id"])
    games = [set(rows["game_pk"]) for rows in (minors, *(s.pitches for s in league.values()))]
    assert len(set.union(*games)) == sum(map(len, games))


def test_counts_follow_from_the_calls(season):
    rows = season.pitches
    assert rows.schema == SAVANT_SCHEMA
    assert rows.equals(rows.sort(PITCH_ORDER))
    ball, strike = c("type") == "B", c("type") == "S"
    assert holds(rows, c("balls") == (ball.cum_sum() - ball).over(AT_BAT))
    assert holds(rows, c("strikes") == (strike.cum_sum() - strike).over(AT_BAT).clip(0, 2))
    third_strike = strike & (c("strikes") == 2) & (c("description") != "foul")
    ends = third_strike | ball & (c("balls") == 3) | c("description").str.starts_with("hit")
    assert holds(rows, ends == c("events").is_not_null())
    assert holds(rows, ends == (c("pitch_number") == pl.len().over(AT_BAT)))


def test_every_batter_is_out_on_base_or_home(turns):
    on_base = pl.sum_horizontal(c("on_1b", "on_2b", "on_3b").is_not_null())
    before = pl.int_range(pl.len()).over(HALF)
    assert holds(turns, c("outs_when_up") == (OUTS_MADE.cum_sum() - OUTS_MADE).over(HALF))
    assert holds(turns, before == c("outs_when_up") + on_base + (RUNS.cum_sum() - RUNS).over(HALF))
    halves = turns.group_by(HALF).agg(
        outs=OUTS_MADE.sum(), ahead=(c("post_bat_score") > c("fld_score")).last()
    )
    walk_off = (c("inning") >= 9) & (c("inning_topbot") == "Bot") & c("ahead")
    assert holds(halves, (c("outs") == 3) | walk_off)
    endings = turns.unique("game_pk", keep="last")
    assert holds(endings, (c("inning") >= 9) & (c("post_bat_score") != c("fld_score")))


def test_nine_bat_in_order_and_starters_start(season, turns):
    side = ["game_pk", "inning_topbot"]
    assert holds(turns, (c("batter") == c("batter").shift(9)).over(side))
    assert holds(turns, c("batter").n_unique().over(side) == 9)
    starters = season.truth.filter(role="starter")["pitcher_id"]
    assert set(turns.unique(side, keep="first")["pitcher"]) == set(starters)
    assert turns["fielder_2"].n_unique() == 2 * 4


def test_lines_add_up_to_the_games(season, turns):
    played = turns.select(OUTS_MADE.sum(), RUNS.sum(), pl.len()).row(0)
    assert season.lines["outs", "earned_runs", "batters_faced"].sum().row(0) == played


def test_the_flight_joins_the_release_to_the_plate(season):
    p = {name: values.to_numpy() for name, values in season.pitches.to_dict().items()}

    def time_at(y):
        return (-p["vy0"] - np.sqrt(p["vy0"] ** 2 - 2 * p["ay"] * (50 - y))) / p["ay"]

    start, end = time_at(p["release_pos_y"]), time_at(17 / 12)
    for axis in "xz":
        moved = p[f"v{axis}0"] * (end - start) + p[f"a{axis}"] * (end**2 - start**2) / 2
        np.testing.assert_allclose(p[f"release_pos_{axis}"] + moved, p[f"plate_{axis}"], atol=1e-3)
    speed = np.sqrt(sum((p[f"v{axis}0"] + p[f"a{axis}"] * start) ** 2 for axis in "xyz"))
    np.testing.assert_allclose(speed * 3600 / 5280, p["release_speed"], atol=0.01)
    assert np.corrcoef(p["pfx_z"], p["az"])[0, 1] > 0.9


def test_rates_are_like_baseball_s_and_follow_stuff(season, turns):
    assert 0.19 < (turns["events"] == "strikeout").mean() < 0.28
    assert 0.06 < (turns["events"] == "walk").mean() < 0.11
    assert 3.3 < 27 * season.lines["earned_runs"].sum() / season.lines["outs"].sum() < 5
    whiffs = season.pitches.group_by(pitcher_id="pitcher").agg(
        whiffs=(c("description") == "swinging_strike").mean()
    )
    rows = season.truth.join(whiffs, on="pitcher_id").join(season.lines, on="pitcher_id")
    assert rows.select(pl.corr("stuff", "whiffs")).item() > 0.6
    assert rows.select(pl.corr("stuff", c("earned_runs") / c("outs"))).item() < -0.2


def test_habits_are_planted_where_the_truth_says(season):
    last = c("pitch_type").shift().over(AT_BAT)
    rows = season.pitches.with_columns(
        last=last, whiffed=(c("description") == "swinging_strike").shift().over(AT_BAT)
    ).join(season.truth, left_on="pitcher", right_on="pitcher_id")
    runners = pl.any_horizontal(c("on_1b", "on_2b", "on_3b").is_not_null())
    for habit, when, pitch in [
        ("repeats_whiff", c("whiffed"), c("last")),
        ("follows", c("last") == c("habit_after"), c("habit_pitch")),
        ("runners_on", runners, c("habit_pitch")),
    ]:
        rate = rows.filter(when, habit=habit).select((c("pitch_type") == pitch).mean()).item()
        assert 0.85 < rate < 0.95
    plain = rows.filter("whiffed", habit="none")
    assert plain.select((c("pitch_type") == c("last")).mean()).item() < 0.4
    assert (season.truth["habit"] == "none").mean() >= 0.5


def test_simulated_and_real_data_never_share_a_folder(season):
    Store().admit(simulated=False)
    with pytest.raises(InputError, match="never mixes"):
        store_league(Store(), season)
