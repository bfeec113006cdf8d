import time

import dagster as dg
import pytest

from assets_tests.folders import build_all
from assets_tests.operating.test_math_changes import FILES
from deception_assets.graph.defs import build_defs
from deception_assets.store.fingerprint import Code

SCALES = "unpredictability/scales.py"
EDIT = FILES[SCALES].replace(b"\nFEWEST_PITCHERS = ", b"\nFEWEST_PITCHERS = 1 + ")


class Daemon:
    """Ticks the MLB sensor, keeping its cursor."""

    def __init__(self, instance):
        self.repository = build_defs(["mlb"]).get_repository_def()
        self.instance, self.cursor = instance, None

    def tick(self):
        context = dg.build_sensor_context(
            self.instance, self.cursor, repository_def=self.repository
        )
        result = self.repository.get_sensor_def("mlb_rebuild_stale").evaluate_tick(context)
        self.cursor = result.cursor
        for event in result.asset_events:
            self.instance.report_runless_asset_event(event)
        return result

    def run_requests(self):
        """One tick may go to showing what is stale."""
        return self.tick().run_requests or self.tick().run_requests

    def requests(self):
        return {
            request.partition_key: {key.path[1] for key in request.asset_selection}
            for request in self.run_requests()
        }


@pytest.fixture
def daemon(tiny):
    with dg.DagsterInstance.ephemeral() as instance:
        yield Daemon(instance)


@pytest.fixture
def edit(monkeypatch):
    """Change the package's files as the sensor finds them, but not its loaded modules."""
    return lambda changes: monkeypatch.setattr(Code, "on_disk", lambda: Code(FILES | changes))


def test_an_edit_fails_the_checks_and_requests_what_is_stale_and_undoing_it_passes(daemon, edit):
    assert daemon.tick().skip_message == "Nothing is stale."
    edit({SCALES: EDIT})
    shown, result = daemon.tick(), daemon.tick()
    assert not shown.run_requests
    assert [request.partition_key for request in result.run_requests] == ["2024", "2025"]
    first, last = ({key.path[1] for key in r.asset_selection} for r in result.run_requests)
    assert {"standardization_params", "pitcher_seasons"} <= first
    assert "pitch_scores" not in first
    assert last == first
    assert all(
        r.run_config["resources"]["downloads"]["config"]["offline"] for r in result.run_requests
    )
    failed = {e.asset_key.path[1]: e.description for e in shown.asset_events if not e.passed}
    assert set(failed) == last
    for season in (2024, 2025):
        reason = f"{season} is stale: its code changed (unpredictability.scales)"
        assert reason in failed["standardization_params"]
    assert len(daemon.tick().asset_events) == len(failed)  # no run came of it, so again
    assert not daemon.tick().asset_events
    edit({})
    assert [event.passed for event in daemon.tick().asset_events] == [True] * len(failed)


def test_a_request_rebuilds_when_it_is_run(daemon, tiny):
    (tiny.root / "mlb/leaderboard/2025/manifest.json").unlink()
    (request,) = daemon.run_requests()
    job = daemon.repository.get_job("mlb_season")
    job.execute_in_process(
        request.run_config, partition_key="2025", asset_selection=request.asset_selection
    )
    assert not build_all(tiny)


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


def test_a_season_in_flight_is_left_alone(daemon, edit):
    edit({SCALES: EDIT})
    job = daemon.repository.get_job("mlb_season")
    run = daemon.instance.create_run_for_job(job, tags={"dagster/partition": "2025"})
    assert list(daemon.requests()) == ["2024"]
    daemon.instance.report_run_failed(run)
    assert list(daemon.requests()) == ["2025"]


def test_a_killed_run_is_failed(daemon, tiny):
    run = daemon.instance.create_run_for_job(daemon.repository.get_job("mlb_season"))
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
