"""New and revised data mark the scores stale, and the order of arrival leaves no trace."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import polars as pl
import pytest

from assets_tests.folders import build_all, contents
from assets_tests.operating.usage import ROOT
from deception_assets import catalog
from deception_assets.catalog.raw import players, raw_pitches
from deception_assets.catalog.simulated import store_league
from deception_assets.sources.simulated import simulate
from deception_assets.store.columns import Column
from deception_assets.store.folder import Store


def stale(store):
    return {str(node) for node in catalog.plan(store, "mlb").stale(catalog.artifacts())}


def copy_sources(store, root):
    built = [artifact.name for artifact in catalog.artifacts()]
    return shutil.copytree(store.root, root, ignore=shutil.ignore_patterns(*built, "site"))


def built_from_nothing(store, root):
    build_all(Store(copy_sources(store, root)))
    return contents(root)


def relabel(store, day, labels=None):
    rows = store.read("mlb", raw_pitches, day).collect()
    rows = rows.with_columns(pl.col("pitch_type").replace(labels or {"SL": "CU"}))
    assert store.put("mlb", raw_pitches, day, rows, **store.manifest("mlb", raw_pitches, day).notes)


@pytest.mark.thorough
def test_dates_added_one_by_one_give_the_bytes_of_one_build(folder, built_folder, tmp_path):
    store, raw = Store(), folder / "mlb/raw_pitches"
    late = store.partitions("mlb", raw_pitches, "2025")[-2:]
    for day in late:
        (raw / day).rename(tmp_path / day)
    build_all(store)
    for day in late:
        (tmp_path / day).rename(raw / day)
        built = {str(node) for node in build_all(store)}
        assert "pitch_scores/2025" in built
        assert not [name for name in built if name.endswith("2024")]
        assert not built & {"grade_models/2025", "league_model/2025", "standardization_params/2025"}
    assert contents(folder) == contents(built_folder)


@pytest.mark.thorough
def test_another_number_of_threads_builds_the_same_bytes(built_folder, tmp_path, monkeypatch):
    root = copy_sources(Store(built_folder), tmp_path / "data")
    threads = "2" if pl.thread_pool_size() == 1 else "1"
    for name in ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        monkeypatch.setenv(name, threads)
    script = "from assets_tests.folders import Store, build_all; build_all(Store())"
    subprocess.run([sys.executable, "-c", script], cwd=ROOT.parent, check=True)
    assert contents(root) == contents(built_folder)


@pytest.mark.thorough
def test_a_relabelled_date_that_leaves_one_parent_as_it_was_is_still_rescored(tiny, tmp_path):
    """Each pitch stays in its family, so the batters' tables don't change."""
    batters = tiny.manifest("mlb", catalog.find("batter_days"), "2024").output_hash
    relabel(tiny, "2024-04-02", {"SL": "ST", "CH": "FS", "CU": "KC"})
    assert {"pitch_scores/2024", "arsenals/2024", "leaderboard/2025"} <= stale(tiny)
    assert "season_pitches/2025" not in stale(tiny)
    build_all(tiny)
    assert tiny.manifest("mlb", catalog.find("batter_days"), "2024").output_hash == batters
    assert contents(tiny.root) == built_from_nothing(tiny, tmp_path / "anew")


def test_a_revised_calibration_date_marks_the_next_season_s_scale(folder):
    relabel(Store(), "2024-04-30")
    assert {"standardization_params/2025", "grade_models/2025"} <= stale(Store())


def test_a_newly_stored_earlier_season_marks_what_looks_back(tiny):
    store_league(tiny, simulate(2023, teams=2, dates=2))
    assert {"pitch_scores/2024", "forecasts/2024", "forecasts/2025"} <= stale(tiny)
    assert "season_pitches/2024" not in stale(tiny)


def test_a_new_calibration_season_marks_the_scales_and_show_refuses(tiny, cli):
    (tiny.root / "deception.toml").write_text("calibration_season = 2024")
    assert {"standardization_params/2025", "pitcher_seasons/2025"} <= stale(tiny)
    assert not stale(tiny) & {"pitcher_models/2025", "pitcher_seasons/2024"}
    status, output = cli("show", "pitchers", "--season", 2025)
    assert status == 1
    assert "deception refresh" in output


def test_staleness_outlives_dagster_s_history(tiny, cli):
    (tiny.root / "mlb/tells/2025/manifest.json").unlink()
    assert cli("refresh").status == 0
    shutil.rmtree(tiny.root / "dagster")
    assert cli("status").status == 0
    relabel(tiny, "2025-03-30")
    status, output = cli("status")
    assert status == 1
    assert "mlb/season_pitches 2025 is stale: its inputs changed (raw_pitches/2025)" in output


@pytest.mark.parametrize("command", [["status"], ["verify"], ["season", 2025, "--offline"], ["ui"]])
def test_a_folder_from_a_newer_version_is_refused(tiny, cli, command):
    (tiny.root / "store.json").write_text(json.dumps({"format_version": 3}))
    status, output = cli(*command)
    assert status == 2
    assert "newer Deception" in output


def test_a_broken_schema_blocks_the_table_and_its_children(tiny, cli, monkeypatch):
    from deception_assets.graph.instance import open_instance
    from deception_assets.graph.partitions import key
    from deception_assets.pitches import names

    whole, roster = names.roster, catalog.find("roster")
    monkeypatch.setattr(names, "roster", lambda *given: pl.concat([whole(*given)] * 2))
    for name in ("roster", "tells"):
        shutil.rmtree(tiny.root / "mlb" / name / "2025")
    status, output = cli("season", 2025, "--offline", "--select", "tells")
    assert status == 1
    assert "mlb/roster/2025 was not written" in output
    assert not list(tiny.root.glob("mlb/roster/2025*")) + list(tiny.root.glob("mlb/tells/2025*"))
    with open_instance(tiny) as instance:
        events = (entry.dagster_event for entry in instance.all_logs(instance.get_runs()[0].run_id))
        checks = [
            e.event_specific_data
            for e in events
            if e and e.event_type_value == "ASSET_CHECK_EVALUATION"
        ]
    assert [(c.asset_key, c.check_name, c.passed) for c in checks] == [
        (key("mlb", roster), "schema", False)
    ]


def test_a_source_that_gains_a_column_reads_its_older_files_with_blanks(tiny):
    wider = replace(players, columns=[Column("team", pl.String, "", True), *players.columns])
    old = tiny.read("mlb", players, "2024").collect()
    tiny.put("mlb", wider, "2025", old.with_columns(team=pl.lit("SEA")))
    both = tiny.read("mlb", wider, "").collect()
    assert both["team"].to_list() == [None] * old.height + ["SEA"] * old.height
    assert both.drop("team").equals(pl.concat([old, old]))
