"""What stored pitches add to a forecast, and what the season under way says of the league."""

from datetime import date, timedelta

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from assets_tests.folders import stored
from assets_tests.forecast import league
from deception_assets.catalog.forecast import forecast_model
from deception_assets.catalog.grades import grade_models
from deception_assets.catalog.outlook import _grades_known_by
from deception_assets.catalog.quantiles import league_quantiles
from deception_assets.forecast.columns import COUNTS, shaped
from deception_assets.forecast.lines import combine_lines
from deception_assets.forecast.model import ForecastModel
from deception_assets.forecast.pitch_lines import runs_allowed
from deception_assets.forecast.recent_use import recent_use
from deception_assets.pitches.clean import KEPT
from deception_assets.store.lineage import ancestors

LINES = league.lines(2022, 2023, 2024, 2025)


@pytest.fixture(scope="module")
def model():
    return ForecastModel().fit(LINES)


def graded(model, lines=LINES, season=2025, n_pitches=2000, stuff=100.0, command=100.0):
    grades = pl.DataFrame(
        {"pitcher_id": 1, "stuff_runs_plus": stuff, "command_plus": command}
    ).with_columns(season=pl.lit(season, pl.Int32), n_pitches=n_pitches)
    return model.predict(lines, grades=grades)


def test_stuff_brings_strikeouts_and_command_saves_walks(model):
    usual, nasty, precise = (
        graded(model, **grade).row(0, named=True)
        for grade in ({}, {"stuff": 120.0}, {"command": 120.0})
    )
    assert nasty["k_pct_forecast"] > usual["k_pct_forecast"] + 0.005
    assert nasty["era_forecast"] < usual["era_forecast"] - 0.1
    assert precise["bb_pct_forecast"] < usual["bb_pct_forecast"] - 0.005
    plain = model.predict(LINES)
    assert nasty["era_from_grades"] == pytest.approx(
        nasty["era_forecast"] - plain["era_forecast"][0], abs=2e-4
    )
    assert_frame_equal(graded(model, stuff=120.0).tail(-1), plain.tail(-1))


def test_a_few_pitches_say_little(model):
    few, many = (graded(model, n_pitches=n, stuff=130.0)["era_from_grades"][0] for n in (10, 2000))
    assert many < 5 * few < 0


def test_no_slope_or_grade_comes_from_a_later_season():
    early = league.lines(2018, 2019)
    rows = graded(ForecastModel().fit(early), early, 2019, stuff=130.0)
    assert rows["era_from_grades"].count() == 0
    grades = pl.LazyFrame({"learnt_through": [date(2023, 10, 1), date(2024, 9, 30)]})
    assert _grades_known_by(date(2023, 12, 31), grades, None).height == 1


def test_no_edit_to_the_grades_retires_the_shipped_forecast():
    assert grade_models not in {*ancestors(forecast_model), *ancestors(league_quantiles)}


def season_of_turns(first=date(2025, 3, 27), days=186):
    """Everyone faces four batters a day. The first pitcher stops halfway, and the fourth starts."""
    rows = pl.DataFrame({"day": range(days)}).join(
        pl.DataFrame({"pitcher": list(range(1, 41)) * 4}), how="cross"
    )
    idle = ((pl.col("pitcher") == 1) & (pl.col("day") >= 93)) | (
        (pl.col("pitcher") == 4) & (pl.col("day") < 93)
    )
    turns = rows.filter(~idle).with_columns(
        game_date=first + timedelta(1) * pl.col("day"),
        game_pk="day",
        game_type=pl.lit("R"),
        events=pl.lit("field_out"),
        inning=1,
    )
    return shaped(turns, KEPT).lazy()


def test_one_who_ended_the_season_hurt_gets_fewer_innings_than_one_who_began_it_so(model):
    plain = model.predict(LINES)["ip_forecast"]
    change = (
        model.predict(LINES, recent=recent_use(season_of_turns(), "mlb"))["ip_forecast"] - plain
    )
    assert change[0] < -20 and change[3] > 10 and abs(change[6]) < 0.5


