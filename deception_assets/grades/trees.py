"""The boosted trees of one pitch group: the whiff grades, and what usage adds in runs.

XGBoost takes over a second to import, so only what needs it imports it.
"""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np
import polars as pl

from deception_assets.grades import features, terms

if TYPE_CHECKING:
    from xgboost import Booster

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
# Whiffs are rare and say the most, so of the other pitches a sample of about this many will do.
NON_WHIFFS = 50_000
BINS = 64
BINNED_FROM = 10_000  # pitches, about. Finding the bins from all would take longer than the trees.


class Steps(TypedDict):
    """Trees on one feature, as the step function that they add up to."""

    cuts: list[float]
    values: list[float]  # below the first cut, and from each cut on


def settings_of(model: str, overrides: Overrides) -> dict[str, float]:
    return {**SHARED, **DEFAULTS[model], **overrides.get(model, {})}


def fit_trees(model: str, train: pl.DataFrame, params: Params, seed: int) -> "Booster":
    """Learn from rows that have the model's features, the first guesses and the results."""
    import xgboost as xgb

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
    weights = None
    if model in terms.WHIFF_MODELS:
        train, weights = _fewer_non_whiffs(train, seed)
    values = train.select(FEATURES[model]).to_numpy(order="c")
    sample = np.ascontiguousarray(values[:: max(1, train.height // BINNED_FROM)])
    data = xgb.QuantileDMatrix(
        values,
        target(model, train),
        weight=weights,
        base_margin=_start(model, train),
        ref=xgb.QuantileDMatrix(sample, max_bin=BINS, nthread=1),
        max_bin=BINS,
        nthread=1,
    )
    chosen = {name: value for name, value in params.items() if name != "rounds"}
    return xgb.train(chosen | fixed, data, max(1, round(params["rounds"] * share**0.3)))


def _fewer_non_whiffs(rows: pl.DataFrame, seed: int) -> tuple[pl.DataFrame, np.ndarray]:
    """Sample the rows, and give the weights that make up for those left out."""
    whiff = rows["whiff"].to_numpy()
    chance = np.where(whiff, 1, min(1.0, NON_WHIFFS / max(1, (~whiff).sum())))
    kept = np.random.default_rng(seed).random(len(whiff)) < chance
    return rows.filter(kept), 1 / chance[kept]


def target(model: str, rows: pl.DataFrame) -> np.ndarray:
    """Give the whiffs, or for run value the runs that the network's guess missed."""
    if model in terms.WHIFF_MODELS:
        return rows["whiff"].to_numpy()
    return (rows["runs_saved"] - rows["runs_guess"]).to_numpy()


def predict(model: str, booster: "Booster", test: pl.DataFrame) -> np.ndarray:
    """Predict the model's `target`."""
    values = test.select(FEATURES[model]).to_numpy(order="c")
    return booster.inplace_predict(values, base_margin=_start(model, test)).astype(float)


def _start(model: str, rows: pl.DataFrame) -> np.ndarray | None:
    return rows["whiff_guess"].to_numpy() if model == "pitching" else None


def as_steps(booster: "Booster") -> Steps:
    """Read off the step function of trees that have a single feature."""
    model = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]
    splits = (zip(t["split_conditions"], t["left_children"], strict=True) for t in model["trees"])
    cuts = np.unique(np.array([cut for tree in splits for cut, left in tree if left >= 0], "f4"))
    values = booster.inplace_predict(np.r_[np.finfo("f4").min, cuts][:, None])
    return {"cuts": cuts.tolist(), "values": values.tolist()}


def predict_steps(steps: Steps, feature: pl.Series) -> np.ndarray:
    return np.array(steps["values"])[np.searchsorted(steps["cuts"], feature, "right")]


def save(booster: "Booster") -> bytes:
    return bytes(booster.save_raw("ubj"))


def load(saved: bytes) -> "Booster":
    import xgboost as xgb

    return xgb.Booster({"nthread": 1}, model_file=bytearray(saved))
