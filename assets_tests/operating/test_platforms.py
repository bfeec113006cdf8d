"""Odd paths, odd settings, and Windows' rule that an open file stays where it is."""

import os
import shutil
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from assets_tests.operating.test_data_changes import relabel
from deception_assets import catalog
from deception_assets.graph.instance import open_instance
from deception_assets.loading import ROOT
from deception_assets.store.folder import Store

BUILD = ("season", 2025, "--offline", "--select", "roster")


@pytest.fixture
def windows(monkeypatch):
    """Refuses to unlink, move or replace a file that this process has open, as Windows does."""
    descriptors = Path("/proc/self/fd")
    if not descriptors.is_dir():
        pytest.skip("needs /proc to tell which files are open")

    def is_open(path):
        for descriptor in descriptors.iterdir():
            with suppress(OSError):
                if descriptor.readlink().is_relative_to(Path(path).absolute()):
                    return True
        return False

    def guarded(operation):
        def refuse_if_open(*paths, **options):
            if not options.get("dir_fd") and any(map(is_open, paths)):
                raise PermissionError(13, "It is being used by another process", str(paths[0]))
            return operation(*paths, **options)

        return refuse_if_open

    for name in ("unlink", "remove", "rename", "replace"):
        monkeypatch.setattr(os, name, guarded(getattr(os, name)))


def test_a_build_goes_through_while_its_files_are_being_read(tiny, cli, windows):
    relabel(tiny, "2025-03-30")
    folder = tiny.root / "mlb/season_pitches/2025"
    readers = [path.open("rb") for path in folder.glob("*.parquet")]
    status, output = cli(*BUILD)
    assert status == 0, output
    assert tiny.orphans("mlb", catalog.find("season_pitches"), "2025")
    for reader in readers:
        reader.close()
    assert cli(*BUILD).status == 0
    assert not tiny.orphans("mlb", catalog.find("season_pitches"), "2025")
    assert not list(tiny.root.glob("locks/run-*"))


def test_a_manifest_that_is_open_for_a_moment_is_waited_for(tiny, windows):
    reader = (tiny.root / "mlb/raw_pitches/2025-03-30/manifest.json").open("rb")
    threading.Timer(1, reader.close).start()
    relabel(tiny, "2025-03-30")
    assert reader.closed


@pytest.mark.parametrize("name", ["why?", "my%20data"])
def test_a_data_folder_may_have_a_url_s_marks_in_its_path(tiny, cli, tmp_path, monkeypatch, name):
    root = Path(shutil.move(tiny.root, tmp_path / "disk" / name))
    monkeypatch.setenv("DECEPTION_DATA", str(root))
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "home")
    shutil.rmtree(root / "mlb/roster/2025")
    status, output = cli(*BUILD)
    assert status == 0, output
    assert list(root.parent.iterdir()) == [root]
    assert (root / "dagster/history/runs.db").exists()
    with open_instance(Store()) as instance:
        assert instance.get_runs()[0].is_success


@pytest.mark.parametrize(
    "setting",
    ["seed = 20240328120000", "decay = true", "seed = true", "grade_params.stuff.rounds = true"],
)
def test_an_impossible_setting_stops_everything_at_once(tiny, cli, setting):
    (tiny.root / "deception.toml").write_text(setting)
    status, output = cli("season", 2024)
    assert status == 2
    assert setting.split()[0].partition(".")[0] in output


@pytest.mark.parametrize(
    "command", [("show", "pitchers"), ("report",), ("predict", "1"), ("validate",)]
)
def test_season_zero_is_refused(tiny, cli, command):
    status, output = cli(*command, "--season", 0)
    assert status == 2
    assert "not 0" in output


def test_nothing_imports_a_private_module_of_dagster():
    users = [path.name for path in ROOT.rglob("*.py") if "dagster._" in path.read_text("utf-8")]
    assert users == []
