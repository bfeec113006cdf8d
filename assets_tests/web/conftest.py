"""The server on a loopback port, in this process, so that it reads each test's folder."""

import socket
import threading

import httpx
import pytest
import uvicorn

from assets_tests.operating.processes import wait_for
from assets_tests.report.conftest import browser, faults, named, named_folder
from assets_tests.sources.conftest import mlb, pitches
from deception_assets.web.app import app

__all__ = ["browser", "faults", "mlb", "named", "named_folder", "pitches"]


@pytest.fixture(scope="session")
def address():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none"))
        thread = threading.Thread(target=server.run, args=([listening],), daemon=True)
        thread.start()
        wait_for(lambda: server.started)
        yield f"http://127.0.0.1:{listening.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.fixture
def client(address):
    with httpx.Client(base_url=address, trust_env=False, timeout=120) as opened:
        yield opened


@pytest.fixture
def game(league, tmp_path):
    """A simulated game's pitches, as a file."""
    league[2025].pitches.head(300).write_csv(path := tmp_path / "game.csv")
    return path
