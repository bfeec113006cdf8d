import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from deception_assets.errors import InputError
from deception_assets.grades import rollups, terms
from deception_assets.grades.models import GradeModel
from deception_assets.grades.parameters import Parameters
from deception_assets.grades.whiffs import WhiffModel

GRADES = list(terms.GRADES.values())
RUN_GRADES, WHIFF_GRADES = GRADES[:3], GRADES[3:]
STUFF_GRADES, PLACE_GRADES = ["stuff_runs_plus", "stuff_plus"], ["command_plus", "location_plus"]
OPTIONAL = ("arm_angle", "spin_axis", "release_spin_rate", "release_extension", "sz_top", "sz_bot")


def same(a, b, columns=GRADES):
    assert a.height > 100
    assert a.select(columns).null_count().sum_horizontal().item() == 0
    assert_frame_equal(a.select(columns), b.select(columns), check_exact=True)


def by_pitcher(graded):
    means = graded.group_by("pitcher_id").agg(pl.col(GRADES).mean(), n=pl.len())
    return means.filter(pl.col("n") >= terms.BOARD_PITCHES).sort("pitcher_id")


def has(graded):
    return {name for name in GRADES if graded[name].count()}


def test_whiff_grades_are_scaled_by_pitch_and_run_grades_by_pitcher(train, graded_with):
    graded = graded_with(train)
    groups = graded.partition_by("pitch_group")
    assert len(groups) == 3
    for rows in groups:
        assert rows.select(WHIFF_GRADES).mean().row(0) == pytest.approx([100] * 3)
        assert rows.select(WHIFF_GRADES).std(ddof=0).row(0) == pytest.approx([15] * 3)
    pitchers = by_pitcher(graded).select(RUN_GRADES)
    assert pitchers.mean().row(0) == pytest.approx([100] * 3)
    assert pitchers.std(ddof=0).row(0) == pytest.approx([10] * 3)


def test_a_run_is_worth_the_same_points_for_every_pitch_type(later, graded_with):
    graded = graded_with(later)
    for name in terms.RUN_MODELS:
        r = graded.select(pl.corr(terms.PREDICTIONS[name], terms.GRADES[name])).item()
        assert r == pytest.approx(1)


