"""How many batters a starter will face: the mean of boosted trees and a small neural network.

Libraries fit them, and numpy alone applies them, since importing either takes over a second.
"""

import json
import warnings
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from deception_assets.matchups.ratings import Features

ROUNDS, DEPTH = 400, 4
TREE_PARAMS = {
    "eta": 0.025, "max_depth": DEPTH, "min_child_weight": 15, "subsample": 0.5,
    "colsample_bynode": 0.2, "max_bin": 32, "base_score": 0, "seed": 0, "nthread": 1,
}  # fmt: skip
HIDDEN, WEIGHT_DECAY, ITERATIONS = 16, 90.0, 200
SPREAD = 4.0  # of batters faced; the network's target is divided by it
FARTHEST = 4.0  # standard deviations; the network sees nothing more extreme
OPENER_BATTERS = 7.0
FEWEST, MOST = 3.0, 30.0
FEWEST_STARTS = 20


@dataclass(frozen=True)
class Length:
    """Without `arrays` it was fitted on nothing, and gives his own recent average."""

    feature_names: list[str] = field(default_factory=list)
    arrays: dict[str, np.ndarray] = field(default_factory=dict)  # flat, as they are stored

    @classmethod
    def fit(cls, features: Features, batters: np.ndarray) -> Self:
        if len(batters) < FEWEST_STARTS:
            return cls()
        names = sorted(features)
        values = np.column_stack([features[name] for name in names])
        residual = batters - features["league_batters"]
        found = _fit_trees(values, residual) | _fit_network(values, residual)
        return cls(names, {name: array.ravel().round(6) for name, array in found.items()})

    def predict(self, features: Features) -> np.ndarray:
        """Return the expected batters of each start."""
        if not self.arrays:
            return np.where(features["short_rest"], OPENER_BATTERS, features["batters_40"]).clip(
                FEWEST, MOST
            )
        values = np.column_stack([features[name] for name in self.feature_names])
        above_league = (self._trees(values) + self._network(values)) / 2
        return (features["league_batters"] + above_league).clip(FEWEST, MOST)

    def _trees(self, values: np.ndarray) -> np.ndarray:
        splits, thresholds, leaves = (
            self.arrays[name].reshape(ROUNDS, -1) for name in ("splits", "thresholds", "leaves")
        )
        rows, total = np.arange(len(values)), np.zeros(len(values))
        for split, threshold, leaf in zip(splits.astype(int), thresholds, leaves, strict=True):
            node = np.zeros(len(values), int)
            for _ in range(DEPTH):
                node = 2 * node + np.where(values[rows, split[node]] < threshold[node], 1, 2)
            total += leaf[node - len(split)]
        return total

    def _network(self, values: np.ndarray) -> np.ndarray:
        fitted = self.arrays
        scaled = _standardized(values, fitted["means"], fitted["spreads"])
        hidden = np.tile(fitted["hidden_biases"], (len(values), 1))
        # A matrix product would round a row by its place among the others.
        for column, weights in zip(scaled.T, fitted["hidden"].reshape(-1, HIDDEN), strict=True):
            hidden += column[:, None] * weights
        return SPREAD * ((np.tanh(hidden) * fitted["output"]).sum(axis=1) + fitted["output_bias"])


def _standardized(values: np.ndarray, means: np.ndarray, spreads: np.ndarray) -> np.ndarray:
    return ((values - means) / spreads).clip(-FARTHEST, FARTHEST)


def _fit_trees(values: np.ndarray, target: np.ndarray) -> dict[str, np.ndarray]:
    """Lay each tree out as a full binary heap, in which an early leaf fills all below it."""
    import xgboost as xgb

    booster = xgb.train(TREE_PARAMS, xgb.DMatrix(values, target, nthread=1), ROUNDS)
    inner = 2**DEPTH - 1
    splits, thresholds = np.zeros((2, ROUNDS, inner))
    leaves = np.zeros((ROUNDS, inner + 1))

    def place(tree: int, node: dict[str, Any], at: int) -> None:
        if at >= inner:
            leaves[tree, at - inner] = node["leaf"]
            return
        if "split" in node:
            # XGBoost's thresholds are values of the data, so rounding must not lift one above it.
            splits[tree, at], thresholds[tree, at] = (
                int(node["split"][1:]),
                node["split_condition"] - 1e-4,
            )
        for child, below in zip(node.get("children", [node, node]), (1, 2), strict=True):
            place(tree, child, 2 * at + below)

    for tree, dump in enumerate(booster.get_dump(dump_format="json")):
        place(tree, json.loads(dump), 0)
    return {"splits": splits, "thresholds": thresholds, "leaves": leaves}


def _fit_network(values: np.ndarray, target: np.ndarray) -> dict[str, np.ndarray]:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPRegressor

    means, spreads = values.mean(axis=0), np.where(values.std(axis=0) > 1e-4, values.std(axis=0), 1)
    network = MLPRegressor(
        hidden_layer_sizes=[HIDDEN],
        activation="tanh",
        solver="lbfgs",
        alpha=WEIGHT_DECAY,
        max_iter=ITERATIONS,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(_standardized(values, means, spreads), target / SPREAD)
    return {
        "means": means,
        "spreads": spreads,
        "hidden": network.coefs_[0],
        "hidden_biases": network.intercepts_[0],
        "output": network.coefs_[1],
        "output_bias": network.intercepts_[1],
    }
