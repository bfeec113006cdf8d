"""`deception grade`, on Savant's files and Trackman's."""

import csv
import os
from pathlib import Path

import polars as pl
import pytest

from assets_tests.lab.trackman_files import as_trackman
from deception_assets import api
from deception_assets.errors import InputError
from deception_assets.sources.device_rows import TRAJECTORY
from deception_assets.sources.files_to_grade import read_pitches

STUFF = "stuff_runs_plus"
# A made-up right-hander. His fastball rides and runs, and crosses on his arm side.
FASTBALL = {
    "Date": "2026-04-09", "Pitcher": "Doe, Jo", "PitcherId": "1000000001", "PitcherThrows": "Right",
    "BatterSide": "Left", "Balls": "1", "Strikes": "0", "TaggedPitchType": "Fastball",
    "AutoPitchType": "Sinker", "PitchCall": "StrikeSwinging", "RelSpeed": "92.5",
    "SpinRate": "2250", "SpinAxis": "209", "RelHeight": "5.9", "RelSide": "1.8", "Extension": "6.0",
    "InducedVertBreak": "18.0", "HorzBreak": "10.0", "PlateLocHeight": "2.9", "PlateLocSide": "0.5",
    "Level": "D1", "GameID": "20260409-Field-1",
}  # fmt: skip
SLIDER = FASTBALL | {
    "TaggedPitchType": "Slider", "AutoPitchType": "Curveball", "RelSpeed": "83.0",
    "InducedVertBreak": "1.0", "HorzBreak": "-8.0", "SpinAxis": "97", "PitchCall": "BallCalled",
}  # fmt: skip


def frame(*rows, **changes):
    return pl.DataFrame([row | changes for row in rows or (FASTBALL, FASTBALL, SLIDER)])


def read(rows):
    return read_pitches([rows], print)


def test_trackmans_signs_units_and_names_become_savants():
    rows = read(frame())
    first = rows.row(0, named=True)
    assert rows["pitch_type"].to_list() == ["FF", "FF", "SL"]
    assert (first["pitcher_name"], first["p_throws"], first["stand"]) == ("Jo Doe", "R", "L")
    assert first["description"] == "swinging_strike"
    measured = [first[name] for name in ("release_pos_x", "plate_x", "pfx_x", "pfx_z")]
    assert measured == pytest.approx([-1.8, -0.5, -9.26 / 12, 17.4 / 12], abs=1e-3)
    assert first["spin_axis"] is None  # it only repeats the break
    assert read(frame(SpinAxis="230"))["spin_axis"][0] == 230


def test_a_college_file_borrows_no_park_batter_or_fold_from_mlb():
    plain = api.grade(
        frame(Date="2024-01-15")
    ).pitches  # the same scale, but no date of the model's
    alike = frame(
        HomeTeam="COL", AwayTeam="MIA", BatterId="592450", PitcherId="669373", Date="2024-06-01"
    )
    for name in (STUFF, "command_plus"):
        assert api.grade(alike).pitches[name].equals(plain[name])
    assert (
        not api.grade(alike.with_columns(Level=pl.lit("MLB"))).pitches[STUFF].equals(plain[STUFF])
    )


@pytest.mark.parametrize(
    "pen",
    [
        frame().drop("Balls", "Strikes", "BatterSide"),
        frame(BatterSide="Undefined"),
        frame(*[FASTBALL] * 12, Balls="0"),
    ],
)
def test_a_bullpen_gets_stuff_alone(pen):
    graded = api.grade(pen)
    assert graded.pitches[STUFF].null_count() == 0
    assert graded.arsenals["command_plus"].count() == graded.arsenals["run_value_plus"].count() == 0
    assert graded.notes[0].startswith("Stuff alone")


def test_every_row_is_kept_in_order_with_its_reason():
    rows = [
        FASTBALL | {"PitchUID": "a"},
        FASTBALL | {"PitchUID": "a"},
        FASTBALL | dict.fromkeys(("RelSpeed", "PlateLocSide")),
        FASTBALL | {"TaggedPitchType": "Knuckleball"},
        FASTBALL | {"Pitcher": None, "PitcherId": None},
        FASTBALL | {"PitchMovementConfidence": "Low"},
        FASTBALL | {"Pitcher": "Kid, Al", "PitcherId": "7", "RelSpeed": "60"},
        FASTBALL | {"PitcherThrows": "Undefined", "PitcherId": None},
    ]
    graded = api.grade(pl.DataFrame(rows))
    assert graded.pitches["reason"].to_list() == [
        None, "a repeat of an earlier row", "no tracking", "not a pitch type whose stuff is graded",
        "no pitcher, throwing hand or date", "no speed or movement", "he averages under 68 mph",
        None,
    ]  # fmt: skip
    whole = graded.arsenals.filter(pitch_type="ALL")
    assert whole["pitcher_name", "n_thrown"].rows() == [("Jo Doe", 5), ("Al Kid", 1)]
    assert api.grade(frame(Date=None)).arsenals.is_empty()


