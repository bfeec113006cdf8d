"""What is known before each pitch."""

import polars as pl

from deception_assets.catalog.pitches import season_pitches
from deception_assets.catalog.shared_columns import (
    GAME_DATE,
    GAME_TYPE,
    PITCH_KEY_COLUMNS,
    PITCHER_ID,
)
from deception_assets.pitches import features, tendencies
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.vocabulary import COMPETITIVE, FAMILIES
from deception_assets.store.columns import Column
from deception_assets.store.declare import BuildContext, artifact, previous

BATTER = Column("batter", pl.Int64, "MLB's id of the batter")


def to_build(context: BuildContext, rows: pl.LazyFrame) -> pl.LazyFrame:
    """The rows of the dates being built, spring training and exhibitions left out."""
    return rows.filter(pl.col("game_date") >= context.since, pl.col("game_type").is_in(COMPETITIVE))


def both_seasons(now: pl.LazyFrame, before: pl.LazyFrame | None) -> pl.LazyFrame:
    return now if before is None else pl.concat([before, now])


@artifact(
    group="pitches",
    inputs={"pitches": season_pitches},
    columns=[
        GAME_DATE,
        BATTER,
        *(Column(name, pl.Int32, "His count on that date") for name in tendencies.COUNTS),
        *(Column(f"seen_{f}", pl.Int32, "Pitches of this family thrown to him") for f in FAMILIES),
        *(Column(f"due_{f}", pl.Float64, "Those due, by the pitchers' mix") for f in FAMILIES),
    ],
    key=["game_date", "batter"],
    by_date=True,
)
def batter_days(context: BuildContext, pitches: pl.LazyFrame) -> pl.DataFrame:
    """What each batter saw and swung at on each date."""
    return tendencies.batter_days(to_build(context, pitches))


@artifact(
    group="pitches",
    inputs={"days": batter_days, "before": previous(batter_days)},
    columns=[
        GAME_DATE,
        BATTER,
        *(
            Column(n, pl.Float32, "Shrunk to the league's", between=(0, 1))
            for n in tendencies.RATES
        ),
        *(
            Column(name, *features.FEATURES[name])
            for name in (*tendencies.DIETS, tendencies.RECORD)
        ),
    ],
    key=["game_date", "batter"],
    by_date=True,
)
def batter_tendencies(
    context: BuildContext, days: pl.LazyFrame, before: pl.LazyFrame | None
) -> pl.DataFrame:
    """Each batter's swing and contact rates as a date began, from this season and the last."""
    return tendencies.tendencies(both_seasons(days, before), context.since)


@artifact(
    group="pitches",
    inputs={"pitches": season_pitches, "batters": batter_tendencies},
    columns=[
        GAME_DATE,
        *PITCH_KEY_COLUMNS,
        GAME_TYPE,
        PITCHER_ID,
        BATTER,
        *(
            Column(name, *about, nullable=name in features.OPTIONAL)
            for name, about in (features.OUTCOMES | features.FEATURES).items()
        ),
    ],
    key=PITCH_ORDER,
    by_date=True,
)
def pitch_features(
    context: BuildContext, pitches: pl.LazyFrame, batters: pl.LazyFrame
) -> pl.DataFrame:
    """Each pitch's class, and what the batter could know as the windup started."""
    return features.pitch_features(to_build(context, pitches), batters)
