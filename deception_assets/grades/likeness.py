"""Which real pitches a shape is like, and whether anybody throws it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from deception_assets.grades import inputs, terms
from deception_assets.pitches.measures import ARM_SIDE_BREAK, VERTICAL_BREAK

# A difference of this much in one measure is a distance of 1.
STEPS = {
    "speed": 2.0, "vertical_break": 2.5, "arm_side_break": 2.5, "arm_angle": 8.0,
    "release_height": 0.6, "extension": 0.6, "spin_rate": 400.0,
}  # fmt: skip
SLOT = ("arm_angle", "release_height")
FARTHEST = 2.0  # a shape with no real pitch this near is one that nobody throws
FEWEST_PITCHES = 20  # behind a real pitch's mean shape
KEY = ["pitcher_id", "p_throws", "pitch_type"]
# From Savant's columns. Left-handers are mirrored.
MEASURES = {
    "speed": pl.col("release_speed"),
    "vertical_break": VERTICAL_BREAK,
    "arm_side_break": ARM_SIDE_BREAK,
    "arm_angle": pl.col("arm_angle"),
    "release_height": pl.col("release_pos_z"),
    "extension": pl.col("release_extension"),
    "spin_rate": pl.col("release_spin_rate"),
}


def shapes(pitches: pl.LazyFrame) -> pl.DataFrame:
    """Average `MEASURES` for each pitcher, hand and graded pitch type, from Savant's columns."""
    graded = [code for codes in terms.GROUPS.values() for code in codes]
    return (
        pitches.filter(pl.col("pitch_type").is_in(graded))
        .with_columns(**MEASURES, pitcher_id="pitcher")
        .group_by(KEY)
        .agg(pl.col(*MEASURES).cast(pl.Float64).mean(), n=pl.len())
        .drop_nulls(inputs.SHAPE)
        .sort(KEY)
        .collect()
    )


def distances(league: pl.DataFrame, shape: Mapping[str, Any]) -> np.ndarray:
    """Give the distance from `shape` to each real pitch, over the measures that both have.

    A measure may be an array of shape (cells, 1), and the result then has (cells, pitches).
    """
    squares = (
        np.nan_to_num((league[name].to_numpy() - shape[name]) / step) ** 2
        for name, step in STEPS.items()
        if shape.get(name) is not None
    )
    return np.sqrt(sum(squares, np.zeros(league.height)))


def is_unusual(league: pl.DataFrame, shape: Mapping[str, Any]) -> np.ndarray:
    """Flag a shape, or each of an array of them, that no real pitch is near."""
    return distances(league, shape).min(-1, initial=np.inf) > FARTHEST


def nearest(league: pl.DataFrame, shape: Mapping[str, Any], most: int) -> pl.DataFrame:
    """List the real pitches most like `shape`, nearest first."""
    return league.with_columns(distance=distances(league, shape)).sort("distance", *KEY).head(most)
