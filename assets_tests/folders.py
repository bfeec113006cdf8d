"""Build and compare data folders, without Dagster."""

import hashlib
import os
from functools import partial
from pathlib import Path

import polars as pl
from filelock import FileLock

from deception_assets import catalog
from deception_assets.levels import LEVELS
from deception_assets.store.build import ensure
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node


def build_all(store: Store, artifacts=catalog.artifacts) -> list[Node]:
    """Make fresh everything that the stored data allows, and return what had to be built."""
    built = []
    for level in LEVELS:
        plan = partial(catalog.plan, store, level)
        seasons = sorted({s for source in catalog.sources() for s in plan().built(source)})
        for season in seasons:
            for node in (Node(artifact, season) for artifact in artifacts()):
                if plan().available(node):
                    built += ensure(plan, node)
    return built


def once(tmp_path_factory, name, make) -> Path:
    """A folder that `make` fills once for all of pytest's workers."""
    base = tmp_path_factory.getbasetemp()
    root = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with FileLock(root.with_suffix(".lock")):
        if not root.with_suffix(".done").exists():
            make(root)
            root.with_suffix(".done").touch()
    return root


def contents(root: Path) -> dict[str, str]:
    """The hash of every stored file, by its path in the folder."""
    paths = (path for level in LEVELS for path in (root / level).rglob("*") if path.is_file())
    return {str(p.relative_to(root)): hashlib.sha256(p.read_bytes()).hexdigest() for p in paths}


def stored(root: Path, name: str, season: int) -> pl.DataFrame:
    """One season of an MLB table."""
    return catalog.plan(Store(root), "mlb").read(Node(catalog.find(name), season)).collect()
