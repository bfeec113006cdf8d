"""How well a model foretells pitches, and where its gain over the baseline comes from."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from deception_assets.validation.figures import Estimate, Figure, by_role, ratio
from deception_assets.validation.sections import PREDICTORS

FEWEST_IN_BIN = 100
N = pl.col("n_pitches_test")


def gain(outings: pl.DataFrame, worse: str = "base", better: str = "model") -> Estimate | None:
    """The surprise that `better` saves, as a share of `worse`'s."""
    return ratio(outings, pl.col(worse) - pl.col(better), pl.col(worse))


def log_loss(outings: pl.DataFrame, baseline: str) -> Iterator[Figure]:
    predictors = PREDICTORS | {"base": f"{baseline} baseline"}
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


def calibration(outings: pl.DataFrame) -> Iterator[Figure]:
    """Every probability that the model gave, in bins, against how often the class came."""
    n, given, came = (
        outings[f"bin_{name}"].to_numpy().sum(axis=0, dtype=float)
        for name in ("n", "given", "came")
    )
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