@pytest.mark.parametrize("number", [None, "1E+09", "x7"])
def test_pitchers_without_ids_of_their_own_stay_apart(number):
    other = FASTBALL | {"Pitcher": "Roe, Mo", "RelSpeed": "85"}
    together = api.grade(frame(FASTBALL, SLIDER, other, PitcherId=number)).pitches
    assert together[STUFF][:2].equals(api.grade(frame(FASTBALL, SLIDER)).pitches[STUFF])


def test_a_college_id_that_is_also_an_mlb_id_is_another_pitcher():
    savant = pl.DataFrame(
        {"game_date": "2026-04-09", "pitcher": 800002, "p_throws": "R", "pitch_type": "FF"}
    ).with_columns(release_speed=99.0, pfx_x=-0.5, pfx_z=1.4)
    whole = api.grade(frame(PitcherId="800002"), savant).arsenals.filter(pitch_type="ALL")
    assert whole["pitcher_name", "n_thrown"].rows() == [("Jo Doe", 3), ("Pitcher 800002", 1)]


def test_the_game_id_settles_a_spreadsheets_date():
    assert str(read(frame(Date="4/9/26"))["game_date"][0]) == "2026-04-09"
    assert str(read(frame(Date="9/4/26"))["game_date"][0]) == "2026-04-09"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (pl.DataFrame({"Velocity": [90.0], "Drop": [15.0]}), "pfx_x.*InducedVertBreak"),
        (frame().drop("HorzBreak"), "lacks the columns HorzBreak"),
        (
            pl.DataFrame(
                {"game_date": "2024-06-01", "pitcher": 1, "p_throws": "R", "pitch_type": "FF"}
            ),
            "lacks the columns release_speed, pfx_x, pfx_z",
        ),
        (frame().clear(), "no pitches"),
        (frame(RelSpeed="148.9"), "mixes metric"),
        (frame(RelSpeed="fast"), "line 1: RelSpeed 'fast'"),
        (frame(Balls="7"), "line 1: Balls"),
        (frame(Date="4/9/26", GameID=None), "day or month first"),
        (frame(vx0="5", vy0="-134", vz0="-5", ax0="11", ay0="28", az0="-14"), "HorzBreak is about"),
    ],
)
def test_a_file_that_would_be_misread_is_refused(rows, message):
    with pytest.raises(InputError, match=message):
        api.grade(rows)


def test_the_command_prints_writes_and_stores_nothing(cli, tmp_path):
    name = "=1+1<script>alert(1)</script>\x1b[2J"
    file, card, table = (tmp_path / n for n in ("pen.csv", "card.html", "pitches.csv"))
    frame(Pitcher=name).write_csv(file)
    ran = cli("grade", file, "--out", card, "--out", table, "--whiff-grades")
    assert ran.status == 0
    page = card.read_text("utf-8")
    for text in (ran.output, page):
        assert "shipped MLB 2024" in text
        assert "Whiff Stuff+" in text
        assert "\x1b" not in text
    assert "<script" not in page
    assert "http" not in page.replace("http-equiv", "")
    rows = list(csv.DictReader(table.read_text("utf-8").splitlines()))
    assert [(row["line"], row["calibration"]) for row in rows] == [
        (line, "shipped MLB 2024") for line in "234"
    ]
    assert rows[0]["pitcher_name"] == f"'{name}"
    assert not Path(os.environ["DECEPTION_DATA"]).exists()

    before = file.read_bytes()
    assert cli("grade", file, "--out", file).status == 2
    assert cli("grade", tmp_path, "--out", file).status == 2
    assert file.read_bytes() == before


