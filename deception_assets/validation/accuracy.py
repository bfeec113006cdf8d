"""How well a model predicts pitches, and where its gain over the baseline comes from."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from deception_assets.forecast.accuracy import Estimate
from deception_assets.unpredictability.pooling import N_PITCHES
from deception_assets.validation.figures import Figure, by_role, ratio
from deception_assets.validation.sections import PREDICTORS

FEWEST_IN_BIN = 100


def gain(outings: pl.DataFrame, worse: str = "base", better: str = "model") -> Estimate | None:
    """Return the share of the predictor `worse`'s log loss that the predictor `better` saves."""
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
        yield Figure("log_loss", group, subject, "nats", ratio(outings, pl.col(name), N_PITCHES))
        if name != "model":
            yield Figure("log_loss", group, subject, "model_gain", gain(outings, name))


def calibration(outings: pl.DataFrame) -> Iterator[Figure]:
    """Yield the calibration curve: binned probabilities against how often the class was thrown."""
    n, predicted, thrown = (
        outings[f"bin_{name}"].to_numpy().sum(axis=0, dtype=float)
        for name in ("n", "given", "came")
    )
    for at in np.flatnonzero(n >= FEWEST_IN_BIN):
        observed = Estimate(thrown[at] / n[at], None, None, int(n[at]))
        yield Figure("calibration", "all", "model", "observed", observed, predicted[at] / n[at])
    if n.sum() >= FEWEST_IN_BIN:
        error = Estimate(np.abs(predicted - thrown).sum() / n.sum(), None, None, int(n.sum()))
        yield Figure("calibration", "all", "model", "mean_error", error)


def sources_of_gain(outings: pl.DataFrame) -> Iterator[Figure]:
    """Split the gain over `adaptive` into what the matched baseline gains, and the rest."""
    adaptive, matched, model = map(pl.col, ("adaptive", "matched", "model"))
    parts = {"change of mix": adaptive - matched, "situation and sequence": matched - model}
    if not has_league_model(outings):
        return
    for group, rows in by_role(outings):
        for subject, saved in parts.items():
            yield Figure("gain", group, subject, "model_gain", ratio(rows, saved, adaptive))
