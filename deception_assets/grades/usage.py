"""The usage term of the overall grade.

A pitch that he throws often saves more runs than it measures: he knows what cameras miss. The trees
have one feature, so they are kept as a step function, which needs no XGBoost to apply.
"""

import json
from typing import TYPE_CHECKING, TypedDict

import numpy as np
import polars as pl

from deception_assets.grades.trees import Trees

if TYPE_CHECKING:
    from xgboost import Booster

TREES = Trees(
    "run_value",
    features=("usage",),
    target=pl.col("runs_saved") - pl.col("network_runs"),
    objective="reg:squarederror",
    defaults={"rounds": 10, "max_depth": 2, "eta": 0.2, "min_child_weight": 5000},
    increasing=("usage",),
)
BLUR = 0.1  # of usage, on each side


class Steps(TypedDict):
    cuts: list[float]
    values: list[float]  # below the first cut, and from each cut on


def as_steps(booster: "Booster") -> Steps:
    """Return the step function that trees on a single feature add up to."""
    model = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]
    splits = (zip(t["split_conditions"], t["left_children"], strict=True) for t in model["trees"])
    cuts = np.unique(np.array([cut for tree in splits for cut, left in tree if left >= 0], "f4"))
    values = booster.inplace_predict(np.r_[np.finfo("f4").min, cuts][:, None])
    return {"cuts": cuts.tolist(), "values": values.tolist()}


def predict_steps(steps: Steps, usage: pl.Series) -> np.ndarray:
    """Return the runs that each pitch's `usage` adds, with shape (pitches,)."""
    return np.array(steps["values"])[np.searchsorted(steps["cuts"], usage, "right")]


def predict_smoothly(steps: Steps, usage: pl.Series) -> np.ndarray:
    """Average `predict_steps` over nearby usages, so that one more pitch can't cross a step."""
    grid = np.linspace(0, 1, 101)
    nearby = (grid[:, None] + np.linspace(-BLUR, BLUR, 21)).clip(0, 1)
    values = predict_steps(steps, pl.Series(nearby.ravel())).reshape(nearby.shape)
    return np.interp(usage, grid, values.mean(1))
