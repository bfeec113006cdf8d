"""What validation needs from single pitches, summed by outing so that a night adds only its own."""

import numpy as np
import polars as pl

from deception_assets.numerics import exact
from deception_assets.pitches.vocabulary import CLASSES, REGULAR
from deception_assets.unpredictability.pooling import OUTING
from deception_assets.validation.sections import BINS, PREDICTORS


def outing_totals(scores: pl.LazyFrame) -> pl.DataFrame:
    """Return a row for each regular-season outing in `scores`."""
    pitches = scores.filter(game_type=REGULAR).drop("^base_.*$").collect()
    totals = summed_surprises(pitches).drop("n_pitches_test")
    numbered = pitches.select(OUTING).join(
        totals.select(OUTING).with_row_index(), on=OUTING, maintain_order="left"
    )
    return totals.hstack(_bins(pitches, numbered["index"].to_numpy(), totals.height))


def summed_surprises(pitches: pl.DataFrame) -> pl.DataFrame:
    """Add up each predictor's surprise by outing."""
    sums = (exact.total(f"surp_{name}").alias(name) for name in PREDICTORS)
    return pitches.group_by(OUTING).agg(*sums, n_pitches_test=pl.len()).sort(OUTING)


def _bins(pitches: pl.DataFrame, outing: np.ndarray, outings: int) -> pl.DataFrame:
    """Count, by outing and bin, the probabilities, their sum, and the classes that were thrown."""
    size = outings * BINS
    n, given, came = np.zeros((3, size))
    for name in CLASSES:
        known = pitches[f"p_{name}"].is_not_null().to_numpy()
        p = pitches[f"p_{name}"].drop_nulls().to_numpy()
        bins = outing[known] * BINS + (p * BINS).astype(np.int64).clip(max=BINS - 1)
        n += np.bincount(bins, minlength=size)
        given += np.bincount(bins, p, size)
        came += np.bincount(bins, (pitches["pitch_class"] == name).to_numpy()[known], size)
    columns = {"bin_n": n, "bin_given": given, "bin_came": came}
    return pl.DataFrame(
        pl.Series(name, values.reshape(outings, BINS)) for name, values in columns.items()
    )
