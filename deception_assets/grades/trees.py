"""Boosted trees for one pitch group, as the whiff grades and the usage term both fit them.

XGBoost takes over a second to import, so only what needs it imports it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

if TYPE_CHECKING:
    from xgboost import Booster

Params = Mapping[str, float]
Overrides = Mapping[Any, Params]  # by model

SHARED_DEFAULTS: Params = {"colsample_bynode": 0.3, "reg_lambda": 1.0}
FULL_GROUP = 50_000  # pitches; a smaller group gets fewer trees and smaller leaves
BINS = 64
BINNED_FROM = 3000  # pitches, about. Finding the bins from all would take longer than the trees.


@dataclass(frozen=True)
class Trees:
    """What one tree model learns, and from which features."""

    name: str  # its table in the `grade_params` setting
    features: Sequence[str]
    target: pl.Expr
    objective: str
    defaults: Params
    increasing: Sequence[str] = ()  # features of which more never lowers the prediction
    base_margin: str | None = None  # the column with a first prediction for the trees to correct
    # Given the rows and a seed, it returns those to train on and their weights.
    subsample: Callable[[pl.DataFrame, int], tuple[pl.DataFrame, np.ndarray]] | None = None

    def params(self, overrides: Overrides) -> dict[str, float]:
        """Return the default settings, with this model's `overrides` laid over them."""
        return {**SHARED_DEFAULTS, **self.defaults, **overrides.get(self.name, {})}

    def fit(self, train: pl.DataFrame, params: Params, seed: int) -> "Booster":
        """Learn from rows that have the features and the columns behind the target."""
        import xgboost as xgb

        share = min(1.0, train.height / FULL_GROUP)
        fixed = {
            "objective": self.objective,
            "min_child_weight": params["min_child_weight"] * share**0.5,
            "max_bin": BINS,
            "seed": seed,
            "nthread": 1,
        }
        if self.increasing:
            fixed["monotone_constraints"] = tuple(int(f in self.increasing) for f in self.features)
        train, weights = self.subsample(train, seed) if self.subsample else (train, None)
        values = train.select(self.features).to_numpy(order="c")
        sample = np.ascontiguousarray(values[:: max(1, train.height // BINNED_FROM)])
        data = xgb.QuantileDMatrix(
            values,
            train.select(self.target).to_series().to_numpy(),
            weight=weights,
            base_margin=self._margin(train),
            ref=xgb.QuantileDMatrix(sample, max_bin=BINS, nthread=1),
            max_bin=BINS,
            nthread=1,
        )
        chosen = {name: value for name, value in params.items() if name != "rounds"}
        return xgb.train(chosen | fixed, data, max(1, round(params["rounds"] * share**0.3)))

    def predict(self, booster: "Booster", test: pl.DataFrame) -> np.ndarray:
        """Predict the target for each row of `test`, with shape (pitches,)."""
        values = test.select(self.features).to_numpy(order="c")
        return booster.inplace_predict(values, base_margin=self._margin(test)).astype(float)

    def _margin(self, rows: pl.DataFrame) -> np.ndarray | None:
        return rows[self.base_margin].to_numpy() if self.base_margin else None
