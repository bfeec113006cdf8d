import threading
from http.server import ThreadingHTTPServer

import polars as pl
import pytest

from assets_tests.sources.mlb import Mlb
from deception_assets.catalog.raw import raw_pitches
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.sources.raw_dates import RawDates
from deception_assets.sources.simulated import simulate
from deception_assets.store.folder import Store

CLUBS = {"SIM01": "BOS", "SIM02": "NYY", "SIM03": "SD", "SIM04": "COL"}


@pytest.fixture(scope="session")
def pitches():
    """Fourteen simulated dates from March 28, 2024, under ids and clubs that pass for MLB's."""
    rows = simulate(2024, teams=4, dates=14).pitches
    return rows.with_columns(
        pl.col("game_pk") % 1_000_000 + 700_000, pl.col("home_team", "away_team").replace(CLUBS)
    ).sort(PITCH_ORDER)


@pytest.fixture
def raw():
    return RawDates(Store(), "mlb", raw_pitches)


@pytest.fixture
def mlb(pitches, monkeypatch):
    """Savant and the Stats API on loopback, serving the first three dates."""
    league = Mlb(pitches.filter(pl.col("game_date").rank("dense") <= 3))
    with ThreadingHTTPServer(("127.0.0.1", 0), league.handler()) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for service in ("SAVANT", "STATSAPI"):
            monkeypatch.setenv(f"DECEPTION_{service}_URL", f"http://127.0.0.1:{server.server_port}")
        yield league
        server.shutdown()


@pytest.fixture(autouse=True)
def _no_run_history(monkeypatch, request):
    """Opening a Dagster instance takes seconds, so only the tests that ask for it have one."""
    if "ui_history" not in request.fixturenames:
        monkeypatch.setattr("deception_assets.graph.launch.record_stored", lambda *_: None)


@pytest.fixture
def ui_history():
    from deception_assets.graph.instance import open_instance

    return lambda: open_instance(Store())
