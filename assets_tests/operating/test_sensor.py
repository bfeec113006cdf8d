import shutil
import time

import dagster as dg
import pytest

from assets_tests.folders import build_all
from assets_tests.operating.test_math_changes import FILES
from assets_tests.operating.ui import Ui
from deception_assets.store.fingerprint import Code

SCALES = "unpredictability/scales.py"
EDIT = FILES[SCALES].replace(b"\nBORROWED_OUTINGS = ", b"\nBORROWED_OUTINGS = 1 + ")


@pytest.fixture
def daemon(tiny):
    with dg.DagsterInstance.ephemeral() as instance:
        yield Ui(instance)


@pytest.fixture
def edit(monkeypatch):
    """Change the package's files as the sensor finds them, but not its loaded modules."""
    return lambda changes: monkeypatch.setattr(Code, "on_disk", lambda: Code(FILES | changes))


@pytest.mark.thorough
def test_an_edit_turns_what_is_stale_red_and_asks_for_just_that(daemon, edit):
    assert daemon.tick().skip_message == "Nothing is stale."
    daemon.run(2025, "standardization_params", "pitch_scores")
    edit({SCALES: EDIT})
    shown, result = daemon.tick(), daemon.tick()
    assert not shown.run_requests
    assert [request.partition_key for request in result.run_requests] == ["2024", "2025"]
    for request in result.run_requests:
        asked = {key.path[1] for key in request.asset_selection}
        assert {"standardization_params", "leaderboard"} <= asked
        assert "pitch_scores" not in asked
    assert daemon.defs.resolve_sensor_def("mlb_rebuild_stale").job_name == "mlb_refresh"
    assert daemon.colours("pitch_scores") == {"2025": "green"}
    assert daemon.colours("standardization_params") == {"2024": "red", "2025": "red"}
    checks = daemon.results("standardization_params")
    assert set(checks) == {"2024", "2025"}
    for season, check in checks.items():
        assert not check.passed
        assert f"{season} is stale: its code changed (unpredictability.scales)" in check.description
    runs = len(daemon.instance.get_runs())
    daemon.tick()
    assert len(daemon.instance.get_runs()) == runs


@pytest.mark.thorough
def test_each_request_turns_its_tables_green_again_whether_rebuilt_or_only_undone(daemon, tiny):
    manifest = tiny.root / "mlb/whiff_forecasts/2025/manifest.json"
    sound = manifest.read_bytes()
    for undo in (False, True):
        manifest.unlink()
        daemon.tick()
        assert daemon.colours("whiff_forecasts") == {"2025": "red"}
        if undo:
            manifest.write_bytes(sound)
        assert daemon.requests() == {"2025": {"whiff_forecasts"}}
        daemon.run(2025, "whiff_forecasts")
        assert daemon.colours("whiff_forecasts") == {"2025": "green"}
        assert daemon.results("whiff_forecasts")["2025"].passed
        assert not build_all(tiny)
        assert daemon.tick().skip_message == "Nothing is stale."


def test_what_is_no_longer_stored_is_not_green(daemon, tiny):
    for season in (2024, 2025):
        daemon.run(season, "season_pitches", "whiff_forecasts")
    shutil.rmtree(tiny.root / "mlb/whiff_forecasts/2025")
    shutil.rmtree(tiny.root / "mlb/raw_pitches/2024-03-29")
    assert daemon.colours("raw_pitches")["2024-03-29"] == "green"
    daemon.tick()
    assert "2025" not in daemon.colours("whiff_forecasts")
    assert daemon.colours("raw_pitches")["2024-03-29"] == "red"


@pytest.mark.thorough
def test_a_failing_build_is_retried_ever_more_slowly_and_new_code_at_once(
    daemon, edit, monkeypatch
):
    edit({SCALES: EDIT})
    start, asked = time.time(), []
    for seconds in (0, 15, 65, 130, 190):
        monkeypatch.setattr(time, "time", lambda now=start + seconds: now)
        asked.append(bool(daemon.requests()))
    assert asked == [True, False, True, False, True]
    edit({SCALES: EDIT.replace(b"= 1 + ", b"= 2 + ")})
    assert daemon.requests()


@pytest.mark.thorough
def test_a_season_in_flight_is_left_alone(daemon, edit):
    edit({SCALES: EDIT})
    job = daemon.defs.resolve_job_def("mlb_season")
    run = daemon.instance.create_run_for_job(job, tags={"dagster/partition": "2025"})
    assert list(daemon.requests()) == ["2024"]
    daemon.instance.report_run_failed(run)
    assert list(daemon.requests()) == ["2025"]


def test_a_killed_run_is_failed(daemon, tiny):
    run = daemon.instance.create_run_for_job(daemon.defs.resolve_job_def("mlb_season"))
    (tiny.root / "locks" / f"run-{run.run_id}.0.busy").touch()
    daemon.tick()
    assert daemon.instance.get_run_by_id(run.run_id).is_failure


def test_a_syntax_error_or_a_bad_setting_is_named_and_survived(daemon, edit, tiny):
    edit({SCALES: b"def broken(:"})
    assert "scales has a syntax error on line 1" in daemon.tick().skip_message
    edit({})
    (tiny.root / "deception.toml").write_text("decya = 1")
    assert "decya" in daemon.tick().skip_message
    (tiny.root / "deception.toml").write_text("decay = 1")
    assert "pitcher_models" in daemon.requests()["2025"]
