from datetime import date

import polars as pl
import pytest
from scipy.optimize import brentq

from deception_assets.grades import terms
from deception_assets.grades.inputs import fit_zones, model_inputs
from deception_assets.grades.run_values import OUTCOMES, first_that_fits, fit_count_values, results
from deception_assets.pitches.clean import KEPT
from deception_assets.pitches.measures import is_main_fastball
from deception_assets.pitches.plate import plate_location

PITCH = {
    "game_date": date(2024, 5, 1), "game_pk": 1, "pitch_number": 1, "game_type": "R",
    "pitcher": 1, "batter": 9, "p_throws": "R", "stand": "R", "balls": 0, "strikes": 0,
    "description": "ball", "pitch_type": "FF", "release_speed": 95.0, "pfx_x": -0.5, "pfx_z": 1.5,
    "plate_x": 0.25, "plate_z": 2.0, "incomplete": False,
}  # fmt: skip
FLIGHT = {
    "release_pos_x": -2.0, "release_pos_y": 54.0, "release_pos_z": 6.0, "vx0": 6.0, "vy0": -130.0,
    "vz0": -5.0, "ax": -9.0, "ay": 28.0, "az": -20.0,
}  # fmt: skip
NEXT_DAY = date(2024, 5, 2)


def pitches(*changes):
    rows = [PITCH | {"at_bat_number": i} | change for i, change in enumerate(changes, 1)]
    return pl.LazyFrame(rows, {**KEPT, "incomplete": pl.Boolean})


def inputs_of(rows, zones=None):
    return model_inputs(rows, zones or {}).collect()


def test_the_plate_location_is_where_the_path_meets_the_front_of_the_plate():
    def when(y):
        return brentq(lambda t: 50 - 130 * t + 14 * t * t - y, -1, 1)

    start, end = when(54), when(17 / 12)
    x = -2 + 6 * (end - start) - 4.5 * (end**2 - start**2)
    z = 6 - 5 * (end - start) - 10 * (end**2 - start**2)
    found = pitches(FLIGHT).select(**plate_location()).collect()
    assert found.row(0) == pytest.approx((x, z), abs=1e-5)


@pytest.mark.parametrize(
    "change", [{}, FLIGHT | {"vy0": 0.0}, FLIGHT | {"game_date": date(2016, 5, 1)}]
)
def test_savants_location_stands_without_a_usable_path(change):
    assert pitches(change).select(**plate_location()).collect().row(0) == (0.25, 2.0)


def test_the_plane_agrees_with_savants_in_2024(shared):
    real = pl.scan_parquet(shared / "data/pitches/mlb-2024-03.parquet")
    real = real.with_columns(pl.col("game_date").cast(pl.Date))
    gaps = real.select((new - pl.col(name)).abs() for name, new in plate_location().items())
    assert max(gaps.quantile(0.99).collect().row(0)) < 0.011  # Savant rounds to 0.01 ft


def test_a_day_on_which_he_loses_speed_on_everything_widens_no_gap():
    def outing(day, lost, fastballs=48):
        when = {"game_date": date(2024, 5, day)}
        slider = when | {"pitch_type": "SL", "release_speed": 85.0 - lost}
        return [when | {"release_speed": 95.0 - lost}] * fastballs + [slider]

    usual = [pitch for day in (1, 2, 3) for pitch in outing(day, 0)]
    rows = inputs_of(pitches(*usual, *outing(4, 3), *outing(5, 3, fastballs=0)))
    gaps = rows.filter(pitch_type="SL")["speed_gap"].to_list()
    # 48 fastballs show 96% of the loss. With none, a slower slider is just that.
    assert gaps == pytest.approx([-10, -10, -10, -10 - 3 * 0.04, -13], abs=1e-4)


def test_gaps_are_from_his_main_fastball_so_far():
    change = {"pitch_type": "CH", "release_speed": 85.0}
    sinker = {"pitch_type": "SI", "release_speed": 90.0, "game_date": NEXT_DAY}
    rows = pitches(
        change,
        {},
        {"release_speed": 97.0},
        *[sinker] * 3,
        change | {"game_date": NEXT_DAY},
    )
    # Beyond its first, he has thrown twice as many sinkers, which so count four times as much.
    gaps = inputs_of(rows).filter(pitch_type="CH")["speed_gap"].to_list()
    assert gaps == pytest.approx([85 - 96, 85 - (96 + 4 * 90) / 5])


@pytest.mark.parametrize("code", ["FF", "SI", "FC"])
@pytest.mark.parametrize("speed", [70.0, 99.0])
def test_one_stray_does_not_become_a_cutter_pitchers_fastball(code, speed):
    cutters = [{"pitch_type": "FC", "release_speed": 88.0}] * 6
    stray = {"pitch_type": code, "release_speed": speed}
    found = inputs_of(pitches({"pitch_type": "CU", "release_speed": 76.0}, *cutters, stray))
    assert found["speed_gap"][0] == pytest.approx(-12, abs=0.05)


