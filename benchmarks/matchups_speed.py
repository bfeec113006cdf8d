"""What tonight's forecasts cost, in seconds of CPU.

Usage: python benchmarks/matchups_speed.py DATE
The data folder has that date's season built, and DECEPTION_STATSAPI_URL serves its schedule.
"""

import sys
import time

from measuring import DECEPTION, measure

from deception_assets.catalog.clubs import clubs
from deception_assets.catalog.matchups import plate_appearances, start_forecasts
from deception_assets.catalog.slate import slate_forecasts, slate_reports
from deception_assets.season.reader import Season
from deception_assets.store import build
from deception_assets.store.lineage import Node

if __name__ == "__main__":
    day = sys.argv[1]
    for line in ("today", "today --days 7", "matchup --team SEA --batters NYY"):
        costs = [measure(DECEPTION, *line.split(), "--date", day) for _ in range(2)]
        print(f"{line}: {min(cost.cpu for cost in costs):.2f}")
    season = Season.open(start_forecasts, int(day[:4]))
    import pandera.polars  # noqa: F401  (a build has paid for this import already)

    for table in (plate_appearances, start_forecasts, clubs, slate_forecasts, slate_reports):
        if season.is_fresh(table):
            start = time.process_time()
            build.compute(season.plan, Node(table, season.year), season.inputs(table.inputs))
            print(f"{table.name}: {time.process_time() - start:.2f}")