@pytest.mark.parametrize("span", [(date(2025, 6, 1), 120), (date(2025, 3, 27), 120)])
def test_part_of_a_seasons_pitches_says_nothing_of_how_he_ended_it(model, span):
    recent = recent_use(season_of_turns(*span), "mlb")
    assert_frame_equal(model.predict(LINES, recent=recent), model.predict(LINES))


def test_the_leagues_walks_follow_the_season_under_way(model):
    def rest(walks):
        third = league.official(2026).with_columns(pl.col("walks") * walks)
        third = third.with_columns((pl.col(*COUNTS, "hits") / 3).round().cast(pl.Int32))
        record = pl.concat([LINES, combine_lines(2026, third, final=False)])
        return model.predict(record, rest_of_season=True)["bb_pct_forecast"].mean()

    assert rest(1.25) - rest(1) == pytest.approx(0.85 * 0.25 * 0.08, abs=0.002)


def test_a_club_that_returns_to_its_park_finds_its_old_effect():
    def lines(season):  # Tampa Bay, in Colorado's place, spent 2025 in another park
        rows = league.official(season, coors=-1.0 if season < 2025 else 1.5)
        return combine_lines(season, rows.with_columns(pl.col("team").replace("COL", "TB")))

    record = pl.concat(map(lines, range(2021, 2026)))
    rays = ForecastModel().fit(record).predict(record).filter(team="TB")
    assert (rays["era_forecast"] - rays["era_forecast_neutral"]).mean() < -0.6


def test_a_late_seasons_interval_is_one_that_a_reader_can_use(model):
    last_week = LINES.with_columns(
        progress=pl.when(season=2025).then(0.98).otherwise(1), final=pl.col("season") < 2025
    )
    rows = model.predict(last_week, rest_of_season=True)
    assert rows["era_forecast_low"].min() > 0.5
    assert (rows["era_forecast_high"] - rows["era_forecast"]).max() < 3.5


def test_runners_left_on_are_charged_to_the_pitcher_who_left_them():
    # The first leaves one on. The second lets in three, and the third gets the side out.
    turns = pl.LazyFrame(
        {
            "pitcher": [1, 2, 2, 3, 4],
            "at_bat_number": [1, 2, 3, 4, 5],
            "inning_topbot": ["Top"] * 4 + ["Bot"],
            "bat_score": [0, 0, 2, 3, 0],
            "fld_score": [0, 0, 0, 0, 3],
            "on_1b": [None, 9, None, None, None],
        }
    ).with_columns(
        game_date=date(2025, 5, 1), game_pk=1, inning=1, pitch_number=1, on_2b=None, on_3b=None
    )
    runs = runs_allowed(turns).select("pitcher_id", "runs").collect()
    assert dict(runs.rows()) == {1: 1, 2: 2, 3: 0, 4: 0}


def test_luck_is_judged_from_runs_when_no_era_is_stored(model):
    by_era = model.predict(LINES)
    by_runs = model.predict(
        LINES.with_columns(ra9=pl.col("era") / 0.92, era=pl.lit(None, pl.Float64))
    )
    assert set(by_runs["trade"]) == {"buy low", "sell high", None}
    assert pl.select(pl.corr(by_era["luck"], by_runs["luck"])).item() > 0.9


def test_a_traded_pitcher_has_the_club_that_he_was_last_seen_with(built_folder):
    pitches = stored(built_folder, "season_pitches", 2024)
    him = pitches["pitcher"][0]
    traded = (pl.col("pitcher") == him) & (pl.col("game_date") > date(2024, 7, 1))
    pitches = pitches.with_columns(
        pl.when(traded).then(pl.lit("SD")).otherwise(name).alias(name)
        for name in ("home_team", "away_team")
    )
    line = league.official(2024).head(1).with_columns(pitcher_id=him, team=None, n_teams=2)

    def club(through):
        part = pitches.filter(pl.col("game_date") <= through).lazy()
        return combine_lines(2024, line, pitches=part)["team"].item()

    assert club(date(2024, 7, 25)) == "SD"
    assert club(date(2024, 6, 25)) is None  # he has yet to be seen with his second club
