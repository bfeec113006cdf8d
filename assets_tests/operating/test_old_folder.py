"""A data folder of release 0.1.0 opens whole, and `refresh` mends it."""

import tarfile
from pathlib import Path

import dagster as dg
import polars as pl

from assets_tests.folders import contents
from assets_tests.operating.test_data_changes import built_from_nothing
from deception_assets import catalog
from deception_assets.graph.instance import open_instance
from deception_assets.store.folder import Store


def test_it_keeps_its_data_and_history_and_its_wrong_scores_are_mended(cli, tmp_path):
    with tarfile.open(Path(__file__).with_name("release-0.1.0.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    store, sources = Store(), {source.name for source in catalog.sources()}
    before = contents(store.root)
    scores = pl.read_parquet(store.root / "mlb/scored_appearances/2024/*.parquet")
    assert abs(scores["surprise_plus"].mean() - 100) > 1e-4  # its scale missed a relabelled date
    with open_instance(store) as instance:
        runs = {run.run_id: len(instance.all_logs(run.run_id)) for run in instance.get_runs()}
    assert len(runs) == 2

    assert cli("show", "pitch_scores").status == 1
    assert cli("refresh").status == 0
    assert cli("verify").status == 0
    assert cli("show", "leaderboard").status == 0

    after, clean = contents(store.root), built_from_nothing(store, tmp_path / "anew")
    assert after.items() <= clean.items()
    kept = {path: sha for path, sha in before.items() if Path(path).parts[1] in sources}
    assert kept and kept.items() <= after.items()
    with open_instance(store) as instance:
        assert {run: len(instance.all_logs(run)) for run in runs} == runs
        events = instance.fetch_materializations(dg.AssetKey(["mlb", "season_pitches"]), 9)
        assert len(events.records) == 3
