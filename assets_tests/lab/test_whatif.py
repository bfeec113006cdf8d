"""`deception whatif`, on the simulated league."""

import shutil

import numpy as np
import polars as pl
import pytest

from assets_tests.lab.device_files import ARSENAL, session
from deception_assets import api
from deception_assets.errors import InputError, StaleError
from deception_assets.grades import inputs, moves, new_pitches, whatif
from deception_assets.questions.new_pitches import in_a_sentence

STUFF = "stuff_runs_plus"


@pytest.fixture
def him(built_folder, monkeypatch):
    """The busiest pitcher whose main fastball is a four-seamer, and who throws no forkball."""
    monkeypatch.setenv("DECEPTION_DATA", str(built_folder))
    arsenals = api.load("arsenals", 2025)
    plain = pl.col("pitch_type").is_in(["SI", "FO"]).not_().all() & (pl.len() > 3)
    rows = arsenals.filter(plain.over("pitcher_id"), pitch_type="FF")
    return rows.sort("n_pitches")["pitcher_id"][-1]


def row(found, pitch_type):
    return found.arsenal.filter(pitch_type=pitch_type).row(0, named=True)


def test_no_change_gives_the_stored_grades(him):
    found = api.whatif(him, "four-seamer", speed=0, whiff_grades=True)
    stored = api.load("arsenals", 2025).filter(pitcher_id=him).sort("pitch_type")
    names = [name for name in stored.columns if name.endswith("_plus")]
    assert len(names) == 6
    for name in names:
        now = found.arsenal.sort("pitch_type")[name]
        assert now.to_list() == pytest.approx(stored[name].to_list(), abs=1e-3)
    assert not found.unusual
    assert him not in found.like["pitcher_id"]
    assert found.like["distance"].is_sorted()


def test_a_faster_fastball_grades_higher(him):
    slower, faster = (row(api.whatif(him, "FF", speed=mph), "FF") for mph in (-2, 2))
    assert slower[STUFF] < faster[f"{STUFF}_before"] < faster[STUFF]


def test_a_whiff_setting_stops_only_the_whiff_grades(him, built_folder, tmp_path, monkeypatch):
    before = api.whatif(him, "FF", speed=1)
    folder = shutil.copytree(built_folder, tmp_path / "copy")
    monkeypatch.setenv("DECEPTION_DATA", str(folder))
    with (folder / "deception.toml").open("a") as settings:
        settings.write("\n[grade_params.location]\nrounds = 81\n")
    assert api.whatif(him, "FF", speed=1).arsenal.equals(before.arsenal)
    with pytest.raises(StaleError, match="whiff_models"):
        api.whatif(him, "FF", speed=1, whiff_grades=True)


def test_a_faster_fastball_moves_his_other_pitches_and_not_his_command(him):
    found = api.whatif(him, "FF", speed=2, rise=1, run=-1.5)
    fastball = row(found, "FF")
    for name, change in {"speed": 2, "vertical_break": 1, "arm_side_break": -1.5}.items():
        assert fastball[name] - fastball[f"{name}_before"] == pytest.approx(change, abs=1e-3)
    others = found.arsenal.filter(~pl.col("pitch_type").is_in(["FF", "ALL"]))
    assert (others["speed"] - others["speed_before"]).abs().max() < 1e-3
    assert (others[STUFF] - others[f"{STUFF}_before"]).abs().min() > 1e-3
    assert (found.arsenal["command_plus"] - found.arsenal["command_plus_before"]).abs().max() < 1e-3


@pytest.mark.parametrize(("hand", "pfx_x"), [("R", -0.75), ("L", -0.25)])
def test_run_is_toward_the_arm_and_the_spin_turns_with_it(hand, pfx_x):
    pitches = pl.DataFrame(
        {"pitch_type": "FF", "p_throws": hand, "pfx_x": -0.5, "pfx_z": 1.0, "spin_axis": 200.0}
    )
    after = whatif.changed(pitches, "FF", {"arm_side_break": 3}).row(0, named=True)
    assert after["pfx_x"] == pytest.approx(pfx_x)
    # The break leant 27 degrees to the catcher's left, and now leans 37 or 14.
    assert after["spin_axis"] == {"R": 210, "L": 187}[hand]


