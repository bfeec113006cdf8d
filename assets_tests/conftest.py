"""Fixtures for every test: no network, a throwaway data folder, and a small simulated league."""

import shutil
import socket
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from assets_tests.folders import build_all, once
from deception_assets.catalog.simulated import store_league
from deception_assets.cli.main import run
from deception_assets.sources.simulated import simulate
from deception_assets.store.folder import Store

# The first season is long enough to calibrate the second.
DATES = {2024: 120, 2025: 45}


class Ran(NamedTuple):
    status: int
    output: str  # stdout, then stderr


@pytest.fixture(scope="session", autouse=True)
def _no_network(tmp_path_factory):
    """Session-wide, so that it guards the fixtures of every scope too."""
    with socket.socket() as closed, pytest.MonkeyPatch.context() as patch:
        closed.bind(("127.0.0.1", 0))  # ours, and never listening
        for service in ("SAVANT", "STATSAPI"):
            patch.setenv(f"DECEPTION_{service}_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        patch.setenv("DECEPTION_WAIT_SCALE", "0")
        patch.setenv("DECEPTION_DATA", str(tmp_path_factory.mktemp("session-data")))
        patch.delenv("DAGSTER_HOME", raising=False)
        yield


@pytest.fixture(autouse=True)
def _own_data_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("DECEPTION_DATA", str(tmp_path / "data"))
    monkeypatch.delenv("DAGSTER_HOME", raising=False)


@pytest.fixture(scope="session")
def league():
    """A four-team `League` for each season, by year."""
    return {season: simulate(season, teams=4, dates=dates) for season, dates in DATES.items()}


@pytest.fixture(scope="session")
def built_folder(request, tmp_path_factory) -> Path:
    """`league` with every artifact built. All workers share it, so never write to it."""

    def make(root):
        for season in request.getfixturevalue("league").values():
            store_league(Store(root), season)
        build_all(Store(root))

    return once(tmp_path_factory, "built", make)


@pytest.fixture
def folder(built_folder, tmp_path, _own_data_folder) -> Path:
    """A private copy of `built_folder`, which DECEPTION_DATA names."""
    return shutil.copytree(built_folder, tmp_path / "data", ignore=shutil.ignore_patterns("locks"))


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run `deception ARGS...` in this process."""

    def call(*args) -> Ran:
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["deception", *map(str, args)])
        with pytest.raises(SystemExit) as stop:
            run()
        return Ran(int(stop.value.code or 0), "".join(capsys.readouterr()))

    return call


@pytest.fixture(scope="session")
def shared() -> Path:
    path = Path(__file__).resolve().parents[2] / "shared"
    if not (path / "data").is_dir():
        pytest.skip("needs ../shared, whose real data is not ours to publish")
    return path
