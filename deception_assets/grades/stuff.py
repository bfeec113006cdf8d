"""Stuff in runs: what a pitch saves beyond its location, from its speed, movement and release.

It is a kernel ridge regression, with Nyström's approximation. Runs are a noisy target and a
season has only some 800 pitchers, so this smooth surface carries over to new ones better than
trees do.
"""

import math
from typing import TypedDict

import numpy as np
import polars as pl

from deception_assets.grades import features
from deception_assets.grades.network import Scaler, fit_scaler, standardize
from deception_assets.numerics import exact
from deception_assets.numerics.rounding import rounded
from deception_assets.numerics.threads import in_threads

# How much a standard deviation of each feature counts in the distance between two pitches. At 0,
# it has only a linear term.
RELEVANCE = {
    "speed": 0.44, "arm_side_break": 0.44, "vertical_break": 0.44, "speed_gap": 0.2,
    "arm_side_gap": 0.2, "vertical_gap": 0.2, "flatness": 0.2, "release_height": 0.2,
    "seam_break": 0.18, "break_along_arm": 0.18, "break_across_arm": 0.18, "spin_rate": 0.15,
    "release_side": 0.15, "arm_angle": 0.15, "same_side": 0.15, "extension": 0.09,
    # Left-handers get more from the same pitch, since batters see fewer of them.
    "left_handed": 0.0,
}  # fmt: skip
FEATURES = tuple(RELEVANCE)
LANDMARKS = 500
CELLS_A_LANDMARK = 25  # at least, since a small season can support little detail
PENALTY = 9.0
LINEAR_SCALE = 0.2  # of the plain z-scores, which carry a trend on past the last landmark
INTERCEPT_SCALE = 30.0  # large, so that it is barely penalized
# The rows of the regression, whose means are as telling as their pitches and far fewer.
CELL = ("pitcher_id", "pitch_type", "same_side", "game_date")
FULL_CELL = 30  # pitches; a cell's weight levels off, since they share a pitcher and a day
FOLDS = 10  # of pitchers, by the last digit of their ids
GRID = 2.0**-8  # on it, sums of products are exact, so no row depends on the rows beside it
BLOCK = 256  # rows, so that the kernel stays in the cache
# The slowest fastball that the majors show, in mph. It is slower by `SIDEARM_SLOWER` for each foot
# by which the release is under `SIDEARM_HEIGHT`.
SLOWEST, SIDEARM_HEIGHT, SIDEARM_SLOWER = 86, 4.5, 1.2
# By how much his fastball is slower still. Down there the kernel would drift back up to its mean.
SHORTFALL = (
    SLOWEST
    - SIDEARM_SLOWER * (SIDEARM_HEIGHT - pl.col("release_height")).clip(0)
    - features.DERIVED["fastball_speed"]
).clip(0)


class Stuff(TypedDict):
    scaler: Scaler
    landmarks: list[list[float]]
    # For each fold left out: a weight for each landmark, one for each feature, and the intercept.
    coefficients: list[list[float]]


def fit_stuff(rows: pl.DataFrame, target: np.ndarray, seed: int) -> Stuff:
    """Learn `target`, which has shape (pitches,), from imputed inputs."""
    from scipy.linalg import block_diag
    from sklearn.kernel_approximation import Nystroem
    from sklearn.linear_model import Ridge
    from sklearn.metrics.pairwise import rbf_kernel

    train = features.derive(rows, FEATURES)
    scaler = fit_scaler(train)
    means = (exact.mean(name) for name in (*FEATURES, "target") if name not in CELL)
    cells = (
        train.with_columns(*rows["pitcher_id", "pitch_type", "game_date"], target=target)
        .group_by(CELL)
        .agg(*means, n=pl.len())
        .sort(CELL)
    )
    z = standardize(scaler, cells.select(FEATURES).cast(pl.Float32))
    points = _points(z).astype(float)
    random = np.random.RandomState(seed)
    size = min(LANDMARKS, math.ceil(len(z) / CELLS_A_LANDMARK))
    nystroem = Nystroem(gamma=0.5, n_components=size, random_state=random)
    landmarks = nystroem.fit(points).components_
    # Ridge sees the design times this, which sets how hard each part is penalized.
    basis = block_diag(
        nystroem.normalization_.T, LINEAR_SCALE * np.eye(z.shape[1]), INTERCEPT_SCALE
    )

    def condensed(fold: int) -> np.ndarray:
        """Give a few hundred rows with the same sums of squares as all of a fold's cells."""
        inside = cells["pitcher_id"].to_numpy() % FOLDS == fold
        n, runs = cells.filter(inside).select("n", "target").to_numpy().T
        if not len(n):
            return np.empty((0, len(basis) + 1))
        kernel = rbf_kernel(points[inside], landmarks, gamma=0.5)
        table = np.column_stack([kernel, z[inside], np.ones(len(n)), runs])
        table *= np.sqrt(n / (1 + n / FULL_CELL))[:, None]
        variances, directions = np.linalg.eigh(table.T @ table)
        few = (directions * np.sqrt(variances.clip(0))).T
        return np.column_stack([few[:, :-1] @ basis, few[:, -1]])

    by_fold = in_threads(condensed, range(FOLDS))

    def without(left_out: int) -> np.ndarray:
        kept = np.vstack([part for fold, part in enumerate(by_fold) if fold != left_out])
        return basis @ Ridge(PENALTY, fit_intercept=False).fit(kept[:, :-1], kept[:, -1]).coef_

    coefficients = rounded(np.array(in_threads(without, range(FOLDS))), 9)
    return {"scaler": scaler, "landmarks": landmarks.tolist(), "coefficients": coefficients}


def predict_stuff(model: Stuff, rows: pl.DataFrame, in_calibration: pl.Series) -> np.ndarray:
    """Return the runs that each row of imputed inputs saves, with shape (pitches,).

    A pitch that is `in_calibration` is scored without its pitcher's fold, and any other by the
    mean of the folds.
    """
    z = standardize(model["scaler"], features.derive(rows, FEATURES))
    points, landmarks = _points(z), np.array(model["landmarks"], np.float32)
    by_fold = np.array(model["coefficients"])
    weights = np.vstack([by_fold, by_fold.mean(0)]).astype(np.float32)
    fold = np.where(in_calibration, rows["pitcher_id"].to_numpy() % FOLDS, FOLDS)
    size, lengths = len(landmarks), (landmarks * landmarks).sum(1) / 2
    runs = (z * weights[fold, size:-1]).sum(1, dtype=float) + weights[fold, -1]
    for start in range(0, len(z), BLOCK):
        block = slice(start, start + BLOCK)
        kernel = points[block] @ landmarks.T
        kernel -= lengths
        kernel -= (points[block] ** 2).sum(1, keepdims=True) / 2
        np.exp(kernel, out=kernel)
        kernel *= weights[fold[block], :size]
        runs[block] += kernel.sum(1)
    return runs


def _points(z: np.ndarray) -> np.ndarray:
    return (z * np.array(list(RELEVANCE.values()), np.float32) / GRID).round() * GRID
