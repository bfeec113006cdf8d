"""The cost of fitting and grading a stored season, on one thread and on two. Run it alone.

python benchmarks/grades_speed.py DATA_FOLDER SEASON
"""

import hashlib
import sys
from pathlib import Path

from measuring import measure

THREADS = ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")


def fit_and_grade(folder: str, season: str) -> None:
    from deception_assets import catalog
    from deception_assets.grades.notebook import grade_pitches
    from deception_assets.store.folder import Store
    from deception_assets.store.staleness import Node

    plan = catalog.plan(Store(Path(folder)), "mlb")
    pitches = plan.read(Node(catalog.find("season_pitches"), int(season))).collect()
    graded = grade_pitches(pitches).pitches
    digest = hashlib.sha256(graded.select("^.*_plus$").to_numpy().tobytes()).hexdigest()
    print(f"{graded.height:,} pitches, grades {digest[:12]}")


if sys.argv[1] == "--child":
    fit_and_grade(*sys.argv[2:])
else:
    for count in ("1", "2"):
        command = (sys.executable, __file__, "--child", *sys.argv[1:])
        cost = measure(*command, **dict.fromkeys(THREADS, count))
        print(f"{count} threads {cost}  {cost.output.strip()}")
