"""Small neural networks that give the chance of each outcome of a pitch.

Trees alone are poor at the smooth way in which location, movement and count act together. A
network also learns from all three pitch groups at once, and from outcomes other than whiffs.
"""

from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np
import polars as pl

from deception_assets.grades.run_values import COUNT, COUNTS, NO_CONTACT
from deception_assets.numerics.network import Design, Examples, forward, train
from deception_assets.numerics.rounding import rounded

HALF_SEASON = 350_000
CALLS = [list(NO_CONTACT).index(name) for name in ("called_strike", "ball")]
MAX_Z = 5  # standard deviations, so that a tracking error can't run away


class Scaler(TypedDict):
    features: list[str]
    centre: list[float]
    scale: list[float]


class Network(TypedDict):
    scaler: Scaler
    layers: list[list[list[float]]]  # each layer's weights, with its biases as the last row
    outcomes: list[int]  # those that the training data had, in the order of the outputs
    values: list[list[float]]  # runs saved, by count and output


# A design is for `HALF_SEASON` pitches. Fewer get smaller batches and more decay.
EVERY_INPUT = Design(hidden=(96, 48), epochs=8, batch=512, rate=0.005, decay=0.1)


def fit_scaler(features: pl.DataFrame) -> Scaler:
    """Learn each feature's mean and spread. A feature that never varies is ignored from then on."""
    centre = np.array([column.to_numpy().mean(dtype=float) for column in features])
    spread = np.array([column.to_numpy().std(dtype=float) for column in features])
    scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-6)
    return {"features": features.columns, "centre": centre.tolist(), "scale": scale.tolist()}


def standardize(scaler: Scaler, features: pl.DataFrame, by_row: bool = True) -> np.ndarray:
    """Give the z-scores of the scaler's features, with shape (pitches, features).

    They lie in memory `by_row`, as training reads them, or else by feature, which is quicker.
    """
    order: Any = "c" if by_row else "fortran"
    values = features[scaler["features"]].to_numpy(order=order, writable=True)
    values -= np.array(scaler["centre"], np.float32)
    values *= np.array(scaler["scale"], np.float32)
    return values.clip(-MAX_Z, MAX_Z, out=values)


def fit_network(
    design: Design, features: pl.DataFrame, outcome: pl.Series, runs_saved: pl.Series, seed: int
) -> Network:
    """Learn the chance of each numbered `outcome`, and the mean of `runs_saved` for it by count."""
    scaler = fit_scaler(features)
    inputs = standardize(scaler, features)
    outcomes, output = np.unique(outcome, return_inverse=True)
    scarcity = max(1.0, HALF_SEASON / features.height) ** 0.5
    design = design._replace(batch=round(design.batch / scarcity), decay=design.decay * scarcity)
    rows = np.arange(len(inputs) + 1)
    examples = Examples(inputs, 1, np.zeros(len(inputs), np.float32), rows, output)
    layers = train(examples, rows[:-1], len(outcomes), design, seed)
    cell, size = counts(features) * len(outcomes) + output, COUNTS * len(outcomes)
    values = np.bincount(cell, runs_saved, size) / np.bincount(cell, None, size).clip(1)
    return {
        "scaler": scaler,
        "layers": [rounded(layer) for layer in layers],
        "outcomes": outcomes.tolist(),
        "values": rounded(values.reshape(COUNTS, -1)),
    }


def chances(network: Network, features: pl.DataFrame) -> np.ndarray:
    """Give each outcome's chance, with shape (pitches, outcomes).

    Where `features` has a `strike_chance`, that divides the takes into called strikes and balls.
    """
    layers = [np.array(layer) for layer in network["layers"]]
    logits = forward(standardize(network["scaler"], features, by_row=False), layers)
    odds = np.exp(logits.clip(-50, 50), dtype=float)
    chance = odds / odds.sum(1, keepdims=True)
    if "strike_chance" in features.columns and set(CALLS) <= set(network["outcomes"]):
        strike, ball = (network["outcomes"].index(call) for call in CALLS)
        given = features["strike_chance"].to_numpy()
        at = np.flatnonzero(~np.isnan(given))
        taken = chance[at, strike] + chance[at, ball]
        chance[at, strike], chance[at, ball] = taken * given[at], taken * (1 - given[at])
    return chance


def expected_runs(
    chance: np.ndarray, values: Sequence[Sequence[float]], features: pl.DataFrame
) -> np.ndarray:
    """Add up each outcome's chance times its value in the pitch's count."""
    return (chance * np.array(values).take(counts(features), axis=0)).sum(1)


def with_predictions(network: Network, features: pl.DataFrame) -> pl.DataFrame:
    """Add the log odds of a whiff and the runs expected, which the trees then correct."""
    chance = chances(network, features)
    return features.with_columns(
        network_whiff_logit=np.log(chance[:, 0] / chance[:, 1:].sum(1)).astype(np.float32),
        network_runs=expected_runs(chance, network["values"], features).astype(np.float32),
    )


def counts(features: pl.DataFrame) -> np.ndarray:
    """Number each pitch's ball-strike count from 0 to 11, with shape (pitches,)."""
    return features.select(COUNT).to_series().to_numpy()
