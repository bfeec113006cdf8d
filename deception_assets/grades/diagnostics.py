"""How good each model is, as one long table. catalog/grade_columns.py lists the metrics."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from deception_assets.grades import terms
from deception_assets.grades.parameters import Parameters
from deception_assets.numerics.threads import in_threads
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
    graded: pl.LazyFrame, fitted: Parameters, arsenals: pl.LazyFrame, before: pl.LazyFrame | None
) -> pl.DataFrame:
    """Measure each model on the regular season's pitches. `before` is last season's arsenals."""
    pitches = graded.filter(pl.col("game_type") == REGULAR, ~pl.col("incomplete"))
    pitches = pitches.drop_nulls("pitch_group")
    columns = ["pitch_group", "whiff", *terms.PREDICTIONS.values(), *terms.GRADES.values()]
    groups = pitches.select(columns).collect().partition_by("pitch_group", as_dict=True)

    def judge(pair: tuple[str, str]) -> list[tuple[Any, ...]]:
        return [(*pair, *figure) for figure in _of_pitches(groups[pair[0],], pair[1])]

    pairs = [(str(group), model) for model in terms.GRADES for (group,) in groups]
    found = list(chain.from_iterable(in_threads(judge, pairs)))
    found += [
        (group, model, *Figure("importance", share, fitted.n_pitches[group], rank, feature=name))
        for group, by_model in fitted.importance.items()
        for model, shares in by_model.items()
        for rank, (name, share) in enumerate(shares.items(), 1)
    ]
    if before is not None:
        found += [(group, model, *f) for group, model, f in _stability(arsenals, before)]
    return pl.DataFrame(found, SCHEMA, orient="row")


def _of_pitches(rows: pl.DataFrame, model: str) -> Iterator[Figure]:
    rows = rows.select("whiff", grade=terms.GRADES[model], chance=terms.PREDICTIONS[model])
    if (rows := rows.drop_nulls()).is_empty():
        return
    whiff, grades, chance = (column.to_numpy().astype(float) for column in rows)
    n, rate = rows.height, whiff.mean()
    yield Figure("grade_mean", grades.mean(), n)
    yield Figure("grade_sd", grades.std(), n)
    if model not in terms.WHIFF_MODELS or rate in (0, 1):
        return
    # Sorting the whiffs and the rest apart is far quicker than ranking the pitches.
    whiffed, others = (np.sort(chance[whiff == result]) for result in (1, 0))
    yield Figure("log_loss", (_surprise(whiffed).sum() + _surprise(1 - others).sum()) / n, n)
    yield Figure("constant_log_loss", -rate * np.log(rate) - (1 - rate) * np.log(1 - rate), n)
    yield Figure("predicted_rate", chance.mean(), n)
    yield Figure("observed_rate", rate, n)

    # The curve rises only at a whiff's chance, so its corners lie just above and at each one.
    chances = np.unique(whiffed)[::-1]
    false_positives, true_positives = (_share_above(rows, chances) for rows in (others, whiffed))
    heights = (true_positives[1:] + true_positives[:-1]) / 2
    yield Figure("auc", (np.diff(false_positives) * heights).sum(), n)
    for point, x in enumerate(np.linspace(0, 1, ROC_POINTS)):
        yield Figure("roc", np.interp(x, false_positives, true_positives), n, point, x)

    ranked = np.sort(chance)
    edges = np.quantile(ranked, np.linspace(0, 1, CALIBRATION_POINTS + 1)[1:-1])
    bins = (np.split(rows, rows.searchsorted(edges, "right")) for rows in (ranked, whiffed))
    for at, (given, seen) in enumerate(zip(*bins, strict=True)):
        if len(given):
            yield Figure("calibration", len(seen) / len(given), len(given), at, given.mean())


def _surprise(chances: np.ndarray) -> np.ndarray:
    return -np.log(chances.clip(np.finfo(float).eps))


def _share_above(ranked: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Give 0, the shares of `ranked` that pass and that reach each chance, and then 1."""
    below = np.stack([ranked.searchsorted(chances, side) for side in ("right", "left")], axis=1)
    return np.r_[0, len(ranked) - below.ravel(), len(ranked)] / len(ranked)


def _stability(arsenals: pl.LazyFrame, before: pl.LazyFrame) -> Iterator[tuple[str, str, Figure]]:
    key = ["pitcher_id", "pitch_type"]
    now, then = (rows.filter("qualified").collect() for rows in (arsenals, before))
    both = now.join(then, on=key, suffix="_before").sort(key)
    for group, codes in (terms.GROUPS | {terms.ALL: (terms.ALL,)}).items():
        pairs = both.filter(pl.col("pitch_type").is_in(codes))
        for model, grade in terms.GRADES.items():
            values = pairs.select(grade, f"{grade}_before").drop_nulls().to_numpy()
            if len(values) >= FEWEST_PAIRS and values.std(0).all():
                r = np.corrcoef(values, rowvar=False)[0, 1]
                yield group, model, Figure("stability", r, len(values))
