"""Sum up each outing by pitch type, as a neutral park would have shown it."""

import polars as pl

from deception_assets.changes.terms import ALL, MEASURES, OUTING, STUFF
from deception_assets.grades.parks import Parks, in_neutral_park
from deception_assets.numerics import exact
from deception_assets.pitches.measures import ARM_SIDE_BREAK, INCHES_PER_FOOT, VERTICAL_BREAK
from deception_assets.pitches.names import TEAM
from deception_assets.pitches.sides import TOWARD_ARM
from deception_assets.pitches.vocabulary import CLASSES

TRACKED = [name for name in MEASURES if name != STUFF]


def outing_shapes(pitches: pl.LazyFrame, graded: pl.LazyFrame, parks: Parks) -> pl.DataFrame:
    """Return a row for each outing and pitch type, and one for `ALL` the outing's pitches.

    A filtered export picks its pitches, so incomplete outings are left out. So are the lobs of
    position players, which have no class.
    """
    thrown = (
        pitches.filter(~pl.col("incomplete"), pl.col("pitch_type").is_in(CLASSES))
        .pipe(in_neutral_park, parks)
        .select(
            "game_date",
            "pitch_type",
            "p_throws",
            pitcher_id="pitcher",
            team=TEAM,
            to_left=pl.col("stand") == "L",
            started=(pl.col("inning") == 1)
            & pl.struct("game_pk", "inning_topbot").is_first_distinct(),
            speed="release_speed",
            vertical_break=VERTICAL_BREAK,
            arm_side_break=ARM_SIDE_BREAK,
            spin_rate="release_spin_rate",
            release_height=INCHES_PER_FOOT * pl.col("release_pos_z"),
            release_side=INCHES_PER_FOOT * TOWARD_ARM * pl.col("release_pos_x"),
            extension=INCHES_PER_FOOT * pl.col("release_extension"),
            arm_angle="arm_angle",
        )
        .collect(engine="in-memory")
    )
    sums = [*map(exact.mean, TRACKED), pl.len().alias("n"), pl.sum("to_left").alias("n_left")]
    key = [*OUTING, "pitch_type"]
    by_type = thrown.group_by(key).agg(sums)
    whole = thrown.group_by(OUTING).agg(sums).with_columns(pitch_type=pl.lit(ALL))
    outings = thrown.group_by(OUTING).agg(pl.max("team", "p_throws", "started"))
    return (
        pl.concat([by_type, whole], how="diagonal")
        .join(graded.group_by(key).agg(exact.mean(STUFF)).collect(), on=key, how="left")
        .join(outings, on=OUTING)
        .sort(key)
    )
