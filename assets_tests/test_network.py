"""The neural network that the league model and the grades share."""

import numpy as np
import pytest

from deception_assets.numerics import network


def by_formula(inputs, layers):
    signal = inputs.astype(float)
    for matrix in layers[:-1]:
        sums = signal @ matrix[:-1] + matrix[-1]
        signal = (sums + np.sqrt(sums**2 + 0.5)) / 2
    return signal @ layers[-1][:-1] + layers[-1][-1]


def test_a_rows_output_is_the_formulas_and_the_same_in_any_company():
    random = np.random.default_rng(0)
    inputs = random.normal(size=(3000, 70)).astype(np.float32)
    layers = [random.normal(0, 0.2, shape) for shape in ((71, 63), (64, 5))]
    found = network.forward(inputs, layers)
    np.testing.assert_allclose(found, by_formula(inputs, layers), atol=1e-4)
    some = random.permutation(3000)[:777]
    np.testing.assert_array_equal(network.forward(inputs[some], layers), found[some])


@pytest.mark.parametrize("n_outputs", [1, 3])
def test_the_gradient_matches_finite_differences(n_outputs):
    random, shapes = np.random.default_rng(0), ((6, 4), (5, 3), (4, n_outputs))
    inputs, logits = random.normal(size=(9, 5)).astype("f"), random.normal(size=9).astype("f")
    starts, answers = np.array([0, 2, 5, 9]), np.array([1, 0, 3])
    layers, nudges = ([random.normal(0, 0.5, s).astype("f") for s in shapes] for _ in range(2))

    def loss(step):
        moved = [w + step * nudge.astype(float) for w, nudge in zip(layers, nudges, strict=True)]
        runs = np.split(by_formula(inputs, moved) + logits[:, None], starts[1:-1])
        pairs = zip(runs, answers, strict=True)
        return np.mean([np.log(np.exp(run).sum()) - run.flat[answer] for run, answer in pairs])

    signals = (inputs, *(np.empty((9, units), "f") for _, units in shapes))
    errors, slopes = (tuple(map(np.empty_like, like)) for like in (signals, layers))
    network.backpropagate(tuple(layers), logits, starts, answers, signals, errors, slopes)
    found = sum((slope * nudge).sum() for slope, nudge in zip(slopes, nudges, strict=True))
    assert found == pytest.approx((loss(1e-6) - loss(-1e-6)) / 2e-6, rel=1e-4)


def test_it_learns_planted_chances_that_are_not_linear():
    random, n = np.random.default_rng(0), 40_000
    inputs = random.normal(size=(n, 2)).astype("f")
    odds = np.exp(np.c_[np.zeros(n), inputs.prod(axis=1), np.abs(inputs[:, 0]) - 1])
    truth = odds / odds.sum(axis=1, keepdims=True)
    answers = (truth.cumsum(axis=1) < random.random((n, 1))).sum(axis=1)
    examples = network.Examples(inputs, 1, np.zeros(n, "f"), np.arange(n + 1), answers)
    design = network.Design((16, 8), epochs=10, batch=128, rate=0.02, decay=0.01)
    found = np.exp(network.forward(inputs, network.train(examples, np.arange(n), 3, design, 0)))
    assert np.abs(found / found.sum(axis=1, keepdims=True) - truth).mean() < 0.015
