"""What a batter could guess from the count and his side alone."""

import numpy as np
import polars as pl
from numba import njit

from deception_assets.numerics.threads import in_threads
from deception_assets.settings import Settings
from deception_assets.unpredictability.sample import FIT_KEY, Sample, class_array, class_columns

# An alpha is the weight of a prior, in pitches.
ALPHAS = {"conditional": 5.0, "hybrid": 5.0, "adaptive": 25.0}  # for the kinds not in use
HYBRID_CELL = 5  # the fewest pitches in a cell that `hybrid` will use
SIDE_ALPHA = 5
TODAY_ALPHA = 5
ANY_CELL = "all"


def baseline_tables(sample: Sample, settings: Settings) -> pl.DataFrame:
    """Return each kind's probabilities, for each fit and each cell that came up in its test."""
    rows, fit = sample.test_rows
    test_cells = _cells(sample.pitches[rows], settings).with_columns(fit=fit, row=rows)
    test_cells = test_cells.unique(["fit", "cell"], keep="first", maintain_order=True)
    fit, rows = test_cells["fit"].to_numpy(), test_cells["row"].to_numpy()
    alpha = ALPHAS | {settings.baseline_type: settings.baseline_alpha}

    def count(keys: list[pl.Expr]) -> np.ndarray:
        codes = sample.pitches.select(pl.struct(pl.lit(0), *keys).rank("dense")).to_series()
        counts = np.zeros((len(rows), priors.shape[1]), np.int32)
        codes = codes.extend_constant(1, sample.pitches.height - len(codes))
        _count_matching(codes.to_numpy(), sample.classes, sample.windows, fit, rows, counts)
        return counts

    priors = np.where(sample.known_classes(settings.model), sample.prior(settings.model), np.nan)
    cell, to_side = in_threads(count, (_keys(settings), [pl.col("stand")]))
    prior = priors[fit]
    side = shrink(to_side, prior, SIDE_ALPHA)
    enough = cell.sum(axis=1, keepdims=True) >= HYBRID_CELL
    by_kind = {
        "conditional": shrink(cell, prior, alpha["conditional"]),
        "hybrid": np.where(enough, shrink(cell, prior, alpha["hybrid"]), prior),
        "adaptive": shrink(cell, side, alpha["adaptive"]),
    }
    fits = sample.fits.select(FIT_KEY)
    marginal = fits.with_columns(cell=pl.lit(ANY_CELL), n_history=sample.counts[0].sum(axis=1))
    cells = fits[fit].with_columns(test_cells["cell"], n_history=cell.sum(axis=1))
    parts = [("marginal", marginal, priors), *((k, cells, v) for k, v in by_kind.items())]
    return pl.concat(
        keys.with_columns(kind=pl.lit(kind)).hstack(class_columns(probabilities))
        for kind, keys, probabilities in parts
    )


def baseline_probabilities(
    sample: Sample, tables: pl.LazyFrame, kind: str, settings: Settings
) -> np.ndarray:
    """Return one kind of baseline's probabilities, with shape (n_test_pitches, n_classes)."""
    rows, fit = sample.test_rows
    table = sample.with_fit_numbers(tables.filter(kind=kind).collect())
    tested = sample.pitches[rows]
    cells = _cells(tested, settings).with_columns(fit=pl.Series(fit, dtype=pl.UInt32))
    on = ["fit"] if kind == "marginal" else ["fit", "cell"]
    places = table.select(on).with_row_index()
    place = cells.join(places, on=on, how="left", maintain_order="left")["index"].to_numpy()
    probabilities = np.nan_to_num(class_array(table))[place]
    if kind == "adaptive":
        outing = tested.select(pl.struct(FIT_KEY).rle_id()).to_series().to_numpy()
        _adapt_to_outing(probabilities, outing, sample.array("stand")[rows], sample.classes[rows])
    return probabilities


def shrink(counts: np.ndarray, toward: np.ndarray | float, weight: float) -> np.ndarray:
    """Turn `counts` (classes on the last axis) into shares, with a Dirichlet prior.

    The prior has the mean `toward`, and weighs as much as `weight` pitches.
    """
    return (counts + weight * toward) / (counts.sum(axis=-1, keepdims=True) + weight)


def _keys(settings: Settings) -> list[pl.Expr]:
    # A batter's rate takes countless values, so it is cut into steps of five points.
    return [
        (pl.col(key) * 20).round() / 20 if key.endswith("_pct") else pl.col(key)
        for key in dict.fromkeys(settings.baseline_keys)
    ]


def _cells(pitches: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Name each pitch's cell. The name includes the batter's side, which `adaptive` needs."""
    side = [] if "stand" in settings.baseline_keys else [pl.col("stand")]
    parts = (key.cast(pl.String).fill_null("unknown") for key in [*_keys(settings), *side])
    return pitches.select(cell=pl.concat_str(parts, separator=" "))


@njit(cache=True, nogil=True)
def _count_matching(
    codes: np.ndarray, classes: np.ndarray, windows: np.ndarray, fits: np.ndarray,
    rows: np.ndarray, counts: np.ndarray,
) -> None:  # fmt: skip
    """For each of `rows`, count by class the pitches of its fit's history that share its code."""
    for n in range(len(rows)):
        for i in range(windows[fits[n], 0], windows[fits[n], 1]):
            if codes[i] == codes[rows[n]]:
                counts[n, classes[i]] += 1


@njit(cache=True, nogil=True)
def _adapt_to_outing(
    probabilities: np.ndarray, outing: np.ndarray, side: np.ndarray, thrown: np.ndarray
) -> None:
    """Scale each row by observed over expected use so far that day, against that side."""
    n_classes = probabilities.shape[1]
    used, expected, tilted = np.zeros((2, n_classes)), np.zeros((2, n_classes)), np.zeros(n_classes)
    for i in range(len(probabilities)):
        if i and outing[i] != outing[i - 1]:
            used.fill(0)
            expected.fill(0)
        s, scale = side[i], 0.0
        for k in range(n_classes):
            tilted[k] = (
                probabilities[i, k] * (used[s, k] + TODAY_ALPHA) / (expected[s, k] + TODAY_ALPHA)
            )
            scale += tilted[k]
            expected[s, k] += probabilities[i, k]
        for k in range(n_classes):
            probabilities[i, k] = tilted[k] / scale
        used[s, thrown[i]] += 1
