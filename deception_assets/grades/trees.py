"""The boosted trees of one pitch group: the whiff grades, and what usage adds in runs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl
import xgboost as xgb

from deception_assets.grades import features, terms

Params = Mapping[str, float]
Overrides = Mapping[Any, Params]  # by model

FEATURES = {
    "stuff": features.STUFF,
    "location": features.LOCATION,
    "pitching": (*features.EVERYTHING, "whiff_guess"),
    # A pitch that he throws often saves more runs than it measures: he knows what cameras miss.
    "run_value": ("usage",),
}
DEFAULTS: dict[str, Params] = {
    "stuff": {"rounds": 100, "max_depth": 4, "eta": 0.1, "min_child_weight": 200},
    "location": {"rounds": 80, "max_depth": 5, "eta": 0.12, "min_child_weight": 30},
    "pitching": {"rounds": 40, "max_depth": 4, "eta": 0.05, "min_child_weight": 100},
    "run_value": {"rounds": 10, "max_depth": 2, "eta": 0.2, "min_child_weight": 5000},
}
SHARED: Params = {"colsample_bynode": 0.3, "reg_lambda": 1.0}
# More of these is never worse. Saying so helps with pitchers that the trees have not seen.
RISING = {
    "stuff": ("speed", "speed_drift", "fastball_speed", "spin_rate", "extension"),
    "run_value": ("usage",),
}
FULL_GROUP = 50_000  # pitches; a smaller group gets fewer trees and smaller leaves
BINS = 64
BINNED_FROM = 10_000  # pitches, about. Finding the bins from all would take longer than the trees.


def settings_of(model: str, overrides: Overrides) -> dict[str, float]:
    return {**SHARED, **DEFAULTS[model], **overrides.get(model, {})}


def fit_trees(model: str, train: pl.DataFrame, params: Params, seed: int) -> xgb.Booster:
    """Learn from rows that have the model's features, the first guesses and the results."""
    share = min(1.0, train.height / FULL_GROUP)
    fixed = {
        "objective": "binary:logistic" if model in terms.WHIFF_MODELS else "reg:squarederror",
        "min_child_weight": params["min_child_weight"] * share**0.5,
        "max_bin": BINS,
        "seed": seed,
        "nthread": 1,
    }
    if model in RISING:
        fixed["monotone_constraints"] = tuple(int(f in RISING[model]) for f in FEATURES[model])
    values = train.select(FEATURES[model]).to_numpy(order="c")
    sample = np.ascontiguousarray(values[:: max(1, train.height // BINNED_FROM)])
    data = xgb.QuantileDMatrix(
        values,
        target(model, train),
        base_margin=_start(model, train),
        ref=xgb.QuantileDMatrix(sample, max_bin=BINS, nthread=1),
        max_bin=BINS,
        nthread=1,
    )
    chosen = {name: value for name, value in params.items() if name != "rounds"}
    return xgb.train(chosen | fixed, data, max(1, round(params["rounds"] * share**0.3)))


def target(model: str, rows: pl.DataFrame) -> np.ndarray:
    """Give the whiffs, or for run value the runs that the network's guess missed."""
    if model in terms.WHIFF_MODELS:
        return rows["whiff"].to_numpy()
    return (rows["runs_saved"] - rows["runs_guess"]).to_numpy()


def predict(model: str, booster: xgb.Booster, test: pl.DataFrame) -> np.ndarray:
    """Predict the model's `target`."""
    values = test.select(FEATURES[model]).to_numpy(order="c")
    return booster.inplace_predict(values, base_margin=_start(model, test)).astype(float)


def _start(model: str, rows: pl.DataFrame) -> np.ndarray | None:
    return rows["whiff_guess"].to_numpy() if model == "pitching" else None


def save(booster: xgb.Booster) -> bytes:
    return bytes(booster.save_raw("ubj"))


def load(saved: bytes) -> xgb.Booster:
    return xgb.Booster({"nthread": 1}, model_file=bytearray(saved))
