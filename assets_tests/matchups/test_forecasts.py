"""`start_forecasts`, `clubs` and `matchup`, on the simulated league."""

import shutil
from datetime import date
from functools import partial

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from assets_tests.folders import stored
from deception_assets import api, catalog
from deception_assets.catalog.matchups import matchup_model, start_forecasts
from deception_assets.catalog.raw import raw_pitches
from deception_assets.errors import InputError
from deception_assets.matchups import record
from deception_assets.store.build import ensure
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node

DAY = date(2025, 5, 1)


def test_the_forecasts_find_the_planted_talent_and_the_leash(built_folder, league):
    starts = stored(built_folder, "start_forecasts", 2025)
    assert starts.height == 2 * league[2025].pitches["game_pk"].n_unique()
    assert starts["strikeout_chances"].list.sum().to_numpy() == pytest.approx(1, abs=1e-6)
    his = starts.group_by("pitcher_id").agg(
        k=pl.sum("strikeouts_forecast") / pl.sum("batters_forecast")
    )
    assert his.join(league[2025].truth, on="pitcher_id").select(pl.corr("k", "stuff")).item() > 0.6
    for name in record.TOTALS:
        assert starts[f"{name}_forecast"].mean() == pytest.approx(starts[name].mean(), rel=0.15)


@pytest.mark.parametrize("season", [2024, 2025])  # the first calibrates itself
def test_a_dates_forecasts_are_the_same_bytes_without_later_dates(folder, season):
    whole, last = stored(folder, "start_forecasts", season), DAY.replace(year=season)
    for day in (folder / "mlb/raw_pitches").iterdir():
        if day.name > str(last):
            shutil.rmtree(day)
    shutil.rmtree(folder / "mlb/start_forecasts")
    list(ensure(partial(catalog.plan, Store(), "mlb"), Node(start_forecasts, season)))
    cut = stored(folder, "start_forecasts", season)
    assert_frame_equal(cut, whole.filter(pl.col("game_date") <= last), check_exact=True)


def test_a_new_date_adds_its_own_rows_and_its_results_move_none_of_them(folder, league):
    whole, plan = stored(folder, "start_forecasts", 2025), partial(catalog.plan, Store(), "mlb")
    node, last = Node(start_forecasts, 2025), whole["game_date"].max()
    april = plan().manifest(node).files["2025-04"]
    rows = league[2025].pitches.filter(game_date=last)
    rows = rows.with_columns(pl.col("events").replace("field_out", "strikeout"))
    Store().put("mlb", raw_pitches, str(last), rows, game_types={"R": {"status": "verified"}})
    assert matchup_model not in [built.table for built in ensure(plan, node)]
    after = stored(folder, "start_forecasts", 2025)
    assert after["strikeouts"].sum() > whole["strikeouts"].sum()
    assert_frame_equal(after.drop("strikeouts"), whole.drop("strikeouts"), check_exact=True)
    assert plan().manifest(node).files["2025-04"] == april


def test_no_season_is_forecast_by_a_model_that_has_seen_it():
    policy = catalog.plan(Store(), "mlb").policy
    models = {year: policy.shipped(Node(matchup_model, year)) for year in (2023, 2024, 2031)}
    assert {y: m and m.record.through.year for y, m in models.items()} == {
        2023: None,
        2024: 2023,
        2031: 2023,
    }


def test_a_club_has_its_own_staff_and_batters(built_folder, league):
    club = stored(built_folder, "clubs", 2025).filter(team="SIM01").row(0, named=True)
    batting = pl.when(inning_topbot="Top").then("away_team").otherwise("home_team")
    theirs = league[2025].pitches.filter(batting == "SIM01", p_throws="R").drop_nulls("events")
    assert club["k_pct_vs_right"] == pytest.approx((theirs["events"] == "strikeout").mean())
    staff = stored(built_folder, "arsenals", 2025).filter(team="SIM01", pitch_type="ALL")
    mean = (staff["run_value_plus"] * staff["n_pitches"]).sum() / staff["n_pitches"].sum()
    assert club["run_value_plus"] == pytest.approx(mean, abs=0.5)


def test_a_bullpen_is_ranked_with_its_last_three_days(folder, league):
    found = api.matchup(team="sim01", batters="SIM02", before=DAY)
    truth = league[2025].truth.filter(team="SIM01", role="reliever")
    assert set(found.pitchers["pitcher_id"]) == set(truth["pitcher_id"])
    assert found.pitchers["woba_forecast"].is_sorted()
    assert found.pairs.height == 9 * truth.height
    lately = league[2025].pitches.filter(
        pl.col("game_date").is_between(date(2025, 4, 28), DAY, "left")
    )
    for pitcher, pitches in found.pitchers["pitcher_id", "pitches"].rows():
        assert sum(pitches) == lately.filter(pitcher=pitcher).height
    assert "really the better" in str(found)


def test_a_newcomer_is_doubted_more_and_a_switch_hitter_turns_round(folder, league):
    hands = stored(folder, "roster", 2025).unique("p_throws", keep="first").sort("p_throws")
    regular = league[2025].pitches["batter"].mode().min()
    found = api.matchup(*hands["pitcher_id"], batters=[regular, "New Kid (s)"])
    kid, other = (found.pairs.filter(order=order).sort("p_throws") for order in (2, 1))
    assert kid["p_throws", "stand"].rows() == [("L", "R"), ("R", "L")]
    assert (kid["batter_doubt"] > 1.3 * other["batter_doubt"]).all()
    assert any("New Kid" in note for note in found.notes)


@pytest.mark.parametrize(
    ("pitchers", "options", "cause"),
    [
        ([], {"batters": "SIM02"}, "Name some pitchers"),
        ([9000001], {}, "Give --batters"),
        ([], {"team": "XYZ", "batters": "SIM02"}, "The clubs are SIM01, SIM02"),
        ([9000001], {"batters": "SIM02", "park": "Moon"}, "No stored club"),
        ([9000001], {"batters": "SIM02", "faced": -1}, "--faced takes"),
        ([9000001], {"batters": "A Kid (L), A Kid (R)"}, "in the lineup twice"),
    ],
)
def test_a_mistake_is_named(built_folder, monkeypatch, pitchers, options, cause):
    monkeypatch.setenv("DECEPTION_DATA", str(built_folder))
    with pytest.raises(InputError, match=cause):
        api.matchup(*pitchers, **options)
