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

# The pitch types behind a pitcher's or a league's fastball speed. Cutters are not among them.
FASTBALLS = (*FAMILIES["four_seam"], *FAMILIES["sinker"])
IS_FASTBALL = pl.col("pitch_type").is_in(FASTBALLS)
# What one pitch of each family counts for, in deciding which fastball he really throws. A cutter
# counts for less, since many are thrown as a breaking ball beside a faster pitch.
FASTBALL_WEIGHTS = {"four_seam": 1.0, "sinker": 1.0, "cutter": 1 / 3}
FASTBALL_FAMILY = pl.col("pitch_type").replace_strict(
    {code: family for family in FASTBALL_WEIGHTS for code in FAMILIES[family]}, default=None
)


def main_fastball(count: Callable[[str], pl.Expr]) -> pl.Expr:
    """Name the family of the fastball that a pitcher really throws.

    It is the one that counts most by `FASTBALL_WEIGHTS`, and the earlier there in a tie. `count`
    gives the number of his pitches in a family.
    """
    uses = {family: weight * count(family) for family, weight in FASTBALL_WEIGHTS.items()}
    most = pl.max_horizontal(uses.values())
    return pl.coalesce(pl.when(use == most).then(pl.lit(family)) for family, use in uses.items())


def is_main_fastball(count: pl.Expr, pitcher: Sequence[str]) -> pl.Expr:
    """Flag his `main_fastball` among rows of pitch types.

    `count` is each row's number of pitches, and `pitcher` names the columns that group his rows.
    """

    def thrown(family: str) -> pl.Expr:
        return pl.when(family == FASTBALL_FAMILY).then(count).sum().over(pitcher)

    return ((count > 0) & (main_fastball(thrown) == FASTBALL_FAMILY)).fill_null(False)
