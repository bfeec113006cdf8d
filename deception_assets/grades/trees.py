"""The boosted trees behind each grade, for one pitch group."""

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
    # Its location and count come in through the first guess that it starts from.
    "run_value": features.STUFF,
}
DEFAULTS: dict[str, Params] = {
    "stuff": {"rounds": 100, "max_depth": 4, "eta": 0.1, "min_child_weight": 200},
    "location": {"rounds": 60, "max_depth": 5, "eta": 0.15, "min_child_weight": 30},
    "pitching": {"rounds": 40, "max_depth": 4, "eta": 0.05, "min_child_weight": 100},
    "run_value": {"rounds": 80, "max_depth": 4, "eta": 0.06, "min_child_weight": 1500},
}
SHARED: Params = {"colsample_bynode": 0.3, "reg_lambda": 1.0}
# More of these is never worse. Saying so helps with pitchers that the trees have not seen.
RISING = ("speed", "speed_drift", "fastball_speed", "spin_rate", "extension")
# A pitcher repeats his locations less well than his stuff, so in run value they count half.
LOCATION_SHARE = 0.5
FULL_GROUP = 50_000  # pitches; a smaller group gets fewer trees and smaller leaves


def settings_of(model: str, overrides: Overrides) -> dict[str, float]:
    return {**SHARED, **DEFAULTS[model], **overrides.get(model, {})}


def fit_trees(
    model: str, seen: pl.DataFrame, answers: pl.DataFrame, params: Params, seed: int
) -> xgb.Booster:
    """`seen` has the features and first guesses, and `answers` has `whiff` and `runs_saved`."""
    share = min(1.0, seen.height / FULL_GROUP)
    fixed = {
        "objective": "binary:logistic" if model in terms.WHIFF_MODELS else "reg:squarederror",
        "min_child_weight": params["min_child_weight"] * share**0.5,
        "max_bin": 64,
        "seed": seed,
        "nthread": 1,
    }
    if FEATURES[model] == features.STUFF:
        fixed["monotone_constraints"] = tuple(int(name in RISING) for name in features.STUFF)
    data = xgb.QuantileDMatrix(
        seen.select(FEATURES[model]).to_numpy(order="c"),
        answer(model, answers),
        base_margin=_start(model, seen),
        max_bin=64,
        nthread=1,
    )
    chosen = {name: value for name, value in params.items() if name != "rounds"}
    return xgb.train(chosen | fixed, data, max(1, round(params["rounds"] * share**0.3)))


def answer(model: str, answers: pl.DataFrame) -> np.ndarray:
    return answers["whiff" if model in terms.WHIFF_MODELS else "runs_saved"].to_numpy()


def predict(model: str, booster: xgb.Booster, seen: pl.DataFrame) -> np.ndarray:
    """The chance of a whiff, or runs saved."""
    values = seen.select(FEATURES[model]).to_numpy(order="c")
    return booster.inplace_predict(values, base_margin=_start(model, seen)).astype(float)


def _start(model: str, seen: pl.DataFrame) -> np.ndarray | None:
    if model == "run_value":
        return LOCATION_SHARE * seen["runs_guess"].to_numpy()
    return seen["whiff_guess"].to_numpy() if model == "pitching" else None


def save(booster: xgb.Booster) -> bytes:
    return bytes(booster.save_raw("ubj"))


def load(saved: bytes) -> xgb.Booster:
    return xgb.Booster({"nthread": 1}, model_file=bytearray(saved))
