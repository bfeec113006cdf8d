"""Run a small neural network so that a row's output doesn't depend on the rows beside it.

BLAS orders a row's sums by where the row falls, even in blocks of one size, which moves the last
bits. With every number on a grid of 2**-20, sums under 8,192 are exact in any order.
"""

from collections.abc import Sequence

import numpy as np

BLOCK = 512  # rows, so that a layer's signals stay in the cache
COARSE = 1.5 * 2**32  # a sum with this has no bits finer than the grid


def forward(inputs: np.ndarray, layers: Sequence[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """The last layer's outputs. Each layer is weights and biases, and all but the last a ReLU."""
    layers = [(_on_grid(w.astype(float)), _on_grid(b.astype(float))) for w, b in layers]
    outputs = np.empty((len(inputs), *layers[-1][0].shape[1:]), np.float32)
    for start in range(0, len(inputs), BLOCK):
        signal = inputs[start : start + BLOCK].astype(float)
        for depth, (weights, biases) in enumerate(layers):
            if depth:
                np.maximum(signal, 0, out=signal)
            signal = _on_grid(signal) @ weights
            signal += biases
        outputs[start : start + BLOCK] = signal
    return outputs


def _on_grid(values: np.ndarray) -> np.ndarray:
    values += COARSE
    values -= COARSE
    return values
