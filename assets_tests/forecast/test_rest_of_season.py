from datetime import date, timedelta

import polars as pl
import pytest

from assets_tests.folders import stored
from assets_tests.forecast import league as planted
from deception_assets.catalog.raw import raw_pitches
from deception_assets.forecast import lines as lines_module
from deception_assets.forecast.bands import with_interval
from deception_assets.forecast.columns import COUNTS
from deception_assets.forecast.lines import combine_lines
from deception_assets.forecast.model import ForecastModel
from deception_assets.forecast.progress import progress_on
from deception_assets.forecast.rest_of_season import season_so_far
from deception_assets.store.folder import Store
from deception_assets.validation.carryover import forecast_accuracy


@pytest.fixture(scope="module")
def pitches(built_folder):
    return stored(built_folder, "season_pitches", 2024)


def test_lines_counted_from_pitches_are_the_simulated_leagues_own(pitches, league):
    counted, kept = combine_lines(2024, pitches=pitches.lazy()), league[2024].lines
    names = [name for name in (*COUNTS, "hits") if name != "earned_runs"]
    assert counted.select(names).rows() == kept.select(names).rows()
    assert counted.select("line_source", "era", "final").unique().rows() == [
        ("pitches", None, False)
    ]


def test_lines_of_a_later_date_are_set_aside(pitches, league, monkeypatch):
    monkeypatch.setattr(lines_module, "FEWEST_IN_A_LEAGUE", 30)
    june = pitches.filter(pl.col("game_date") <= date(2024, 6, 1)).lazy()
    later = combine_lines(2024, league[2024].lines, pitches=june, final=False)
    now = season_so_far(later, june, "mlb")
    assert set(now["through"]) == {date(2024, 6, 1)}
    assert now["strikeouts"].sum() == june.filter(events="strikeout").collect().height
    assert set(now["pitcher_name"]) <= set(league[2024].lines["pitcher_name"])


def test_his_latest_pitches_count_most(pitches):
    days, lines = pitches["game_date"], combine_lines(2024, pitches=pitches.lazy())

    def speed_gain(faster):
        changed = pitches.with_columns(pl.col("release_speed") + faster).lazy()
        before, after = (season_so_far(lines, p, "mlb") for p in (pitches.lazy(), changed))
        return (after["fastball_speed"] - before["fastball_speed"]).median()

    # Four half-lives of pitches: the last has 8/15 of the weight, and the first 1/15.
    assert speed_gain(days > days.max() - timedelta(30)) == pytest.approx(8 / 15, abs=0.04)
    assert speed_gain(days < days.min() + timedelta(30)) == pytest.approx(1 / 15, abs=0.02)


@pytest.mark.parametrize(
    ("level", "last"),
    [
        *(("mlb", day) for day in ("2021-10-03", "2023-10-01", "2024-09-29", "2025-09-28")),
        *(("aaa", day) for day in ("2023-09-24", "2024-09-22")),
    ],
)
def test_a_season_runs_to_its_scheduled_last_day(level, last):
    day = date.fromisoformat(last)
    assert progress_on(day - timedelta(1), level) < progress_on(day, level) == 1


def test_the_starts_that_are_left_have_a_whole_number_at_each_end():
    # A full season of 30 starts has an interval of 21 to 35, and 13% of it is left.
    bands = {"gs starter low": {"30": 21.0}, "gs starter high": {"30": 35.0}}
    rows = pl.DataFrame({"gs_forecast": 30.0, "starting": 1.0})
    found = with_interval(rows, bands, "gs", pl.lit(0.13))
    assert found.select("gs_forecast_low", "gs_forecast_high").row(0) == (3, 5)


def test_a_finished_season_has_no_rest():
    assert season_so_far(planted.lines(2019), None, "mlb").is_empty()


def test_opening_day_gives_last_winters_forecast_and_intervals_widen_as_the_season_runs_out():
    past = planted.lines(2016, 2017, 2018)
    model = ForecastModel().fit(past)

    def rest(share):
        counts = (pl.col(*COUNTS, "hits") * share).round().cast(pl.Int32)
        now = combine_lines(2019, planted.official(2019).with_columns(counts), final=False)
        return model.predict(pl.concat([past, now]), rest_of_season=True)

    opening, winter = rest(0.02), model.predict(past)
    assert (opening["k_pct_forecast"] - winter["k_pct_forecast"]).abs().mean() < 0.004
    widening = rest(0.8)["era_forecast_rmse"] / opening["era_forecast_rmse"]
    assert (widening.filter(opening["role"] == "starter") > 1.5).all() and (widening > 1).all()
    # A reliever has under 100 batters left by then, and his interval stays that for 100.
    late, later = (rest(s).filter(role="reliever")["era_forecast_rmse"] for s in (0.8, 0.9))
    assert later.to_list() == pytest.approx(late.to_list(), rel=0.02)


def test_forecasts_are_validated_against_final_lines_only():
    before = planted.lines(2018)
    forecasts, now = ForecastModel().predict(before).lazy(), planted.lines(2019).lazy()
    assert list(forecast_accuracy(now.with_columns(final=True), forecasts, 0))
    assert not list(forecast_accuracy(now.with_columns(final=False), forecasts, 0))


@pytest.mark.thorough
@pytest.mark.parametrize("board", ["forecasts", "rest_of_season"])
def test_pitches_alone_give_forecasts(cli, league, board):
    days = league[2025].pitches.partition_by("game_date", as_dict=True)
    for (day,), rows in list(days.items())[:8]:
        Store().put("mlb", raw_pitches, str(day), rows, game_types={"R": {"status": "verified"}})
    assert cli("season", 2025, "--offline", "--select", board).status == 0
    output = cli("show", board).output
    assert "counted from the stored pitches" in output and "typically misses by" in output
