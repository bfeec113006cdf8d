"""Every asset of the real seasons, through the command line."""

import os
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from assets_tests.folders import contents, stored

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


@pytest.mark.parametrize(("season", "gain"), [(2024, 0.0755), (2025, 0.0865)])
def test_pooled_beats_the_adaptive_baseline(real, season, gain):
    scores = stored(real, "pitch_scores", season).filter(game_type="R")
    assert scores["surp_model"].mean() < (1 - gain) * scores["surp_adaptive"].mean()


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
