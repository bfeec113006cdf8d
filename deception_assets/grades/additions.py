"""Grade the pitches that a pitcher could add, each at the shape that he would likely get."""

from typing import Any

import numpy as np
import polars as pl

from deception_assets.grades import inputs, intervals, new_pitches, whatif
from deception_assets.grades.models import GradeModel
from deception_assets.grades.moves import STUFF, Mover
from deception_assets.grades.pitch_types import SAME_PITCH, SPREADS
from deception_assets.grades.terms import GROUP_OF

USAGE = 0.15  # of a new pitch, unless another is asked for
# A type is a stray, and not one that he throws, below both this share and this count.
STRAY_SHARE, STRAY_PITCHES = 0.02, 20
IS_STRAY = (pl.col("n") < STRAY_SHARE * pl.sum("n")) & (pl.col("n") < STRAY_PITCHES)
# Points of doubt that its speed and movement don't explain: its spin and seams, and what else
# changes in him meanwhile. `benchmarks/lab_new_pitches.py` measures it within 2024.
OTHER_DOUBT = 3.6


def candidates(fitted: new_pitches.ShapeModel, his: pl.DataFrame) -> dict[str, str | None]:
    """Map each type that he lacks to None, or to a pitch of his that already has its likely shape.

    `his` comes from `whatif.shapes_and_slot`.
    """
    thrown, arsenal = his.filter(~IS_STRAY), new_pitches.arsenal_of(his.filter(~IS_STRAY))
    codes, shapes = thrown["pitch_type"].to_list(), thrown.select(inputs.SHAPE).to_numpy()
    found: dict[str, str | None] = {}
    for code, count in zip(new_pitches.TYPES, arsenal.counts, strict=True):
        if not count:
            mean, _ = new_pitches.likely_shape(fitted, arsenal, code)
            apart = np.linalg.norm((shapes - mean) / SPREADS, axis=1)
            apart[[GROUP_OF[other] != GROUP_OF[code] for other in codes]] = np.inf
            found[code] = codes[apart.argmin()] if apart.min() < SAME_PITCH / 2 else None
    return found


def new_pitch(
    model: GradeModel, fitted: new_pitches.ShapeModel, pitches: pl.DataFrame, pitch_type: str
) -> dict[str, Any]:
    """Give a new pitch's likely shape, its Stuff runs+ there with an 80% range, and by side."""
    his = whatif.shapes_and_slot(pitches).filter(~IS_STRAY)
    mean, covariance = new_pitches.likely_shape(fitted, new_pitches.arsenal_of(his), pitch_type)
    shape = dict(zip(inputs.SHAPE, mean.tolist(), strict=True))
    after = whatif.added(pitches, pitch_type, shape, USAGE)
    # The unscented transform: these six shapes have the mean and covariance of all that are likely.
    steps = np.sqrt(len(mean)) * np.linalg.cholesky(covariance).T
    moves = pl.DataFrame(np.vstack([steps, -steps]), inputs.SHAPE, orient="row")
    mover = Mover(model, after)
    gains = mover.gains(pitch_type, moves)["gain"].to_numpy()
    reach = intervals.Z * float(np.sqrt((gains**2).mean() + OTHER_DOUBT**2))
    graded = mover.by_side(pitch_type)
    ends = {f"{STUFF}_low": graded[STUFF] - reach, f"{STUFF}_high": graded[STUFF] + reach}
    return {"pitch_type": pitch_type, **shape, **graded, **ends}
