from datetime import date

import polars as pl
import pytest

from assets_tests.forecast import league
from deception_assets.forecast.columns import COUNTS, shaped
from deception_assets.forecast.lines import combine_lines
from deception_assets.pitches.clean import KEPT

OFFICIAL = pl.DataFrame(
    [
        (1, "One", date(1994, 7, 1), 30, 30, 300, 40, 400, 100, 20, 5, 10),
        (2, "Two", date(1994, 6, 30), 50, 0, 150, 35, 200, 40, 30, 0, 10),
    ],
    schema=["pitcher_id", "pitcher_name", "birth_date", *COUNTS],
    orient="row",
)
BOARDS = pl.DataFrame(
    {"pitcher_id": 1, "batted_balls": 270, "avg_exit_velocity": 88.0, "avg_launch_angle": 10.0,
     "xera": 3.1}
)  # fmt: skip
TABLE = pl.DataFrame(
    {"pitcher_id": 1, "outs": 300, "fip": 9.5, "avg_exit_velocity": 87.0, "avg_launch_angle": 9.0}
)


@pytest.fixture(autouse=True)
def _two_make_a_league(monkeypatch):
    monkeypatch.setattr("deception_assets.forecast.lines.FEWEST_PITCHERS", 2)


def pitches(share=1.0):
    def rows(pitcher, n, events, kind="S", bb_type=None, speed=None, angle=None, game="R"):
        row = (pitcher, game, events, kind, bb_type, speed, angle, "FF", 95.0)
        return [row] * round(n * share)

    data = [
        *rows(1, 125, "strikeout"),
        *rows(1, 150, "field_out", "X", "ground_ball", 80.0, 0.0),
        *rows(1, 40, "field_out", "X", "fly_ball", 100.0, 40.0),
        *rows(1, 10, "field_out", "X", "popup", 100.0, 40.0),
        *rows(1, 75, "single", "X", "line_drive"),  # untracked
        *rows(1, 50, None, "S", None, 60.0, 70.0),  # fouls
        *rows(1, 50, "single", "X", "fly_ball", 115.0, 20.0, game="S"),
        *rows(2, 150, "strikeout"),
        *rows(2, 50, "field_out", "X", "fly_ball", 90.0, 30.0),
    ]
    names = (
        "pitcher game_type events type bb_type launch_speed launch_angle pitch_type release_speed"
    )
    frame = pl.DataFrame(data, schema=names.split(), orient="row", infer_schema_length=None)
    in_play = pl.when(pl.col("type") == "X").then(pl.lit("hit_into_play"))
    return shaped(frame.with_columns(description=in_play.otherwise(pl.lit("foul"))), KEPT).lazy()


def first(**sources):
    return combine_lines(2024, OFFICIAL, **sources).row(0, named=True)


def test_estimators_match_formulas_worked_separately():
    one = first(pitches=pitches())
    assert (one["avg_exit_velocity"], one["avg_launch_angle"], one["era"]) == (85, 10, 3.6)
    assert one["fra"] == pytest.approx(-3.44548 - 1.667838 + 0.1894 + 8.364)
    # The league's ERA is 4.5. Before the shift, his FIP is 0.05 and the other's 2.8.
    assert one["fip"] == pytest.approx(0.05 + 4.5 - 145 / 150)
    assert one["xfip"] == pytest.approx(one["fip"])  # both allow a homer in five flies
    assert one["kwera"] == pytest.approx(3.9)
    # With g = 0.25 and -0.25, SIERA is -3.5093 and -0.8066675 before the shift.
    assert one["siera"] == pytest.approx(4.5 + (-3.5093 + 0.8066675) / 3, abs=1e-6)


def test_age_is_taken_on_june_30_and_role_from_starts():
    assert combine_lines(2024, OFFICIAL).select("age", "role").rows() == [
        (29, "starter"),
        (30, "reliever"),
    ]


def test_estimators_are_blank_without_their_inputs():
    one = first()
    assert [one[name] for name in ("fra", "xfip", "siera", "xera", "contact_source")] == [None] * 5


@pytest.mark.parametrize(
    ("sources", "speed", "named"),
    [
        ({"pitches": pitches(), "leaderboards": BOARDS, "table": TABLE}, 85, "pitches"),
        ({"pitches": pitches(0.96), "leaderboards": BOARDS, "table": TABLE}, 88, "leaderboard"),
        ({"leaderboards": BOARDS.with_columns(batted_balls=130), "table": TABLE}, 87, "table"),
        ({"pitches": pitches(0.96), "table": TABLE.with_columns(outs=200)}, None, None),
    ],
)
def test_contact_comes_from_the_best_source_that_is_whole(sources, speed, named):
    one = first(**sources)
    assert (one["avg_exit_velocity"], one["contact_source"]) == (speed, named)


def test_a_tables_estimators_are_used_as_given_and_its_counts_are_not():
    one = first(table=TABLE.with_columns(earned_runs=1))
    assert (one["fip"], one["estimator_source"], one["era"]) == (9.5, "table", 3.6)


@pytest.mark.parametrize(
    ("chosen", "whole"),
    [
        (pl.lit(True), True),
        (pl.col("pitcher_id") <= 30, False),
        (pl.col("games_started") == 0, False),
    ],
)
def test_only_a_leagues_table_gives_league_constants(chosen, whole):
    lines = combine_lines(2024, table=league.official(2024).filter(chosen))
    assert lines["league_wide"].all() == whole
    assert lines["kwera"].count() == lines["fip"].count() == lines.height * whole


def test_a_pitcher_without_an_out_has_no_era_but_his_runs_count():
    outless = OFFICIAL.with_columns(outs=pl.Series([300, 0]))
    assert combine_lines(2024, outless).select("era", "fip").rows() == [(3.6, 6.75), (None, None)]


@pytest.mark.parametrize(
    ("season", "given", "code"),
    [(2024, "CHW", "CWS"), (2024, "ath", "OAK"), (2025, "OAK", "ATH"), (2024, "- - -", None)],
)
def test_a_tables_club_gets_savants_code(season, given, code):
    table = TABLE.with_columns(team=pl.lit(given))
    assert combine_lines(season, table=table)["team"].item() == code


def test_whip_comes_from_hits_and_hits_from_a_tables_whip():
    assert combine_lines(2024, OFFICIAL.with_columns(hits=90))["whip"][0] == pytest.approx(1.1)
    assert combine_lines(2024, table=TABLE.with_columns(whip=1.1, walks=20))["hits"].item() == 90


@pytest.mark.parametrize(("season", "final"), [(2024, False), (2020, None)])
def test_a_leagues_table_with_half_the_starts_is_unfinished_but_for_2020(season, final):
    half = league.official(season).with_columns(pl.col("games_started", "outs") // 2)
    assert set(combine_lines(season, table=half)["final"]) == {final}


def test_a_position_player_is_known_by_his_batting_or_his_speed():
    short = pl.concat(
        [OFFICIAL.tail(1).with_columns(pitcher_id=i, outs=3, batters_faced=4) for i in (1, 2, 3, 4)]
    )
    thrown = pl.DataFrame(
        {
            "pitcher": [1, 2, 3] * 20,
            "release_speed": [90.0, 60.0, 95.0] * 20,
            "batter": [9, 9, 1] * 20,
        }
    ).with_columns(game_type=pl.lit("R"), events=pl.lit("single"))
    lines = combine_lines(2024, short, pitches=shaped(thrown, KEPT).lazy())
    assert lines["position_player"].to_list() == [True, True, False, None]
