"""Playing time, the user's depth chart and the draft's prices, on a league with planted truths."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from assets_tests.forecast import league
from deception_assets.calibration.shipped import shipped_model
from deception_assets.forecast.columns import COUNTS
from deception_assets.forecast.lines import combine_lines
from deception_assets.forecast.model import ForecastModel
from deception_assets.forecast.values import with_values

STARTER, CLOSER, RELIEVER = 1, 2, 3
HEALTHY = 0.85  # the chance that he pitches at all; he then throws 60% to 100% of a full load


def official(season):
    rng, rows = np.random.default_rng([season, 2]), league.official(season)
    load = pl.Series(rng.uniform(0.6, 1, rows.height))
    rows = rows.with_columns((pl.col(*COUNTS, "hits") * load).round().cast(pl.Int32))
    closes = (rows["pitcher_id"] % 12 == CLOSER).to_numpy()
    innings = rows["outs"].to_numpy() / 3
    rows = rows.with_columns(
        wins=rng.poisson(0.06 * innings), saves=rng.poisson(np.where(closes, 0.5 * innings, 0))
    )
    return rows.filter(pl.Series(rng.random(rows.height) < HEALTHY) | (pl.col("pitcher_id") <= 3))


def lines(*seasons):
    return pl.concat(combine_lines(season, official(season)) for season in seasons)


LINES = lines(2015, 2016, 2017, 2018)


@pytest.fixture(scope="module")
def model():
    return ForecastModel().fit(LINES)


@pytest.fixture(scope="module")
def rows(model):
    return model.predict(LINES)


def his(rows, pitcher):
    return rows.row(by_predicate=pl.col("pitcher_id") == pitcher, named=True)


def charted(model, pitcher, **given):
    return model.predict(LINES, depth_chart=pl.DataFrame({"pitcher_id": pitcher, **given}))


def test_totals_allow_for_missed_time(rows):
    expected = HEALTHY * 0.8
    starters = rows.filter(role="starter").mean().row(0, named=True)
    assert starters["ip_forecast"] == pytest.approx(160 * expected, rel=0.05)
    assert starters["gs_forecast"] == pytest.approx(30 * expected, rel=0.05)
    assert starters["w_forecast"] == pytest.approx(0.06 * 160 * expected, rel=0.08)
    assert starters["so_forecast"] == pytest.approx(0.23 * 4.25 * 160 * expected, rel=0.06)
    closers = rows.filter(pl.col("pitcher_id") % 12 == CLOSER, pl.col("ip") > 0)
    assert closers["sv_forecast"].mean() == pytest.approx(0.5 * 55 * expected, rel=0.15)
    assert his(rows, RELIEVER)["sv_forecast"] < 1


def test_the_innings_interval_covers_four_in_five(rows):
    inside = []
    for season in (2021, 2022, 2023):
        later = rows.join(lines(season), on="pitcher_id", how="left", suffix="_next")
        innings = later["ip_next"].fill_null(0)
        inside.append(
            innings.is_between(later["ip_forecast_low"], later["ip_forecast_high"]).mean()
        )
    assert 0.75 < np.mean(inside) < 0.85


def test_one_who_missed_the_season_is_forecast_from_earlier_ones(rows):
    before, now = (set(LINES.filter(season=s)["pitcher_id"]) for s in (2017, 2018))
    assert set(rows["pitcher_id"]) == before | now
    missed = rows.filter(ip=0)
    truth = 4.2 + league.talent()[missed["pitcher_id"] - 1]
    assert missed.height == len(before - now) and missed["team"].null_count() == 0
    assert np.corrcoef(missed["era_forecast"], truth)[0, 1] > 0.7


def test_nobody_is_taken_to_have_missed_a_season_that_only_part_of_the_league_has(model):
    part = combine_lines(2019, table=official(2019).head(20))
    assert model.predict(pl.concat([LINES, part])).height == 20


def test_a_lone_season_is_not_read_as_years_of_absence(model, rows):
    alone = model.predict(LINES.filter(season=2018))
    assert alone["ip_forecast"].mean() == pytest.approx(
        rows.filter(pl.col("ip") > 0)["ip_forecast"].mean(), rel=0.05
    )


def test_lines_counted_from_some_of_the_games_stand_for_all_of_them(model):
    def innings(share):
        counts = (pl.col(*COUNTS, "hits") * share).round().cast(pl.Int32)
        part = combine_lines(2019, official(2019).with_columns(counts))
        return model.predict(part.with_columns(line_source=pl.lit("pitches")))["ip_forecast"].sum()

    assert innings(0.4) == pytest.approx(innings(0.8), rel=0.05)


def test_lines_without_saves_give_none_and_every_other_total(model):
    rows = model.predict(LINES.with_columns(saves=pl.lit(None, pl.Int32)))
    assert rows["sv_forecast"].count() == 0
    assert rows["w_forecast"].count() == rows["ip_forecast"].count() == rows.height


def test_given_innings_scale_his_totals_and_touch_nobody_else(model, rows):
    changed, was = charted(model, STARTER, ip=180), his(rows, STARTER)
    now = his(changed, STARTER)
    assert (now["ip_forecast"], now["from_depth_chart"]) == (180, "innings")
    assert now["so_forecast"] / 180 == pytest.approx(was["so_forecast"] / was["ip_forecast"], 0.01)
    assert now["ip"] == was["ip"]
    others = pl.col("pitcher_id") != STARTER
    assert_frame_equal(changed.filter(others), rows.filter(others))
    out = his(charted(model, STARTER, ip=0), STARTER)
    assert {out[f"{n}_forecast{e}"] for n in ("ip", "so", "w") for e in ("", "_high")} == {0}


def test_a_given_role_brings_its_innings_starts_and_saves(model):
    starter = his(charted(model, CLOSER, role="starter"), CLOSER)
    assert starter["role"] == "starter" and starter["ip_forecast"] >= 110
    assert 5 < starter["ip_forecast"] / starter["gs_forecast"] < 6 and starter["sv_forecast"] < 1
    club = LINES.filter(pitcher_id=CLOSER)["team"][-1]
    rows = charted(model, STARTER, role="closer", team=club)
    new, old = his(rows, STARTER), his(rows, CLOSER)
    assert new["gs_forecast"] == 0 and new["sv_forecast"] > 20 and new["ip_forecast"] <= 75
    assert old["sv_forecast"] < 4 and old["from_depth_chart"] == "another closes"


def test_a_given_club_brings_its_park():
    lines = league.lines(*range(2015, 2020), coors=1.0)
    chart = pl.DataFrame({"pitcher_id": [1, 2], "team": ["COL", "FA"]})
    rows = ForecastModel().fit(lines).predict(lines, depth_chart=chart).head(2)
    parks = rows["era_forecast"] - rows["era_forecast_neutral"]
    assert rows["team"].to_list() == ["COL", None]
    assert parks.to_list() == [pytest.approx(0.95, abs=0.25), 0]


def test_the_rest_of_a_season_gets_its_share_and_a_charts_innings_as_given(model, rows):
    half = official(2019).with_columns(pl.col(*COUNTS, "hits", "wins", "saves") // 2)
    record = pl.concat([LINES, combine_lines(2019, half, final=False)])
    chart = pl.DataFrame({"pitcher_id": [STARTER], "ip": [40]})
    rest = model.predict(record, rest_of_season=True, depth_chart=chart)
    left = 1 - record["progress"][-1]
    assert rest["ip_forecast"].sum() == pytest.approx(left * rows["ip_forecast"].sum(), rel=0.25)
    assert his(rest, STARTER)["ip_forecast"] == 40
    assert his(rest, CLOSER)["sv_forecast"] > 5 > his(rest, RELIEVER)["sv_forecast"]


@pytest.mark.parametrize(("teams", "budget"), [(12, 260), (8, 100), (15, 1000)])
def test_the_drafted_share_a_third_of_the_leagues_money(rows, teams, budget):
    dollars = with_values(rows, teams, budget)["dollars"]
    assert (dollars >= 1).sum() == 9 * teams == (dollars > 0).sum()
    assert dollars.sum() == pytest.approx(teams * budget / 3, abs=0.5)


@pytest.mark.parametrize(
    ("name", "gain", "worth"),
    [("w", 5.3, 1), ("sv", 11.4, 1), ("so", 71, 1), ("era", -1.06, 1), ("whip", 0.21, -1)],
)
def test_a_standard_deviation_in_any_category_is_worth_one(rows, name, gain, worth):
    twins = rows.with_columns(ip_forecast=100.0).filter(pitcher_id=STARTER)
    better = twins.with_columns(pl.col(f"{name}_forecast") + gain, pitcher_id=pl.lit(0, pl.Int64))
    values = with_values(pl.concat([better, twins, rows.tail(300)]))["draft_value"]
    assert values[0] - values[1] == pytest.approx(worth, abs=1e-3)


def test_the_shipped_forecast_learnt_from_lines_with_wins_and_saves():
    shipped = ForecastModel.from_table(shipped_model("forecast_model").read()).playing_time
    assert "saves_0" in shipped.inputs and "club_wins" in shipped.coefficients["win_rate"]
