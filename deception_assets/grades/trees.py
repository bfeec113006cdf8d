"""One stack of boosted trees: the four models of a pitch group, fitted on one set of pitchers."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl
import xgboost as xgb

from deception_assets.grades.inputs import BOTH, LOCATION, STUFF

Stack = dict[str, xgb.Booster]
Params = Mapping[str, Mapping[str, Any]]

STACKED = ("stuff_score", "location_score")
FEATURES = {
    "stuff": STUFF,
    "location": LOCATION,
    "pitching": (*STUFF, *LOCATION, *BOTH, *STACKED),
    "run_value": (*STUFF, *LOCATION, *BOTH, *STACKED),
}
DEFAULTS: Params = {
    "stuff": {"rounds": 60, "max_depth": 4, "eta": 0.15, "min_child_weight": 100},
    "location": {"rounds": 40, "max_depth": 6, "eta": 0.25, "min_child_weight": 20},
    "pitching": {"rounds": 120, "max_depth": 6, "eta": 0.1, "min_child_weight": 50},
    "run_value": {"rounds": 60, "max_depth": 6, "eta": 0.12, "min_child_weight": 300},
}


def fit_stack(rows: pl.DataFrame, overrides: Params, seed: int) -> Stack:
    stack: Stack = {}
    for model, features in FEATURES.items():
        params = {**DEFAULTS[model], **overrides.get(model, {}), "seed": seed, "nthread": 1}
        rounds = params.pop("rounds")
        whiffs = model != "run_value"
        data = xgb.QuantileDMatrix(
            rows.select(features).to_numpy(),
            rows["whiff" if whiffs else "runs_saved"].fill_null(0).to_numpy(),
            base_margin=_start(rows, model),
            nthread=1,
        )
        params["objective"] = "binary:logistic" if whiffs else "reg:squarederror"
        stack[model] = xgb.train(params, data, rounds)
        if f"{model}_score" in STACKED:
            rows = _with_score(rows, model, stack[model])
    return stack


def scores(stack: Stack, rows: pl.DataFrame) -> pl.DataFrame:
    """Each model's log odds of a whiff, or runs saved."""
    for model in FEATURES:
        rows = _with_score(rows, model, stack[model])
    return rows.select(pl.col(f"{model}_score").alias(model) for model in FEATURES)


def _with_score(rows: pl.DataFrame, model: str, booster: xgb.Booster) -> pl.DataFrame:
    values = rows.select(FEATURES[model]).to_numpy()
    score = booster.inplace_predict(values, predict_type="margin", base_margin=_start(rows, model))
    return rows.with_columns(pl.Series(f"{model}_score", score))


def _start(rows: pl.DataFrame, model: str) -> np.ndarray | None:
    return rows["location_score"].to_numpy() if model == "pitching" else None


def save(booster: xgb.Booster) -> bytes:
    return bytes(booster.save_raw("ubj"))


def load(saved: bytes) -> xgb.Booster:
    return xgb.Booster({"nthread": 1}, model_file=bytearray(saved))
