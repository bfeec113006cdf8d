"""No confident number where the model doesn't know: strays, odd pitches, scales and intervals."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from assets_tests.report.conftest import read
from deception_assets import api
from deception_assets.errors import InputError
from deception_assets.grades import (
    called_zone,
    intervals,
    likeness,
    network,
    rollups,
    scales,
    sums,
    terms,
)
from deception_assets.grades.any_pitches import summarise
from deception_assets.grades.parameters import Parameters
from deception_assets.report.noise import without_noise

RUN_GRADES = list(terms.RUN_GRADES)


@pytest.fixture(scope="module")
def his(later):
    """The pitches of the busiest pitcher who has a four-seamer and a changeup."""
    throws = (pl.col("pitch_type").eq(code).sum().over("pitcher") > 30 for code in ("FF", "CH"))
    able = later.filter(throws)
    return able.filter(pitcher=able["pitcher"].mode().min())


def row_of(model, pitches, pitch_type=terms.ALL):
    table = summarise(model, model.predict(pitches))
    return table.filter(pitch_type=pitch_type).row(0, named=True)


def width(row, grade):
    return row[f"{grade}_high"] - row[f"{grade}_low"]


@pytest.mark.parametrize("code", ["FF", "SI", "FC", "CH"])
def test_relabelling_his_slowest_pitch_barely_moves_the_others(later, model, code):
    place = pl.int_range(pl.len()).over("pitcher")
    first = later.filter(pl.len().over("pitcher") >= 100, place < 100)
    slowest = place == pl.col("release_speed").arg_min().over("pitcher")
    label = pl.when(slowest).then(pl.lit(code)).otherwise("pitch_type")
    before, after = (
        model.predict(rows).select(RUN_GRADES)
        for rows in (first, first.with_columns(pitch_type=label))
    )
    change = (after - before).with_columns(first["pitcher"]).filter(~first.select(slowest)[:, 0])
    moves = change.group_by("pitcher").mean().select(RUN_GRADES)
    assert moves.height > 10
    assert np.abs(moves.to_numpy()).max() < 1.5


def test_changeups_alone_get_a_stated_assumption_and_a_wider_interval(his, model):
    known, alone = (row_of(model, rows, "CH") for rows in (his, his.filter(pitch_type="CH")))
    assert known["stuff_note"] is None
    assert terms.NO_FASTBALL in alone["stuff_note"]
    assert width(alone, "stuff_runs_plus") > width(known, "stuff_runs_plus") + 1
    assert width(alone, "command_plus") == pytest.approx(width(known, "command_plus"))


def test_a_pitch_far_from_any_known_loses_its_lead_and_gains_doubt(his, model):
    def four_seamer(faster):
        speed = pl.col("release_speed") + pl.when(pitch_type="FF").then(faster).otherwise(0)
        return row_of(model, his.with_columns(speed), "FF")

    real, wild, slow = four_seamer(0), four_seamer(30), four_seamer(-20)
    usual = summarise(model, model.predict(his))["stuff_runs_plus"]
    assert (real["unusual"], wild["unusual"], slow["unusual"]) == (False, True, True)
    assert terms.FAR in wild["stuff_note"]
    assert wild["stuff_runs_plus"] < max(115, usual.max())
    assert slow["stuff_runs_plus"] < real["stuff_runs_plus"]
    assert width(wild, "stuff_runs_plus") > width(real, "stuff_runs_plus") + 15


def test_a_knuckleball_gets_command_and_a_note_on_stuff(his, model):
    share = (his["pitch_type"] == "CH").mean()
    renamed = his.with_columns(pl.col("pitch_type").replace("CH", "KN"))
    whole, knuckleball = row_of(model, renamed), row_of(model, renamed, "KN")
    assert knuckleball["stuff_runs_plus"] is None
    assert knuckleball["n_command"] == knuckleball["n_thrown"]
    assert whole["n_command"] - whole["n_stuff_runs"] == knuckleball["n_thrown"]
    assert f"leave out {share:.0%}" in whole["stuff_note"]
    pitchouts = his.with_columns(pl.col("pitch_type").replace("CH", "PO"))
    assert row_of(model, pitchouts, "PO")["command_plus"] is None


def test_a_grade_needs_no_whole_outing(his, model):
    assert row_of(model, his.with_columns(incomplete=True)) == row_of(model, his)


def test_a_frame_filtered_to_one_side_gets_the_grades_of_a_file(league):
    left = league[2025].pitches.filter(pl.col("game_date").dt.month() <= 4, stand="L")
    key = ["pitcher_id", "pitch_type"]
    stored, filed = api.grades(left, calibrate_on="shipped"), api.grade(left).arsenals
    both = stored.join(filed, on=key).drop_nulls(RUN_GRADES)
    assert both.height > 50
    for grade in RUN_GRADES:
        assert both[grade].to_list() == pytest.approx(both[f"{grade}_right"].to_list(), abs=0.01)


def test_a_take_at_the_old_top_of_the_zone_is_worth_less_under_challenges(his, model):
    def command(year, height):
        moved = his.drop("vx0", "vz0", "sz_top", "sz_bot").with_columns(
            pl.col("game_date").dt.replace(year=year), plate_x=0, plate_z=height, balls=3, strikes=0
        )
        return model.predict(moved)["command_runs_saved"].mean()

    assert command(2025, 3.5) == command(2023, 3.5)
    assert command(2027, 3.5) == command(2026, 3.5)
    assert command(2026, 3.5) < command(2025, 3.5)
    spot = pl.DataFrame({"plate_z": [2.5, 3.5, 4.5]}).with_columns(
        plate_away=0, balls=0, strikes=0, zone_top=0.0, zone_bottom=0.0
    )
    old, new = (
        spot.select(called_zone.strike_chance(zone))[:, 0]
        for zone in (called_zone.UMPIRES, called_zone.CHALLENGES)
    )
    assert [old[0], new[0], old[2], new[2]] == pytest.approx([1, 1, 0, 0], abs=0.01)
    assert new[1] < old[1] - 0.2


def test_a_given_zone_divides_the_takes_and_leaves_the_swings():
    scaler = {"features": ["x"], "centre": [0], "scale": [1]}
    biases = np.log([0.1, 0.2, 0.4, 0.3]).tolist()  # a whiff, a called strike, a ball and a foul
    fitted = {"scaler": scaler, "layers": [[[0] * 4, biases]], "outcomes": [0, 1, 3, 4]}
    rows = pl.DataFrame({"x": [0.0, 0.0], "strike_chance": [None, 0.75]}).cast(pl.Float32)
    expected = [[0.1, 0.2, 0.4, 0.3], [0.1, 0.45, 0.15, 0.3]]
    assert network.chances(fitted, rows) == pytest.approx(np.array(expected), abs=1e-6)


def test_a_league_averages_100_in_each_season_and_keeps_a_fixed_scale(built_folder):
    for season in (2024, 2025):
        whole = read(built_folder, "arsenals", season).filter(pitch_type=terms.ALL)
        assert set(whole["scale_season"]) == {season}
        least = min(terms.BOARD_PITCHES, whole["n_pitches"].top_k(30).min())
        regulars = whole.filter(pl.col("n_pitches") >= least)
        assert regulars.select(RUN_GRADES).mean().row(0) == pytest.approx([100] * 3, abs=0.01)
        assert regulars["command_percentile"].mean() == pytest.approx(50, abs=1)
        model = Parameters.from_table(read(built_folder, "grade_models", season))
        centre, points = model.scales["command"]["fastball"]
        fixed = 100 + points * (regulars["command_runs_saved"] - centre)
        assert regulars["command_plus_fixed"].to_list() == pytest.approx(fixed.to_list())
        assert abs(fixed.mean() - 100) > 0.01


def test_a_few_pitchers_or_a_filtered_export_are_no_league(train, model):
    graded, known = model.predict(train).filter("graded").lazy(), model.parameters_.seasons[2024]
    assert scales.is_a_league(graded, known)
    assert not scales.is_a_league(graded.filter(pl.col("pitcher_id") % 4 == 0), known)
    assert not scales.is_a_league(graded.with_columns(incomplete=True), known)


def test_a_pitch_is_on_the_scale_of_the_nearest_known_season():
    seasons = {2024: {"above": {"command": 0}}, 2026: {"above": {"command": 5}}}
    rows = pl.DataFrame({"game_date": [date(year, 6, 1) for year in (2020, 2025, 2026, 2030)]})
    grade = scales.run_grades({"command": {"fastball": [0.01, 1000]}}, seasons)["command_plus"]
    found = rows.with_columns(command_runs_saved=0.02).select(grade)[:, 0]
    assert found.to_list() == pytest.approx([110, 110, 105, 105])


def test_the_shipped_models_know_the_latest_seasons_and_say_so(league):
    assert {2024, 2025, 2026} <= set(api.model("grade_models").parameters_.seasons)
    assert {2024, 2025, 2026} <= set(api.model("whiff_models").parameters_.seasons)
    pitches = league[2025].pitches.head(200)
    answer = api.grade(pitches.with_columns(pl.col("game_date").dt.replace(year=2026)))
    assert set(answer.arsenals["scale_season"]) == {2026}
    assert "grade 100 is 2026's average" in answer.about.line


def planted_season(seed):
    """Each pitcher has 40 outings of 20 pitches, with known scatter between pitches and days."""
    random, shape = np.random.default_rng(seed), (300, 40, 20)
    grades = 100 + sum(
        random.normal(0, sd, size)
        for sd, size in ((10, (300, 1, 1)), (6, (300, 40, 1)), (30, shape))
    )
    pitcher, outing, _ = np.indices(shape).reshape(3, -1)
    rows = pl.DataFrame({"pitcher_id": pitcher, "outing": outing, "grade": grades.ravel()})
    blank = (*terms.OUTPUTS, *terms.GRADES.values(), *sums.RESULTS, *sums.SHAPE)
    return rows.with_columns(pl.lit(None, pl.Float64).alias(name) for name in blank).with_columns(
        **dict.fromkeys([*RUN_GRADES, *terms.RUN_OUTPUTS[:3]], pl.col("grade")),
        game_date=date(2024, 4, 1) + pl.col("outing") * timedelta(4),
        **{"game_type": pl.lit("R"), "pitch_type": pl.lit("FF"), "reason": pl.lit(None, pl.String)},
        **{"stuff_doubt": 0.0, "fastball_assumed": False, "incomplete": False},
    )


def test_intervals_cover_his_other_pitches_four_times_in_five():
    noise = intervals.fit_noise(planted_season(0))
    found = noise[terms.ALL]["command"]
    assert found["pitch"] == pytest.approx(30**2 + 6**2, rel=0.02)
    assert found["day"] == pytest.approx(6**2, rel=0.3)
    fitted = Parameters(scales={m: {"fastball": [100, 1]} for m in terms.RUN_MODELS}, noise=noise)
    rows, place = planted_season(1).lazy(), pl.int_range(pl.len()).over("pitcher_id")
    for n in (10, 50, 200):
        table = rollups.arsenals(rows.filter(place < n), rows.clear(), fitted)
        others = rows.filter(place >= n).group_by("pitcher_id").agg(pl.mean("grade")).collect()
        covers = pl.col("grade").is_between("command_plus_low", "command_plus_high")
        assert 0.74 < table.join(others, on="pitcher_id").select(covers.mean()).item() < 0.86


def test_command_from_a_few_pitches_is_stored_but_never_shown(his, model):
    few, many = (summarise(model, model.predict(rows)) for rows in (his.head(7), his))
    assert few["command_plus"].null_count() == 0
    shown = without_noise(few)
    assert shown["command_plus"].count() == shown["command_percentile"].count() == 0
    assert shown.filter(pitch_type=terms.ALL)["stuff_runs_plus"].count() == 1
    assert without_noise(many).filter(pitch_type=terms.ALL)["command_plus"].count() == 1


def test_a_terminal_board_shows_doubt_and_never_ranks_noise(folder, cli):
    asked = (
        "show",
        "outing_grades",
        "--season",
        2024,
        "--min-pitches",
        1,
        "--sort",
        "command_plus",
    )
    assert "±" in cli(*asked).output
    shown = api.show("outing_grades", season=2024, min_pitches=1, sort="command_plus").rows
    stored = read(folder, "outing_grades", 2024)
    assert shown["command_plus"].null_count() == 0
    assert shown["command_plus"].max() < stored["command_plus"].max()


def test_likeness_counts_the_type_and_the_gap_from_his_fastball():
    thrown = [(1, "FF", 99), (1, "CH", 85), (2, "FF", 90), (2, "CH", 84), (3, "SL", 85)]
    rows = pl.LazyFrame(thrown, ["pitcher", "pitch_type", "release_speed"], orient="row")
    alike = ("pfx_x", "pfx_z", "arm_angle", "release_pos_z", "release_extension")
    rows = rows.with_columns(**dict.fromkeys(alike, 1), release_spin_rate=1, p_throws=pl.lit("R"))
    league, pitch = likeness.shapes(rows), {"pitch_type": "FS", "speed": 85}
    gap = likeness.speed_gap(league.filter(pitcher_id=2), pitch)
    found = likeness.nearest(league, pitch | {"speed_gap": gap}, 5)
    assert gap == -5
    assert found["pitcher_id", "pitch_type"].rows() == [(2, "CH"), (1, "CH")]


def test_a_model_of_an_earlier_release_is_refused_with_the_remedy(model):
    with pytest.raises(InputError, match="earlier release"):
        type(model).from_table(model.to_table().filter(pl.col("part") != "known"))


def test_real_what_ifs_that_nobody_throws_are_unusual(shared):
    model = api.model("grade_models")
    pitches = pl.read_parquet(shared / "data/pitches/mlb-2024-07.parquet")
    pitches = pitches.with_columns(pl.col("game_date").cast(pl.Date))
    hendricks, skenes = (pitches.filter(pitcher=number) for number in (543294, 694973))
    for his, code, faster in ((hendricks, "CH", 15), (skenes, "FF", -15)):
        speed = pl.col("release_speed") + pl.when(pitch_type=code).then(faster).otherwise(0)
        before, after = (summarise(model, model.predict(p)) for p in (his, his.with_columns(speed)))
        assert not before["unusual"].any()
        assert after["unusual"].any()
