"""The real 2024 season, against R's nnet on the same fits. Run it alone on an idle machine.

python benchmarks/against_r.py PITCHES_FOLDER NNET_PEER.R
"""

import re
import shutil
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import polars as pl
from measuring import deception, measure

from deception_assets.pitches.clean import KEPT, clean_pitches
from deception_assets.pitches.features import pitch_features
from deception_assets.pitches.tendencies import batter_days, tendencies
from deception_assets.settings import Settings
from deception_assets.unpredictability import histories, pooling
from deception_assets.unpredictability.league import LeagueModel
from deception_assets.unpredictability.scoring import fit_and_score


def regular_season(files: list[Path]) -> pl.DataFrame:
    return pl.read_parquet(files).filter(game_type="R")


def write_for_r(files: list[Path], out: Path) -> None:
    regular_season(files).select(KEPT.names()).write_csv(out)


def scoring_cpu(files: list[Path]) -> float:
    """CPU seconds from rows in memory to each outing's mean surprises, under `reference`."""
    raw = regular_season(files)
    score(raw.head(30_000))  # compiles the numba kernels, as a user's first run does once
    return score(raw)


def score(raw: pl.DataFrame) -> float:
    start, settings = time.process_time(), Settings.model_validate({"model": "reference"})
    pitches = clean_pitches(raw.lazy()).lazy()
    features = pitch_features(pitches, tendencies(batter_days(pitches).lazy()).lazy()).lazy()
    outings = histories.list_outings(pitches, features, settings.model).lazy()
    sample = histories.evaluated_sample(features, outings, settings.model)
    pooling.measure(outings, fit_and_score(sample, LeagueModel(), settings).lazy())
    return time.process_time() - start


def main(pitches: Path, peer: Path, work: Path) -> None:
    files = sorted(pitches.glob("mlb-2024-*.parquet"))
    # In a process of its own, since a child's peak memory starts from its parent's.
    with ProcessPoolExecutor(1, get_context("spawn")) as apart:
        apart.submit(write_for_r, files, work / "pitches.csv").result()
        cpu = apart.submit(scoring_cpu, files).result()
    said = measure("Rscript", peer, work / "pitches.csv", work / "r.csv", "time").output
    r_cpu = float(re.findall(r"([\d.]+) CPU seconds", said)[0])
    print(f"R: {said.strip()}")

    # This compiles the other kernels.
    deception(work / "first", "import", files[1])
    (work / "first" / "deception.toml").write_text('calibrate_on = "stored"')
    deception(work / "first", "season", 2024, "--offline")
    print(f"reference scoring: {cpu:.2f} s CPU, 1/{r_cpu / cpu:.1f} of R")
    print(f"import: {deception(work / 'raw', 'import', *files)}")
    for model, select in [
        ("reference", "pitch_scores"),
        ("pooled", "pitcher_seasons"),
        ("pooled", "arsenals"),
        ("pooled", None),
    ]:
        data = shutil.copytree(work / "raw", work / "data")
        (data / "deception.toml").write_text(f'model = "{model}"')
        cost = deception(
            data, "season", 2024, "--offline", *(["--select", select] if select else [])
        )
        ratios = f"wall 1/{r_cpu / cost.wall:.1f}, CPU 1/{r_cpu / cost.cpu:.1f} of R"
        print(f"{model} {select or 'every asset'}: {cost}; {ratios}")
        shutil.rmtree(data)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(sys.argv[2]), Path(folder))
