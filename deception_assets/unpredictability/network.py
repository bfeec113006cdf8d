"""A conditional logit whose utility is a small neural network.

One pitch's classes compete in a softmax whose size varies from pitcher to pitcher. Boosted trees
can express that too, at several times the cost.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from deception_assets.errors import DeceptionError
from deception_assets.numerics.network import Design, Examples, forward, train

UNIT = 32  # features are held as bytes, in 32nds, so that a season's fit in 400 MB
BIAS = "(bias)"


@dataclass(frozen=True)
class Choices:
    """Pitches as choices among classes. Each pitch has a run of rows, one for each class."""

    names: Sequence[str]  # (n_features,)
    features: np.ndarray  # (n_rows, n_features), in 32nds
    starts: np.ndarray  # (n_pitches + 1,) each pitch's first row, and the end of the last
    thrown: np.ndarray  # (n_pitches,) which of its rows was thrown; -1 for a new class

    @classmethod
    def of(cls, features: Mapping[str, np.ndarray], n_classes: int, thrown: np.ndarray) -> Self:
        """Gather features that each broadcast to the shape (n_pitches, n_classes)."""
        stacked = np.empty((len(features), len(thrown), n_classes), np.int8)
        for plane, values in zip(stacked, features.values(), strict=True):
            plane[:] = np.rint(values * np.float32(UNIT)).clip(-127, 127)
        rows = stacked.reshape(len(features), -1).T
        return cls(list(features), rows, np.arange(len(thrown) + 1) * n_classes, thrown)

    def select(self, names: Sequence[str]) -> Self:
        """Keep these features, in this order."""
        if absent := [name for name in names if name not in self.names]:
            raise DeceptionError(f"The model needs features that are missing: {', '.join(absent)}.")
        if names == self.names:
            return self
        columns = [self.names.index(name) for name in names]
        # The layout stays: training reads by row, and predicting by feature.
        by_row = self.features.flags.c_contiguous
        kept = self.features.take(columns, axis=1) if by_row else self.features[:, columns]
        return replace(self, names=names, features=kept)


class ChoiceNetwork:
    """Adjusts each class's logit by a function of its features."""

    def __init__(self, feature_names: Sequence[str], layers: Sequence[np.ndarray]) -> None:
        """Each layer has a row of weights for each of its inputs, and then a row of biases."""
        self.feature_names, self.layers = list(feature_names), list(layers)

    @classmethod
    def fit(
        cls,
        choices: Choices,
        logits: np.ndarray,
        train_pitches: np.ndarray,
        design: Design,
        seed: int,
    ) -> Self:
        """Learn to adjust `logits`, of shape (n_rows,), from the pitches in `train_pitches`."""
        rows = np.ascontiguousarray(choices.features)
        examples = Examples(rows, UNIT, logits, choices.starts, choices.thrown)
        return cls(choices.names, train(examples, train_pitches, 1, design, seed))

    def predict(self, choices: Choices, logits: np.ndarray) -> np.ndarray:
        """Return `logits`, of shape (n_rows,), with the network's adjustments added."""
        first, *rest = self.layers
        in_units = np.vstack([first[:-1] / UNIT, first[-1]])
        return (
            logits + forward(choices.select(self.feature_names).features, [in_units, *rest])[:, 0]
        )

    def to_table(self) -> pl.DataFrame:
        """Return a row for each layer and input, with that input's weight in each unit."""
        tables = []
        for depth, matrix in enumerate(self.layers):
            names = [f"unit {n}" for n in range(len(matrix) - 1)] if depth else self.feature_names
            rows = pl.DataFrame({"input": [*names, BIAS], "weights": matrix})
            tables.append(
                rows.with_row_index("position").with_columns(
                    pl.col("weights").arr.to_list(), layer=depth
                )
            )
        return pl.concat(tables)

    @classmethod
    def from_table(cls, table: pl.DataFrame) -> Self:
        layers = table.sort("layer", "position").partition_by("layer")
        matrices = [rows["weights"].explode().to_numpy().reshape(len(rows), -1) for rows in layers]
        return cls(layers[0]["input"][:-1].to_list(), matrices)


def softmax(logits: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Return probabilities that sum to 1 within each pitch's run of rows."""
    odds = np.exp(logits.clip(-40, 40))
    return odds / np.repeat(np.add.reduceat(odds, starts[:-1]), np.diff(starts))
