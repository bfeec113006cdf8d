"""Pitch types, college percentiles, and a staff's season."""

import subprocess
import sys

import polars as pl
import pytest

from assets_tests.lab.device_files import ARSENAL, session
from deception_assets import api
from deception_assets.calibration.lab import lab_parameters
from deception_assets.calibration.shipped import shipped_model
from deception_assets.errors import InputError
from deception_assets.grades import college

STUFF, COLLEGE = "stuff_runs_plus", "stuff_runs_college_percentile"
CODES = {"Fastball": "FF", "Slider": "SL", "ChangeUp": "CH"}


@pytest.mark.parametrize(("mph", "hand"), [(74, "Right"), (82, "Left"), (96, "Right")])
def test_untagged_pitches_are_named_at_any_speed(mph, hand):
    his = session(mph=mph, hand=hand)
    graded = api.grade(his.with_columns(TaggedPitchType=None, AutoPitchType=pl.lit("Changeup")))
    # A breaking ball under 70 mph is a curveball to most coaches.
    named = graded.pitches["pitch_type"].replace({"CU": "SL"} if mph < 80 else {})
    assert named.equals(his["TaggedPitchType"].replace(CODES))
    assert graded.staff[STUFF].item() == pytest.approx(api.grade(his).staff[STUFF].item())
    assert any("The model labelled 60 pitches" in note for note in graded.notes)


def test_a_slow_pitchers_fastball_is_no_changeup(shared):
    arsenal = api.grade(shared / "data/failing/lab/trackman_untagged.csv").arsenals
    assert arsenal["pitch_type"].replace("CU", "SL").to_list() == ["FF", "SL", "CH", "ALL"]
    assert arsenal[STUFF][-1] < 80


def test_tags_that_only_copy_the_automatic_ones_are_not_believed():
    wrong = pl.col("TaggedPitchType").replace("Fastball", "ChangeUp")
    graded = api.grade(session(mph=76).with_columns(wrong, AutoPitchType=wrong))
    assert graded.arsenals["pitch_type"][0] == "FF"


def test_an_untagged_pitch_takes_the_coachs_name_for_its_like():
    tag = pl.col("TaggedPitchType").replace("ChangeUp", "Splitter")
    some = session().with_columns(pl.when(pl.int_range(pl.len()) % 2 == 0).then(tag))
    assert api.grade(some).arsenals["pitch_type"].to_list() == ["FF", "SL", "FS", "ALL"]


def test_a_contradicted_tag_is_said_and_is_replaced_only_when_asked():
    two = ARSENAL | {"Fastball": (0, 2, 17, 2100, 0.5), "Curveball": (14, -13, -10, 2500, 0.2)}
    his = session(arsenal=two).with_columns(
        pl.col("TaggedPitchType").replace("Curveball", "Slider")
    )
    kept, retagged = api.grade(his), api.grade(his, retag=True)
    assert set(kept.arsenals["pitch_type"]) == {"FF", "SL", "CH", "ALL"}
    assert set(retagged.arsenals["pitch_type"]) == {"SI", "SL", "CU", "CH", "ALL"}
    for text in (str(kept), str(retagged)):
        assert "30 of his 30 tagged four-seamers look like sinkers" in text
        assert "12 of his 27 tagged sliders look like curveballs" in text
    assert "Slider 56%, curveball 44%" in str(kept)
    assert "Tagged as" in str(retagged)
    assert not api.grade(session()).pitches["contradicted"].any()


def test_the_college_quantiles_are_those_of_the_shipped_model():
    assert (
        lab_parameters("college_grades")["model"] == shipped_model("grade_models").record.sha256
    ), "The grade model was exported again. Run `python -m benchmarks.lab_fit DATA`."


def test_a_percentile_is_the_share_of_peers_below():
    def rows(codes, grades, count=50):
        columns = dict.fromkeys(college.GRADES.values(), pl.Series(grades, dtype=pl.Float64))
        return pl.DataFrame(columns | {"pitch_type": codes, "n_pitches": count})

    peers = pl.concat([rows("SL", range(200)), rows("SL", range(500, 700), count=3)])
    asked = rows(["SL", "ST", "FF"], [49.5, 149.5, 100.0])
    ranked = college.with_percentiles(college.fit_quantiles(peers), asked)
    assert ranked[COLLEGE].to_list() == [25, 75, None]


