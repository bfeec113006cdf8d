"""The shape that a pitcher would likely get on a pitch that he doesn't throw.

A pitcher's slot and the mean shapes of all eight `TYPES` are taken as one draw from a multivariate
normal, of which only the pitches that he throws are seen. EM fits it, and a new pitch is its mean
given what is seen. Being linear, it carries over to arms slower than any that it learnt on.
"""

from typing import NamedTuple, TypedDict

import numpy as np
import polars as pl

from deception_assets.grades import inputs
from deception_assets.numerics.rounding import rounded

TYPES = ("FF", "SI", "FC", "SL", "ST", "CU", "CH", "FS")
KIN = {"FT": "SI", "KC": "CU"}  # other names for the same pitches
NEAREST = {"SV": "ST", "CS": "CU", "FO": "FS", "SC": "CH"}  # to each type too rare to learn
SLOT = ("release_side", "release_height", "extension", "arm_angle")
WIDTH = len(inputs.SHAPE)

FEWEST_PITCHES, FEWEST_OF_TYPE = 100, 10  # in a season that is learnt from, and behind a mean shape
SLOWEST = 80  # mph; a season with nothing harder is a position player's
ITERATIONS, PRIOR_SEASONS = 40, 5  # the prior has no correlations, which keeps rare pairs tame
# The standard deviations of `inputs.SHAPE`: of one pitch, and of a mean from season to season.
PITCH_SD, SEASON_SD = np.array([1.2, 2.8, 2.8]), np.array([0.7, 1.4, 1.4])
# A pitch is added when he goes from under 5 of it, in a season of 300 pitches, to 50 in the next.
ADDED_FROM, ADDED_SEASON, ADDED_TO = 5, 300, 50
PRIOR_ADDITIONS = 20  # the weight of "a new pitch is like an old one"


class ShapeModel(TypedDict):
    mean: list[float]  # each type's `inputs.SHAPE`, and then `SLOT`
    covariance: list[list[float]]
    offsets: list[list[float]]  # by type: how a pitch's first season differs from the usual one


class Arsenal(NamedTuple):
    values: np.ndarray  # laid out as `ShapeModel.mean`, with NaN for what he lacks
    counts: np.ndarray  # of each of `TYPES`
    total: int  # pitches of any type

    def shape(self, pitch_type: str) -> np.ndarray:
        return self.values[_place(pitch_type)]


def arsenal_of(shapes: pl.DataFrame) -> Arsenal:
    """Lay out one arm's rows, which have `pitch_type`, `n`, `inputs.SHAPE` and `SLOT`."""
    codes = np.array([KIN.get(code, code) for code in shapes["pitch_type"]])
    n, measures = shapes["n"].to_numpy(), shapes.select(*inputs.SHAPE, *SLOT).to_numpy()
    weights = (codes == np.array(TYPES)[:, None]) * n
    known = ~np.isnan(measures)
    with np.errstate(invalid="ignore"):
        by_type = weights @ np.nan_to_num(measures) / (weights @ known)
        overall = n @ np.nan_to_num(measures) / (n @ known)
    return Arsenal(np.append(by_type[:, :WIDTH], overall[WIDTH:]), weights.sum(1), int(n.sum()))


def additions(seasons: dict[tuple[int, int], Arsenal]) -> list[tuple[tuple[int, int], str]]:
    """List the pitches that were added, each with the pitcher and the season before it."""
    return [
        ((pitcher, season), code)
        for (pitcher, season), before in seasons.items()
        if before.total >= ADDED_SEASON and (after := seasons.get((pitcher, season + 1)))
        for code, was, now in zip(TYPES, before.counts, after.counts, strict=True)
        if was < ADDED_FROM and now >= ADDED_TO
    ]


def fit_shapes(seasons: dict[tuple[int, int], Arsenal]) -> ShapeModel:
    """Learn from pitchers' seasons, which are keyed by his id and the year."""
    rows = [
        np.where(_per_value(his.counts, FEWEST_OF_TYPE) >= FEWEST_OF_TYPE, his.values, np.nan)
        for his in seasons.values()
        if his.total >= FEWEST_PITCHES and (his.values[: -len(SLOT) : WIDTH] > SLOWEST).any()
    ]
    mean, covariance = _fit_normal(np.array(rows))
    model: ShapeModel = {
        "mean": rounded(mean, 4),
        "covariance": rounded(covariance, 4),
        "offsets": np.zeros((len(TYPES), WIDTH)).tolist(),
    }
    misses: dict[str, list[np.ndarray]] = {code: [np.zeros(WIDTH)] for code in TYPES}
    for (pitcher, season), code in additions(seasons):
        expected, _ = likely_shape(model, seasons[pitcher, season], code)
        misses[code].append(seasons[pitcher, season + 1].shape(code) - expected)
    offsets = [sum(found) / (len(found) - 1 + PRIOR_ADDITIONS) for found in misses.values()]
    model["offsets"] = rounded(np.array(offsets), 3)
    return model


def likely_shape(model: ShapeModel, his: Arsenal, pitch_type: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean, shape (3,), and covariance, (3, 3), of `inputs.SHAPE` for a new pitch."""
    mean, covariance = np.array(model["mean"]), np.array(model["covariance"])
    new, seen = _place(pitch_type), ~np.isnan(his.values)
    seen[new] = False
    variances = SEASON_SD**2 + PITCH_SD**2 / his.counts.clip(1)[:, None]
    noise = np.diag(np.append(variances, np.zeros(len(SLOT))))
    slopes = np.linalg.solve((covariance + noise)[seen][:, seen], covariance[seen, new])
    offset = model["offsets"][new.start // WIDTH]
    return (
        mean[new] + offset + (his.values - mean)[seen] @ slopes,
        covariance[new, new] - covariance[new, seen] @ slopes,
    )


def _place(pitch_type: str) -> slice:
    start = WIDTH * TYPES.index((KIN | NEAREST).get(pitch_type, pitch_type))
    return slice(start, start + WIDTH)


def _per_value(counts: np.ndarray, for_slot: int) -> np.ndarray:
    return np.append(counts.repeat(WIDTH), np.full(len(SLOT), for_slot))


def _fit_normal(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fit a multivariate normal by EM, to rows in which NaN marks what is missing."""
    mean, prior = np.nanmean(rows, 0), np.diag(np.nanvar(rows, 0))
    covariance = prior
    patterns, pattern_of = np.unique(~np.isnan(rows), axis=0, return_inverse=True)
    for _ in range(ITERATIONS):
        filled, unexplained = rows.copy(), np.zeros_like(prior)
        for number, seen in enumerate(patterns):
            at, cross = pattern_of == number, covariance[seen][:, ~seen]
            slopes = np.linalg.solve(covariance[seen][:, seen], cross)
            filled[np.ix_(at, ~seen)] = mean[~seen] + (rows[at] - mean)[:, seen] @ slopes
            unseen = np.ix_(~seen, ~seen)
            unexplained[unseen] += at.sum() * (covariance[unseen] - cross.T @ slopes)
        mean = filled.mean(0)
        scatter = (filled - mean).T @ (filled - mean) + unexplained
        covariance = (scatter + PRIOR_SEASONS * prior) / (len(rows) + PRIOR_SEASONS)
    return mean, covariance
