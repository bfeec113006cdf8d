"""The league layer: what pitchers have in common, learnt without the pitcher being scored."""

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from deception_assets.pitches.threads import in_threads
from deception_assets.unpredictability import network
from deception_assets.unpredictability.clues import gather_clues
from deception_assets.unpredictability.sample import Sample

FOLDS = 2
MIN_PITCHES = 5_000  # to learn from, for each fold

SCHEMA = pl.Schema({"fold": pl.Int8(), "n_pitches": pl.Int32(), "weights": pl.List(pl.Float32)})


def fit_layer(sample: Sample, own: np.ndarray, seed: int) -> pl.DataFrame:
    """For each fold of pitchers, a network trained on the others. No rows if data is too thin."""
    if len(own) < FOLDS * MIN_PITCHES:
        return pl.DataFrame(schema=SCHEMA)
    clues, folds = gather_clues(sample, own), _folds(sample)
    lessons = [np.flatnonzero((folds != fold) & (clues.answers >= 0)) for fold in range(FOLDS)]
    if min(map(len, lessons)) < MIN_PITCHES:
        return pl.DataFrame(schema=SCHEMA)
    with threadpool_limits(1, "blas"):
        weights = in_threads(lambda pitches: network.train(clues, pitches, seed), lessons)
    return pl.DataFrame([range(FOLDS), [len(p) for p in lessons], weights], SCHEMA, orient="col")


def apply_layer(sample: Sample, own: np.ndarray, layer: pl.DataFrame) -> np.ndarray:
    """Each test pitch's probabilities. Later seasons keep the folds, and so the same footing."""
    if not len(own):
        return own
    clues, folds, chances = gather_clues(sample, own), _folds(sample), np.zeros_like(own)

    def adjust(fold: int) -> None:
        pitches = np.flatnonzero(folds == fold)
        rows, starts, sizes = network.rows_of(clues, pitches)
        weights = layer["weights"][fold].to_numpy()
        logits = clues.own[rows] + network.adjustments(weights, clues, rows)
        chances[pitches.repeat(sizes), clues.classes[rows]] = network.softmax(logits, starts, sizes)

    with threadpool_limits(1, "blas"):
        in_threads(adjust, np.unique(folds).tolist())
    return chances


def _folds(sample: Sample) -> np.ndarray:
    return sample.fits["pitcher_id"].to_numpy()[sample.tested[1]] % FOLDS
