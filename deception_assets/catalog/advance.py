"""What an advance report needs besides the models."""

import polars as pl

from deception_assets.catalog.raw import raw_pitches
from deception_assets.catalog.shared_columns import GAME_DATE
from deception_assets.matchups import names
from deception_assets.store.columns import Column
from deception_assets.store.declare import BuildContext, artifact


@artifact(
    group="scouting",
    inputs={"raw": raw_pitches},
    columns=[
        GAME_DATE,
        Column("batter_id", pl.Int64, "MLB's id of the batter"),
        Column("batter_name", pl.String, "His name, from the account of a play", nullable=True),
    ],
    key=["game_date", "batter_id"],
    by_date=True,
)
def batter_names(context: BuildContext, raw: pl.LazyFrame) -> pl.DataFrame:
    """Everyone who batted on each date, so that a lineup can be given by name."""
    return names.batter_names(raw.filter(pl.col("game_date") >= context.since))