def test_a_shipped_model_of_other_settings_is_never_used(cli, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/deception.toml").write_text("[grade_params.run_value]\nrounds = 7\n")
    frame().write_csv(tmp_path / "pen.csv")
    ran = cli("grade", tmp_path / "pen.csv")
    assert ran.status == 1
    assert "--season" in ran.output


def test_a_whiff_setting_refuses_only_the_whiff_grades(cli, tmp_path):
    frame().write_csv(tmp_path / "pen.csv")
    before = cli("grade", tmp_path / "pen.csv")
    (tmp_path / "data").mkdir(exist_ok=True)
    (tmp_path / "data/deception.toml").write_text("[grade_params.location]\nrounds = 81\n")
    after = cli("grade", tmp_path / "pen.csv")
    assert (after.status, after.output) == (0, before.output)
    refused = cli("grade", tmp_path / "pen.csv", "--whiff-grades")
    assert refused.status == 1
    assert "other settings (grade_params)" in " ".join(refused.output.split())
    assert api.models().drop_nulls("problem")["model"].to_list() == ["whiff_models"]


def test_a_savant_file_gets_the_grades_that_a_build_gives(built_folder, monkeypatch):
    monkeypatch.setenv("DECEPTION_DATA", str(built_folder))
    stored = api.load("arsenals", 2025).sort("n_pitches").row(-1, named=True)
    his = api.load("raw_pitches", 2025).filter(pitcher=stored["pitcher_id"], game_type="R")
    graded = api.grade(his.reverse(), season=2025)
    whole = graded.arsenals.row(-1, named=True)
    for name in ("pitcher_name", "n_pitches", STUFF, "command_plus", "run_value_plus"):
        assert whole[name] == pytest.approx(stored[name], abs=1e-3)
    assert "SIMULATED" in graded.notes[0]
    bare = his.select("game_date", "pitcher", "p_throws", "pitch_type", "release_speed", "^pfx_.$")
    assert api.grade(bare, season=2025).arsenals[STUFF][-1] is not None


def test_real_pitches_grade_alike_in_either_devices_columns(shared):
    savant = pl.read_parquet(shared / "data/pitches/mlb-2024-06.parquet")
    savant = savant.filter(pl.col("game_date") == pl.col("game_date").min())
    savant = savant.drop_nulls("release_extension")
    written = as_trackman(savant)
    # Trackman has no arm angle, no measured axis, and no tag for a knuckle curve.
    alike = savant.drop("arm_angle", "spin_axis").with_columns(
        pl.col("pitch_type").replace("KC", "CU")
    )

    def stuff(rows):
        whole = api.grade(rows).arsenals.filter(pl.col("n_pitches") >= 50, pitch_type="ALL")
        assert set(whole["p_throws"]) == {"L", "R"}
        return whole.sort("pitcher_id")[STUFF]

    expected = stuff(alike)
    assert (stuff(written) - expected).abs().max() < 0.5
    # Without a trajectory, real files' break is off by under a quarter of an inch on average (see
    # the next test). The grades may differ by what that does to them, and one pitcher's by twice.
    quarter_inch = sum(
        (stuff(alike.with_columns(pl.col(axis) + 0.25 / 12)) - expected).abs()
        for axis in ("pfx_x", "pfx_z")
    )
    error = (stuff(written.drop(TRAJECTORY)) - expected).abs()
    assert error.mean() < quarter_inch.mean()
    assert (error < 0.5 + 2 * quarter_inch).all()


@pytest.mark.parametrize(
    ("name", "count", "notes"),
    [
        ("game", 311, []),
        ("bullpen", 136, []),
        ("game-with-gaps", 309, ["No grade for 1 pitch (line 2): no tracking."]),
    ],
)
def test_real_trackman_files_agree_with_their_own_trajectories(shared, name, count, notes):
    path = shared / f"data/trackman/{name}.csv"
    graded = api.grade(path)
    assert graded.pitches.height == count
    assert [note for note in graded.notes if "tag" not in note] == notes
    file = pl.read_csv(path, infer_schema_length=None)
    rows, reported = read(path), read(file.drop(TRAJECTORY))
    for axis in ("pfx_x", "pfx_z"):
        assert 12 * (rows[axis] - reported[axis]).abs().mean() < 0.25
    assert rows["spin_axis"].count() == 0
    for column, y in (("plate_x", 17 / 12), ("release_pos_x", 60.5 - file["Extension"])):
        t = (-file["vy0"] - (file["vy0"] ** 2 - 2 * file["ay0"] * (50 - y)).sqrt()) / file["ay0"]
        x = file["x0"] + file["vx0"] * t + file["ax0"] * t**2 / 2
        assert (rows[column] - x).abs().max() < 0.05