def test_a_square_of_the_map_is_the_what_if_that_moves_the_pitch_there(him, monkeypatch):
    monkeypatch.setattr(moves, "SAMPLE", 600)
    his = api.load("arsenals", 2025).filter(pitcher_id=him).sort("n_pitches")["pitch_type"]
    other = his.filter(~his.is_in(["FF", "ALL"]))[-1]
    for code in ("FF", other):
        found = api.whatif(him, code)
        now = row(found, code)
        tried = (
            found.map.drop_nulls()
            .with_columns(
                run=pl.col("arm_side_break") - now["arm_side_break"],
                rise=pl.col("vertical_break") - now["vertical_break"],
            )
            .filter(pl.col("run").abs() < 8, pl.col("rise").abs() < 8)
        )
        square = tried.sort((pl.col(STUFF) - now[STUFF]).abs()).row(-1, named=True)
        moved = row(api.whatif(him, code, run=square["run"], rise=square["rise"]), code)
        assert square[STUFF] - now[STUFF] == pytest.approx(moved[STUFF] - now[STUFF], rel=0.1)


def test_a_new_pitch_has_its_shape_and_share_and_stuff_alone(him):
    found = api.whatif(him, add="forkball", speed=85, rise=2, run=9, usage=0.2)
    new = row(found, "FO")
    assert [new[name] for name in (*inputs.SHAPE, "usage")] == pytest.approx(
        [85, 9, 2, 0.2], abs=0.01
    )
    assert new[STUFF] is not None
    assert row(found, "ALL")["run_value_plus"] is None
    assert (new["command_plus"], new[f"{STUFF}_before"]) == (None, None)
    assert row(found, "FF")["usage"] == pytest.approx(0.8 * row(found, "FF")["usage_before"], 0.01)


def test_a_shape_that_nobody_throws_is_flagged_everywhere(him, cli, tmp_path):
    page, table = tmp_path / "page.html", tmp_path / "arsenal.csv"
    ran = cli("whatif", him, "--pitch", "FF", "--rise", "+15", "--out", page, "--out", table)
    assert ran.status == 0
    for text in (ran.output, page.read_text("utf-8")):
        assert "Nobody throws this shape" in text
        assert "SIMULATED" in text
        assert "calibrated on stored" in text
    assert "?" in next(line for line in ran.output.splitlines() if line.startswith("Four-seamer"))
    assert pl.read_csv(table).filter("unusual")["pitch_type"][0] == "FF"


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"speed": 1}, "either --pitch"),
        ({"retag": True}, "goes with --file"),
        ({"pitch": "FF", "speed": 96}, "it is a change"),
        ({"pitch": "FF", "speed": float("nan")}, "can't be nan"),
        ({"add": "FO", "speed": 1}, "the pitch's own"),
        ({"pitch": "FO"}, "Use --add FO"),
        ({"add": "FF"}, "already throws"),
        ({"add": "SC"}, "give its --speed"),
        ({"pitch": "KN"}, "not a graded pitch"),
        ({"pitch": "FF", "usage": 0.2}, "goes with --add"),
        ({"pitch": "FF", "out": "page.pdf"}, ".html"),
    ],
)
def test_what_cannot_be_meant_is_refused(him, asked, message):
    with pytest.raises(InputError, match=message):
        api.whatif(him, **asked)


def test_a_loaded_subject_is_regraded_without_a_map_or_a_league(him):
    subject = api.subject(him)
    found = api.whatif(subject, "FF", speed=1)
    assert found.summary().lead == found.answer
    assert not {"map", "like", "shapes"} & {*vars(found), *vars(subject.peers)}
    assert found.arsenal.equals(api.whatif(him, "FF", speed=1).arsenal)


@pytest.fixture(scope="module")
def pen():
    """Doe, with three stray sweepers, and a teammate who really throws one."""
    strays = ARSENAL | {"Sweeper": (11, 0, -14, 2500, 0.01)}
    sweeper = ARSENAL | {"Sweeper": (12, 1, -14, 2500, 0.3)}
    return [
        session(mph=92, arsenal=strays, count=300),
        session("Roe, Mo", 92, arsenal=sweeper, count=90),
    ]


@pytest.mark.parametrize("pitch", ["FF", "SL"])
def test_a_quick_regrade_agrees_with_the_full_one(pen, pitch):
    subject, change = api.subject("Doe", file=pen), {"speed": 2, "rise": -2, "run": 1, "spin": 100}
    quick, full = (api.whatif(subject, pitch, quick=q, **change).arsenal for q in (True, False))
    for name in (STUFF, "command_plus", *inputs.SHAPE):
        assert quick[name].to_list() == pytest.approx(full[name].to_list(), abs=0.5)
    assert quick["run_value_plus"].count() == 0


