"""A season's pitches and pitchers, which every metric starts from."""

import polars as pl

from deception_assets.catalog.raw import players, raw_pitches
from deception_assets.catalog.shared_columns import PITCHER_ID, PITCHER_NAME
from deception_assets.pitches import clean, names
from deception_assets.pitches.schema import PITCH_ORDER, REQUIRED
from deception_assets.store.columns import Column
from deception_assets.store.declare import Job, artifact, optional


@artifact(
    group="pitches",
    inputs={"raw": raw_pitches},
    columns=[
        *(
            Column(name, dtype, "As in Savant's CSV", nullable=name not in REQUIRED)
            for name, dtype in clean.KEPT.items()
        ),
        Column("is_bunt", pl.Boolean, "A bunt put in play"),
        Column("incomplete", pl.Boolean, "The outing lacks pitches, as in a filtered export"),
    ],
    key=PITCH_ORDER,
    by_date=True,
)
def season_pitches(job: Job, raw: pl.LazyFrame) -> pl.DataFrame:
    """The season's rows in pitch order, cut to the columns that the metrics read.

    Materializing it first downloads the dates that are missing.
    """
    return clean.clean_pitches(raw.filter(pl.col("game_date") >= job.since))


@artifact(
    group="pitches",
    inputs={"pitches": season_pitches, "people": optional(players)},
    columns=[
        PITCHER_ID,
        PITCHER_NAME,
        Column("team", pl.String, "The last team he pitched for", nullable=True),
        Column("p_throws", pl.String, "The hand he throws with most"),
    ],
    key=["pitcher_id"],
)
def roster(job: Job, pitches: pl.LazyFrame, people: pl.LazyFrame | None) -> pl.DataFrame:
    """Everyone who pitched in the season, with his name, team and hand."""
    return names.roster(pitches, people)
