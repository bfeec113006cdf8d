"""A small neural network's guess at each pitch's outcome, which the trees then correct.

Trees alone are poor at the smooth way in which location, movement and count act together. The
network also learns from all three pitch groups at once, and from outcomes other than whiffs.
"""

import json
from dataclasses import dataclass, fields

import numpy as np
import polars as pl
from sklearn.neural_network import MLPClassifier

from deception_assets.pitches.forward import forward

HIDDEN = (96, 48)
SCHEDULE = ((4e-3, 5), (1e-3, 2), (2e-4, 1))  # learning rates, and the epochs at each
BATCH = 512
PENALTY = 0.04  # at `HALF_SEASON` pitches; fewer get more
HALF_SEASON = 350_000
FARTHEST = 5  # standard deviations, so that a tracking error can't run away
COUNTS = 12


@dataclass(frozen=True)
class Network:
    centre: np.ndarray
    scale: np.ndarray
    first: np.ndarray  # each layer's weights, with its biases as the last row
    second: np.ndarray
    output: np.ndarray  # a whiff is the first outcome
    values: np.ndarray  # runs saved, by count and outcome

    def to_json(self) -> str:
        return json.dumps({part.name: vars(self)[part.name].tolist() for part in fields(self)})

    @classmethod
    def from_json(cls, text: str) -> "Network":
        return cls(**{name: np.array(part, np.float32) for name, part in json.loads(text).items()})


def fit_network(seen: pl.DataFrame, answers: pl.DataFrame, seed: int) -> Network:
    """`seen` has the features, and `answers` each row's `outcome` and `runs_saved`."""
    centre = np.array([column.to_numpy().mean(dtype=float) for column in seen], np.float32)
    spread = np.array([column.to_numpy().std(dtype=float) for column in seen], np.float32)
    scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-6)
    inputs = _standard(seen, centre, scale)
    outcome = np.unique(answers["outcome"], return_inverse=True)[1]

    scarcity = max(1.0, HALF_SEASON / seen.height) ** 0.5
    model = MLPClassifier(
        HIDDEN,
        alpha=PENALTY * scarcity,
        batch_size=max(32, round(BATCH / scarcity**0.5)),
        warm_start=True,
        random_state=np.random.RandomState(seed),
    )
    for rate, epochs in SCHEDULE:
        model.set_params(learning_rate_init=rate, max_iter=epochs).fit(inputs, outcome)

    # Weights that decay to almost nothing make the processor crawl.
    layers = (
        np.vstack(layer).round(6) for layer in zip(model.coefs_, model.intercepts_, strict=True)
    )
    first, second, output = layers
    cell, size = _count(seen) * output.shape[1] + outcome, COUNTS * output.shape[1]
    values = np.bincount(cell, answers["runs_saved"], size) / np.bincount(cell, None, size).clip(1)
    return Network(centre, scale, first, second, output, values.reshape(COUNTS, -1).astype("f4"))


def guess(network: Network, seen: pl.DataFrame) -> pl.DataFrame:
    """The log odds of a whiff, and the runs that each outcome's chance and value add up to."""
    layers = [(w[:-1], w[-1]) for w in (network.first, network.second, network.output)]
    logits = forward(_standard(seen, network.centre, network.scale), layers)
    odds = np.exp(logits.clip(-50, 50), dtype=float)
    return pl.DataFrame(
        {
            "whiff_guess": np.log(odds[:, 0] / odds[:, 1:].sum(1)),
            "runs_guess": (odds * network.values[_count(seen)]).sum(1) / odds.sum(1),
        }
    ).cast(pl.Float32)


def _standard(seen: pl.DataFrame, centre: np.ndarray, scale: np.ndarray) -> np.ndarray:
    values = seen.to_numpy(order="c", writable=True)
    values -= centre
    values *= scale
    return values.clip(-FARTHEST, FARTHEST, out=values)


def _count(seen: pl.DataFrame) -> np.ndarray:
    return (3 * seen["balls"] + seen["strikes"]).cast(pl.Int32).to_numpy()
