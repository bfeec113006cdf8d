"""The data folders of releases 0.1.0 and 0.2.0 open whole, through one migration."""

import errno
import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import dagster as dg
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from assets_tests.folders import contents
from assets_tests.operating.test_data_changes import built_from_nothing
from deception_assets import catalog
from deception_assets.catalog.raw import raw_pitches
from deception_assets.errors import DeceptionError
from deception_assets.graph.instance import open_instance
from deception_assets.pitches.schema import SAVANT_SCHEMA
from deception_assets.store.folder import Store

OPEN = "from deception_assets.store.folder import Store; Store()"


def unpacked(release, tmp_path):
    with tarfile.open(Path(__file__).with_name(f"release-{release}.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "data"


def format_of(root):
    return json.loads((root / "store.json").read_text())["format_version"]


def slip_a_date(root):
    """Store the first date as 0.1.0 stored baseballr's rows. Returns it, and its right rows."""
    store = Store(root)
    day = store.partitions("mlb", raw_pitches)[0]
    rows = store.read("mlb", raw_pitches, day).collect()
    right = rows.with_columns(
        pl.lit(None, pl.Float64).alias(name)
        for name in (
            "miss_distance",
            "hyper_speed",
            "home_win_exp",
            "bat_win_exp",
            rows.columns[-1],
        )
    ).with_columns(api_break_x_batter_in=-pl.col("pfx_x"), arm_angle=41.5)
    names = [name for name in SAVANT_SCHEMA if name != "miss_distance"]
    wrong = right.rename(dict(zip(SAVANT_SCHEMA, [*names, "miss_distance"], strict=True)))
    assert wrong["arm_angle"].equals(-rows["pfx_x"])
    store.put("mlb", raw_pitches, day, wrong, **store.manifest("mlb", raw_pitches, day).notes)
    (root / "store.json").write_text('{"format_version":1,"simulated":true}')
    return day, right


@pytest.mark.thorough
def test_it_keeps_its_data_and_history_and_its_wrong_scores_are_mended(cli, tmp_path):
    unpacked("0.1.0", tmp_path)
    store, sources = Store(), {source.name for source in catalog.sources()}
    before = contents(store.root)
    assert [path.name for path in (store.root / "mlb/leaderboard").iterdir()] == ["2024"]
    assert not (store.root / "mlb/pitcher_summaries").exists()
    scores = pl.read_parquet(store.root / "mlb/scored_appearances/2024/*.parquet")
    assert abs(scores["surprise_plus"].mean() - 100) > 1e-4  # its scale missed a relabelled date
    with open_instance(store) as instance:
        runs = {run.run_id: len(instance.all_logs(run.run_id)) for run in instance.get_runs()}
    assert len(runs) == 2

    assert cli("show", "pitch_scores").status == 1
    assert cli("verify").status == 0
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


def test_the_second_release_s_folder_keeps_every_file_and_its_history(cli, tmp_path):
    root = unpacked("0.2.0", tmp_path)
    settings = root / "dagster/dagster.yaml"
    settings.write_text(settings.read_text() + "# mine\n")
    before, store = contents(root), Store()
    assert (format_of(root), store.simulated, contents(root)) == (2, True, before)
    assert "event_log" not in settings.read_text()
    assert settings.read_text().endswith("telemetry:\n  enabled: false\n# mine\n")
    with open_instance(store) as instance:
        (run,) = instance.get_runs()
        assert instance.all_logs(run.run_id)[-1].dagster_event.is_job_success
        assert instance.get_materialized_partitions(dg.AssetKey(["mlb", "roster"])) == {"2024"}
    assert cli("verify").status == 0
    day, manifest = store.manifests("mlb", raw_pitches).popitem()
    rows = store.read("mlb", raw_pitches, day).collect()
    assert not store.put("mlb", raw_pitches, day, rows, **manifest.notes)


def test_a_folder_with_a_history_and_no_data_opens(tmp_path):
    root = unpacked("0.2.0", tmp_path)
    (root / "store.json").unlink()
    with open_instance(Store()) as instance:
        assert len(instance.get_runs()) == 1
    assert not (root / "store.json").exists()


def test_two_processes_at_once_mend_slipped_columns_once(tmp_path):
    root = unpacked("0.2.0", tmp_path)
    day, right = slip_a_date(root)
    both = [subprocess.Popen([sys.executable, "-c", OPEN]) for _ in range(2)]
    assert [process.wait() for process in both] == [0, 0]
    assert format_of(root) == 2
    assert_frame_equal(Store().read("mlb", raw_pitches, day).collect(), right)


def test_measurements_that_were_stored_in_a_wrong_unit_are_mended_and_kept(tmp_path):
    root, store = unpacked("0.2.0", tmp_path), Store()
    days = store.partitions("mlb", raw_pitches)[:3]
    right = [store.read("mlb", raw_pitches, day).collect() for day in days]
    in_inches = right[0].with_columns(pl.col("pfx_x", "pfx_z") * 12)
    in_no_unit = right[1].with_columns(pl.col("release_extension") * 100)
    for day, rows in zip(days, (in_inches, in_no_unit), strict=False):
        store.put("mlb", raw_pitches, day, rows, **store.manifest("mlb", raw_pitches, day).notes)
    (root / "store.json").write_text('{"format_version":1,"simulated":true}')

    opened = [Store().read("mlb", raw_pitches, day).collect() for day in days]
    right[1] = right[1].with_columns(release_extension=pl.lit(None, pl.Float64))
    for found, expected in zip(opened, right, strict=True):
        assert_frame_equal(found, expected)
    kept = sorted((root / "before-upgrade").iterdir())
    assert len(kept) == 2
    assert_frame_equal(pl.read_parquet(kept[1]), in_no_unit)


@pytest.mark.parametrize("last", ["dagster.yaml", ".parquet", "manifest.json", "store.json"])
def test_a_migration_that_is_cut_short_is_finished_next_time(tmp_path, monkeypatch, last):
    root = unpacked("0.2.0", tmp_path)
    old_settings = (root / "dagster/dagster.yaml").read_bytes()
    day, right = slip_a_date(root)
    (root / "dagster/dagster.yaml").write_bytes(old_settings)
    replace = os.replace

    def cut_short(draft, path):
        if str(path).endswith(last):
            raise KeyboardInterrupt
        replace(draft, path)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", cut_short)
        Store()
    assert format_of(root) == 1
    assert_frame_equal(Store().read("mlb", raw_pitches, day).collect(), right)
    assert "event_log" not in (root / "dagster/dagster.yaml").read_text()


def test_a_damaged_date_does_not_stop_the_migration_and_stays_damaged(tmp_path):
    root = unpacked("0.2.0", tmp_path)
    path = min(root.glob("mlb/raw_pitches/*/*.parquet"))
    path.write_bytes(path.read_bytes()[:100])
    assert "damaged" in Store().damage("mlb", raw_pitches, path.parent.name)
    assert format_of(root) == 2


def test_a_read_only_old_folder_gets_a_plain_message(tmp_path, monkeypatch):
    unpacked("0.2.0", tmp_path)

    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    with monkeypatch.context() as patch, pytest.raises(DeceptionError, match="upgraded once"):
        patch.setattr(os, "open", refuse)
        Store()
