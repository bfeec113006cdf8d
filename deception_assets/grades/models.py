"""Fit the models on calibration pitches, and grade pitches with them.

A pitch from the calibration dates is scored by the fold that never saw its pitcher, and any other
pitch by the mean of both folds.
"""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl
import xgboost as xgb

from deception_assets.grades import features, terms, trees
from deception_assets.grades.first_guess import Network, fit_network
from deception_assets.grades.folds import FOLD, FOLDS, as_seen, each_fold, groups_of, training_rows
from deception_assets.grades.inputs import INPUTS
from deception_assets.pitches.schema import PITCH_ORDER

SPREAD = 15
SHUFFLED = 1000  # pitches behind each feature's importance

Boosters = Mapping[str, xgb.Booster]

MODELS = pl.Schema(
    {
        "pitch_group": pl.String,
        "model": pl.String,
        "fold": pl.Int8,
        "n_pitches": pl.Int32,
        "booster": pl.Binary,
        "network": pl.String,
        "importance": pl.String,
        "mean": pl.Float64,
        "sd": pl.Float64,
        "usual": pl.String,
        "first_date": pl.Date,
        "last_date": pl.Date,
    }
)


def fit_models(pitches: pl.LazyFrame, overrides: trees.Overrides, seed: int) -> pl.DataFrame:
    """A row for each group, model and fold; none for a group with too little data."""
    rows = training_rows(pitches)
    if rows.is_empty():
        return MODELS.to_frame()
    usual = features.usual_values(rows)
    rows = features.fill_gaps(rows, usual)
    records, held_out = zip(
        *each_fold(lambda fold: _fit_fold(rows, fold, overrides, seed)), strict=True
    )
    predicted = groups_of(pl.concat(held_out))
    shared = {
        "usual": json.dumps(usual),
        "first_date": rows["game_date"].min(),
        "last_date": rows["game_date"].max(),
    }

    def scale(record: dict[str, Any]) -> dict[str, float]:
        values = predicted[record["pitch_group"]][terms.PREDICTIONS[record["model"]]].to_numpy()
        return {"mean": values.mean(), "sd": values.std()}

    return pl.DataFrame([r | scale(r) | shared for fold in records for r in fold], MODELS)


def _fit_fold(
    rows: pl.DataFrame, fold: int, overrides: trees.Overrides, seed: int
) -> tuple[list[dict[str, Any]], pl.DataFrame]:
    """One fold's rows of the table, and its predictions for the pitchers that it left out."""
    taught = rows.filter(fold != FOLD)
    network = fit_network(features.derive(taught), taught, seed)
    records, predictions = [], []
    for group, part in groups_of(taught).items():
        seen = as_seen(part, network)
        boosters = {
            model: trees.fit_trees(model, seen, part, trees.settings_of(model, overrides), seed)
            for model in terms.GRADES
        }
        left_out = rows.filter(fold == FOLD, pitch_group=group)
        predictions.append(
            _predict(left_out, network, boosters).with_columns(pitch_group=pl.lit(group))
        )
        importance = _importance(left_out, network, boosters, seed)
        records += [
            {
                "pitch_group": group,
                "model": model,
                "fold": fold,
                "n_pitches": part.height,
                "booster": trees.save(booster),
                "network": network.to_json() if model == "pitching" else None,
                "importance": json.dumps(importance[model]),
            }
            for model, booster in boosters.items()
        ]
    return records, pl.concat(predictions)


def _predict(rows: pl.DataFrame, network: Network, boosters: Boosters) -> pl.DataFrame:
    seen = as_seen(rows, network)
    return pl.DataFrame(
        {name: trees.predict(m, boosters[m], seen) for m, name in terms.PREDICTIONS.items()}
    )


def _importance(
    rows: pl.DataFrame, network: Network, boosters: Boosters, seed: int
) -> dict[str, dict[str, float]]:
    """For each model, how far shuffling each input moves its predictions, as shares of 1."""
    order = np.random.default_rng(seed).permutation(rows.height)[:SHUFFLED]
    sample = rows[order]
    shuffled = (sample.with_columns(pl.col(name).reverse()) for name in INPUTS)
    predicted = _predict(pl.concat([sample, *shuffled]), network, boosters)
    shares = {}
    for model, name in terms.PREDICTIONS.items():
        values = predicted[name].to_numpy().reshape(-1, sample.height)
        moved = np.abs(values[1:] - values[0]).mean(1)
        ranked = (at for at in np.argsort(-moved, kind="stable") if moved[at] > 0)
        shares[model] = {INPUTS[at]: moved[at] / moved.sum() for at in ranked}
    return shares


def grade(rows: pl.DataFrame, models: pl.DataFrame) -> pl.DataFrame:
    """Those of `gradable`'s rows that have no `reason`, with their predictions and grades."""
    rows = rows.filter(pl.col("reason").is_null())
    added = [*terms.PREDICTIONS.values(), *terms.GRADES.values()]
    empty = rows.clear().with_columns(pl.lit(None, pl.Float64).alias(name) for name in added)
    graded = [
        _grade_group(part, models.filter(pitch_group=group))
        for group, part in groups_of(rows).items()
    ]
    return pl.concat([empty, *graded], how="diagonal").sort(PITCH_ORDER)


def _grade_group(rows: pl.DataFrame, models: pl.DataFrame) -> pl.DataFrame:
    fit = models.row(0, named=True)
    filled = features.fill_gaps(rows, json.loads(fit["usual"]))
    inside = pl.col("game_date").is_between(fit["first_date"], fit["last_date"])

    def score(fold: int) -> np.ndarray:
        saved = models.filter(fold=fold)
        network = Network.from_json(saved["network"].drop_nulls().item())
        boosters = {m: trees.load(b) for m, b in saved.select("model", "booster").iter_rows()}
        allowed = rows.select(~inside | (fold == FOLD)).to_series()
        found = np.full((rows.height, len(terms.PREDICTIONS)), np.nan)
        if allowed.any():
            found[allowed.to_numpy()] = _predict(filled.filter(allowed), network, boosters)
        return found

    mean = pl.DataFrame(
        np.nanmean(each_fold(score), 0), [*terms.PREDICTIONS.values()], orient="row"
    )
    scales = models.filter(fold=FOLDS[0]).select("model", "mean", "sd")
    z = {m: (pl.col(terms.PREDICTIONS[m]) - mu) / max(sd, 1e-6) for m, mu, sd in scales.iter_rows()}
    return rows.hstack(mean).with_columns(**{terms.GRADES[m]: 100 + SPREAD * z[m] for m in z})
