"""Time `deception import` of a season's CSV against a plain polars read and write of it.

python benchmarks/import_speed.py ../shared/data/pitches/mlb-2024-*.parquet
"""

import argparse
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from measuring import deception, measure

JOIN = "import sys, polars as pl; pl.scan_parquet(sys.argv[2:]).sink_csv(sys.argv[1])"
# Types are inferred from enough rows to get them right, and Parquet is written as polars prefers.
PLAIN = (
    "import sys, polars as pl; "
    "pl.read_csv(sys.argv[1], infer_schema_length=10_000).write_parquet(sys.argv[2])"
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pitches", nargs="+", type=Path, help="A season's Parquet files.")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)
        season = folder / "season.csv"
        measure(sys.executable, "-c", JOIN, season, *arguments.pitches)
        print(f"{season.stat().st_size / 1e6:.0f} MB of CSV")
        pairs = []
        for run in range(arguments.runs):
            plain = measure(sys.executable, "-c", PLAIN, season, folder / "plain.parquet")
            ours = deception(folder / f"data{run}", "import", season)
            print(f"polars {plain}\nimport {ours}")
            pairs.append((plain, ours))
    wall = median(ours.wall / plain.wall for plain, ours in pairs)
    cpu = median(ours.cpu / plain.cpu for plain, ours in pairs)
    print(f"The import takes {wall:.2f} times polars' wall time, and {cpu:.2f} times its CPU time.")


if __name__ == "__main__":
    main()
