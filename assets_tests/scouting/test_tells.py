"""Tells, on pitchers whose habits are known."""

from datetime import date, timedelta
from random import Random

import numpy as np
import polars as pl
import pytest
from scipy.stats import binom, false_discovery_control

from assets_tests.folders import stored
from deception_assets.catalog.features import pitch_features
from deception_assets.unpredictability.scouting import cues
from deception_assets.unpredictability.scouting import tells as scouting
from deception_assets.unpredictability.scouting.significance import (
    benjamini_hochberg,
    binomial_p_values,
)
from deception_assets.unpredictability.scouting.tells import cue_counts, league_leanings

ARSENAL = ("FF", "SL", "CH")
DTYPES = {column.name: column.dtype for column in pitch_features.columns}


def staff(habit=lambda at_bat, outs: None, pitchers=1, days=60, batters=20, swing=50.0, seed=0):
    """Pitchers whose mix follows the count. A low `swing` changes it wildly by day and side."""
    rng, rows = Random(seed), []
    for pitcher in range(pitchers):
        for day in range(days):
            plan = {side: [rng.gammavariate(swing, 1) for _ in ARSENAL] for side in "LR"}
            for batter in range(batters):
                side, outs, bases = rng.choice("LR"), batter % 3, rng.choice(["---", "1--", "-2-"])
                balls, strikes, at_bat, result = 0, 0, [], "NONE"
                while balls < 4 and strikes < 3 and result != "in_play":
                    fast, slider, change = plan[side]
                    weights = [fast * 2**balls, slider * 2**strikes, change]
                    pitch = habit(at_bat, outs) if rng.random() < 0.7 else None
                    at_bat.append(pitch or rng.choices(ARSENAL, weights)[0])
                    game = (pitcher, date(2024, 4, 1) + timedelta(day), day, batter, len(at_bat))
                    rows.append(
                        (*game, at_bat[-1], f"{balls}-{strikes}", side, outs, bases, result)
                    )
                    result = rng.choice(["ball", "ball", "called_strike", "whiff", "in_play"])
                    balls, strikes = balls + (result == "ball"), strikes + (result != "ball")
    names = (
        "pitcher_id game_date game_pk at_bat_number pitch_number pitch_class count stand outs "
        "base_state last_result"
    )
    schema = {name: DTYPES[name] for name in names.split()}
    return pl.LazyFrame(rows, schema, orient="row").with_columns(
        is_choice=True, game_type=pl.lit("R"), is_risp=pl.col("base_state") == "-2-"
    )


def find_tells(pitches):
    """Against a league with no habits."""
    return scouting.find_tells(pitches, scouting.LEANINGS.to_frame())


def after_two_fastballs(at_bat, outs):
    return "CH" if at_bat[-2:] == ["FF", "FF"] else None


def test_a_planted_habit_is_his_first_tell_and_costs_him_deception(league, built_folder):
    seasons = stored(built_folder, "pitcher_seasons", 2024).select("pitcher_id", "deception_plus")
    first = stored(built_folder, "tells", 2024).filter(rank=1)
    pitchers = league[2024].truth.join(seasons, on="pitcher_id").join(first, "pitcher_id", "left")
    planted, plain = pitchers.filter(pl.col("habit") != "none"), pitchers.filter(habit="none")
    assert planted["habit"].n_unique() == 3
    for row in planted.iter_rows(named=True):
        expected = {
            "follows": (row["habit_after"], None, None, row["habit_pitch"]),
            "repeats_whiff": (None, "whiff", None, "SAME"),
            "runners_on": (None, None, "on", row["habit_pitch"]),
        }[row["habit"]]
        assert (row["last_pitch"], row["last_result"], row["runners"], row["pitch"]) == expected
    assert plain["tell"].count() <= 0.05 * plain.height
    by_habit = planted.group_by("habit").agg(pl.mean("deception_plus"))
    assert by_habit["deception_plus"].max() < plain["deception_plus"].mean()


