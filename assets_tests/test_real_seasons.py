"""Every asset of the real seasons, through the command line."""

import os
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
from scipy.stats import ttest_rel

from assets_tests.folders import contents, stored
from deception_assets import api

pytestmark = pytest.mark.slow


def deception(data, threads, *args):
    names = ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")
    env = os.environ | dict.fromkeys(names, str(threads)) | {"DECEPTION_DATA": str(data)}
    command = [Path(sys.executable).with_name("deception"), *map(str, args)]
    subprocess.run(command, env=env, check=True)


@pytest.fixture(scope="module")
def real(shared, tmp_path_factory):
    data = tmp_path_factory.mktemp("real")
    deception(data, 2, "import", shared / "data/pitches")
    deception(data, 2, "season", 2024, 2025, "--offline")
    return data


def surprises(real, season):
    scores = stored(real, "pitch_scores", season).filter(game_type="R")
    return scores.group_by("pitcher_id").agg(pl.col("^surp_.*$").cast(pl.Float64).sum())


def gain(totals):
    return 1 - totals["surp_model"].sum() / totals["surp_adaptive"].sum()


@pytest.mark.parametrize("season", [2024, 2025])
def test_pooled_beats_every_simpler_predictor(real, season):
    totals = surprises(real, season)
    for simpler in ("surp_prior", "surp_adaptive", "surp_own", "surp_matched"):
        assert ttest_rel(totals["surp_model"], totals[simpler], alternative="less").pvalue < 0.001


def test_the_gain_over_the_adaptive_baseline_is_the_published_one(real):
    # The manual gives 7.59%, and seeds move it by 0.02. A rise would hint at a leak.
    assert gain(surprises(real, 2024)) == pytest.approx(0.0759, abs=0.0002)
    assert gain(surprises(real, 2025)) >= 0.087


def test_the_same_pitches_without_their_runners_score_about_the_same(shared):
    pitches = pl.read_parquet(shared / "data/pitches/mlb-2025-*.parquet")
    told, untold = (
        api.unpredictability(rows).filter(pl.col("n_pitches_test") >= 200)["deception_plus"].mean()
        for rows in (pitches, pitches.drop("on_1b", "on_2b", "on_3b"))
    )
    assert untold == pytest.approx(told, abs=1.5)


def test_one_thread_and_dates_added_one_by_one_give_the_same_bytes(real, shared, tmp_path):
    data, files = tmp_path / "data", shared / "data/pitches"
    later = pl.read_parquet(files / "mlb-2025-*.parquet")
    last_ten = later["game_date"].unique().sort().tail(10)
    later.filter(pl.col("game_date") < last_ten[0]).write_parquet(tmp_path / "most.parquet")
    deception(data, 1, "import", *files.glob("mlb-2024-*.parquet"), tmp_path / "most.parquet")
    deception(data, 1, "season", 2024, 2025, "--offline")
    for day in last_ten:
        later.filter(game_date=day).write_parquet(tmp_path / "day.parquet")
        deception(data, 1, "import", tmp_path / "day.parquet")
        deception(data, 1, "season", 2025, "--offline")
    assert contents(data) == contents(real)
