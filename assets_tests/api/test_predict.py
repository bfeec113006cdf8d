import pytest
from polars.testing import assert_frame_equal

from deception_assets import api


def chance(guess, pitch):
    return guess.filter(pitch_class=pitch)["probability"].item()


def planted(league, habit):
    return league[2024].truth.filter(habit=habit).row(0, named=True)


def test_a_planted_sequence_is_foreseen(folder, league):
    him = planted(league, "follows")
    after = api.predict(him["pitcher_id"], count="0-1", last_pitch=him["habit_after"])
    otherwise = api.predict(him["pitcher_id"], count="0-1", last_pitch=him["habit_pitch"])
    assert after["probability"].sum() == pytest.approx(1, abs=1e-5)
    assert chance(after, him["habit_pitch"]) > 0.7
    assert chance(otherwise, him["habit_pitch"]) < 0.5


def test_a_planted_habit_with_runners_is_foreseen(folder, league):
    him = planted(league, "runners_on")
    on, off = (api.predict(him["pitcher_name"].upper(), runners=r) for r in ("1", "none"))
    assert chance(on, him["habit_pitch"]) > chance(off, him["habit_pitch"]) + 0.25


def test_the_command_prints_each_pitch(folder, cli, league):
    him = planted(league, "none")
    ran = cli(
        "predict", him["pitcher_id"], "--count", "1-2", "--stand", "l", "--date", "2025-04-10"
    )
    assert ran.status == 0
    assert f"{him['pitcher_name']}\nSimulated MLB 2025" in ran.output
    for pitch in league[2024].pitches.filter(pitcher=him["pitcher_id"])["pitch_type"].unique():
        assert f"({pitch})" in ran.output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Nobody"], "No pitcher"),
        (["Sim"], "Give the id"),
        (["9000001", "--count", "4-2"], "count can't be"),
        (["9000001", "--count", "2-0", "--last-result", "whiff"], "can't happen"),
        (["9000001", "--count", "0-2", "--last-result", "ball"], "can't happen"),
        (["9000001", "--count", "1-1", "--last-result", "in_play"], "can't happen"),
        (["9000001", "--runners", "first"], "runners must be"),
        (["9000001", "--date", "2024-03-28"], "0 pitches of history"),
    ],
)
def test_bad_questions_name_their_cause(folder, cli, arguments, cause):
    ran = cli("predict", *arguments)
    assert ran.status == 2
    assert cause in ran.output


@pytest.mark.parametrize("said", [{"stand": "L"}, {"last_pitch": "FF", "last_result": "ball"}])
def test_every_count_at_once_agrees_with_each_alone(folder, said):
    every = api.predict(9000001, count="all", **said)
    assert every["count"].n_unique() == (10 if "last_result" in said else 12)
    alone = api.predict(9000001, count="2-1", **said)
    assert_frame_equal(every.filter(count="2-1").drop("count"), alone, abs_tol=1e-5)


def test_a_batter_brings_his_side(folder, cli, league):
    batter, stand = league[2025].pitches["batter", "stand"].row(0)
    ran = cli("predict", 9000001, "--batter", batter, "--count", "all")
    assert f"stand {stand}" in ran.output
    assert "\n3-2 " in ran.output
