"""`deception whatif`, on the simulated league."""

import shutil

import polars as pl
import pytest

from deception_assets import api
from deception_assets.errors import InputError, StaleError
from deception_assets.grades import inputs, whatif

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
    monkeypatch.setattr(whatif, "MAP_PITCHES", 120)
    his = api.load("arsenals", 2025).filter(pitcher_id=him).sort("n_pitches")["pitch_type"]
    other = his.filter(~his.is_in(["FF", "ALL"]))[-1]
    for code in ("FF", other):
        found = api.whatif(him, code)
        now = row(found, code)
        moves = (
            found.map.drop_nulls()
            .with_columns(
                run=pl.col("arm_side_break") - now["arm_side_break"],
                rise=pl.col("vertical_break") - now["vertical_break"],
            )
            .filter(pl.col("run").abs() < 8, pl.col("rise").abs() < 8)
        )
        square = moves.sort((pl.col(STUFF) - now[STUFF]).abs()).row(-1, named=True)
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
    assert pl.read_csv(table).filter("unusual")["pitch_type"].to_list() == ["FF"]


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({}, "either --pitch"),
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


def test_an_empty_folder_says_what_to_build():
    with pytest.raises(StaleError, match="deception season"):
        api.whatif("Skubal", "FF", speed=1)
