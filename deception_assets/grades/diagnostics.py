"""How good each model is, as one long table. catalog/grade_columns.py lists the metrics."""

import json
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from deception_assets.grades import terms
from deception_assets.pitches.vocabulary import REGULAR

ROC_POINTS = 21
CALIBRATION_POINTS = 10
FEWEST_PAIRS = 10


class Figure(NamedTuple):
    metric: str
    value: float
    n: int
    point: int = 0
    x: float | None = None
    feature: str | None = None


SCHEMA = pl.Schema(
    {
        "pitch_group": pl.String,
        "model": pl.String,
        "metric": pl.String,
        "value": pl.Float64,
        "n": pl.Int32,
        "point": pl.Int16,
        "x": pl.Float64,
        "feature": pl.String,
    }
)


def diagnose(
    graded: pl.LazyFrame, models: pl.LazyFrame, arsenals: pl.LazyFrame, before: pl.LazyFrame | None
) -> pl.DataFrame:
    """Figures for the regular season's pitches. `before` is the last season's arsenals."""
    pitches = graded.filter(pl.col("game_type") == REGULAR, ~pl.col("incomplete"))
    columns = ["pitch_group", "whiff", *terms.PREDICTIONS.values(), *terms.GRADES.values()]
    groups = pitches.select(columns).collect().partition_by("pitch_group", as_dict=True)
    found = [
        (group, model, *figure)
        for (group,), rows in groups.items()
        for model in terms.GRADES
        for figure in _of_pitches(rows, model)
    ]
    fitted = models.filter(fold=0).select("pitch_group", "model", "n_pitches", "importance")
    found += [
        (group, model, *Figure("importance", share, n, rank, feature=feature))
        for group, model, n, shares in fitted.collect().iter_rows()
        for rank, (feature, share) in enumerate(json.loads(shares).items(), 1)
    ]
    if before is not None:
        found += [(group, model, *f) for group, model, f in _stability(arsenals, before)]
    return pl.DataFrame(found, SCHEMA, orient="row")


def log_loss(whiff: np.ndarray, chance: np.ndarray) -> float:
    return float(-np.log(np.where(whiff, chance, 1 - chance).clip(1e-9)).mean())


def _of_pitches(rows: pl.DataFrame, model: str) -> Iterator[Figure]:
    n, grades = rows.height, rows[terms.GRADES[model]].to_numpy().astype(float)
    yield Figure("grade_mean", grades.mean(), n)
    yield Figure("grade_sd", grades.std(), n)
    whiff = rows["whiff"].to_numpy()
    if model not in terms.WHIFF_MODELS or whiff.all() or not whiff.any():
        return
    chance = rows[terms.PREDICTIONS[model]].to_numpy().astype(float)
    yield Figure("log_loss", log_loss(whiff, chance), n)
    yield Figure("constant_log_loss", log_loss(whiff, whiff.mean()), n)
    yield Figure("predicted_rate", chance.mean(), n)
    yield Figure("observed_rate", whiff.mean(), n)

    hits, others = np.sort(chance[whiff]), np.sort(chance[~whiff])
    beaten = (others.searchsorted(hits, "left") + others.searchsorted(hits, "right")) / 2
    yield Figure("auc", beaten.mean() / len(others), n)
    for point, false_alarms in enumerate(np.linspace(0, 1, ROC_POINTS)):
        yield Figure(
            "roc", (beaten >= (1 - false_alarms) * len(others)).mean(), n, point, false_alarms
        )

    edges = np.quantile(chance, np.linspace(0, 1, CALIBRATION_POINTS + 1)[1:-1])
    bins = edges.searchsorted(chance)
    sizes, expected, seen = (np.bincount(bins, weights) for weights in (None, chance, whiff))
    for at in np.flatnonzero(sizes).tolist():
        size = int(sizes[at])
        yield Figure("calibration", seen[at] / size, size, at, expected[at] / size)


def _stability(arsenals: pl.LazyFrame, before: pl.LazyFrame) -> Iterator[tuple[str, str, Figure]]:
    key = ["pitcher_id", "pitch_type"]
    now, then = (rows.filter("qualified").collect() for rows in (arsenals, before))
    both = now.join(then, on=key, suffix="_before").sort(key)
    for group, codes in (terms.GROUPS | {terms.ALL: (terms.ALL,)}).items():
        pairs = both.filter(pl.col("pitch_type").is_in(codes))
        for model, grade in terms.GRADES.items():
            values = pairs.select(grade, f"{grade}_before").to_numpy()
            if pairs.height >= FEWEST_PAIRS and values.std(0).all():
                r = np.corrcoef(values, rowvar=False)[0, 1]
                yield group, model, Figure("stability", r, pairs.height)
