"""Made `release-0.2.0.tar.xz`: a few days of a simulated league, as that release stored them.

Run it with that release on the path, and DECEPTION_DATA naming a new folder.
"""

import tarfile
from pathlib import Path

from deception_assets.catalog.simulated import store_league
from deception_assets.cli.building import build_season, selected
from deception_assets.sources.simulated import simulate
from deception_assets.store.folder import Store

if __name__ == "__main__":
    store = Store()
    store_league(store, simulate(2024, teams=2, dates=3))
    build_season(store, "mlb", 2024, selected(["roster", "outings"]))
    with tarfile.open(Path(__file__).with_name("release-0.2.0.tar.xz"), "w:xz") as archive:
        archive.add(store.root, "data", filter=lambda f: None if "locks" in f.name else f)
