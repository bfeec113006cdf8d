"""A conditional logit whose utility is a small neural network, trained by Adam.

One pitch's classes compete in a softmax whose size varies from pitcher to pitcher, which
scikit-learn's networks can't express. Boosted trees can, at several times the cost.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
import polars as pl

from deception_assets.errors import DeceptionError
from deception_assets.numerics.forward import forward
from deception_assets.unpredictability.sample import expand

UNIT = 32  # features are held as bytes, in 32nds, so that a season's fit in 400 MB
BATCH = 256  # pitches
LEARNING_RATE = 0.01
WARM_UP = 100  # steps
WEIGHT_DECAY = 0.1
BIAS = "(bias)"

Layer = tuple[np.ndarray, np.ndarray]  # weights (n_inputs, n_units) and biases (n_units,)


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
        rows = np.ascontiguousarray(stacked.reshape(len(features), -1).T)
        return cls(list(features), rows, np.arange(len(thrown) + 1) * n_classes, thrown)

    def columns(self, names: Sequence[str]) -> np.ndarray:
        """Return the places of these features."""
        if absent := [name for name in names if name not in self.names]:
            raise DeceptionError(f"The model needs features that are missing: {', '.join(absent)}.")
        return np.array([self.names.index(name) for name in names])


class ChoiceNetwork:
    """Adjusts each class's logit by a function of its features."""

    def __init__(self, feature_names: Sequence[str], layers: Sequence[Layer]) -> None:
        self.feature_names, self.layers = list(feature_names), list(layers)

    @classmethod
    def fit(
        cls,
        choices: Choices,
        logits: np.ndarray,
        train: np.ndarray,
        feature_names: Sequence[str],
        hidden: Sequence[int],
        epochs: int,
        seed: int,
    ) -> Self:
        """Minimise the log loss of the pitches in `train`, starting from no adjustment at all.

        `logits` has shape (n_rows,) and is what the network adjusts. `hidden` has the sizes of the
        hidden layers.
        """
        random, columns = np.random.default_rng(seed), choices.columns(feature_names)
        sizes = (len(columns), *hidden, 1)
        parameters = np.zeros(sum((m + 1) * n for m, n in pairwise(sizes)), np.float32)
        network = cls(feature_names, _views(parameters, sizes))
        for weights, _ in network.layers[:-1]:
            weights[:] = random.normal(0, len(weights) ** -0.5, weights.shape)

        order = np.concatenate([random.permutation(train) for _ in range(epochs)])
        batches = np.array_split(order, max(1, len(order) // BATCH))
        mean, square = np.zeros_like(parameters), np.zeros_like(parameters)
        for step, batch in enumerate(batches, 1):
            rows, _, starts = expand(choices.starts[batch], choices.starts[batch + 1])
            features = choices.features.take(rows, axis=0).take(columns, axis=1)
            gradient = network.gradient(features, logits[rows], starts, choices.thrown[batch])
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient + 1e-16 - square)
            rate = LEARNING_RATE * min(step / WARM_UP, 1 - step / len(batches))
            parameters -= rate * (mean / np.sqrt(square) + WEIGHT_DECAY * parameters)
        return network

    @classmethod
    def average(cls, networks: Sequence[Self]) -> Self:
        """Put networks of one shape side by side, as one whose adjustment is the mean of theirs."""
        from scipy.linalg import block_diag

        layers, depth = [], len(networks[0].layers)
        for number, alike in enumerate(zip(*(network.layers for network in networks), strict=True)):
            weights, biases = zip(*alike, strict=True)
            if number == depth - 1:
                layers.append((np.vstack(weights) / len(networks), biases[0]))
            else:
                joined = block_diag(*weights) if number else np.hstack(weights)
                layers.append((joined, np.concatenate(biases)))
        return cls(networks[0].feature_names, layers)

    def predict(self, choices: Choices, logits: np.ndarray) -> np.ndarray:
        """Return `logits`, of shape (n_rows,), with the network's adjustments added."""
        (weights, biases), *rest = self.layers
        features = choices.features.take(choices.columns(self.feature_names), axis=1)
        return logits + forward(features, [(weights / UNIT, biases), *rest])[:, 0]

    def gradient(
        self, features: np.ndarray, logits: np.ndarray, starts: np.ndarray, thrown: np.ndarray
    ) -> np.ndarray:
        """Return the gradient of some pitches' mean log loss, as one flat vector.

        The arguments are laid out as in `Choices`, with only this network's features.
        """
        activations = [np.multiply(features, np.float32(1 / UNIT), dtype=np.float32)]
        for weights, biases in self.layers[:-1]:
            units = activations[-1] @ weights
            units += biases
            activations.append(np.maximum(units, 0, out=units))
        # The last bias would cancel in the softmax.
        residuals = softmax(logits + activations[-1] @ self.layers[-1][0][:, 0], starts)
        residuals[starts[:-1] + thrown] -= 1
        residuals /= len(thrown)

        parts = [np.zeros(1, np.float32), residuals @ activations[-1]]
        errors, ones = np.outer(residuals, self.layers[-1][0]), np.ones_like(residuals)
        for depth in reversed(range(len(self.layers) - 1)):
            errors *= activations[depth + 1] > 0
            parts += [ones @ errors, (activations[depth].T @ errors).ravel()]
            if depth:
                errors = errors @ self.layers[depth][0].T
        return np.concatenate(parts[::-1])

    def to_table(self) -> pl.DataFrame:
        """Return a row for each layer and input, with that input's weight in each unit."""
        tables = []
        for depth, (weights, biases) in enumerate(self.layers):
            names = [f"unit {n}" for n in range(len(weights))] if depth else self.feature_names
            rows = pl.DataFrame({"input": [*names, BIAS], "weights": np.vstack([weights, biases])})
            tables.append(
                rows.with_row_index("position").with_columns(
                    pl.col("weights").arr.to_list(), layer=depth
                )
            )
        return pl.concat(tables)

    @classmethod
    def from_table(cls, table: pl.DataFrame) -> Self:
        layers = table.sort("layer", "position").partition_by("layer")
        matrices = (rows["weights"].explode().to_numpy().reshape(len(rows), -1) for rows in layers)
        return cls(layers[0]["input"][:-1].to_list(), [(m[:-1], m[-1]) for m in matrices])


def softmax(logits: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Return probabilities that sum to 1 within each pitch's run of rows."""
    odds = np.exp(logits.clip(-40, 40))
    return odds / np.repeat(np.add.reduceat(odds, starts[:-1]), np.diff(starts))


def _views(parameters: np.ndarray, sizes: Sequence[int]) -> list[Layer]:
    """Cut a flat vector into layers that share its memory, so that one update moves them all."""
    layers, start = [], 0
    for n_inputs, n_units in pairwise(sizes):
        matrix = parameters[start : start + (n_inputs + 1) * n_units].reshape(-1, n_units)
        layers.append((matrix[:-1], matrix[-1]))
        start += matrix.size
    return layers
