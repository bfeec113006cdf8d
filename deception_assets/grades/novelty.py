"""How far a pitch is from those that the stuff model learnt on, and what that costs its grade.

A model's guess far from its data can be anything. So the further a pitch is, the less it keeps of
whatever lead it has over the usual pitch of its kind. A low grade stands: nobody throws a 75 mph
fastball in MLB because it is bad.
"""

from typing import TypedDict

import numpy as np
import polars as pl

from deception_assets.grades import inputs, terms
from deception_assets.grades.stuff import Stuff, predict_stuff
from deception_assets.numerics import exact
from deception_assets.numerics.rounding import rounded

# A difference of this much in one input is a distance of 1.
STEPS = {
    "speed": 2.5, "vertical_break": 3.0, "arm_side_break": 3.0, "speed_gap": 2.0,
    "vertical_gap": 5.0, "arm_side_gap": 5.0, "release_height": 0.8, "extension": 0.8,
    "spin_rate": 500.0,
}  # fmt: skip
FEWEST_PITCHES = 100  # of one pitcher's type, for the model to have learnt what it is worth
FALL = 4  # the power of the distance by which a lead falls away, once a pitch is unusual
GRID = 2.0**-4  # on it, sums of products are exact, so no row depends on the rows beside it
FARTHEST = 60  # steps in one input; beyond that the sums would not be exact
BLOCK = 2048


class Known(TypedDict):
    """The pitches of one kind that the model learnt on."""

    centre: list[float]  # of `STEPS`
    points: list[list[float]]  # each pitcher's mean, in steps from the centre
    runs: float  # the mean that the model gives those shapes
    per_mph: float  # and what they lose with 1 mph less on all his pitches


def fit_known(rows: pl.DataFrame, stuff: Stuff) -> dict[str, Known]:
    """Learn each kind's shapes from imputed inputs, and what the `stuff` model makes of them."""
    key = ["pitcher_id", "left_handed", "pitch_type"]
    measures = (name for name in inputs.INPUTS if name not in key)
    shapes = (
        rows.group_by(key)
        .agg(*map(exact.mean, measures), n=pl.len())
        .with_columns(kind=terms.KIND)
        # A short calibration has few pitchers with so many, so there the busier half will do.
        .filter(pl.col("n") >= pl.min_horizontal(FEWEST_PITCHES, pl.median("n").over("kind")))
        .sort("kind", *STEPS, *key)
    )
    known: dict[str, Known] = {}
    for (kind,), part in shapes.group_by("kind", maintain_order=True):
        centre = rounded(part.select(*STEPS).to_numpy().mean(0), 2)
        seen = pl.repeat(True, part.height, eager=True)
        runs, slower = (
            predict_stuff(stuff, part.with_columns(pl.col("speed") - lost), seen).mean()
            for lost in (0, 1)
        )
        known[str(kind)] = {
            "centre": centre,
            "points": _points(part, centre).tolist(),
            "runs": rounded(runs, 9),
            "per_mph": rounded((runs - slower).clip(0), 9),
        }
    return known


def novelty(known: dict[str, Known], rows: pl.DataFrame) -> np.ndarray:
    """Return each pitch's distance to the nearest known one, and its kind's `runs` and `per_mph`.

    `rows` has imputed inputs, and the result has shape (3, pitches).
    """
    parts = rows.select(*STEPS, kind=terms.KIND).with_row_index()
    distances, usual, per_mph = found = np.zeros((3, rows.height))
    for (kind,), part in parts.group_by("kind"):
        at = part["index"].to_numpy()
        # A kind that the calibration lacked is held against every other.
        peers = [known[str(kind)]] if kind in known else list(known.values())
        distances[at] = np.min([_nearest(each, part) for each in peers], axis=0)
        usual[at] = np.mean([each["runs"] for each in peers])
        per_mph[at] = np.mean([each["per_mph"] for each in peers])
    return found


def kept_share(distance: pl.Expr) -> pl.Expr:
    """Give the share of its lead that a pitch keeps, which is 1 unless it is unusual."""
    return (terms.UNUSUAL / distance.clip(terms.UNUSUAL)) ** FALL


def fall_back(runs: pl.Expr, usual: pl.Expr, distance: pl.Expr) -> pl.Expr:
    """Take from `runs` the part of their lead over the `usual` that the model can't vouch for."""
    return runs - (1 - kept_share(distance)) * (runs - usual).clip(0)


def _nearest(known: Known, rows: pl.DataFrame) -> np.ndarray:
    points = np.array(known["points"], np.float32)
    test, lengths = _points(rows, known["centre"]), (points * points).sum(1) / 2
    blocks = (test[start : start + BLOCK] for start in range(0, len(test), BLOCK))
    half_squares = np.concatenate([(lengths - block @ points.T).min(1) for block in blocks])
    return np.sqrt((2 * half_squares + (test * test).sum(1)).clip(0), dtype=float)


def _points(rows: pl.DataFrame, centre: list[float]) -> np.ndarray:
    steps = (rows.select(*STEPS).to_numpy().astype(float) - centre) / list(STEPS.values())
    return ((steps.clip(-FARTHEST, FARTHEST) / GRID).round() * GRID).astype(np.float32)
