"""Each device's reader, and folders of their files."""

from datetime import date

import polars as pl
import pytest

from assets_tests.lab import device_files as files
from deception_assets import api
from deception_assets.errors import InputError
from deception_assets.sources.files_to_grade import read_pitches

STUFF = "stuff_runs_plus"
SHARED = (
    "game_date", "pitcher_name", "p_throws", "pitch_type", "release_speed", "pfx_x", "pfx_z",
    "release_spin_rate", "release_pos_x", "release_pos_z",
)  # fmt: skip
RAPSODO = {
    "Date": "Wed Jan 22 2025 4:10:30 PM", "Pitch Type": "Fastball", "Velocity": "80.0",
    "Total Spin": "2000", "Spin Direction": "1:30", "VB (trajectory)": "18.0",
    "HB (trajectory)": "6.0", "VB (spin)": "17.0", "HB (spin)": "8.0", "Release Side": "0.8",
}  # fmt: skip


def read(*given):
    return read_pitches(given, print)


def assert_alike(found, expected, columns):
    for name in columns:
        values = expected[name].to_list()
        is_float = expected[name].dtype.is_float()
        assert found[name].to_list() == (pytest.approx(values, abs=1e-3) if is_float else values)


@pytest.mark.parametrize("hand", ["Right", "Left"])
def test_every_device_gives_the_same_pitches(hand, tmp_path):
    his = files.session(hand=hand, week=1)  # on March 8, which could be August 3
    assert_alike(read(files.in_metric(his)), read(his), (*SHARED, "release_extension", "plate_x"))
    expected = read(his.drop("Extension"))
    yakkertech = read(files.as_yakkertech(his))
    assert_alike(yakkertech, expected, (*SHARED, "plate_x", "plate_z", "balls", "stand"))
    assert (yakkertech["device"][0], yakkertech["release_extension"].count()) == ("Yakkertech", 0)
    (player := tmp_path / "pen.csv").write_text(files.as_rapsodo_player(his))
    for rapsodo in (files.as_rapsodo_team(his), files.as_rapsodo_team(his, metric=False), player):
        assert_alike(read(rapsodo), expected, SHARED)


def test_a_game_saved_twice_by_yakkertech_counts_once():
    game = files.as_yakkertech(files.session())
    graded = api.grade(game, game)
    assert graded.staff["n_thrown"].to_list() == [60]
    assert any("Yakkertech pitches have no extension" in note for note in graded.notes)


def test_rapsodos_zeros_are_missing_and_its_clock_is_an_axis():
    unspun = RAPSODO | {"Total Spin": "0", "Spin Direction": "12:0", "VB (spin)": "0"}
    rows = read(pl.DataFrame([RAPSODO, unspun]))
    assert rows["release_spin_rate", "spin_axis"].rows() == [(2000, 225), (None, None)]
    assert rows["pfx_x"].to_list() == pytest.approx([-0.926 * 6 / 12] * 2)
    assert rows["game_date"][0] == date(2025, 1, 22)


def test_rapsodos_break_from_spin_stands_in_for_a_badly_tracked_flight():
    rows = read(pl.DataFrame([RAPSODO | {"VB (trajectory)": "29.0"}]))
    assert rows["pfx_x"][0] == pytest.approx(-0.926 * 8 / 12)


def test_wide_letters_and_brackets_are_read_as_plain_ones():
    team = files.as_rapsodo_team(files.session())
    wide = team.rename({"RelSpeed (KMH)": "RelSpeed \uff08KMH\uff09"})
    wide = wide.with_columns(pl.col("Pitch Type").replace("FB", "\uff26\uff22"))
    assert_alike(read(wide), read(team), SHARED)


def test_a_measured_axis_is_used_and_warm_ups_are_not():
    his = files.session().with_columns(
        SpinAxis3dTransverseAngle=215.0,
        PitchSession=pl.Series(["Warmup"] * 10 + ["Live"] * 50),
    )
    assert set(read(his)["spin_axis"]) == {215}
    graded = api.grade(his)
    assert graded.pitches["reason"].to_list() == ["a warm-up"] * 10 + [None] * 50
    assert graded.staff["n_thrown"].item() == 50


def test_each_file_of_a_folder_is_judged_alone_and_strangers_are_named(tmp_path):
    first, second = files.session(), files.session(week=1)
    first.write_csv(tmp_path / "a.csv")
    files.in_metric(second).write_csv(tmp_path / "b.csv")
    first.clear().write_csv(tmp_path / "rained-out.csv")
    (tmp_path / "roster.csv").write_text("Name,Year\nJo Doe,2\n")
    (tmp_path / "todo.csv").write_text("Bus,Hotel\nCall them,today,please\n")
    notes = []
    assert_alike(read_pitches([tmp_path], notes.append), read(first, second), SHARED)
    assert len(notes) == 3
    for name, note in zip(("rained-out", "roster", "todo"), notes, strict=True):
        assert note.startswith("Skipped") and name in note
    with pytest.raises(InputError, match=r"roster\.csv is not a file of pitches"):
        read(tmp_path / "roster.csv")


@pytest.mark.parametrize("damage", ["fast", "90,1"])
def test_a_damaged_file_among_many_is_named_and_never_skipped(tmp_path, damage):
    for week in range(5):
        his = files.session(week=week)
        text = his.write_csv()
        if week == 3:
            text = text.replace(f",{his['RelSpeed'][1]},", f",{damage},", 1)
        (tmp_path / f"game-{week}.csv").write_text(text)
    with pytest.raises(InputError, match=r"game-3\.csv, line 3"):
        read(tmp_path)


def test_import_points_a_devices_file_to_grade(tmp_path):
    files.session().write_csv(tmp_path / "game.csv")
    with pytest.raises(InputError, match=r"Trackman file.*`deception grade`"):
        api.import_files(tmp_path / "game.csv")


@pytest.mark.parametrize(
    ("name", "device", "pitcher", "day", "mph"),
    [
        ("yakkertech", "Yakkertech", "Milo Arden", "2025-07-09", 86.46),
        ("trackman_metric", "Trackman", "Milo Arden", "2026-09-08", 92.80),
        ("rapsodo_player", "Rapsodo", "Milo Arden", "2025-01-22", 80.05),
        ("rapsodo_team_metric", "Rapsodo", "架空太郎", "2026-01-21", 89.35),
    ],
)
def test_likenesses_of_real_files_are_graded(shared, name, device, pitcher, day, mph):
    graded = api.grade(shared / f"data/failing/lab/{name}.csv")
    first = graded.pitches.row(0, named=True)
    assert device in graded.about.line
    assert (first["pitcher_name"], first["p_throws"]) == (pitcher, "R")
    assert (str(first["game_date"]), first["speed"]) == (day, pytest.approx(mph, abs=0.01))
    assert first["arm_side_break"] > 5  # a right-hander's fastball
    assert first[STUFF] is not None


def test_yakkertechs_plate_side_is_where_its_trajectory_ends(shared):
    path = shared / "data/failing/lab/yakkertech.csv"
    file = pl.read_csv(path)
    flown = file["x0"] + 0.41 * file["vx0"] + 0.41**2 / 2 * file["ax0"]
    for rows in (read(path), read(file.with_columns(-pl.col("PlateLocSide")))):
        assert (rows["plate_x"] - flown).abs().median() < 0.1