def test_a_sequence_is_told_once_in_words_with_its_counts():
    pitches = staff(after_two_fastballs)
    at_bats = pitches.collect().group_by("game_pk", "at_bat_number").agg("pitch_class")
    third = [
        c
        for at_bat in at_bats["pitch_class"].to_list()
        for a, b, c in zip(at_bat, at_bat[1:], at_bat[2:], strict=False)
        if a == b == "FF"
    ]
    (tell,) = find_tells(pitches).iter_rows(named=True)
    assert (tell["n"], tell["n_thrown"]) == (len(third), third.count("CH"))
    assert tell["tell"] == (
        f"after two four-seamers in a row: changeup {third.count('CH') / len(third):.0%} of "
        f"{len(third)}, against {tell['expected_rate']:.0%} expected and "
        f"{tell['expected_rate']:.0%} for the league"
    )


def test_a_habit_of_the_whole_league_is_nobodys_tell():
    def both(at_bat, outs):
        return after_two_fastballs(at_bat, outs) or ("SL" if outs == 2 else None)

    league = staff(after_two_fastballs, pitchers=30, days=20)
    leanings = league_leanings(league)
    assert find_tells(league)["pitcher_id"].n_unique() == 30
    assert scouting.find_tells(league, leanings)["pitcher_id"].n_unique() <= 6
    first = scouting.find_tells(staff(both, days=20, seed=1), leanings).row(0, named=True)
    assert (first["outs"], first["pitch"]) == (2, "SL")
    assert first["league_rate"] == pytest.approx(first["expected_rate"], abs=0.02)
    # Lacking the league's habit gives nothing away.
    assert scouting.find_tells(staff(seed=1), leanings).is_empty()


def test_two_habits_are_two_tells():
    def habit(at_bat, outs):
        return after_two_fastballs(at_bat, outs) or ("SL" if outs == 2 else None)

    tells = find_tells(staff(habit))["tell"].str.extract(r"^(.+?) \d").to_list()
    assert tells[:2] == ["with two outs: slider", "after two four-seamers in a row: changeup"]


@pytest.mark.parametrize(
    ("days", "batters", "swing"),
    [(30, 24, 1.0), (250, 3, 1.0), (250, 3, 50.0), (4, 6, 50.0)],
    ids=["a new plan each start", "in short outings", "short steady outings", "few pitches"],
)
def test_counts_and_game_plans_are_not_tells(days, batters, swing):
    tells = find_tells(staff(pitchers=20, days=days, batters=batters, swing=swing))
    assert tells["pitcher_id"].n_unique() <= 1


def test_a_tell_is_measured_again_on_other_pitches():
    tell = find_tells(staff(after_two_fastballs)).head(1).select(list(cues.NAMES))
    kept, dropped = (
        cue_counts(later).join(tell, on=tell.columns, nulls_equal=True).row(0, named=True)
        for later in (staff(after_two_fastballs, seed=1), staff(seed=1))
    )
    assert kept["rate"] > kept["expected_rate"] + 0.2
    assert dropped["rate"] == pytest.approx(dropped["expected_rate"], abs=0.06)


def test_q_values_are_scipys():
    thrown, n = np.array([19, 0, 15, 12, 3]), 20
    counts = pl.DataFrame({"who": 0, "n": n, "n_thrown": thrown, "expected": 8.0})
    p = 2 * np.minimum(binom.cdf(thrown, n, 0.4), binom.sf(thrown - 1, n, 0.4))
    q = np.sort(false_discovery_control(p))
    found = benjamini_hochberg(counts, binomial_p_values(np.full(5, n), thrown, np.full(5, 8.0)))
    assert found["q_value"].to_list() == pytest.approx(q[q <= 0.05])


def test_thin_data_has_no_tells():
    pitches = staff(after_two_fastballs, days=3)
    one_class = pitches.filter(pitch_class="FF")
    for thin in (pitches.head(0), pitches.head(3), one_class, pitches.filter(pitch_number=1)):
        assert find_tells(thin).is_empty()
