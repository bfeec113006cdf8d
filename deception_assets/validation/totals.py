"""What validation needs from single pitches, summed by outing so that a night adds only its own."""

from datetime import date, timedelta

import numpy as np
import polars as pl

from deception_assets.pitches import exact
from deception_assets.pitches.schema import PITCH_KEY
from deception_assets.pitches.vocabulary import CLASSES, REGULAR
from deception_assets.unpredictability.scales import OUTING
from deception_assets.validation.sections import BINS, PREDICTORS

# A recent mix is that of his last pitches to one side, as far as they are this fresh.
RECENT, LOOK_BACK = 20, timedelta(14)


def outing_totals(
    scores: pl.LazyFrame, rival: pl.LazyFrame, features: pl.LazyFrame, since: date
) -> pl.DataFrame:
    """A row for each regular-season outing in `scores`, from `since` on."""
    new, both = pl.col("game_date") >= since, pl.col("both_scored")
    recent = pl.col("game_date") >= max(since, date.min + LOOK_BACK) - LOOK_BACK
    sides = features.filter(recent).select(*PITCH_KEY, "stand")
    shared = rival.filter(new).select(*PITCH_KEY, both_scored=True)
    pitches = (
        scores.filter(recent, game_type=REGULAR)
        .join(sides, on=PITCH_KEY, maintain_order="left")
        .join(shared, on=PITCH_KEY, how="left", maintain_order="left")
        .sort("pitcher_id", "stand", maintain_order=True)
        .collect()
    )
    pitches = pitches.with_columns(surp_mix=_surprise_given_the_mix(pitches)).filter(new)
    totals = pitches.group_by(OUTING).agg(
        *(exact.total(f"surp_{name}").alias(name) for name in (*PREDICTORS, "mix")),
        *(exact.total(pl.col(f"surp_{name}") * both).alias(f"both_{name}") for name in PREDICTORS),
        both_n=both.sum(),
    )
    numbered = pitches.select(OUTING).join(
        totals.select(OUTING).with_row_index(), on=OUTING, maintain_order="left"
    )
    return totals.hstack(_bins(pitches, numbered["index"].to_numpy(), totals.height))


def _bins(pitches: pl.DataFrame, outing: np.ndarray, outings: int) -> pl.DataFrame:
    """By outing and bin: the probabilities given, their sum, and how many of them came true."""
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


def _surprise_given_the_mix(pitches: pl.DataFrame) -> np.ndarray:
    """The baseline's surprise, once it is told how far the model's mix has lately been from it.

    Only earlier pitches to the same side count: what the model says later has seen this pitch.
    `pitches` is in order of pitcher, side and time.
    """
    run = pl.struct("pitcher_id", "stand").rle_id().cast(pl.Int64)
    when = pitches.select(run * 2**20 + pl.col("game_date").cast(pl.Int64)).to_series().to_numpy()
    fresh = np.searchsorted(when, when - LOOK_BACK.days)
    window = np.maximum(np.arange(pitches.height) - RECENT, fresh)
    total, thrown = np.zeros((2, pitches.height))
    for name in CLASSES:
        known = pitches[f"p_{name}"].is_not_null().to_numpy()
        rows = np.flatnonzero(known)
        first = (known.cumsum() - known)[window[rows]]
        model, base = (pitches[f"{of}_{name}"].drop_nulls().to_numpy() for of in ("p", "base"))
        told = base * _lately(model, first) / _lately(base, first)
        total[rows] += told
        thrown[rows] += told * (pitches["pitch_class"] == name).to_numpy()[rows]
    return np.log(total / thrown)


def _lately(chances: np.ndarray, first: np.ndarray) -> np.ndarray:
    """The sum from `first` up to each pitch, and a little more, so that no pitches give a 1."""
    units = (chances * exact.GRID).astype(np.int64)  # so that other pitchers move no last bit
    before = units.cumsum() - units
    return (before - before[first]) / exact.GRID + 0.5
