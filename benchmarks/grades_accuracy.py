"""The figures of docs/accuracy.md that are about the grades.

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
from deception_assets.grades.terms import GRADES
from deception_assets.grades.whiffs import WhiffModel
from deception_assets.pitches.schema import PITCH_KEY
from deception_assets.pitches.vocabulary import WHIFFS
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node

# The article's inputs are Savant's as they come, with nothing mirrored.
ARTICLE_RAW = ["pfx_x", "pfx_z", "release_pos_x", "release_pos_z", "release_extension"]
ARTICLE = [
    *ARTICLE_RAW, "speed", "spin_rate", "speed_gap", "arm_side_gap", "vertical_gap", "plate_x",
    "plate_z", "balls", "strikes", "right_handed",
]  # fmt: skip
LESS_TRACKING = ["arm_angle", "vx0", "vy0", "vz0", "ax", "ay", "az", "spin_axis", "batter"]
TRIPLE_A = [*LESS_TRACKING, "release_spin_rate", "release_pos_x", "release_pos_z"]
REGULAR = pl.col("game_type") == "R"

shared, plan = Path(sys.argv[1]), catalog.plan(Store(Path(sys.argv[2])), "mlb")


def read(name: str, season: int) -> pl.LazyFrame:
    return plan.read(Node(catalog.find(name), season))


def fully_graded(season: int) -> pl.DataFrame:
    return read("pitch_grades", season).filter(REGULAR, pl.col("reason").is_null()).collect()


def score(label: str, whiff: pl.Series, chance: np.ndarray) -> None:
    print(
        f"{label:24} n={len(whiff):<7} log loss {log_loss(whiff, chance):.4f}  "
        f"AUC {roc_auc_score(whiff, chance):.3f}  "
        f"predicted {chance.mean():.2%}  observed {whiff.mean():.2%}"
    )


def article_inputs(season: int) -> dict[str, pl.DataFrame]:
    rows = model_inputs(read("season_pitches", season).filter(REGULAR), {}).filter(
        pl.col("reason").is_null()
    )
    added = {"right_handed": pl.col("stand") == "R", "whiff": pl.col("description").is_in(WHIFFS)}
    return groups_of(rows.with_columns(**added).collect())


def article_recipe(train: pl.DataFrame, test: pl.DataFrame) -> np.ndarray:
    x, y = train.select(ARTICLE).to_numpy(), train["whiff"].to_numpy()
    x, x_stop, y, y_stop = train_test_split(x, y, test_size=0.2, random_state=0)
    model = xgb.XGBClassifier(
        n_estimators=500, max_depth=18, learning_rate=0.3, early_stopping_rounds=10
    ).fit(x, y, eval_set=[(x_stop, y_stop)], verbose=False)
    return model.predict_proba(test.select(ARTICLE).to_numpy())[:, 1]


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
for group, rows in groups_of(fully_graded(2025)).items():
    for model in ("stuff", "location", "pitching"):
        score(f"{group} {model}", rows["whiff"], rows[f"p_{model}"].to_numpy())
if "--no-article" not in sys.argv:
    train = article_inputs(2024)
    for group, rows in article_inputs(2025).items():
        score(f"{group} article", rows["whiff"], article_recipe(train[group], rows))

then, now = (read("arsenals", s).filter(pitch_type="ALL").collect() for s in (2024, 2025))
blend = read("whiff_forecasts", 2024).select("pitcher_id", "whiff_forecast").collect()
later = now.filter(pl.col("n_pitches") >= 250).select("pitcher_id", later="whiff_rate")
pairs = then.filter(pl.col("n_pitches") >= 1000).join(blend, on="pitcher_id")
pairs = pairs.join(later, on="pitcher_id").sort("pitcher_id")
print(f"\nR² of 2024 with 2025's whiff rate, {pairs.height} pitchers")
for name in ("p_stuff", "stuff_plus", "p_pitching", "whiff_rate", "whiff_forecast"):
    print(f"{name:24} {interval(lambda x, y: r(x, y) ** 2, pairs[name], pairs['later'])}")

lines = pl.read_csv(shared / "seasons/fangraphs-2025.csv.gz", infer_schema_length=None)
lines = lines.filter(pl.col("IP") >= 40).select("ERA", "SIERA", "BB%", pitcher_id="MLBAMID")
peers = pl.read_csv(shared / "peers/fangraphs-grades.csv").filter(season=2024)
pairs = then.join(peers, on="pitcher_id").join(lines, on="pitcher_id").sort("pitcher_id")
print(f"\nr of 2024 with 2025's results, {pairs.height} pitchers")
for ours, rivals, results in (
    ("stuff_runs_plus", ("fg_stuff_plus", "bot_stuff", "stuff_plus"), ("ERA", "SIERA")),
    ("command_plus", ("fg_location_plus", "bot_command", "location_plus"), ("BB%",)),
    ("run_value_plus", ("fg_pitching_plus", "bot_overall", "pitching_plus"), ("ERA", "SIERA")),
):
    for result in results:
        print(f"{result:6} {ours:18} {interval(r, *pairs[ours, result])}")
        for rival in rivals:
            gap = interval(lambda a, b, y: r(a, y) - r(b, y), *pairs[ours, rival, result])
            print(f"{result:6} {rival:18} {interval(r, *pairs[rival, result])}  ours less it {gap}")

grades = list(GRADES.values())
print("\nMean command_plus of 2024's pitches within 2 inches of a spot")
away = pl.col("plate_x") * pl.when(stand="R").then(1).otherwise(-1)
for spot, (x, z) in {"middle": (0, 2.5), "low away": (0.67, 1.7), "low in": (-0.67, 1.7)}.items():
    near = fully_graded(2024).filter((away - x) ** 2 + (pl.col("plate_z") - z) ** 2 < 1 / 36)
    print(
        spot,
        near.group_by("pitch_group")
        .agg(pl.mean("command_plus").round())
        .sort("pitch_group")
        .rows(),
    )

print("\nAt Coors Field less elsewhere, for the same pitcher and pitch type")
print(*grades)
for season in (2024, 2025):
    parks = read("season_pitches", season).select(*PITCH_KEY, coors=pl.col("home_team") == "COL")
    coors = pl.col("coors")
    gaps = (
        fully_graded(season)
        .join(parks.collect(), on=PITCH_KEY)
        .group_by("pitcher_id", "pitch_type")
        .agg(
            *(pl.col(g).filter(coors).mean() - pl.col(g).filter(~coors).mean() for g in grades),
            coors.sum(),
        )
        .drop_nulls()
    )
    for label, rows in (("all", gaps), ("four-seamers", gaps.filter(pitch_type="FF"))):
        means = np.average(rows.select(grades), 0, rows["coors"])
        print(f"{season} {label:13} n={rows['coors'].sum():<6}", means.round(1))

print("\nThe change in a 2025 pitcher's grades (200+ pitches) with inputs blanked")
print(*grades)
fitted = WhiffModel.from_table(read("whiff_models", 2025))
pitches = read("season_pitches", 2025).filter(REGULAR).collect()
full = fitted.predict(pitches)
for label, columns in (("less tracking", LESS_TRACKING), ("as in Triple-A", TRIPLE_A)):
    change = fitted.predict(pitches.drop(columns)).select(grades) - full.select(grades)
    by_pitcher = change.group_by(full["pitcher_id"]).agg(pl.col(grades).mean(), pl.len())
    values = by_pitcher.filter(pl.col("len") >= 200).select(grades).drop_nulls().to_numpy()
    print(f"{label:15} mean", values.mean(0).round(2), "size", np.abs(values).mean(0).round(2))

print("\nr of a 2024 grade with its 2025 grade")
for row in read("grade_diagnostics", 2025).filter(metric="stability").collect().to_dicts():
    print("{pitch_group:9} {model:14} {value:.2f}  n={n}".format(**row))
