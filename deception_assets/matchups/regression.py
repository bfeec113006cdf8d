"""Ridge-penalised logistic and Poisson regressions with an offset, by Newton's method."""

from typing import Literal

import numpy as np

from deception_assets.matchups.ratings import Features

Weights = dict[str, float]
INTERCEPT = "intercept"
STEPS = 6
CURVED_STEPS = 3  # the later steps keep the last Hessian, which costs the most and has settled
CHUNK = 20_000  # rows, so that the design matrix is never copied whole


def sigmoid(margin: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-margin))


def logit(chance: np.ndarray) -> np.ndarray:
    return np.log(chance / (1 - chance))


def linear(weights: Weights, features: Features) -> np.ndarray:
    """Add up the weighted features, one at a time, so that a row's sum depends on no other row."""
    total = np.array(weights.get(INTERCEPT, 0.0))
    for name in sorted(weights.keys() & features.keys()):
        total = total + weights[name] * features[name]
    return total


def fit(
    features: Features,
    target: np.ndarray,
    offset: np.ndarray,
    link: Literal["logit", "log"],
    prior: Weights,
    penalty: float,
) -> Weights:
    """Return the weights, which are shrunk toward `prior`, or toward 0 where it has none."""
    names = [INTERCEPT, *features]
    centre = np.array([prior.get(name, 0.0) for name in names])
    weights = centre.copy()
    for step in range(STEPS):
        gradient = penalty * (weights - centre)
        if step < CURVED_STEPS:
            hessian = penalty * np.eye(len(names))
        for rows in (slice(start, start + CHUNK) for start in range(0, len(target), CHUNK)):
            ones = np.ones(len(target[rows]))
            design = np.stack([ones, *(values[rows] for values in features.values())])
            margin = offset[rows] + weights @ design
            mean = sigmoid(margin) if link == "logit" else np.exp(margin)
            gradient += design @ (mean - target[rows])
            if step < CURVED_STEPS:
                # It only steers the steps, so single precision doesn't move where they end.
                spread = np.sqrt(mean * (1 - mean) if link == "logit" else mean)
                scaled = np.multiply(design, spread, dtype=np.float32)
                hessian += scaled @ scaled.T
        weights -= np.linalg.solve(hessian, gradient)
    return dict(zip(names, weights.round(6).tolist(), strict=True))
