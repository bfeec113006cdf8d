"""A small neural network that picks the right one of several alternatives.

Their number may vary from one example to the next, which scikit-learn's networks can't express.
Those also take three times as long over the same steps. Training and running share this module
because numba's cache would not notice an edit in another file.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import scipy.linalg  # noqa: F401 - numba uses its BLAS, which a limit on threads must find loaded
from numba import njit

Array = np.ndarray
Matrices = tuple[Array, ...]  # for each layer, its weights with its biases as the last row
Four = tuple[float, float, float, float]

# A hidden unit is the squareplus of its sum, (x + √(x² + SMOOTHNESS)) / 2. On noisy targets, one
# network of these does as well as the mean of two with ReLUs.
SMOOTHNESS = np.float32(0.5)
LIMIT = np.float32(40)  # on a logit, so that its odds fit a float
WARM_UP = 100  # steps
BLOCK = 512  # rows that are run at once, so that a layer's activations stay in the cache
TILE = 4  # inputs and units that are worked on at once, in registers

jit = njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})


class Examples(NamedTuple):
    """Each example has a run of rows, and all the outputs of those rows compete in one softmax."""

    features: Array  # (n_rows, n_inputs)
    unit: float  # the network sees the features divided by this
    logits: Array  # (n_rows,) offsets that are added to a row's outputs
    starts: Array  # (n_examples + 1,) each example's first row, and the end of the last
    labels: Array  # (n_examples,) which of its outputs is the right one


class Design(NamedTuple):
    hidden: tuple[int, ...]  # the sizes of the hidden layers
    epochs: int
    batch: int  # examples in a minibatch
    rate: float  # the highest learning rate, which then decays linearly to 0
    decay: float  # AdamW's weight decay


def train(
    examples: Examples, train_indices: Array, n_outputs: int, design: Design, seed: int
) -> Matrices:
    """Minimise the log loss of the examples in `train_indices` by AdamW, from outputs of 0.

    Each layer is returned with shape (n_inputs + 1, n_units), with its biases in the last row.
    """
    rng = np.random.default_rng(seed)
    sizes = (examples.features.shape[1], *design.hidden, n_outputs)
    layers, gradients, moments = _zeros(sizes), _zeros(sizes), (_zeros(sizes), _zeros(sizes))
    for matrix in layers[:-1]:
        matrix[:-1] = rng.normal(0, (len(matrix) - 1) ** -0.5, matrix[:-1].shape)

    order = np.concatenate([rng.permutation(train_indices) for _ in range(design.epochs)])
    batches = np.array_split(order, max(1, len(order) // design.batch))
    most_rows = len(batches[0]) * np.diff(examples.starts).max()
    activations = tuple(np.empty((most_rows, size), np.float32) for size in sizes)
    deltas = tuple(map(np.empty_like, activations))
    for step, batch in enumerate(batches, 1):
        logits, starts, labels = _gather_batch(*examples, batch, activations[0])
        backpropagate(layers, logits, starts, labels, activations, deltas, gradients)
        rate = np.float32(design.rate * min(step / WARM_UP, 1 - step / len(batches)))
        _adamw_step(layers, gradients, *moments, rate, np.float32(design.decay))
    return layers


def _zeros(sizes: Sequence[int]) -> Matrices:
    return tuple(np.zeros((m + 1, n), np.float32) for m, n in pairwise(sizes))


@jit
def _gather_batch(
    features: Array, unit: float, logits: Array, starts: Array, labels: Array, batch: Array,
    inputs: Array,
) -> tuple[Array, Array, Array]:  # fmt: skip
    """Copy a batch's rows to the top of `inputs`, and return its logits, starts and labels."""
    firsts, stops, scale = starts[batch], starts[batch + 1], np.float32(1 / unit)
    batch_starts, rows = np.zeros(len(batch) + 1, np.int64), np.empty(len(inputs), np.int64)
    for n in range(len(batch)):
        batch_starts[n + 1] = batch_starts[n] + stops[n] - firsts[n]
        for at in range(batch_starts[n], batch_starts[n + 1]):
            rows[at] = firsts[n] + at - batch_starts[n]
    rows = rows[: batch_starts[-1]]
    # A short loop that touches each cache line lets the processor wait for many of them at once.
    for k in range(0, features.shape[1], 64 // features.itemsize):
        for at in range(len(rows)):
            inputs[at, k] = features[rows[at], k]
    for at in range(len(rows)):
        source, target = features[rows[at]], inputs[at]
        for k in range(len(source)):
            target[k] = scale * source[k]
    return logits[rows], batch_starts, labels[batch]


@jit
def backpropagate(
    layers: Matrices, logits: Array, starts: Array, labels: Array, activations: Matrices,
    deltas: Matrices, gradients: Matrices,
) -> None:  # fmt: skip
    """Fill `gradients` with the gradient of a batch's mean log loss.

    `activations[0]` holds the batch's features. The other `activations`, and the `deltas` (the
    loss's derivatives by each unit's input), are scratch space of shape (n_rows, n_units).
    """
    n_rows, last = starts[-1], len(layers) - 1
    for depth in range(len(layers)):
        units, biases = activations[depth + 1][:n_rows], layers[depth][-1]
        np.dot(activations[depth][:n_rows], layers[depth][:-1], units)
        for row in range(n_rows):
            for k in range(len(biases)):
                units[row, k] += biases[k]
        if depth < last:
            _squareplus(units.ravel())

    _output_deltas(activations[-1], logits, starts, labels, deltas[-1])
    for depth in range(last, -1, -1):
        delta, sums = deltas[depth + 1][:n_rows], gradients[depth][-1]
        if depth < last:
            _back_through_squareplus(delta.ravel(), activations[depth + 1].ravel())
        sums.fill(0)
        for row in range(n_rows):
            for k in range(len(sums)):
                sums[k] += delta[row, k]
        np.dot(activations[depth][:n_rows].T, delta, gradients[depth][:-1])
        if depth:
            np.dot(delta, layers[depth][:-1].T, deltas[depth][:n_rows])


@jit
def _squareplus(units: Array) -> None:
    for at in range(len(units)):
        x = units[at]
        units[at] = np.float32(0.5) * (x + np.sqrt(x * x + SMOOTHNESS))


@jit
def _back_through_squareplus(deltas: Array, units: Array) -> None:
    for at in range(len(deltas)):
        square = units[at] * units[at]
        deltas[at] *= square / (square + np.float32(0.25) * SMOOTHNESS)


@jit
def _output_deltas(
    outputs: Array, logits: Array, starts: Array, labels: Array, deltas: Array
) -> None:
    """Fill `deltas` with each output's probability less its label, divided by the batch's size."""
    width, share = outputs.shape[1], np.float32(1 / len(labels))
    for n in range(len(labels)):
        total = np.float32(0)
        for row in range(starts[n], starts[n + 1]):
            for k in range(width):
                deltas[row, k] = np.exp(min(max(outputs[row, k] + logits[row], -LIMIT), LIMIT))
                total += deltas[row, k]
        for row in range(starts[n], starts[n + 1]):
            for k in range(width):
                deltas[row, k] *= share / total
        deltas[starts[n] + labels[n] // width, labels[n] % width] -= share


@jit
def _adamw_step(
    layers: Matrices, gradients: Matrices, first_moments: Matrices, second_moments: Matrices,
    rate: np.float32, decay: np.float32,
) -> None:  # fmt: skip
    for depth in range(len(layers)):
        weight, gradient = layers[depth].ravel(), gradients[depth].ravel()
        mean, square = first_moments[depth].ravel(), second_moments[depth].ravel()
        for k in range(len(weight)):
            g = gradient[k]
            # The small terms keep a dead unit's averages from becoming denormal, which is slow.
            mean[k] += np.float32(0.1) * (g + np.float32(1e-20) - mean[k])
            square[k] += np.float32(0.01) * (g * g + np.float32(1e-16) - square[k])
            weight[k] -= rate * (mean[k] / np.sqrt(square[k]) + decay * weight[k])


def forward(inputs: Array, layers: Sequence[Array]) -> Array:
    """Return the last layer's outputs, which for each row don't depend on the rows beside it.

    BLAS orders a row's sums by where the row falls, even in blocks of one size, which moves the
    last bits. Here every row goes through the same additions in the same order.
    """
    padded = [(_pad_to_tiles(matrix[:-1]), _pad_to_tiles(matrix[-1])) for matrix in layers]
    sizes = [len(padded[0][0]), *(len(biases) for _, biases in padded)]
    activations = [np.zeros((size, BLOCK), np.float32) for size in sizes]
    outputs = np.empty((len(inputs), layers[-1].shape[1]), np.float32)
    for start in range(0, len(inputs), BLOCK):
        rows = inputs[start : start + BLOCK]
        activations[0][: rows.shape[1], : len(rows)] = rows.T
        for depth, (weights, biases) in enumerate(padded, 1):
            _layer(activations[depth - 1], weights, biases, depth < len(layers), activations[depth])
        outputs[start : start + BLOCK] = activations[-1][: outputs.shape[1], : len(rows)].T
    return outputs


def _pad_to_tiles(values: Array) -> Array:
    return np.pad(values.astype(np.float32, "C"), [(0, -size % TILE) for size in values.shape])


@jit
def _layer(inputs: Array, weights: Array, biases: Array, hidden: bool, units: Array) -> None:
    """Fill `units`, of shape (n_units, BLOCK), from `inputs`, of shape (n_inputs, BLOCK)."""
    for unit in range(0, len(units), TILE):
        for n in range(unit, unit + TILE):
            units[n].fill(biases[n])
        sums = units[unit : unit + TILE].ravel()
        for first in range(0, len(inputs), TILE):
            given, tile = inputs[first : first + TILE].ravel(), weights[first:, unit:]
            a, b, c, d = _column(tile, 0), _column(tile, 1), _column(tile, 2), _column(tile, 3)
            for row in range(BLOCK):
                x = given[row], given[row + BLOCK], given[row + 2 * BLOCK], given[row + 3 * BLOCK]
                sums[row] = _add_products(sums[row], a, x)
                sums[row + BLOCK] = _add_products(sums[row + BLOCK], b, x)
                sums[row + 2 * BLOCK] = _add_products(sums[row + 2 * BLOCK], c, x)
                sums[row + 3 * BLOCK] = _add_products(sums[row + 3 * BLOCK], d, x)
        if hidden:
            _squareplus(sums)


@njit(inline="always")
def _column(tile: Array, unit: int) -> Four:
    return tile[0, unit], tile[1, unit], tile[2, unit], tile[3, unit]


@njit(inline="always")
def _add_products(total: float, weights: Four, x: Four) -> float:
    return total + weights[0] * x[0] + weights[1] * x[1] + weights[2] * x[2] + weights[3] * x[3]
