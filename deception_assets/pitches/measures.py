"""The one definition of each measure that several metrics share, from Savant's columns."""

from collections.abc import Callable, Sequence

import polars as pl

from deception_assets.pitches.sides import TOWARD_ARM
from deception_assets.pitches.vocabulary import FAMILIES, MISSES, SWINGS, WHIFFS

INCHES_PER_FOOT = 12

# Break is in inches, and leaves out gravity.
VERTICAL_BREAK = INCHES_PER_FOOT * pl.col("pfx_z")
ARM_SIDE_BREAK = INCHES_PER_FOOT * TOWARD_ARM * pl.col("pfx_x")
BREAK_TO_PITCHERS_RIGHT = -INCHES_PER_FOOT * pl.col("pfx_x")

IS_SWING = pl.col("description").is_in(SWINGS)
# A miss is any swing without contact. A whiff leaves out missed bunts and swings at pitchouts.
IS_MISS = pl.col("description").is_in(MISSES)
IS_WHIFF = pl.col("description").is_in(WHIFFS)

# Savant's rows name no venue, so a park is known by its home club.
PARK = pl.col("home_team")

# The pitch types behind a pitcher's or a league's fastball speed. Cutters are not among them.
FASTBALLS = (*FAMILIES["four_seam"], *FAMILIES["sinker"])
IS_FASTBALL = pl.col("pitch_type").is_in(FASTBALLS)
MAIN_FASTBALL_FAMILIES = ("four_seam", "sinker", "cutter")


def main_fastball(count: Callable[[str], pl.Expr]) -> pl.Expr:
    """Name the family of the fastball that the grades measure a pitcher's other pitches against.

    It is the four-seamer or the sinker, whichever he throws more, and the cutter only if he throws
    neither. `count` gives the number of his pitches in one of `MAIN_FASTBALL_FAMILIES`.
    """
    return (
        pl.when(count("sinker") > count("four_seam"))
        .then(pl.lit("sinker"))
        .when(count("four_seam") > 0)
        .then(pl.lit("four_seam"))
        .otherwise(pl.lit("cutter"))
    )


def is_most_used_fastball(count: pl.Expr, pitcher: Sequence[str]) -> pl.Expr:
    """Flag the fastball whose speed the board of changes watches, among rows of pitch types.

    Unlike `main_fastball`, it is the cutter if he throws three times as many of those. `count` is
    each row's number of pitches, and `pitcher` names the columns that group one pitcher's rows.
    """
    weights = dict.fromkeys(FASTBALLS, 3.0) | dict.fromkeys(FAMILIES["cutter"], 1.0)
    use = pl.col("pitch_type").replace_strict(weights, default=0.0) * count
    return (use > 0) & (use == use.max().over(pitcher))
