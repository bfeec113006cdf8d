"""A wrong hand, unit or sign gives the clean pitches or a refusal, through every door."""

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from deception_assets import api
from deception_assets.catalog.raw import raw_pitches
from deception_assets.errors import InputError
from deception_assets.pitches.flight import TRAJECTORY
from deception_assets.pitches.physics import check_physics
from deception_assets.sources.files_to_grade import read_pitches
from deception_assets.sources.simulated import simulate
from deception_assets.store.folder import Store

MOVEMENT = ("pfx_x", "pfx_z")
RELEASE = ("release_pos_x", "release_pos_y", "release_pos_z", "release_extension")
LENGTHS = (*MOVEMENT, *RELEASE, "plate_x", "plate_z", "sz_top", "sz_bot")
FAULTS = {
    "movement is in inches": dict.fromkeys(MOVEMENT, 12),
    "movement is in centimetres": dict.fromkeys(MOVEMENT, 30.48),
    "location is in metres": dict.fromkeys(LENGTHS, 0.3048),
    "speed is in km/h": {"release_speed": 1.609344},
    "sign of pfx_x": {"pfx_x": -1},
    "-handed": {},
}
EVERYWHERE = pl.lit(True)


@pytest.fixture(scope="module")
def pitches():
    return simulate(2024, teams=4, dates=4).pitches


@pytest.fixture(scope="module")
def starter(pitches):
    return pitches.filter(pitcher=pitches["pitcher"].mode().min())


def planted(rows, fault, where=EVERYWHERE):
    factors = FAULTS[fault] if isinstance(fault, str) else fault
    wrong = {name: pl.col(name) * by for name, by in factors.items() if name in rows}
    wrong = wrong or {"p_throws": pl.col("p_throws").replace({"L": "R", "R": "L"})}
    return rows.with_columns(pl.when(where).then(v).otherwise(n).alias(n) for n, v in wrong.items())


@pytest.mark.parametrize("dropped", [(), (*TRAJECTORY, "spin_axis")])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_with_one_reading_is_put_right_with_a_note(starter, fault, dropped):
    clean = starter.drop(dropped)
    mended, notes = check_physics(planted(clean, fault), "his.csv")
    assert_frame_equal(mended, clean)
    assert any(fault in note and note.startswith("his.csv: ") for note in notes)


@pytest.mark.parametrize("fault", list(FAULTS)[:-1])
def test_only_the_wrong_part_of_a_pasted_file_is_mended(pitches, fault):
    first_day = pl.col("game_date") == pl.col("game_date").min()
    mended, notes = check_physics(planted(pitches, fault, first_day), "all.csv")
    assert_frame_equal(mended, pitches)
    assert f"for {pitches.filter(first_day).height:,} pitches" in notes[0]


@pytest.mark.parametrize(
    "turned",
    [("pfx_z",), ("plate_x",), ("pfx_x", "release_pos_x", "plate_x"), ("vx0", "ax")],
)
def test_the_trajectory_shows_which_signs_were_turned(starter, turned):
    mended, _ = check_physics(planted(starter, dict.fromkeys(turned, -1)), "his.csv")
    assert_frame_equal(mended, starter)


def test_break_that_was_mirrored_for_left_handers_alone_is_turned_back(pitches):
    clean = pitches.drop(*TRAJECTORY, "spin_axis")
    given = planted(clean, "sign of pfx_x", pl.col("p_throws") == "L")
    assert_frame_equal(check_physics(given, "all.csv")[0], clean)


def test_what_has_no_single_reading_is_refused_with_its_cause(pitches, starter):
    bare = starter.drop(*TRAJECTORY, "spin_axis", *RELEASE)
    halves = pl.int_range(pl.len()) % 4 == 0
    for rows, cause in (
        (planted(bare, "sign of pfx_x"), "Either the throwing hand is wrong"),
        (planted(pitches, "-handed"), "Either the throwing hand is wrong"),
        (planted(starter, dict.fromkeys(MOVEMENT, 5)), "movement can't be in feet"),
        (planted(starter, "movement is in inches", halves), "more than one unit"),
        (starter.with_columns(pl.col("pfx_x") + 0.5), "not what the trajectory gives"),
        (starter.drop(TRAJECTORY).with_columns(pl.col("pfx_z") - 2.6), "leave out gravity"),
    ):
        with pytest.raises(InputError, match=cause):
            check_physics(rows, "his.csv")


def test_one_badly_tracked_outing_does_not_condemn_a_file(pitches):
    outing = (pl.col("pitcher") == pl.col("pitcher").last()) & (
        pl.col("game_pk") == pl.col("game_pk").last()
    )
    mended, notes = check_physics(planted(pitches, {"release_extension": 100}, outing), "all.csv")
    blanked = pitches.with_columns(pl.when(~outing).then("release_extension"))
    assert_frame_equal(mended, blanked)
    assert "Left release_extension blank" in notes[0]


