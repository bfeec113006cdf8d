"""Changes planted in one invented starter, whose day-to-day noise is the league's."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from deception_assets.changes.alarms import daily_boards, find_changes
from deception_assets.changes.league import league_speeds
from deception_assets.changes.outings import outing_shapes

ARSENAL = {
    "FF": (94, -0.6, 1.3),
    "SI": (93, -1.3, 0.6),
    "SL": (85, 0.4, 0.1),
    "CH": (86, -1.2, 0.4),
}
START, TYPE, SPEED = pl.col("game_pk"), pl.col("pitch_type"), pl.col("release_speed")
LATE = START >= 13  # the last 3 of 16 starts


def day(start):
    return date(2024, 4, 1) + timedelta(5 * start)


def starter(pitcher=1):
    random, n = np.random.default_rng(pitcher), 16 * 100
    start = np.arange(n) // 100
    types = random.choice(list(ARSENAL), n, p=[0.4, 0.2, 0.25, 0.15])
    shapes = np.array([ARSENAL[name] for name in types]) + random.normal(
        0, [0.9, 0.17, 0.17], (n, 3)
    )
    return pl.DataFrame(
        {
            "game_date": [day(int(number)) for number in start],
            "game_pk": start,
            "pitch_type": types,
            "release_speed": shapes[:, 0] + np.resize([0.3, -0.3], 16)[start],
            "pfx_x": shapes[:, 1],
            "pfx_z": shapes[:, 2],
            "stand": random.choice(["L", "R"], n),
            "chance": random.random(n),
        }
    ).with_columns(
        **{"pitcher": pitcher, "pitcher_id": pitcher, "inning": 1, "incomplete": False},
        **{"release_pos_x": -2.0, "release_pos_z": 6.0, "release_extension": 6.5},
        **{"release_spin_rate": 2300.0, "arm_angle": 40.0, "stuff_runs_plus": 100.0},
        **{"p_throws": pl.lit("R"), "inning_topbot": pl.lit("Top")},
        **{"home_team": pl.lit("SEA"), "away_team": pl.lit("SEA"), "game_type": pl.lit("R")},
    )


def summed(pitches, parks=None):
    return outing_shapes(pitches.lazy(), pitches.lazy(), parks or {})


def found(pitches, parks=None):
    shapes = summed(pitches, parks)
    return find_changes(shapes, league_speeds(shapes), date.min)


def boards_of(shapes, since):
    return daily_boards(find_changes(shapes, league_speeds(shapes), date.min), shapes, since)


def relabel(where, label, **values):
    changes = {"pitch_type": pl.lit(label), **values}
    return starter().with_columns(
        pl.when(LATE & where).then(new).otherwise(name).alias(name) for name, new in changes.items()
    )


def test_a_steady_pitcher_raises_nothing():
    assert found(starter()).is_empty()


def test_a_slower_arm_is_one_change_in_plain_words():
    pitches = starter().with_columns(SPEED - 1.5 * LATE)
    fastballs = pitches.filter(pitch_type="FF").group_by("game_pk").agg(SPEED.mean())
    now, before = (fastballs.filter(part)["release_speed"].mean() for part in (LATE, ~LATE))
    (change,) = found(pitches).filter(game_date=day(15)).to_dicts()
    assert (change["recent"], change["norm"]) == pytest.approx((now, before), abs=0.05)
    assert change["change"] == (
        f"four-seamer {change['recent']:.1f} mph in his last 3 starts, from {change['norm']:.1f} "
        "(Apr 6 to May 31)"
    )


@pytest.mark.parametrize(
    ("column", "shift", "kind", "words"),
    [
        ("pfx_x", 0.5, "shape", "slider glove-side break 10."),
        ("stuff_runs_plus", 25, "stuff", "slider stuff grade 125 in his last 3 starts, from 100"),
        ("release_pos_z", -1.2, "release", "release height 5.7"),
    ],
)
def test_each_kind_of_shift_is_found(column, shift, kind, words):
    pitches = starter().with_columns(pl.col(column) + shift * (LATE & (TYPE == "SL")))
    (change,) = found(pitches).filter(game_date=day(15)).to_dicts()
    assert change["kind"] == kind
    assert change["change"].startswith(words)


def test_a_new_pitch_is_found():
    pitches = relabel(pl.col("chance") < 0.1, "CU", release_speed=78, pfx_x=0.7, pfx_z=-1.0)
    thrown = pitches.filter(pitch_type="CU").height
    (change,) = found(pitches).filter(game_date=day(15))["change"]
    assert change.startswith(f"new curveball at 78.0 mph: {thrown} thrown in his last 3 starts")


def test_a_dropped_pitch_and_a_new_mix_are_found():
    dropped = found(starter().filter(~(LATE & (TYPE == "SL")))).filter(game_date=day(15))
    assert dropped.select("kind", "pitch_type").rows() == [("dropped_pitch", "SL")]
    fewer = found(starter().filter(~(LATE & (TYPE == "FF") & (pl.col("chance") < 0.8))))
    assert fewer.filter(game_date=day(15)).select("kind", "pitch_type").rows() == [("mix", "FF")]


@pytest.mark.parametrize(
    ("where", "label"),
    [
        (TYPE == "SL", "ST"),
        (TYPE == "FF", "SI"),
        (TYPE == "SL", "CH"),
        ((TYPE == "SL") & (pl.col("pfx_x") > 0.4), "ST"),
    ],
    ids=["renamed", "merged", "merged across families", "split"],
)
def test_a_new_label_raises_nothing(where, label):
    assert found(relabel(where, label)).is_empty()


def test_a_new_label_raises_nothing_where_only_speed_is_tracked():
    blank = pl.lit(None, pl.Float32)
    assert found(relabel(TYPE == "SL", "ST").with_columns(pfx_x=blank, pfx_z=blank)).is_empty()


def test_a_lineup_of_left_handers_is_not_a_new_mix():
    left = pl.col("stand") == "L"
    platoon = starter().filter(pl.when(left).then(TYPE != "FF").otherwise(TYPE != "CH"))
    assert found(platoon.filter(~LATE | left)).is_empty()


def test_a_park_is_allowed_for():
    away = pl.when(LATE).then(pl.lit("COL")).otherwise("home_team")
    pitches = starter().with_columns(SPEED - 1.5 * LATE, home_team=away)
    parks = {"release_speed": {"offset": {"19": -1.5, "680": 0}, "factor": {}, "kind_offset": {}}}
    assert found(pitches).height
    assert found(pitches, parks).is_empty()


def test_a_cold_spell_across_the_league_is_allowed_for():
    league = pl.concat(map(starter, range(1, 41))).with_columns(SPEED - 0.9 * LATE)
    assert found(league.filter(pitcher=1)).height
    assert found(league).is_empty()


def relief_then_starts(starts):
    """Last year he threw 20 pitches at a time, 2 mph harder."""
    relief = starter().group_by("game_pk", maintain_order=True).head(20)
    relief = relief.with_columns(
        SPEED + 2, START - 100, pl.col("game_date").dt.offset_by("-1y"), inning=8
    )
    return pl.concat([relief, starter().filter(starts > START)], how="diagonal")


def test_a_new_role_is_named_until_it_has_a_norm_of_its_own():
    changes = found(relief_then_starts(8)).filter(pl.col("game_date") >= day(0))
    assert set(changes["game_date"]) <= {day(0), day(1), day(2)}
    (change,) = changes.filter(game_date=day(2)).to_dicts()
    assert (change["norm_from"], change["norm_to"]) == (date(2023, 4, 1), date(2023, 6, 15))
    assert change["change"].endswith(
        "(Apr 1 to Jun 15, 2023); he has moved from relief to starting"
    )


def test_a_slower_arm_in_a_new_role_is_held_against_that_role():
    pitches = relief_then_starts(16).with_columns(SPEED - 1.5 * LATE)
    (change,) = found(pitches).filter(game_date=day(15)).to_dicts()
    assert change["norm"] == pytest.approx(94, abs=0.2) and not change["new_role"]


def test_a_short_start_is_not_a_new_role():
    early_exit = (START != 12) | (pl.int_range(pl.len()) % 100 < 30)
    pitches = starter().filter(early_exit).with_columns(SPEED - 2 * (START >= 12))
    changes = found(pitches)
    assert changes.height and set(changes["role"]) == {"starter"} and not changes["new_role"].any()


def test_a_layoff_is_named_and_no_window_reaches_over_it():
    delay = pl.duration(days=35 * (START >= 14))
    shapes = summed(starter().with_columns(SPEED - 2 * LATE, pl.col("game_date") + delay))
    last, league = day(15) + timedelta(35), league_speeds(shapes)
    (change,) = find_changes(shapes, league, last, pitched=shapes)["change"]
    assert "last 2 starts" in change and change.endswith("he is just back after missing 40 days")
    # If he pitched in between, and those outings are stored only in part, he was not away.
    between = pl.DataFrame({"game_date": [day(16), day(19)], "pitcher_id": 1})
    pitched = pl.concat([shapes.select(between.columns), between], how="vertical_relaxed")
    (change,) = find_changes(shapes, league, last, pitched)["change"]
    assert "last 3 starts, which span 6 weeks" in change and "missing" not in change


def test_a_board_reads_nothing_later_and_lapses():
    slower = starter().filter(START <= 12).with_columns(SPEED - 2 * (START >= 10))
    shapes = summed(pl.concat([slower, starter(2)]))
    boards = boards_of(shapes, day(0)).sort("game_date")
    assert boards["game_date"].to_list()[-3:] == [day(12), day(13), day(14)]
    for last in map(day, (11, 12, 14)):
        alone = boards_of(shapes.filter(pl.col("game_date") <= last), last)
        assert alone.equals(boards.filter(game_date=last))


@pytest.mark.parametrize("starts", [0, 1])
def test_a_season_that_has_hardly_begun_has_an_empty_board(starts):
    assert boards_of(summed(starter().filter(starts > START)), day(0)).is_empty()
