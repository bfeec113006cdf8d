"""What each process-wide setting of the command saves, on a board and on a span of dates.

python benchmarks/start_up.py DATE      (a date of a season that is built in the data folder)
"""

import sys

from measuring import measure

RUNS = 5
# Python that undoes each setting before the command makes it.
UNDONE = {
    "as shipped": "",
    "without the collector's threshold": "gc.set_threshold = lambda *_: None",
    "without freezing at exit": "gc.freeze = lambda: None",
    "with every BLAS thread": "os.environ['OPENBLAS_NUM_THREADS'] = str(os.cpu_count())",
}
COMMANDS = (["show", "leaderboard"], ["show", "arsenals", "--from", sys.argv[-1]])


def cpu_seconds(undo: str, command: list[str]) -> float:
    script = f"import gc, os\n{undo}\nfrom deception_assets.cli.main import run\nrun()"
    return min(measure(sys.executable, "-c", script, *command).cpu for _ in range(RUNS))


if __name__ == "__main__":
    for command in COMMANDS:
        costs = {label: cpu_seconds(undo, command) for label, undo in UNDONE.items()}
        for label, cpu in costs.items():
            print(f"{' '.join(command):36}{label:36}{cpu / costs['as shipped']:5.2f} times the CPU")
