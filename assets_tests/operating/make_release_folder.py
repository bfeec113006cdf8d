"""Made `release-0.1.0.tar.xz`: a simulated league, as that release stored it and scored it wrongly.

Run it with that release on the path, and DECEPTION_DATA naming a new folder.
"""

import tarfile
from pathlib import Path

import polars as pl

from deception_assets.catalog.raw import raw_pitches
from deception_assets.catalog.simulated import store_league
from deception_assets.cli.building import build_season, selected
from deception_assets.sources.simulated import simulate
from deception_assets.store.folder import Store
from deception_assets.unpredictability import histories, scales

DAY = "2024-04-02"

if __name__ == "__main__":
    histories.MIN_HISTORY, scales.FEWEST_PITCHERS = 20, 3  # so that a week has a scale
    store = Store()
    store_league(store, simulate(2024, teams=2, dates=7))
    build_season(store, "mlb", 2024, selected(["leaderboard"]))
    rows = store.read("mlb", raw_pitches, DAY).collect()
    rows = rows.with_columns(pl.col("pitch_type").replace({"SL": "ST", "CH": "FS", "CU": "KC"}))
    store.put("mlb", raw_pitches, DAY, rows, game_types={"R": {"status": "verified"}})
    build_season(store, "mlb", 2024, selected(["leaderboard"]))
    with tarfile.open(Path(__file__).with_name("release-0.1.0.tar.xz"), "w:xz") as archive:
        archive.add(store.root, "data", filter=lambda f: None if "locks" in f.name else f)
