"""Time `grade` and `whatif` as whole processes, against a bare import of polars.

python benchmarks/lab_speed.py GAME_FILE

`whatif` uses the latest season that is built in the data folder, and its busiest four-seamer.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import DECEPTION, measure

from deception_assets import api, catalog
from deception_assets.store.folder import Store

RUNS = 3  # the first also fills the caches

if __name__ == "__main__":
    season = catalog.plan(Store(), "mlb").built(catalog.find("arsenals"))[-1]
    four_seamers = api.load("arsenals", season).filter(pitch_type="FF").sort("n_pitches")
    grade = [DECEPTION, "grade", sys.argv[1]]
    whatif = [DECEPTION, "whatif", four_seamers["pitcher_id"][-1], "--pitch", "FF", "--speed", 1]
    with TemporaryDirectory() as folder:
        page = ["--out", Path(folder, "page.html")]
        commands = {
            "import polars": [sys.executable, "-c", "import polars"],
            "grade, with its card": [*grade, *page],
            "grade, with the whiff grades": [*grade, "--whiff-grades"],
            "whatif, with its page": [*whatif, *page],
            "whatif, with the whiff grades": [*whatif, "--whiff-grades"],
        }
        for label, command in commands.items():
            print(f"{label:36}{min(measure(*command) for _ in range(RUNS))}")
