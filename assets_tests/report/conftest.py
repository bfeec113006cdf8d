"""A simulated league with awkward names, and one with too little data for any scale."""

import shutil
from pathlib import Path

import polars as pl
import pytest

from assets_tests.folders import build_all, once
from deception_assets import catalog
from deception_assets.catalog.lines import official_lines
from deception_assets.catalog.raw import players
from deception_assets.catalog.simulated import store_league
from deception_assets.sources.simulated import simulate
from deception_assets.store.folder import Store
from deception_assets.store.staleness import Node

SEASON = 2025
SCRIPT = "</script><script>alert(1)</script><img src=x>"
NAMES = [SCRIPT, "=1+1", "Andrés Muñoz", "[bold]A[/b] \x1b[31m$\\x$"]


def read(root: Path, name: str, season: int = SEASON) -> pl.DataFrame:
    return catalog.plan(Store(root), "mlb").read(Node(catalog.find(name), season)).collect()


@pytest.fixture(scope="session")
def named_folder(built_folder, tmp_path_factory) -> Path:
    """The four busiest pitchers have `NAMES`. Shared, so never write to it."""

    def make(root):
        shutil.copytree(built_folder, root, ignore=shutil.ignore_patterns("locks"))
        busiest = read(root, "pitcher_seasons").sort("total_pitches", "pitcher_id").tail(len(NAMES))
        names, store = dict(zip(busiest["pitcher_id"], NAMES, strict=True)), Store(root)
        for source, key, name in (
            (players, "player_id", "name"),
            (official_lines, "pitcher_id", "pitcher_name"),
        ):
            renamed = pl.col(key).replace_strict(names, default=pl.col(name)).alias(name)
            store.put("mlb", source, str(SEASON), read(root, source.name).with_columns(renamed))
        build_all(store)

    return once(tmp_path_factory, "named", make)


@pytest.fixture(scope="session")
def sparse_folder(tmp_path_factory) -> Path:
    """Two teams' first twelve dates. Shared, so never write to it."""

    def make(root):
        store_league(Store(root), simulate(SEASON, teams=2, dates=12))
        build_all(Store(root))

    return once(tmp_path_factory, "sparse", make)


@pytest.fixture
def named(named_folder, monkeypatch, _own_data_folder) -> Path:
    monkeypatch.setenv("DECEPTION_DATA", str(named_folder))
    return named_folder
