"""The study behind FRA: which inputs predict ERA, how well, and how they persist."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from deception_assets.forecast.accuracy import adjusted_r2, bootstrap, r2, rmse
from deception_assets.forecast.pairs import CANDIDATES, ESTIMATORS, FRA_INPUTS, MEASURES

FEWEST_PAIRS = 30
SPLITS, FOLDS, REPEATS = 4, 10, 5
SCHEMA = pl.Schema(
    dict.fromkeys(("section", "subject", "statistic"), pl.String())
    | dict.fromkeys(("value", "low", "high"), pl.Float64())
    | {"n_pairs": pl.Int32()}
)
Row = tuple[Any, ...]


def run_study(pairs: pl.DataFrame, seed: int = 0) -> pl.DataFrame:
    """Return a row for each figure of the study, from the pairs that `back_to_back` gives.

    A figure with fewer than `FEWEST_PAIRS` behind it is left out.
    """
    rows = list(_comparisons(pairs, seed))
    complete = pairs.drop_nulls([*FRA_INPUTS, "next_era"])
    if complete.height >= FEWEST_PAIRS:
        rows += [*_importance(complete, seed), *_refit(complete), *_validation(complete, seed)]
    table = pl.DataFrame(rows, schema=SCHEMA, orient="row")
    # The last bits of a least-squares fit depend on the number of threads.
    return table.with_columns(pl.col(pl.Float64).fill_nan(None).round(6))


def _comparisons(pairs: pl.DataFrame, seed: int) -> Iterator[Row]:
    wanted = [
        *(("accuracy", e, s, "next_era") for e in ESTIMATORS for s in (adjusted_r2, rmse)),
        *(("stickiness", name, r2, f"next_{name}") for name in MEASURES if name != "age"),
    ]
    for section, name, statistic, target in wanted:
        if pairs.drop_nulls([name, target]).height >= FEWEST_PAIRS:
            estimate = bootstrap(pairs, statistic, name, target, seed=seed)
            yield section, name, statistic.__name__, *estimate


def _figure(section: str, subject: str, statistic: str, value: Any, n_pairs: int) -> Row:
    return section, subject, statistic, float(value), None, None, n_pairs


def _importance(pairs: pl.DataFrame, seed: int) -> Iterator[Row]:
    from sklearn.ensemble import RandomForestRegressor

    names = [name for name in CANDIDATES if pairs[name].count() >= 0.9 * pairs.height]
    forest = RandomForestRegressor(200, min_samples_leaf=10, max_features=1 / 3, random_state=seed)
    forest.fit(pairs.select(names).to_numpy(), pairs["next_era"].to_numpy())
    for name, share in zip(names, forest.feature_importances_, strict=True):
        yield _figure("inputs", name, "importance", share, pairs.height)
    inflation = np.diag(np.linalg.pinv(np.corrcoef(pairs.select(FRA_INPUTS).to_numpy().T)))
    for name, vif in zip(FRA_INPUTS, inflation, strict=True):
        yield _figure("inputs", name, "vif", vif, pairs.height)


def _refit(pairs: pl.DataFrame) -> Iterator[Row]:
    from sklearn.linear_model import LinearRegression

    inputs, era, n = pairs.select(FRA_INPUTS).to_numpy(), pairs["next_era"].to_numpy(), pairs.height
    fit = LinearRegression().fit(inputs, era)
    for name, value in zip(("intercept", *FRA_INPUTS), (fit.intercept_, *fit.coef_), strict=True):
        yield _figure("refit", name, "coefficient", value, n)
    unexplained = (1 - fit.score(inputs, era)) * (n - 1) / (n - 1 - len(FRA_INPUTS))
    yield _figure("refit", "in sample", "adjusted_r2", 1 - unexplained, n)
    yield _figure("refit", "in sample", "rmse", np.std(era - fit.predict(inputs)), n)


def _validation(pairs: pl.DataFrame, seed: int) -> Iterator[Row]:
    """Score the refitted formula on held-out pairs, by random splits and repeated k-fold."""
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import KFold, ShuffleSplit, cross_val_predict

    inputs, era = pairs.select(FRA_INPUTS).to_numpy(), pairs["next_era"].to_numpy()
    trials = {}
    splits = ShuffleSplit(SPLITS, test_size=0.2, random_state=seed).split(inputs)
    for number, (train, test) in enumerate(splits, 1):
        predicted = LinearRegression().fit(inputs[train], era[train]).predict(inputs[test])
        trials[f"80/20 split {number}"] = [(predicted, era[test])]
    shuffles = (KFold(FOLDS, shuffle=True, random_state=seed + i) for i in range(REPEATS))
    trials[f"{FOLDS}-fold, {REPEATS} times"] = [
        (cross_val_predict(LinearRegression(), inputs, era, cv=folds), era) for folds in shuffles
    ]
    for name, runs in trials.items():
        n = len(runs[0][1])
        for statistic in (r2, rmse):
            value = np.mean([statistic(np.full((1, n), 1 / n), *run) for run in runs])
            yield _figure("validation", name, statistic.__name__, value, n)
