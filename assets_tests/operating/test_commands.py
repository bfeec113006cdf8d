import signal
import socket
from contextlib import suppress

import httpx
import pytest

from assets_tests.operating.processes import finish, start, wait_for
from deception_assets.api import upkeep
from deception_assets.cli.commands import demo
from deception_assets.cli.services import free_port


@pytest.mark.thorough
def test_the_demo_builds_everything_in_a_folder_of_its_own(cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DAGSTER_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(upkeep, "DEMO_DATES", {2025: 3})
    status, output = cli("demo", "--no-ui")
    assert status == 0
    assert output.count("SIMULATED") == len(demo.BOARDS)
    assert (tmp_path / "demo-data/mlb/site/2025/index.html").exists()
    assert [path.name for path in tmp_path.iterdir()] == ["demo-data"]


def test_a_port_in_use_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, output = cli("ui", "--port", taken.getsockname()[1])
    assert status == 2
    assert "--port" in output


@pytest.mark.slow
def test_the_ui_s_sensor_rebuilds_after_each_change_of_settings(tiny, cli):
    """Twice, since Dagster has refused a second report of the same check."""
    port = free_port(0, "")
    server = start(tiny.root, "ui", "--port", port)

    def is_up():
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/server_info", trust_env=False).is_success

    try:
        wait_for(is_up, pause=1)
        for alpha in (7, 8):
            (tiny.root / "deception.toml").write_text(f"baseline_alpha = {alpha}")
            assert cli("status").status == 1
            wait_for(lambda: cli("status").status == 0, pause=3)
    finally:
        server.send_signal(signal.SIGINT)
        finish(server)
