"""A small neural network that adjusts each class's log probability, trained by Adam.

One pitch's classes compete in a softmax whose size varies from pitcher to pitcher, which
scikit-learn's networks can't express. Boosted trees can, at several times the cost.
"""

import numpy as np

from deception_assets.pitches.forward import forward
from deception_assets.unpredictability.clues import UNIT, Clues

HIDDEN = (64, 32)
EPOCHS = 5
BATCH = 256  # pitches
LEARNING_RATE = 0.006
WEIGHT_DECAY = 0.15

Layers = list[np.ndarray]  # each hidden layer's weights and biases, then the output's weights


def unpack(weights: np.ndarray, n_inputs: int) -> Layers:
    """Views of a flat vector of weights, layer by layer."""
    layers, at = [], 0
    for shape in _shapes(n_inputs):
        layers.append(weights[at : at + np.prod(shape)].reshape(shape))
        at += layers[-1].size
    return layers


def _shapes(n_inputs: int) -> list[tuple[int, ...]]:
    sizes = zip((n_inputs, *HIDDEN), HIDDEN, strict=False)
    return [*(shape for m, n in sizes for shape in ((m, n), (n,))), (HIDDEN[-1],)]


def _forward(layers: Layers, inputs: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
    signals = [np.multiply(inputs, np.float32(1 / UNIT), dtype=np.float32)]
    for weights, biases in zip(layers[:-1:2], layers[1::2], strict=True):
        signal = signals[-1] @ weights
        signal += biases
        signals.append(np.maximum(signal, 0, out=signal))
    return signals[-1] @ layers[-1], signals


def softmax(logits: np.ndarray, starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Probabilities within each pitch's run of rows."""
    odds = np.exp(logits.clip(-40, 40))
    return odds / np.repeat(np.add.reduceat(odds, starts), sizes)


def rows_of(clues: Clues, pitches: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """These pitches' rows, and where each pitch starts among them and how many it has."""
    sizes = clues.starts[pitches + 1] - clues.starts[pitches]
    starts = sizes.cumsum() - sizes
    return np.arange(sizes.sum()) + np.repeat(clues.starts[pitches] - starts, sizes), starts, sizes


def adjustments(weights: np.ndarray, clues: Clues, rows: np.ndarray) -> np.ndarray:
    first, *rest = unpack(weights, clues.inputs.shape[1])
    parts = [first / UNIT, *rest, np.zeros(1)]
    return forward(clues.inputs.take(rows, axis=0), list(zip(parts[::2], parts[1::2], strict=True)))


def gradient(weights: np.ndarray, clues: Clues, pitches: np.ndarray) -> np.ndarray:
    """Of the pitches' mean surprise."""
    layers = unpack(weights, clues.inputs.shape[1])
    rows, starts, sizes = rows_of(clues, pitches)
    adjustment, signals = _forward(layers, clues.inputs.take(rows, axis=0))
    error = softmax(clues.own[rows] + adjustment, starts, sizes)
    error[starts + clues.answers[pitches]] -= 1
    error /= len(pitches)
    slopes, back = [error @ signals[-1]], np.outer(error, layers[-1])
    for depth in reversed(range(len(HIDDEN))):
        back *= signals[depth + 1] > 0
        slopes += [np.ones_like(error) @ back, signals[depth].T @ back]
        if depth:
            back = back @ layers[2 * depth].T
    return np.concatenate([slope.ravel() for slope in reversed(slopes)])


def train(clues: Clues, pitches: np.ndarray, seed: int) -> np.ndarray:
    """Weights that start from no adjustment at all."""
    random = np.random.default_rng(seed)
    first = [
        random.normal(0, shape[0] ** -0.5, shape) if len(shape) == 2 else np.zeros(shape)
        for shape in _shapes(clues.inputs.shape[1])
    ]
    weights = np.concatenate([layer.ravel() for layer in first]).astype(np.float32)
    order = np.concatenate([random.permutation(pitches) for _ in range(EPOCHS)])
    batches = np.array_split(order, max(1, len(order) // BATCH))
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    for step, batch in enumerate(batches, 1):
        slope = gradient(weights, clues, batch)
        mean += 0.1 * (slope - mean)
        square += 0.01 * (slope * slope + 1e-16 - square)
        rate = LEARNING_RATE * min(step / 100, 1 - step / len(batches))
        weights -= rate * (mean / np.sqrt(square) + WEIGHT_DECAY * weights)
    return weights