def test_only_files_from_outside_mlb_are_ranked_among_college_pitchers():
    slow, usual, hard = (api.grade(session(mph=mph)).staff for mph in (84, 90, 96))
    assert slow[COLLEGE].item() < usual[COLLEGE].item() < hard[COLLEGE].item()
    assert usual["stuff_runs_percentile"].item() + 15 < usual[COLLEGE].item()
    majors = session().with_columns(Level=pl.lit("MLB"))
    assert COLLEGE not in api.grade(majors).staff
    assert COLLEGE in api.grade(majors, peers="college").staff
    assert COLLEGE not in api.grade(session(), peers="mlb").staff


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    """Eight games of three Owls, of whom Doe loses 3 mph for the last two, against eight clubs."""
    folder = tmp_path_factory.mktemp("season")
    for week in range(8):
        pitchers = (
            session("Doe, Jo", 90 if week < 6 else 87, week),
            session("Roe, Mo", 86, week, hand="Left"),
            session("Poe, Al", 84, week, count=20),
            session(f"Foe, No{week}", 88, week, team=f"ELKS{week}"),
        )
        pl.concat(pitchers).write_csv(folder / f"game-{week}.csv")
    return folder


def test_a_folder_is_a_season_with_a_short_summary_and_a_sheet_each(season):
    graded = api.grade(season)
    assert graded.staff["n_sessions"].to_list() == [8] * 3 + [1] * 8
    assert graded.changes["pitcher_name", "kind", "pitch_type"].row(0) == ("Jo Doe", "speed", "FF")
    assert set(graded.changes["pitcher_name"]) == {"Jo Doe"}
    fastballs = graded.sessions.filter(pitcher_name="Jo Doe", pitch_type="FF")
    assert fastballs["speed"].round().to_list() == [90] * 6 + [87] * 2
    text, page = str(graded), graded.page()
    assert len(text.splitlines()) < 35
    assert "Foe" not in text + page
    assert page.count('class="panel own-sheet') == page.count("Miles an hour by session</") == 3
    assert page.count("100 is an average major-leaguer") == 4


def test_filters_choose_rows_and_leave_their_grades_alone(season):
    whole = api.grade(season).pitches
    chosen = api.grade(
        season, pitcher="doe", first="2026-03-08", last="2026-03-15", pitch_type="SL"
    )
    expected = whole.filter(
        pl.col("game_date").dt.strftime("%m-%d").is_in(["03-08", "03-15"]),
        pitcher_name="Jo Doe",
        pitch_type="SL",
    )
    assert chosen.pitches[STUFF].to_list() == pytest.approx(expected[STUFF].to_list(), abs=1e-3)
    assert chosen.staff["pitch_type", "n_thrown"].rows() == [("SL", 30)]
    assert api.grade(season, last="2026-04-05").changes.is_empty()  # before he slowed
    assert api.grade(season, team="elks3").staff["pitcher_name"].to_list() == ["No3 Foe"]
    assert api.grade(season, min_pitches=200).staff.height == 2


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"team": "Bats"}, "The busiest are OWLS"),
        ({"pitcher": "Jo Deo"}, "nearest names are: Jo Doe"),
        ({"first": "2027-01-01"}, "from 2026-03-01 to 2026-03-01"),
        ({"pitch_type": "gyro"}, "not a graded pitch"),
        ({"peers": "high school"}, "college or mlb"),
    ],
)
def test_a_choice_that_leaves_nothing_says_what_there_is(asked, message):
    with pytest.raises(InputError, match=message):
        api.grade(session(), **asked)


def test_grading_a_game_loads_no_library_that_only_fitting_needs(tmp_path):
    session().drop("TaggedPitchType").write_csv(tmp_path / "game.csv")
    code = (
        "import sys; from deception_assets import api; api.grade(sys.argv[1]).page(); "
        "print(*{'sklearn', 'xgboost', 'dagster'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, tmp_path / "game.csv"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "\n"


@pytest.mark.parametrize("mph", [82, 88, 94])
def test_a_session_with_3_mph_less_on_everything_grades_lower(mph):
    def last_session(lost):
        weeks = [session(mph=mph - lost * (week == 6), week=week) for week in range(7)]
        return api.grade(pl.concat(weeks)).sessions.filter(pitch_type="ALL")[STUFF][-1]

    assert last_session(3) < last_session(0)


def test_far_below_the_majors_speeds_a_harder_fastball_still_grades_higher():
    grades = [api.grade(session(mph=mph)).arsenals[STUFF][0] for mph in (74, 78, 82, 86, 90)]
    assert grades == sorted(grades)
    assert grades[0] < grades[-1] - 20
