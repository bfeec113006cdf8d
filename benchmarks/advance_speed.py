"""Time `predict` and `advance` as whole processes, against a bare import of polars.

python benchmarks/advance_speed.py

It uses the latest season that is built in the data folder, and its busiest pitcher and batters.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import DECEPTION, measure

from deception_assets import api, catalog
from deception_assets.store.folder import Store

RUNS = 3  # the first also fills the caches


def busiest(column: str, count: int) -> list[int]:
    season = catalog.plan(Store(), "mlb").built(catalog.find("pitch_features"))[-1]
    return (
        api.load("pitch_features", season)[column].value_counts(sort=True)[column][:count].to_list()
    )


if __name__ == "__main__":
    (pitcher,), nine = busiest("pitcher_id", 1), busiest("batter", 9)
    predict = [DECEPTION, "predict", pitcher, "--batter", nine[0], "--count"]
    with TemporaryDirectory() as folder:
        lineup = ["--lineup", ", ".join(map(str, nine)), "--out", Path(folder, "page.html")]
        commands = {
            "import polars": [sys.executable, "-c", "import polars"],
            "predict": [*predict, "1-2"],
            "predict, every count": [*predict, "all"],
            "predict, every count after a pitch": [*predict, "all", "--last-pitch", "FF"],
            "advance, nine batters": [DECEPTION, "advance", pitcher, *lineup],
            "show changes": [DECEPTION, "show", "changes"],
        }
        for label, command in commands.items():
            print(f"{label:36}{min(measure(*command) for _ in range(RUNS))}")