def test_the_board_of_changes_watches_the_same_fastball():
    counts = {1: (9, 0, 60), 2: (20, 0, 50), 3: (10, 11, 0), 4: (0, 0, 0)}
    rows = pl.DataFrame(
        [
            (p, *pair)
            for p, ns in counts.items()
            for pair in zip(("FF", "SI", "FC"), ns, strict=True)
        ],
        ["pitcher", "pitch_type", "n"],
        orient="row",
    )
    main = rows.filter(is_main_fastball(pl.col("n"), ["pitcher"]))
    assert dict(main["pitcher", "pitch_type"].rows()) == {1: "FC", 2: "FF", 3: "SI"}


def test_savants_middle_of_the_plate_is_raised_to_the_front_without_a_path():
    later = {"game_date": date(2026, 5, 1)}
    found = pitches(later | {"sz_top": 3.2}, later).select(**plate_location()).collect()
    assert found["plate_z"].to_list() == pytest.approx([2 + 1 / 12, 2], abs=0.005)


def test_under_challenges_a_batters_zone_is_the_one_listed():
    listed = {"sz_top": 3.418, "game_date": date(2026, 5, 1)}
    assert inputs_of(pitches(listed))["zone_top"].item() == pytest.approx(0.2, abs=1e-4)


def test_a_cutter_stands_in_for_a_fastball_and_a_switch_pitcher_has_one_for_each_arm():
    slider = {"pitch_type": "SL", "release_speed": 80.0}
    left = {"p_throws": "L", "pfx_x": 0.5}
    rows = pitches(
        {},
        slider,
        left | {"pitch_type": "FC", "release_speed": 86.0},
        left | slider,
        slider | {"pitcher": 2},
    )
    found = inputs_of(rows).filter(pitch_type="SL")
    assert found["speed_gap"].to_list() == [-15, -6, None]
    assert found["arm_side_break"].to_list() == [6, 6, 6]
    assert found["reason"].null_count() == 3


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"pfx_z": None}, terms.NO_SHAPE),
        ({"release_speed": float("inf")}, terms.NO_SHAPE),
        ({"release_speed": 0.0}, terms.NO_SHAPE),
        ({"plate_z": None}, terms.NO_PLACE),
        ({"balls": None}, terms.NO_PLACE),
        ({"stand": None}, terms.NO_PLACE),
        ({"pfx_z": None, "plate_z": None}, terms.NO_TRACKING),
        ({"pitch_type": "KN"}, terms.OTHER_TYPE),
        ({"pitch_type": None}, terms.OTHER_TYPE),
        ({"pitch_type": "FO"}, None),
    ],
)
def test_reasons(change, reason):
    assert inputs_of(pitches({}, {}, {}, change))["reason"].to_list() == [None] * 3 + [reason]


def test_a_position_player_is_known_by_his_lobs_or_his_speed():
    lob = {"pitch_type": "EP", "release_speed": 70.0}
    rows = pitches(lob, lob, {"pitch_type": "SL"}, {"pitcher": 2, "release_speed": 60.0})
    assert set(inputs_of(rows)["reason"]) == {terms.POSITION_PLAYER}


def test_usage_runs_through_the_date_and_starts_near_a_third():
    slider = {"pitch_type": "SL"}
    rows = pitches(*[{}] * 4, slider, *[slider | {"game_date": NEXT_DAY}] * 5)
    assert inputs_of(rows)["usage"].to_list() == pytest.approx(
        [9 / 20] * 4 + [6 / 20] + [11 / 25] * 5
    )


def test_a_batters_zone_is_learnt_relative_to_the_league_and_never_read_from_the_pitch():
    def zones(shift):
        tall, short = {"sz_top": 3.6 + shift}, {"sz_top": 3.2 + shift, "batter": 8}
        return fit_zones(pitches(*[row | {"sz_bot": 1.6} for row in (tall, short)] * 50))

    # His 50 pitches, 0.2 ft above the league, count half.
    assert zones(0)["zone_top"] == zones(-0.2)["zone_top"] == {"8": -0.1, "9": 0.1}
    found = inputs_of(pitches({"sz_top": 2.0}, {"batter": 7, "sz_top": 4.0}), zones(0))
    assert found["zone_top"].to_list() == [pytest.approx(0.1), None]


def test_run_values_follow_counts_and_contact():
    def hit(event, **more):
        contact = {"launch_speed": 100.0, "launch_angle": 26.0}
        contact["estimated_woba_using_speedangle"] = 1.23 * 0.83
        return {"description": "hit_into_play", "events": event, **contact, **more}

    rows = pitches(
        hit("home_run", delta_run_exp=9.0),
        {"description": "swinging_strike"},
        hit("field_out", at_bat_number=2, pitch_number=2, strikes=1),
        {"description": "called_strike", "at_bat_number": 3},
        {"events": "strikeout", "at_bat_number": 3, "pitch_number": 2, "strikes": 1},
        {"events": "truncated_pa", "description": None},
    )
    found = rows.select(outcome=first_that_fits(OUTCOMES), **results(fit_count_values(rows)))
    found, contact = found.collect(), 0.83
    start, behind = 2 * contact / 3, contact / 2
    saved = [start - contact, start - behind, behind - contact, start - behind, behind, None]
    assert found["runs_saved"].to_list() == pytest.approx(saved)
    woba = 1.23 * contact
    assert found["xwoba"].to_list() == pytest.approx([woba, None, woba, None, 0, None])
    outcomes = [list(OUTCOMES)[i] for i in found["outcome"][:4]]
    assert outcomes == ["hard_in_air", "whiff", "hard_in_air", "called_strike"]
