"""How well a model foretells pitches, and where its gain over the baseline comes from."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from deception_assets.pitches import exact
from deception_assets.pitches.vocabulary import CLASSES
from deception_assets.unpredictability.scales import OUTING
from deception_assets.validation.figures import Estimate, Figure, by_role, ratio
from deception_assets.validation.sections import BINS

FEWEST_IN_BIN = 100
RECENT = 40  # pitches to one side that make up a mix
N = pl.col("n_pitches_test")


def outing_totals(scores: pl.DataFrame) -> pl.DataFrame:
    """Each outing's summed surprises, and those of its pitches that both models scored."""
    names = ("prior", "base", "own", "model")
    both = pl.col("both_scored")
    return (
        scores.with_columns(surp_mix=_surprise_given_the_mix(scores))
        .group_by(OUTING)
        .agg(
            *(exact.total(f"surp_{name}").alias(name) for name in (*names, "mix")),
            *(exact.total(pl.col(f"surp_{name}") * both).alias(f"both_{name}") for name in names),
            both_n=both.sum(),
        )
    )


def gain(outings: pl.DataFrame, worse: str = "base", better: str = "model") -> Estimate | None:
    """The surprise that `better` saves, as a share of `worse`'s."""
    return ratio(outings, pl.col(worse) - pl.col(better), pl.col(worse))


def log_loss(outings: pl.DataFrame, baseline: str) -> Iterator[Figure]:
    predictors = {
        "prior": "prior",
        "base": f"{baseline} baseline",
        "own": "pitcher's logit",
        "model": "model",
    }
    if (outings["own"] - outings["model"]).abs().lt(1e-4).all():  # it has no league layer
        del predictors["own"]
    shared = outings.filter(pl.col("both_n") > 0).with_columns(
        *(pl.col(f"both_{name}").alias(name) for name in predictors), n_pitches_test="both_n"
    )
    for group, rows in (*by_role(outings), ("scored by both", shared)):
        for name, subject in predictors.items():
            yield Figure("log_loss", group, subject, "nats", ratio(rows, pl.col(name), N))
            if name != "model":
                yield Figure("log_loss", group, subject, "model_gain", gain(rows, name))


def calibration(scores: pl.DataFrame) -> Iterator[Figure]:
    """Every probability that the model gave, in bins, against how often the class came."""
    n, given, came = np.zeros((3, BINS))
    for name in CLASSES:
        known = scores.select(p=f"p_{name}", came=pl.col("pitch_class") == name).drop_nulls()
        p = known["p"].to_numpy()
        bins = (p * BINS).astype(np.int64).clip(max=BINS - 1)
        n += np.bincount(bins, minlength=BINS)
        given += np.bincount(bins, p, BINS)
        came += np.bincount(bins[known["came"].to_numpy()], minlength=BINS)
    for at in np.flatnonzero(n >= FEWEST_IN_BIN):
        observed = Estimate(came[at] / n[at], None, None, int(n[at]))
        yield Figure("calibration", "all", "model", "observed", observed, given[at] / n[at])
    if n.sum() >= FEWEST_IN_BIN:
        error = Estimate(np.abs(given - came).sum() / n.sum(), None, None, int(n.sum()))
        yield Figure("calibration", "all", "model", "mean_error", error)


def sources_of_gain(outings: pl.DataFrame) -> Iterator[Figure]:
    base, mix, model = pl.col("base"), pl.col("mix"), pl.col("model")
    parts = {"change of mix": base - mix, "situation and sequence": mix - model}
    for group, rows in by_role(outings):
        for subject, saved in parts.items():
            yield Figure("gain", group, subject, "model_gain", ratio(rows, saved, base))


def _surprise_given_the_mix(scores: pl.DataFrame) -> np.ndarray:
    """The baseline's surprise, once it is told how far the model's mix has lately been from it.

    Only earlier pitches to the same side count: what the model says later has seen this pitch.
    `scores` is in order of pitcher, side and time.
    """
    run = scores.select(pl.struct("pitcher_id", "stand").rle_id()).to_series().to_numpy()
    row = np.arange(scores.height)
    window = np.maximum(row - RECENT, np.searchsorted(run, run))
    total, thrown = np.zeros((2, scores.height))
    for name in CLASSES:
        known = scores[f"p_{name}"].is_not_null().to_numpy()
        if not known.any():
            continue
        rows = np.flatnonzero(known)
        first = (known.cumsum() - known)[window[rows]]
        model, base = (scores[f"{of}_{name}"].drop_nulls().to_numpy() for of in ("p", "base"))
        told = base * _lately(model, first) / _lately(base, first)
        total[rows] += told
        thrown[rows] += told * (scores["pitch_class"] == name).to_numpy()[rows]
    return np.log(total / thrown)


def _lately(chances: np.ndarray, first: np.ndarray) -> np.ndarray:
    """The sum from `first` up to each pitch, and a little more, so that no pitches give a 1."""
    before = chances.cumsum(dtype=np.float64) - chances
    return before - before[first] + 0.5
