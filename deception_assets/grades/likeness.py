"""Which real pitches a shape is like. Whether it is unusual is for `novelty.py` to say."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from deception_assets.grades import inputs, terms
from deception_assets.pitches.measures import ARM_SIDE_BREAK, VERTICAL_BREAK, is_main_fastball

# A difference of this much in one measure is a distance of 1.
STEPS = {
    "speed": 2.0, "vertical_break": 2.5, "arm_side_break": 2.5, "arm_angle": 8.0,
    "release_height": 0.6, "extension": 0.6, "spin_rate": 400.0, "speed_gap": 2.0,
}  # fmt: skip
SLOT = ("arm_angle", "release_height")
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
    """Average `MEASURES` for each pitcher, hand and graded pitch type, from Savant's columns.

    `speed_gap` is its speed less that of his main fastball, and is null if he has none.
    """
    arm = ["pitcher_id", "p_throws"]
    fastball = pl.when("is_fastball").then("speed").max().over(arm)
    graded = [code for codes in terms.GROUPS.values() for code in codes]
    return (
        pitches.filter(pl.col("pitch_type").is_in(graded))
        .with_columns(**MEASURES, pitcher_id="pitcher")
        .group_by(KEY)
        .agg(pl.col(*MEASURES).cast(pl.Float64).mean(), n=pl.len())
        .drop_nulls(inputs.SHAPE)
        .with_columns(is_fastball=is_main_fastball(pl.col("n"), arm))
        .with_columns(speed_gap=pl.col("speed") - fastball)
        .sort(KEY)
        .collect()
    )


def speed_gap(his: pl.DataFrame, pitch: Mapping[str, Any]) -> float | None:
    """Give the `speed_gap` that a pitch with a type and a speed would have among `his` shapes."""
    fastball = his.filter("is_fastball")
    if pitch["pitch_type"] in fastball["pitch_type"]:
        return 0.0
    return pitch["speed"] - fastball["speed"].max() if fastball.height else None


def nearest(league: pl.DataFrame, shape: Mapping[str, Any], most: int) -> pl.DataFrame:
    """List the real pitches most like `shape`, nearest first, by the measures that both have.

    A shape that has a `pitch_type` is compared only with pitches of its kind.
    """
    if "pitch_type" in shape:
        kind = pl.select(pitch_type=pl.lit(shape["pitch_type"])).select(terms.KIND).item()
        league = league.filter(kind == terms.KIND)
    squares = [
        ((pl.col(name) - shape[name]) / step) ** 2
        for name, step in STEPS.items()
        if shape.get(name) is not None
    ]
    distance = sum((square.fill_null(0) for square in squares), pl.lit(0.0)).sqrt()
    return league.with_columns(distance=distance).sort("distance", *KEY).head(most)
