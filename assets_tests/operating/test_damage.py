"""Damage is found, named with its remedy, and never scored."""

import hashlib
import shutil
from unittest.mock import patch

import pytest

from assets_tests.folders import build_all, contents
from deception_assets import api, catalog
from deception_assets.store import folder as store_folder
from deception_assets.store import hashes
from deception_assets.store.site import site_folder

pytestmark = pytest.mark.thorough

DAY = "mlb/raw_pitches/2025-03-29"


def flip_a_byte(folder):
    path = next(folder.glob("*.parquet"))
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


HARMS = {
    "flipped byte": flip_a_byte,
    "no file": lambda folder: next(folder.glob("*.parquet")).unlink(),
    "no manifest": lambda folder: (folder / "manifest.json").unlink(),
    "cut manifest": lambda folder: (folder / "manifest.json").write_text('{"files": {'),
    "empty manifest": lambda folder: (folder / "manifest.json").write_text("{}"),
}


def test_a_sound_folder_is_described_and_passes(tiny, cli):
    assert cli("verify").status == 0
    status, output = cli("status")
    rows = tiny.read("aaa", catalog.find("raw_pitches"), "2025").collect().height
    assert status == 0
    assert f"aaa 2025: {rows} pitches on 2 dates" in output
    assert "(simulated)" in output


def test_status_reads_again_only_what_was_written_to_and_verify_reads_all(tiny, cli, monkeypatch):
    def run_anew(command):
        monkeypatch.setattr(hashes, "_known", {})
        with patch.object(hashlib, "file_digest", wraps=hashlib.file_digest) as digest:
            return cli(command).status, digest.call_count

    assert run_anew("status")[1] > 100
    assert run_anew("status") == (0, 0)
    assert run_anew("verify")[1] > 100
    flip_a_byte(tiny.root / "mlb/pitch_features/2025")
    assert run_anew("status") == (1, 1)


@pytest.mark.parametrize("harm", ["flipped byte", "cut manifest"])
def test_verify_finds_what_a_disk_lost_after_this_process_read_it(tiny, monkeypatch, harm):
    # A failing disk changes a file's bytes, and none of its times.
    for module in (hashes, store_folder):
        monkeypatch.setattr(module, "stamp", lambda path: (0,))
    assert api.status().problems.is_empty() and api.verify().problems.is_empty()
    HARMS[harm](tiny.root / "mlb/pitch_features/2025")
    assert api.verify().problems.select("table", "partition").rows() == [("pitch_features", "2025")]


def test_an_empty_folder_is_left_alone(cli, tmp_path):
    assert [cli(command).status for command in ("status", "verify", "refresh")] == [0, 0, 0]
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("harm", HARMS)
def test_a_damaged_table_is_rebuilt_and_nothing_else(tiny, tiny_built, cli, harm):
    HARMS[harm](tiny.root / "mlb/pitch_features/2025")
    status, output = cli("verify")
    assert status == 1
    assert "mlb/pitch_features 2025: " in output
    assert "deception refresh" in output
    assert cli("show", "pitch_features", "--season", 2025).status == 1
    assert [str(node) for node in build_all(tiny)] == ["pitch_features/2025"]
    assert contents(tiny.root) == contents(tiny_built)


@pytest.mark.parametrize("harm", HARMS)
def test_a_damaged_date_is_never_dropped_from_the_scores(tiny, tiny_built, cli, harm):
    HARMS[harm](tiny.root / DAY)
    (tiny.root / "mlb/season_pitches/2025/manifest.json").unlink()
    for command in (["verify"], ["season", 2025, "--offline", "--select", "season_pitches"]):
        status, output = cli(*command)
        assert status == 1
        assert "mlb/raw_pitches 2025-03-29: " in output
        assert "import it again" in output
    assert cli("show", "pitches", "--season", 2025).status == 1
    shutil.copytree(tiny_built / DAY, tiny.root / DAY, dirs_exist_ok=True)
    build_all(tiny)
    assert contents(tiny.root) == contents(tiny_built)


def test_verify_misses_no_date_in_a_month_that_has_no_games_on_its_first(tiny, cli):
    assert not (tiny.root / "mlb/raw_pitches/2025-03-01").exists()
    status, output = cli("verify")
    assert status == 0 and output.endswith("all are sound.\n")


def test_verify_names_a_date_that_vanished(tiny, cli):
    shutil.rmtree(tiny.root / DAY)
    status, output = cli("verify")
    assert status == 1
    assert "2025-03-29: scores were built from it, and it is gone" in output


def test_what_a_kill_left_is_cleared_and_the_user_s_own_files_stay(tiny, tiny_built, cli):
    shutil.copytree(tiny.root / DAY, tiny.root / "mlb/raw_pitches/2025-06-01.draft")
    for name in ("0123456789abcdef.parquet", "manifest.json.draft", "notes.txt"):
        (tiny.root / DAY / name).write_text("left behind")
    assert cli("season", 2025, "--offline") == (0, "mlb 2025 (simulated): up to date.\n")
    assert contents(tiny.root).keys() ^ contents(tiny_built).keys() == {f"{DAY}/notes.txt"}


def test_a_site_is_put_back_without_building_it_again(tiny, tiny_built, cli):
    (site_folder(tiny, "mlb", 2025) / "index.html").write_text("altered")
    shutil.rmtree(site_folder(tiny, "mlb", 2024))
    assert cli("verify").output.count("is missing or altered") == 2
    assert cli("refresh").status == 0
    assert contents(tiny.root) == contents(tiny_built)


def test_a_failed_download_says_so_though_nothing_needs_building(cli):
    status, output = cli("season", 2024)
    assert status == 1
    assert "Some downloads failed" in output
