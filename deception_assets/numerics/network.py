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
BLOCK = 512  # rows that are run at once, so that a layer's signals stay in the cache
TILE = 4  # inputs and units that are worked on at once, in registers

jit = njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})


class Examples(NamedTuple):
    """Each example has a run of rows, and all the outputs of those rows compete in one softmax."""

    features: Array  # (n_rows, n_inputs)
    unit: float  # the network sees the features divided by this
    logits: Array  # (n_rows,) what a row's outputs are added to
    starts: Array  # (n_examples + 1,) each example's first row, and the end of the last
    answers: Array  # (n_examples,) which of its outputs is the right one


class Design(NamedTuple):
    hidden: tuple[int, ...]  # the sizes of the hidden layers
    epochs: int
    batch: int  # examples
    rate: float  # the highest learning rate, from which it falls in a line to 0
    decay: float  # of the weights, as a share of the rate


def train(examples: Examples, chosen: Array, n_outputs: int, design: Design, seed: int) -> Matrices:
    """Minimise the log loss of the `chosen` examples by AdamW, starting from outputs of 0."""
    random = np.random.default_rng(seed)
    sizes = (examples.features.shape[1], *design.hidden, n_outputs)
    layers, slopes, means, squares = (_zeros(sizes) for _ in range(4))
    for matrix in layers[:-1]:
        matrix[:-1] = random.normal(0, (len(matrix) - 1) ** -0.5, matrix[:-1].shape)

    order = np.concatenate([random.permutation(chosen) for _ in range(design.epochs)])
    batches = np.array_split(order, max(1, len(order) // design.batch))
    most_rows = len(batches[0]) * np.diff(examples.starts).max()
    signals = tuple(np.empty((most_rows, size), np.float32) for size in sizes)
    errors = tuple(map(np.empty_like, signals))
    for step, batch in enumerate(batches, 1):
        find_slopes(layers, *_gather(*examples, batch, signals[0]), signals, errors, slopes)
        rate = design.rate * min(step / WARM_UP, 1 - step / len(batches))
        _step(layers, slopes, means, squares, np.float32(rate), np.float32(design.decay))
    return layers


def _zeros(sizes: Sequence[int]) -> Matrices:
    return tuple(np.zeros((m + 1, n), np.float32) for m, n in pairwise(sizes))


@jit
def _gather(
    features: Array, unit: float, logits: Array, starts: Array, answers: Array, batch: Array,
    inputs: Array,
) -> tuple[Array, Array, Array]:  # fmt: skip
    """Copy a batch's rows to the top of `inputs`, and return its logits, starts and answers."""
    firsts, stops, scale = starts[batch], starts[batch + 1], np.float32(1 / unit)
    its_starts, rows = np.zeros(len(batch) + 1, np.int64), np.empty(len(inputs), np.int64)
    for n in range(len(batch)):
        its_starts[n + 1] = its_starts[n] + stops[n] - firsts[n]
        for at in range(its_starts[n], its_starts[n + 1]):
            rows[at] = firsts[n] + at - its_starts[n]
    rows = rows[: its_starts[-1]]
    # A short loop that touches each cache line lets the processor wait for many of them at once.
    for k in range(0, features.shape[1], 64 // features.itemsize):
        for at in range(len(rows)):
            inputs[at, k] = features[rows[at], k]
    for at in range(len(rows)):
        source, target = features[rows[at]], inputs[at]
        for k in range(len(source)):
            target[k] = scale * source[k]
    return logits[rows], its_starts, answers[batch]


@jit
def find_slopes(
    layers: Matrices, logits: Array, starts: Array, answers: Array, signals: Matrices,
    errors: Matrices, slopes: Matrices,
) -> None:  # fmt: skip
    """Fill `slopes` with the gradient of a batch's mean log loss. `signals[0]` holds its inputs."""
    n_rows, last = starts[-1], len(layers) - 1
    for depth in range(len(layers)):
        units, biases = signals[depth + 1][:n_rows], layers[depth][-1]
        np.dot(signals[depth][:n_rows], layers[depth][:-1], units)
        for row in range(n_rows):
            for k in range(len(biases)):
                units[row, k] += biases[k]
        if depth < last:
            _squareplus(units.ravel())

    _residuals(signals[-1], logits, starts, answers, errors[-1])
    for depth in range(last, -1, -1):
        error, sums = errors[depth + 1][:n_rows], slopes[depth][-1]
        if depth < last:
            _back_through_squareplus(error.ravel(), signals[depth + 1].ravel())
        sums.fill(0)
        for row in range(n_rows):
            for k in range(len(sums)):
                sums[k] += error[row, k]
        np.dot(signals[depth][:n_rows].T, error, slopes[depth][:-1])
        if depth:
            np.dot(error, layers[depth][:-1].T, errors[depth][:n_rows])


@jit
def _squareplus(units: Array) -> None:
    for at in range(len(units)):
        x = units[at]
        units[at] = np.float32(0.5) * (x + np.sqrt(x * x + SMOOTHNESS))


@jit
def _back_through_squareplus(errors: Array, units: Array) -> None:
    for at in range(len(errors)):
        square = units[at] * units[at]
        errors[at] *= square / (square + np.float32(0.25) * SMOOTHNESS)


@jit
def _residuals(outputs: Array, logits: Array, starts: Array, answers: Array, found: Array) -> None:
    """Fill `found` with each output's probability less its truth, over the size of the batch."""
    width, share = outputs.shape[1], np.float32(1 / len(answers))
    for n in range(len(answers)):
        total = np.float32(0)
        for row in range(starts[n], starts[n + 1]):
            for k in range(width):
                found[row, k] = np.exp(min(max(outputs[row, k] + logits[row], -LIMIT), LIMIT))
                total += found[row, k]
        for row in range(starts[n], starts[n + 1]):
            for k in range(width):
                found[row, k] *= share / total
        found[starts[n] + answers[n] // width, answers[n] % width] -= share


@jit
def _step(
    layers: Matrices, slopes: Matrices, means: Matrices, squares: Matrices, rate: np.float32,
    decay: np.float32,
) -> None:  # fmt: skip
    for depth in range(len(layers)):
        weight, mean, square = layers[depth].ravel(), means[depth].ravel(), squares[depth].ravel()
        gradient = slopes[depth].ravel()
        for k in range(len(weight)):
            slope = gradient[k]
            # The small terms keep a dead unit's averages from becoming denormal, which is slow.
            mean[k] += np.float32(0.1) * (slope + np.float32(1e-20) - mean[k])
            square[k] += np.float32(0.01) * (slope * slope + np.float32(1e-16) - square[k])
            weight[k] -= rate * (mean[k] / np.sqrt(square[k]) + decay * weight[k])


def forward(inputs: Array, layers: Sequence[Array]) -> Array:
    """Return the last layer's outputs, which for each row don't depend on the rows beside it.

    BLAS orders a row's sums by where the row falls, even in blocks of one size, which moves the
    last bits. Here every row goes through the same additions in the same order.
    """
    padded = [(_whole_tiles(matrix[:-1]), _whole_tiles(matrix[-1])) for matrix in layers]
    sizes = [len(padded[0][0]), *(len(biases) for _, biases in padded)]
    signals = [np.zeros((size, BLOCK), np.float32) for size in sizes]
    outputs = np.empty((len(inputs), layers[-1].shape[1]), np.float32)
    for start in range(0, len(inputs), BLOCK):
        rows = inputs[start : start + BLOCK]
        signals[0][: rows.shape[1], : len(rows)] = rows.T
        for depth, (weights, biases) in enumerate(padded, 1):
            _layer(signals[depth - 1], weights, biases, depth < len(layers), signals[depth])
        outputs[start : start + BLOCK] = signals[-1][: outputs.shape[1], : len(rows)].T
    return outputs


def _whole_tiles(values: Array) -> Array:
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
                sums[row] = _add(sums[row], a, x)
                sums[row + BLOCK] = _add(sums[row + BLOCK], b, x)
                sums[row + 2 * BLOCK] = _add(sums[row + 2 * BLOCK], c, x)
                sums[row + 3 * BLOCK] = _add(sums[row + 3 * BLOCK], d, x)
        if hidden:
            _squareplus(sums)


@njit(inline="always")
def _column(tile: Array, unit: int) -> Four:
    return tile[0, unit], tile[1, unit], tile[2, unit], tile[3, unit]


@njit(inline="always")
def _add(total: float, weights: Four, x: Four) -> float:
    return total + weights[0] * x[0] + weights[1] * x[1] + weights[2] * x[2] + weights[3] * x[3]
