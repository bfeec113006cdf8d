"""What one pitcher's latest pitches were like: their shapes, where they went, and strikeouts."""

import polars as pl

from deception_assets.matchups.terms import SITUATION
from deception_assets.pitches.measures import ARM_SIDE_BREAK, IS_MISS, IS_SWING, VERTICAL_BREAK
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.sides import AWAY
from deception_assets.pitches.tendencies import in_zone
from deception_assets.pitches.vocabulary import STRIKEOUTS

LATEST_PITCHES = 1500
PRIOR_PITCHES = 10  # the weight of a pitch's usual spot against its spot in one situation
FEWEST_LOCATED = 5
FEWEST_TRIES = 10  # behind a rate that is not shrunk
# The weight of the league's rate, from how far pitchers' rates agreed between halves of 2024.
PRIOR_PUT_AWAYS, USUAL_PUT_AWAY = 130, 0.19
# In feet: beyond these, a pitch's centre is up, low, in or away.
HIGH, LOW, WIDE = 2.75, 2.1, 0.25
PITCH = ["stand", "pitch_class"]


def latest_pitches(pitches: pl.LazyFrame) -> pl.DataFrame:
    """Take one pitcher's rows of `season_pitches`, and add the names that the report joins on."""
    count = pl.format("{}-{}", pl.col("balls").clip(0, 3), pl.col("strikes").clip(0, 2))
    return (
        pitches.filter(pl.col("pitch_type").is_not_null(), ~pl.col("incomplete"))
        .sort(PITCH_ORDER)
        .tail(LATEST_PITCHES)
        .collect()
        .with_columns(count=count, pitch_class="pitch_type")
        .with_columns(SITUATION)
    )


def shapes(pitches: pl.DataFrame) -> pl.DataFrame:
    """Return each pitch's mean speed and movement, as measured, and its misses a swing."""
    misses, swings = IS_MISS.sum(), IS_SWING.sum()
    return (
        pitches.group_by("pitch_class")
        .agg(
            speed=pl.mean("release_speed"),
            vertical_break=VERTICAL_BREAK.mean(),
            arm_side_break=ARM_SIDE_BREAK.mean(),
            zone_rate=pl.when(pl.len() >= FEWEST_TRIES).then(in_zone().mean()),
            miss_rate=pl.when(swings >= FEWEST_TRIES).then(misses / swings),
        )
        .fill_nan(None)
    )


def locations(pitches: pl.DataFrame) -> pl.DataFrame:
    """Return the centre of each pitch to each side in each situation, in feet and in words."""
    located, place = pitches.drop_nulls(["plate_x", "plate_z"]), pl.col("plate_x", "plate_z")
    usual = (
        located.group_by(PITCH).agg(place.mean(), n=pl.len()).filter(pl.col("n") >= FEWEST_LOCATED)
    )
    here = located.group_by(*PITCH, "situation").agg(
        place.sum().name.suffix("_sum"), n_here=pl.len()
    )
    situations = pitches["situation"].unique().to_frame()
    away = AWAY * pl.col("plate_x")
    height = (
        pl.when(pl.col("plate_z") > HIGH)
        .then(pl.lit("up"))
        .when(pl.col("plate_z") < LOW)
        .then(pl.lit("low"))
    )
    side = pl.when(away > WIDE).then(pl.lit("away")).when(away < -WIDE).then(pl.lit("in"))
    return (
        usual.join(situations, how="cross")
        .join(here, on=[*PITCH, "situation"], how="left")
        .fill_null(0)
        .select(
            *PITCH,
            "situation",
            **{
                name: (pl.col(f"{name}_sum") + PRIOR_PITCHES * pl.col(name))
                / (pl.col("n_here") + PRIOR_PITCHES)
                for name in ("plate_x", "plate_z")
            },
        )
        .with_columns(
            location=pl.concat_str(height, side, separator=" ", ignore_nulls=True).replace(
                "", "middle"
            )
        )
    )


def put_away_rates(pitches: pl.DataFrame) -> pl.DataFrame:
    """Return the share of each two-strike pitch, to each side, that struck the batter out."""
    strikeouts = pl.col("events").is_in(STRIKEOUTS).sum()
    return (
        pitches.filter(pl.col("strikes") >= 2)
        .group_by(PITCH)
        .agg(
            put_away_rate=(strikeouts + PRIOR_PUT_AWAYS * USUAL_PUT_AWAY)
            / (pl.len() + PRIOR_PUT_AWAYS)
        )
    )
