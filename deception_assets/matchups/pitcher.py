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
# In feet: beyond these, which cut the zone in thirds, a pitch is up, low, in or away.
HIGH, LOW, WIDE = 2.83, 2.17, 0.28
MOSTLY, BOTH_SIDES = 0.5, 0.33  # the shares of its pitches that earn a spot those words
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
    """Return where each pitch goes to each side in each situation: its centre in feet, and words.

    The words name where at least half of them go, which the centre alone doesn't show: that of a
    pitch thrown to both edges is in the middle.
    """
    away, height = AWAY * pl.col("plate_x"), pl.col("plate_z")
    spots = {"up": height > HIGH, "low": height < LOW, "away": away > WIDE, "in": away < -WIDE}
    spots["middle"] = ~pl.any_horizontal(*spots.values())
    located = pitches.drop_nulls(["plate_x", "plate_z"]).with_columns(**spots)
    measures = ["plate_x", "plate_z", *spots]
    usual = located.group_by(PITCH).agg(pl.mean(*measures), n=pl.len())
    here = located.group_by(*PITCH, "situation").agg(
        pl.sum(*measures).name.suffix("_sum"), n_here=pl.len()
    )

    def shrunk(name: str) -> pl.Expr:
        total = pl.col(f"{name}_sum") + PRIOR_PITCHES * pl.col(name)
        return total / (pl.col("n_here") + PRIOR_PITCHES)

    def mostly(*names: str) -> pl.Expr:
        return pl.coalesce(pl.when(pl.col(name) >= MOSTLY).then(pl.lit(name)) for name in names)

    words = pl.coalesce(
        pl.concat_str(
            mostly("up", "low"), mostly("away", "in"), separator=" ", ignore_nulls=True
        ).replace("", None),
        mostly("middle"),
        pl.when(pl.min_horizontal("in", "away") >= BOTH_SIDES).then(pl.lit("in or away")),
        pl.lit("varies"),
    )
    return (
        usual.filter(pl.col("n") >= FEWEST_LOCATED)
        .join(pitches["situation"].unique().to_frame(), how="cross")
        .join(here, on=[*PITCH, "situation"], how="left")
        .fill_null(0)
        .with_columns(shrunk(name).alias(name) for name in measures)
        .select(*PITCH, "situation", "plate_x", "plate_z", location=words)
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
