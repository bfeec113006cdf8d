"""Fits with the same number of classes, laid out as arrays with a column for each class."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from deception_assets.unpredictability.baselines import ALPHAS, SIDE_ALPHA, shrink
from deception_assets.unpredictability.sample import N_COUNTS, N_SIDES, Sample, expand, slices

FITS_AT_ONCE = 96  # so that a block's arrays stay in the processor's cache


class Runs(NamedTuple):
    """Pitches in consecutive runs: a history or a test for each fit, or else outings."""

    rows: np.ndarray  # (n_pitches,) rows of the sample
    starts: np.ndarray  # (n_runs + 1,) where each run starts, and the last one ends
    thrown: np.ndarray  # (n_pitches,) the column of the class thrown; -1 for a new class
    expected: np.ndarray  # (n_pitches, n_classes) his mix in that count, to that side


@dataclass(frozen=True)
class Block:
    fits: np.ndarray  # (n_fits,) rows of the sample's fits
    classes: np.ndarray  # (n_fits, n_classes) the class of each column
    history: Runs
    test: Runs
    fit: np.ndarray  # (n_test,) each test pitch's row of `classes`
    pitches: np.ndarray  # (n_test,) each test pitch's place among the sample's test pitches
    side_mix: np.ndarray  # (n_test, n_classes) his mix to that side
    overall_mix: np.ndarray  # (n_test, n_classes)


def block_fits(sample: Sample, folds: np.ndarray) -> Iterator[np.ndarray]:
    """Split the sample's fits into the groups that make blocks, each within one fold."""
    kinds = np.c_[folds, sample.known_classes("pooled").sum(axis=1)]
    for kind in np.unique(kinds, axis=0):
        fits = np.flatnonzero((kinds == kind).all(axis=1))
        yield from (fits[part] for part in slices(len(fits), FITS_AT_ONCE))


def make_block(sample: Sample, fits: np.ndarray) -> Block:
    """Lay out some fits. The expected mix is the `adaptive` table, before it adapts to the day."""
    known = sample.counts[0][fits] > 0
    classes = known.nonzero()[1].reshape(len(fits), -1)
    columns = np.where(known, known.cumsum(axis=1) - 1, -1).astype(np.int8)
    sides, counts = sample.array("stand"), sample.array("count")

    def lay_out(bounds: np.ndarray) -> tuple[np.ndarray, ...]:
        rows, fit, starts = expand(*bounds.T)
        cells = (fit * N_SIDES + sides[rows]) * N_COUNTS + counts[rows]
        return rows, fit, starts, columns[fit, sample.classes[rows]], cells

    past_rows, _, past_starts, past_thrown, past_cells = lay_out(sample.windows[fits, :2])
    rows, fit, starts, thrown, cells = lay_out(sample.windows[fits, 2:])

    shape = (len(fits), N_SIDES, N_COUNTS, classes.shape[1])
    by_cell = np.bincount(past_cells * shape[-1] + past_thrown, minlength=np.prod(shape))
    by_cell = by_cell.reshape(shape)
    overall = shrink(by_cell.sum(axis=(1, 2), keepdims=True) + 1, 0, 0)
    by_side = shrink(by_cell.sum(axis=2, keepdims=True), overall, SIDE_ALPHA)
    table = shrink(by_cell, by_side, ALPHAS["adaptive"]).reshape(-1, shape[-1]).astype(np.float32)
    first_pitches = sample.test_rows[1].searchsorted(fits)
    return Block(
        fits,
        classes,
        history=Runs(past_rows, past_starts, past_thrown, table.take(past_cells, axis=0)),
        test=Runs(rows, starts, thrown, table.take(cells, axis=0)),
        fit=fit,
        pitches=first_pitches[fit] + np.arange(len(fit)) - starts[fit],
        side_mix=by_side[fit, sides[rows], 0].astype(np.float32),
        overall_mix=overall[fit, 0, 0].astype(np.float32),
    )