def test_grades_find_the_planted_stuff_and_the_whiff_rate(league, later, graded_with):
    graded = graded_with(later)
    pitchers = graded.group_by("pitcher_id").agg(pl.col(GRADES).mean())
    pitchers = pitchers.join(league[2025].truth, on="pitcher_id")
    assert pitchers.select(pl.corr("stuff", "stuff_plus")).item() > 0.4
    for name in ("stuff_runs_plus", "run_value_plus"):
        assert pitchers.select(pl.corr("stuff", name)).item() > 0.2
    assert graded["p_pitching"].mean() == pytest.approx(graded["whiff"].mean(), abs=0.015)
    top = graded.top_k(graded.height // 10, by="p_pitching")
    assert top["whiff"].mean() > 1.3 * graded["whiff"].mean()
    assert np.polyfit(*graded["expected_runs_saved", "runs_saved"].drop_nulls(), 1)[0] > 0.6


def test_command_falls_for_a_pitcher_who_is_made_wild(later, graded_with):
    wild = later.drop("vx0").with_columns(pl.col("plate_x") * 1.3)
    before, after = (by_pitcher(graded_with(rows))["command_plus"] for rows in (later, wild))
    assert (after < before - 5).all()


def test_stuff_ignores_location_and_count(later, graded_with):
    moved = later.with_columns(pl.col("vx0", "vz0", "plate_x", "plate_z") + 1, balls=3, strikes=0)
    before, after = graded_with(later), graded_with(moved)
    same(before, after, STUFF_GRADES)
    for name in PLACE_GRADES:
        assert (before[name] != after[name]).mean() > 0.9


def test_location_ignores_stuff(later, graded_with):
    harder = later.with_columns(pl.col("release_speed") + 3).drop("arm_angle")
    before, after = graded_with(later), graded_with(harder)
    same(before, after, PLACE_GRADES)
    for name in STUFF_GRADES:
        assert after[name].mean() > before[name].mean()


def test_mirroring_changes_no_grade_that_is_blind_to_the_hand(later, graded_with):
    mirrored = later.with_columns(
        -pl.col("release_pos_x", "pfx_x", "plate_x", "vx0", "ax"),
        pl.col("stand", "p_throws").replace({"L": "R", "R": "L"}),
        spin_axis=(360 - pl.col("spin_axis")) % 360,
    )
    same(graded_with(later), graded_with(mirrored), [*WHIFF_GRADES, "command_plus"])


def test_savants_plane_changes_no_grade(later, graded_with):
    same(graded_with(later), graded_with(later.with_columns(pl.col("plate_z") - 0.08)))


@pytest.mark.parametrize("lacking", [(), OPTIONAL])
def test_a_date_or_a_pitcher_is_graded_the_same_alone(later, model, lacking):
    pitches = later.drop(lacking)
    league, day = model.predict(pitches), later["game_date"].unique().sort()[20]
    alone = model.predict(pitches.filter(pl.col("game_date") <= day), day)
    assert alone.height > 100
    assert_frame_equal(alone, league.filter(game_date=day), check_exact=True)
    him = later["pitcher"].mode().min()
    alone = model.predict(pitches.filter(pitcher=him))
    assert_frame_equal(alone, league.filter(pitcher_id=him), check_exact=True)


def test_a_stored_model_grades_as_the_fitted_one(later, model, graded_with, tmp_path):
    model.to_table().write_parquet(tmp_path / "model")
    loaded = WhiffModel.from_table(pl.scan_parquet(tmp_path / "model"))
    same(graded_with(later), graded_with(later, loaded))
    assert_frame_equal(loaded.to_table(), model.to_table())


def test_the_run_grades_alone_need_neither_xgboost_nor_scikit_learn(later, model, tmp_path):
    some = later.head(3000)
    some.write_parquet(tmp_path / "pitches")
    model.to_table().write_parquet(tmp_path / "model")
    script = (
        "import sys, polars as pl; from deception_assets.grades.models import GradeModel;"
        "model = GradeModel.from_table(pl.scan_parquet('model'));"
        "model.predict(pl.scan_parquet('pitches')).write_parquet('graded');"
        "assert not {'xgboost', 'sklearn'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    graded = pl.read_parquet(tmp_path / "graded").filter("graded")
    assert has(graded) == set(RUN_GRADES)
    same(graded, model.predict(some).filter("graded"), RUN_GRADES)


@pytest.mark.thorough
def test_no_model_scores_a_pitcher_that_it_learnt_from(train, graded_with):
    call = pl.when(pl.col("pitcher") % 2 == 0, pl.col("description") == "called_strike")
    rigged = train.with_columns(
        description=call.then(pl.lit("swinging_strike")).otherwise("description")
    )
    before, after = graded_with(train), graded_with(rigged, WhiffModel().fit(rigged))
    own = ["p_stuff", "p_location", "p_pitching", "command_runs_saved", "expected_runs_saved"]
    even = pl.col("pitcher_id") % 2 == 0
    same(before.filter(even), after.filter(even), own)
    # The odd pitchers are scored by models that saw the planted whiffs, so theirs rise by as much.
    planted = after.filter(even)["whiff"].mean() - before.filter(even)["whiff"].mean()
    assert planted > 0.1
    for name in terms.WHIFF_CHANCES:
        rise = after.filter(~even)[name].mean() - before.filter(~even)[name].mean()
        assert rise == pytest.approx(planted, rel=0.25)


@pytest.mark.thorough
def test_trees_fitted_on_other_pitches_leave_the_run_grades_alone(later, model, graded_with):
    refitted = WhiffModel({"location": {"rounds": 5}}).fit_trees(later, model)
    before, after = graded_with(later), graded_with(later, refitted)
    same(before, after, RUN_GRADES)
    assert after["location_plus"].mean() == pytest.approx(100)
    too_few = WhiffModel().fit_trees(later.head(500), GradeModel.from_table(model.to_table()))
    assert has(graded_with(later, too_few)) == set(RUN_GRADES)


def test_less_tracking_moves_no_grade_on_average(train, graded_with):
    full, sparse = graded_with(train), graded_with(train.drop(*OPTIONAL, "batter"))
    assert sparse.height == full.height
    assert np.corrcoef(full["p_pitching"], sparse["p_pitching"])[0, 1] > 0.85
    assert sparse.select(GRADES).mean().row(0) == pytest.approx(
        full.select(GRADES).mean().row(0), abs=1
    )


@pytest.mark.thorough
def test_an_input_that_training_lacked_is_ignored(train, later, model, graded_with):
    old = WhiffModel().fit(train.drop(OPTIONAL))
    ignored = set(model.feature_names) - set(old.feature_names)
    assert ignored >= {"spin_rate", "arm_slot", "axis_shift", "extension", "zone_top"}
    same(graded_with(later, old), graded_with(later.drop(OPTIONAL), old))


def test_a_bullpen_gets_stuff_alone(later, model):
    columns = "game_date pitcher p_throws pitch_type release_speed pfx_x pfx_z"
    graded = model.predict(later.select(columns.split())).filter("graded")
    assert has(graded) == set(STUFF_GRADES)
    assert set(graded["reason"]) == {terms.NO_PLACE}


def test_missing_columns_are_named(later, model):
    with pytest.raises(InputError, match=r"Stuff needs the columns pfx_z, and command needs balls"):
        model.predict(later.drop("pfx_z", "balls"))
    with pytest.raises(InputError, match="some have no pitcher"):
        model.predict(later.with_columns(pl.col("pitcher").shift()))


def test_a_season_without_movement_teaches_command(train, later, model, graded_with):
    thin = WhiffModel().fit(train.drop("pfx_x", "pfx_z"))
    graded = graded_with(later, thin)
    assert has(graded) == set(PLACE_GRADES)
    assert set(graded["reason"]) == {terms.NO_SHAPE_MODEL}
    assert np.corrcoef(graded["command_plus"], graded_with(later)["command_plus"])[0, 1] > 0.95
    assert set(graded_with(later.drop("pfx_x"), thin)["reason"]) == {terms.NO_SHAPE}


def test_a_season_without_locations_teaches_stuff(train, later, graded_with):
    graded = graded_with(later, WhiffModel().fit(train.drop("plate_x", "vx0")))
    assert has(graded) == set(STUFF_GRADES)
    assert set(graded["reason"]) == {terms.NO_PLACE_MODEL}


@pytest.mark.parametrize(
    ("cut", "notes"),
    [
        (lambda p: p.filter(pl.col("game_date") == pl.col("game_date").min()), {terms.NO_MODEL}),
        (lambda p: p.with_columns(pl.col("pitcher") % 3), {terms.NO_MODEL}),
        (lambda p: p.with_columns(pfx_x=None, plate_x=None, vx0=None), {terms.NO_TRACKING}),
        (lambda p: p.with_columns(incomplete=True), {terms.NO_MODEL}),
        (lambda p: p.clear(), set()),
    ],
)
def test_too_little_data_gives_blank_grades_and_a_reason(train, cut, notes):
    table = WhiffModel().fit(cut(train)).to_table()
    rows = WhiffModel.from_table(table).predict(cut(train)).lazy()
    fitted = Parameters.from_table(table)
    arsenals = rollups.arsenals(rows.filter("graded"), rows.filter(graded=False), fitted)
    assert not has(arsenals)
    assert not fitted.n_pitches
    assert set(arsenals.filter(pitch_type="ALL")["note"]) == notes


@pytest.mark.thorough
def test_another_number_of_threads_gives_the_same_bytes(train, model, tmp_path, monkeypatch):
    train.write_parquet(tmp_path / "pitches")
    for name in ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        monkeypatch.setenv(name, "2" if pl.thread_pool_size() == 1 else "1")
    script = (
        "import polars as pl; from deception_assets.grades.whiffs import WhiffModel;"
        "WhiffModel().fit(pl.scan_parquet('pitches')).to_table().write_parquet('model')"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert_frame_equal(pl.read_parquet(tmp_path / "model"), model.to_table(), check_exact=True)
