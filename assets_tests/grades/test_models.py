import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from assets_tests.grades.pipeline import grade_pitches
from deception_assets.grades import terms
from deception_assets.grades.inputs import gradable
from deception_assets.grades.models import fit_models, grade

GRADES = list(terms.GRADES.values())
OPTIONAL = ("arm_angle", "spin_axis", "release_spin_rate", "release_extension", "sz_top", "sz_bot")


def same(a, b, columns=GRADES):
    assert a.height > 1000
    assert_frame_equal(a.select(columns), b.select(columns), check_exact=True)


def blank(pitches, names):
    return pitches.with_columns(pl.lit(None, pl.Float32).alias(name) for name in names)


def test_calibration_pitches_are_on_the_scale(taught, graded_with):
    groups = graded_with(taught).partition_by("pitch_group")
    assert len(groups) == 3
    for rows in groups:
        assert rows.select(GRADES).mean().row(0) == pytest.approx([100] * 4)
        assert rows.select(GRADES).std(ddof=0).row(0) == pytest.approx([15] * 4)


def test_grades_find_the_planted_stuff_and_the_whiff_rate(league, later, graded_with):
    graded = graded_with(later)
    pitchers = graded.group_by("pitcher_id").agg(pl.col(GRADES).mean())
    pitchers = pitchers.join(league[2025].truth, on="pitcher_id")
    assert pitchers.select(pl.corr("stuff", "stuff_plus")).item() > 0.4
    assert pitchers.select(pl.corr("stuff", "run_value_plus")).item() > 0.2
    assert graded["p_pitching"].mean() == pytest.approx(graded["whiff"].mean(), abs=0.015)
    top = graded.top_k(graded.height // 10, by="p_pitching")
    assert top["whiff"].mean() > 1.3 * graded["whiff"].mean()


def test_stuff_ignores_location_and_count(later, graded_with):
    moved = later.with_columns(pl.col("vx0", "vz0", "plate_x", "plate_z") + 1, balls=3, strikes=0)
    before, after = graded_with(later), graded_with(moved)
    same(before, after, ["stuff_plus"])
    assert (before["location_plus"] != after["location_plus"]).mean() > 0.9


def test_location_ignores_stuff(later, graded_with):
    harder = later.with_columns(pl.col("release_speed") + 3)
    before, after = graded_with(later), graded_with(harder)
    same(before, after, ["location_plus"])
    assert after["stuff_plus"].mean() > before["stuff_plus"].mean()


def test_mirroring_changes_no_grade(later, graded_with):
    mirrored = later.with_columns(
        -pl.col("release_pos_x", "pfx_x", "plate_x", "vx0", "ax"),
        pl.col("stand", "p_throws").replace({"L": "R", "R": "L"}),
        spin_axis=(360 - pl.col("spin_axis")) % 360,
    )
    same(graded_with(later), graded_with(mirrored))


def test_savants_plane_changes_no_grade(later, graded_with):
    same(graded_with(later), graded_with(later.with_columns(pl.col("plate_z") - 0.08)))


def test_a_date_is_graded_the_same_alone_and_without_later_dates(later, models, graded_with):
    day = later["game_date"].unique().sort()[20]
    alone = grade(gradable(later.lazy().filter(pl.col("game_date") <= day), models, day), models)
    assert alone.height > 100
    assert_frame_equal(alone, graded_with(later).filter(game_date=day), check_exact=True)


def test_no_model_scores_a_pitcher_that_it_learnt_from(taught, graded_with):
    star = taught["pitcher"].mode().min()
    call = pl.when(pl.col("pitcher") == star).then(pl.lit("swinging_strike"))
    rigged = taught.with_columns(description=call.otherwise("description"))
    before, after = graded_with(taught), graded_with(rigged, fit_models(rigged.lazy(), {}, 0))
    chances = ["p_stuff", "p_location", "p_pitching"]
    same(before.filter(pitcher_id=star), after.filter(pitcher_id=star), chances)
    assert after["p_pitching"].mean() > before["p_pitching"].mean()


def test_seasons_need_not_have_the_same_columns(taught, later, graded_with):
    full, sparse = graded_with(later), graded_with(blank(later, OPTIONAL))
    assert sparse.height == full.height
    assert np.corrcoef(full["p_pitching"], sparse["p_pitching"])[0, 1] > 0.85
    assert sparse["pitching_plus"].mean() == pytest.approx(full["pitching_plus"].mean(), abs=3)

    old = fit_models(blank(taught, OPTIONAL).lazy(), {}, 0)
    same(graded_with(later, old), graded_with(blank(later, OPTIONAL), old))


@pytest.mark.parametrize(
    ("cut", "note"),
    [
        (lambda p: p.filter(pl.col("game_date") == pl.col("game_date").min()), terms.NO_MODEL),
        (lambda p: p.with_columns(pl.col("pitcher") % 3), terms.NO_MODEL),
        (lambda p: blank(p, ["pfx_x"]), terms.NO_TRACKING),
        (lambda p: p.with_columns(incomplete=True), terms.FILTERED),
    ],
)
def test_too_little_data_gives_blank_grades_and_a_reason(taught, cut, note):
    graded, arsenals, _ = grade_pitches(cut(taught))
    assert graded.is_empty()
    assert arsenals["stuff_plus"].count() == 0
    assert set(arsenals.filter(pitch_type="ALL")["note"]) == {note}


def test_no_pitches_give_empty_tables(taught):
    assert [table.height for table in grade_pitches(taught.clear())] == [0, 0, 0]


def test_another_number_of_threads_gives_the_same_bytes(taught, models, tmp_path, monkeypatch):
    taught.write_parquet(tmp_path / "pitches")
    for name in ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        monkeypatch.setenv(name, "2" if pl.thread_pool_size() == 1 else "1")
    script = (
        "import polars as pl; from deception_assets.grades.models import fit_models;"
        "fit_models(pl.scan_parquet('pitches'), {}, 0).write_parquet('models')"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert_frame_equal(pl.read_parquet(tmp_path / "models"), models, check_exact=True)
