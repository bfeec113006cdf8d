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


def has_league_model(outings: pl.DataFrame) -> bool:
    return bool((outings["own"] - outings["model"]).abs().gt(1e-3).any())


def log_loss(outings: pl.DataFrame, group: str, baseline: str) -> Iterator[Figure]:
    predictors = PREDICTORS | {"base": f"{baseline} baseline"}
    predictors.pop(baseline, None)  # it is there as `base`
    if not has_league_model(outings):
        predictors.pop("matched", None)
        del predictors["own"]
    for name, subject in predictors.items():
        yield Figure("log_loss", group, subject, "nats", ratio(outings, pl.col(name), N))
        if name != "model":
            yield Figure("log_loss", group, subject, "model_gain", gain(outings, name))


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
    """Part the gain over `adaptive` into what the matched baseline gains, and the rest."""
    adaptive, matched, model = map(pl.col, ("adaptive", "matched", "model"))
    parts = {"change of mix": adaptive - matched, "situation and sequence": matched - model}
    for group, rows in by_role(outings) if has_league_model(outings) else ():
        for subject, saved in parts.items():
            yield Figure("gain", group, subject, "model_gain", ratio(rows, saved, adaptive))
