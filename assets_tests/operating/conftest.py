import shutil

import pytest

from assets_tests.folders import build_all, once
from deception_assets.catalog.simulated import store_league
from deception_assets.sources.simulated import simulate
from deception_assets.store.folder import Store


@pytest.fixture(scope="session")
def tiny_built(tmp_path_factory):
    """Too small to train most models on, and quick to rebuild. Never write to it."""

    def make(root):
        for level, season, dates in (("mlb", 2024, 7), ("mlb", 2025, 5), ("aaa", 2025, 2)):
            store_league(Store(root), simulate(season, teams=2, dates=dates, level=level))
        build_all(Store(root))

    return once(tmp_path_factory, "tiny", make)


@pytest.fixture
def tiny(tiny_built, tmp_path):
    """A private copy, which DECEPTION_DATA names."""
    return Store(shutil.copytree(tiny_built, tmp_path / "data"))