def test_a_measure_that_the_file_lacks_cannot_be_changed():
    with pytest.raises(InputError, match="no measured extension"):
        api.whatif("Doe", "FF", extension=0.5, file=session().drop("Extension"))


def test_with_no_change_the_pitches_that_he_lacks_are_ranked(pen):
    found = api.whatif("Doe", file=pen)
    pitches = found.pitches
    assert {"SI", "FC", "ST", "CU"} <= set(pitches["pitch_type"]) <= {"SI", "FC", "ST", "CU", "FS"}
    assert pitches[STUFF].is_sorted(descending=True)
    assert (pitches[f"{STUFF}_low"] + 5 < pitches[STUFF]).all()
    sweeper = pitches.filter(pitch_type="ST").row(0, named=True)
    assert 76 < sweeper["speed"] < 84 and sweeper["arm_side_break"] < -10
    assert sweeper["stuff_vs_right"] > sweeper["stuff_vs_left"]
    assert sweeper["thrown_by"] == "Mo Roe"
    assert found.answer in str(found)
    assert "Sweeper" not in str(found).partition("His arsenal now")[2]

    added = api.whatif("Doe", add="sweeper", file=pen)
    assert row(added, "ST")[STUFF] == pytest.approx(sweeper[STUFF], abs=0.01)
    assert row(added, "ST")[f"{STUFF}_before"] is None
    assert added.like["pitcher_name"].to_list() == ["Mo Roe"]
    squares = added.map.drop_nulls()
    assert squares.height > 20
    assert squares["arm_side_break"].max() < -4 and squares["vertical_break"].min() > -10


@pytest.mark.parametrize(
    ("gains", "words"),
    [
        ((4, 4, 4), "The best pitch that he could add is a sweeper"),
        ((1, -8, 9), "would against right-handed batters, by about 9"),
        ((1, -2, 3), "No new pitch is likely to help"),
    ],
)
def test_the_answer_may_be_that_nothing_helps(gains, words):
    names = (f"{name}_gain" for name in (STUFF, "stuff_vs_left", "stuff_vs_right"))
    pitch = {"pitch_type": "ST", STUFF: 104, f"{STUFF}_low": 95, f"{STUFF}_high": 113}
    pitches = pl.DataFrame(pitch | dict(zip(names, gains, strict=True)))
    assert words in in_a_sentence(pitches, {STUFF: 104 - gains[0]})


def test_a_planted_tie_between_two_pitches_is_learnt_from_partial_arsenals():
    """Every slider is 9 mph below its fastball, give or take 1, and many types are unseen."""
    random, seasons = np.random.default_rng(0), {}
    for pitcher in range(400):
        values = random.normal(0, 3, 28)
        values[:24:3] += 90
        values[9] = values[0] - 9 + random.normal()
        counts = 200 * (random.random(8) < 0.5 if pitcher % 2 else np.ones(8))
        seasons[pitcher, 2024] = new_pitches.Arsenal(values, counts, 1000)
    his = new_pitches.Arsenal(np.append(94.0, np.full(27, np.nan)), np.full(8, 500), 500)
    mean, covariance = new_pitches.likely_shape(new_pitches.fit_shapes(seasons), his, "SL")
    assert mean[0] == pytest.approx(85, abs=0.5)
    assert covariance[0, 0] ** 0.5 == pytest.approx(1.25, abs=0.2)  # with a season's drift of 0.7


@pytest.mark.parametrize(
    ("pitcher", "asked"),
    [
        (543294, {"add": "slider", "speed": 97, "rise": 17, "run": 8}),  # Hendricks
        (543294, {"pitch": "CH", "speed": 15}),
        (694973, {"pitch": "FF", "speed": -15}),  # Skenes
        (669302, {"add": "sweeper", "speed": 82, "rise": 10, "run": 18}),  # Gilbert
    ],
)
def test_an_absurd_change_to_a_real_pitcher_is_called_a_guess(shared, pitcher, asked):
    july = pl.scan_parquet(shared / "data/pitches/mlb-2024-07.parquet").filter(pitcher=pitcher)
    found = api.whatif(pitcher, file=july.collect(), **asked)
    assert found.unusual
    assert found.answer.startswith("At a guess")
    assert row(found, found.pitch_type)[STUFF] < 115


def test_an_empty_folder_says_what_to_build():
    with pytest.raises(StaleError, match="deception season"):
        api.whatif("Skubal", "FF", speed=1)
