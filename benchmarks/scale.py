"""Every interface on one day, one season and ten seasons of the simulated league. Run it alone.

python benchmarks/scale.py [commands] [ui_job] [nightly] [ten]
"""

import re
import shutil
import sys
import tempfile
from datetime import date
from pathlib import Path

from measuring import Cost, deception, measure

SEED = 7  # nothing was tuned on this league
SIMULATE = """
from deception_assets.catalog.simulated import store_league
from deception_assets.sources.simulated import simulate
from deception_assets.store.folder import Store
for season in {seasons}:
    store_league(Store(), simulate(season, dates={dates}, seed={seed}))
"""
# All in one process, so that building the calibration season pays for the imports.
NIGHT = """
import time
from deception_assets.catalog.simulated import store_league
from deception_assets import api
from deception_assets.sources.simulated import simulate
from deception_assets.store.folder import Store
for season, dates in ((2024, 185), (2025, 184), (2025, 185)):
    store_league(Store(), simulate(season, dates=dates, seed={seed}))
    start = time.perf_counter()
    api.season(season, offline=True, select={select})
    print("took", time.perf_counter() - start)
"""
PARTITION = '{"dagster/partition": "2025"}'
NOTEBOOK = """
import polars as pl
from deception_assets import api
path, him = "{path}", "{him}"
api.{call}
"""
HIM = "Sim Pitcher 001"
CALLS = (
    "unpredictability(pl.read_parquet(path))", "grades(pl.read_parquet(path))",
    "forecasts(pl.read_parquet(path))", "grade(path)", "load('pitch_scores', 2025)", "changes()",
    "models()", "model('grade_models')",
)  # fmt: skip
# These need a history, or fitted models.
SEASON_CALLS = (
    "predict(him, count='1-2')", "advance(him)", "whatif(him, 'FF', speed=1)",
    "whatif(him)", "today()", "matchup(him, batters='SIM02')",
    "study(pl.read_parquet(path), split_method='random')",
)  # fmt: skip


def simulate(data: Path, seasons: list[int], dates: int = 185) -> Path:
    # In a process of its own: a child's peak memory starts from its parent's.
    measure(
        sys.executable, "-c", SIMULATE.format(seasons=seasons, dates=dates, seed=SEED), data=data
    )
    return data


def show(label: str, cost: Cost) -> Cost:
    print(f"{label:44}{cost}", flush=True)
    return cost


def time_reading(data: Path, label: str) -> None:
    for command in ("status", "verify", "refresh", "season 2025 --offline"):
        show(f"{label}: {command}", deception(data, *command.split()))
    show(f"{label}: show pitchers", deception(data, "show", "pitchers", "--season", 2025))


def commands(work: Path) -> None:
    show("--help", deception(work, "--help"))
    for label, dates in (("one day", 1), ("one season", 185)):
        data, pitches = simulate(work / label, [2025], dates), work / f"{label}.parquet"
        show(f"{label}: season", deception(data, "season", 2025, "--offline"))
        time_reading(data, label)
        for path in (pitches, pitches.with_suffix(".csv")):
            export = ("show", "pitches", "--season", 2025, "--out", path)
            show(f"{label}: show --out {path.suffix}", deception(data, *export))
            show(
                f"{label}: import {path.suffix}",
                deception(work / path.name.replace(".", " "), "import", path),
            )
        show(f"{label}: grade", deception(data, "grade", pitches.with_suffix(".csv")))
        show(f"{label}: models", deception(data, "models"))
        for call in (*CALLS, *SEASON_CALLS * (dates > 1)):
            code = NOTEBOOK.format(call=call, path=pitches, him=HIM)
            name = call.partition("(")[0]
            show(f"{label}: api.{name}", measure(sys.executable, "-c", code, data=data))
        show(f"{label}: validate", deception(data, "validate", "--season", 2025))
        show(
            f"{label}: report", deception(data, "report", "--season", 2025, "--out", work / "site")
        )
    chart = work / "chart.csv"
    chart.write_text(f"Name,IP\n{HIM},100\n", "utf-8")
    for label, arguments in {
        "predict": (HIM, "--count", "1-2"),
        "advance": (HIM, "--lineup", "SIM02", "--out", work / "advance.html"),
        "whatif, a change": (HIM, "--pitch", "FF", "--speed", 1),
        "whatif, no change": (HIM,),
        "matchup": ("--team", "SIM01", "--batters", "SIM02"),
        "today": (),
        "pitcher": (HIM, "--season", 2025, "--out", work / "card"),
        "show, a span": ("leaderboard", "--from", "2025-06-01"),
        "show, the draft": ("draft", "--teams", 10),
        "depth-chart": (chart,),
        "refresh, after it": (),
    }.items():
        show(f"one season: {label}", deception(data, label.partition(",")[0], *arguments))
    windows = {
        "train": (date(2025, 4, 1), date(2025, 7, 31)),
        "test": (date(2025, 8, 1), date(2025, 9, 30)),
    }
    flags = [
        f"--{w}_{end}={day}"
        for w, days in windows.items()
        for end, day in zip(("start", "end"), days, strict=True)
    ]
    show("one season: study", deception(data, "study", *flags, "--out_ppi", work / "ppi.csv"))
    show("one season: tune, 3 trials", deception(data, "tune", "--trials", 3))


def nightly(work: Path) -> None:
    for select in (["pitcher_seasons"], []):
        code = NIGHT.format(seed=SEED, select=select)
        said = measure(sys.executable, "-c", code, data=work / str(len(select))).output
        whole, night = map(float, re.findall(r"took (\S+)", said)[1:])
        print(f"{select or 'every asset'}: {night:.1f} s of {whole:.1f} s, {night / whole:.0%}")


def ui_job(work: Path) -> None:
    """The job as the UI launches it: a new process that loads the whole code location."""
    for label, dates in (("one day", 1), ("one season", 185)):
        data = simulate(work / label, [2025], dates)
        open_home = "from deception_assets.graph.launch import *; record_stored(Store(), [])"
        measure(sys.executable, "-c", open_home, data=data)
        job = "job execute -m deception_assets.definitions -j mlb_season --tags"
        command = (Path(sys.executable).with_name("dagster"), *job.split(), PARTITION)
        as_the_ui = {"DAGSTER_HOME": f"{data}/dagster", "MALLOC_ARENA_MAX": "1"}
        show(f"{label}: season job", measure(*command, data=data, **as_the_ui))


def ten(work: Path) -> None:
    seasons = list(range(2016, 2026))
    one = show("one season", deception(simulate(work / "one", [2025]), "season", 2025, "--offline"))
    data = simulate(work / "ten", seasons)
    many = show("ten seasons", deception(data, "season", *seasons, "--offline"))
    print(f"{many.wall / one.wall:.1f} times the time, {many.peak_gb / one.peak_gb:.2f} the memory")
    time_reading(data, "ten seasons")
    show("ten seasons: fra-study", deception(data, "fra-study", seasons[0], seasons[-1]))
    show("ten seasons: report", deception(data, "report", "--out", work / "site"))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (commands, ui_job, nightly, ten)}
    for name in sys.argv[1:] or parts:
        folder = Path(tempfile.mkdtemp())
        try:
            parts[name](folder)
        finally:
            shutil.rmtree(folder)