def test_odd_but_true_pitchers_are_left_alone(starter):
    rows = starter.drop(TRAJECTORY).with_columns(p_throws=pl.col("p_throws").first())
    mirrored = planted(planted(rows, "-handed"), {"pfx_x": -1, "release_pos_x": -1})
    arm = -1 if rows["p_throws"][0] == "R" else 1
    for odd in (
        rows.head(1),
        rows.head(0),
        rows.select("pitcher", "p_throws", "plate_x", "plate_z"),
        rows.filter(pl.col("plate_z") < 1.2),
        rows.with_columns(release_speed=48.0, pitch_type=pl.lit("EP"), release_spin_rate=1100.0),
        rows.with_columns(release_pos_x=4.0 * arm, release_pos_z=1.2, pfx_z=-1.1),
        rows.with_columns(release_pos_x=-0.8 * arm, release_pos_z=6.3),
        rows.with_columns(release_extension=-999.0, release_speed=0.0),
        pl.concat([rows, mirrored.head(12).with_columns(spin_axis=360 - pl.col("spin_axis"))]),
    ):
        mended, notes = check_physics(odd, "his.csv")
        assert mended is odd and notes == []


def test_an_import_of_a_mixed_folder_stores_the_clean_pitches(pitches, tmp_path, cli):
    folder = tmp_path / "exports"
    folder.mkdir()
    days = pitches.partition_by("game_date")
    for day, fault in zip(days, ({"pfx_x": 1}, *list(FAULTS)[2:5]), strict=True):
        planted(day, fault).write_parquet(folder / f"{day['game_date'][0]}.parquet")
    ran = cli("import", folder)
    assert ran.status == 0 and "speed is in km/h" in ran.output
    columns = ["p_throws", "release_speed", *LENGTHS]
    stored = Store().read("mlb", raw_pitches, "2024").collect()
    order = ("game_pk", "at_bat_number", "pitch_number")
    assert_frame_equal(stored.sort(order).select(columns), pitches.sort(order).select(columns))


def test_a_refused_import_stores_nothing(pitches, tmp_path, cli):
    planted(pitches, dict.fromkeys(MOVEMENT, 5)).write_parquet(tmp_path / "odd.parquet")
    ran = cli("import", tmp_path / "odd.parquet")
    assert ran.status == 2 and "odd.parquet: movement can't be in feet" in ran.output
    assert not Store().partitions("mlb", raw_pitches)


@pytest.fixture(scope="module")
def real_pitchers(shared):
    june = pl.read_parquet(shared / "data/pitches/mlb-2025-06.parquet").sort("game_date", "pitcher")
    enough = june.filter(pl.len().over("pitcher") >= 100)
    return [his.head(100) for his in enough.partition_by("pitcher")]


@pytest.mark.thorough
@settings(max_examples=10, deadline=None, derandomize=True)
@given(data=st.data(), fault=st.sampled_from(list(FAULTS)), flown=st.booleans())
def test_a_real_pitcher_gets_his_clean_grades_or_a_refusal(real_pitchers, data, fault, flown):
    clean = real_pitchers[data.draw(st.integers(0, len(real_pitchers) - 1))]
    clean = clean if flown else clean.drop(TRAJECTORY)
    try:
        graded = api.grade(planted(clean, fault))
    except InputError as refusal:
        assert str(refusal).startswith("Frame 1: ")
        return
    grades = ["stuff_runs_plus", "command_plus", "run_value_plus"]
    assert_frame_equal(graded.arsenals[grades], api.grade(clean).arsenals[grades], abs_tol=0.1)


@pytest.mark.thorough
def test_real_files_are_left_alone_and_the_known_wrong_ones_are_mended(shared):
    untouched = ["aaa/aaa-2025.parquet", "pitches/mlb-2024-03.parquet", "trackman/game.csv"]
    untouched += ["user-files/excel_2010_2017_stanton_hr.csv", "user-files/raw_2020_one_game.csv"]
    for name in untouched:
        read_pitches([shared / "data" / name], on_skip=pytest.fail)
    notes = []
    inches = read_pitches([shared / "data/failing/lab/savant_inches.csv"], notes.append)
    assert inches["pfx_z"][0] == pytest.approx(15.8 / 12)
    lefty = read_pitches([shared / "data/failing/lab/trackman_wrong_hand.csv"], notes.append)
    assert set(lefty["p_throws"]) == {"L"} and len(notes) == 2
