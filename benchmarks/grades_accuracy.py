"""The figures of docs/grades.md.

Usage: python benchmarks/grades_accuracy.py SHARED_DATA DATA_FOLDER [--no-article]
SHARED_DATA holds seasons/ and peers/. DATA_FOLDER has had `deception season 2024 2025`.
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
import xgboost as xgb
from scipy import stats
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import train_test_split

from deception_assets import catalog
from deception_assets.grades.folds import groups_of
from deception_assets.grades.inputs import model_inputs
from deception_assets.pitches.schema import PITCH_KEY
from deception_assets.store.folder import Store
from deception_assets.store.staleness import Node

# The article's inputs are Savant's as they come, with nothing mirrored.
ARTICLE_RAW = ["pfx_x", "pfx_z", "release_pos_x", "release_pos_z", "release_extension"]
ARTICLE = [
    *ARTICLE_RAW, "speed", "spin_rate", "speed_gap", "arm_side_gap", "vertical_gap", "plate_x",
    "plate_z", "balls", "strikes", "right_handed",
]  # fmt: skip
REGULAR = pl.col("game_type") == "R"

shared, plan = Path(sys.argv[1]), catalog.plan(Store(Path(sys.argv[2])), "mlb")


def read(name: str, season: int) -> pl.LazyFrame:
    return plan.read(Node(catalog.find(name), season))


def score(label: str, whiff: pl.Series, chance: np.ndarray) -> None:
    print(
        f"{label:24} n={len(whiff):<7} log loss {log_loss(whiff, chance):.4f}  "
        f"AUC {roc_auc_score(whiff, chance):.3f}  "
        f"predicted {chance.mean():.2%}  observed {whiff.mean():.2%}"
    )


def article_inputs(season: int) -> dict[str, pl.DataFrame]:
    pitches = read("season_pitches", season).filter(REGULAR)
    raw = pitches.select(*PITCH_KEY, *ARTICLE_RAW, right_handed=pl.col("stand") == "R").collect()
    rows = model_inputs(pitches).filter(pl.col("reason").is_null())
    return groups_of(rows.join(raw, on=PITCH_KEY, maintain_order="left"))


def article_recipe(taught: pl.DataFrame, judged: pl.DataFrame) -> np.ndarray:
    x, y = taught.select(ARTICLE).to_numpy(), taught["whiff"].to_numpy()
    x, x_stop, y, y_stop = train_test_split(x, y, test_size=0.2, random_state=0)
    model = xgb.XGBClassifier(
        n_estimators=500, max_depth=18, learning_rate=0.3, early_stopping_rounds=10
    ).fit(x, y, eval_set=[(x_stop, y_stop)], verbose=False)
    return model.predict_proba(judged.select(ARTICLE).to_numpy())[:, 1]


def interval(statistic, *columns: pl.Series) -> str:
    """With a 95% bootstrap interval over pitchers."""
    arrays = [column.to_numpy() for column in columns]
    low, high = stats.bootstrap(
        arrays,
        statistic,
        paired=True,
        vectorized=False,
        n_resamples=2000,
        method="percentile",
        rng=0,
    ).confidence_interval
    return f"{statistic(*arrays):+.3f} ({low:+.3f} to {high:+.3f})"


def r(x: np.ndarray, y: np.ndarray) -> float:
    return np.corrcoef(x, y)[0, 1]


print("2025 pitches, from models fitted on 2024")
for group, rows in groups_of(read("pitch_grades", 2025).filter(REGULAR).collect()).items():
    for model in ("stuff", "location", "pitching"):
        score(f"{group} {model}", rows["whiff"], rows[f"p_{model}"].to_numpy())
if "--no-article" not in sys.argv:
    taught = article_inputs(2024)
    for group, rows in article_inputs(2025).items():
        score(f"{group} article", rows["whiff"], article_recipe(taught[group], rows))

then, now = (read("arsenals", s).filter(pitch_type="ALL").collect() for s in (2024, 2025))
blend = read("whiff_forecasts", 2024).select("pitcher_id", "whiff_forecast").collect()
later = now.filter(pl.col("n_pitches") >= 250).select("pitcher_id", later="whiff_rate")
pairs = then.filter(pl.col("n_pitches") >= 1000).join(blend, on="pitcher_id")
pairs = pairs.join(later, on="pitcher_id").sort("pitcher_id")
print(f"\nR² of 2024 with 2025's whiff rate, {pairs.height} pitchers")
for name in ("p_stuff", "stuff_plus", "p_pitching", "whiff_rate", "whiff_forecast"):
    print(f"{name:24} {interval(lambda x, y: r(x, y) ** 2, pairs[name], pairs['later'])}")

lines = pl.read_parquet(shared / "seasons/official-lines.parquet")
eras = lines.filter(pl.col("outs") >= 120, season=2025).select(
    pitcher_id="id", era=27 * pl.col("earnedRuns") / pl.col("outs")
)
peer = pl.read_csv(shared / "peers/tjstuff-2024.csv").filter(pitch_type="All")
pairs = then.filter(pl.col("n_pitches") >= 750).join(eras, on="pitcher_id")
pairs = pairs.join(peer, on="pitcher_id").sort("pitcher_id")
print(f"\nr of 2024 with 2025's ERA, {pairs.height} pitchers")
for name in ("stuff_plus", "pitching_plus", "run_value_plus", "tj_stuff_plus"):
    print(f"{name:24} {interval(r, pairs[name], pairs['era'])}")
gap = interval(lambda a, b, y: r(a, y) - r(b, y), *pairs["run_value_plus", "tj_stuff_plus", "era"])
print(f"{'ours minus tjStuff+':24} {gap}")

print("\nr of a 2024 grade with its 2025 grade")
for row in read("grade_diagnostics", 2025).filter(metric="stability").collect().to_dicts():
    print("{pitch_group:9} {model:14} {value:.2f}  n={n}".format(**row))
