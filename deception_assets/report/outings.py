"""Each outing as the site shows it: its scores, its grades and its opponent."""

from collections.abc import Mapping
from datetime import date

import polars as pl

from deception_assets.grades.terms import GRADES

KEY = ("pitcher_id", "game_date")
OPPONENT = (
    pl.when(pl.col("inning_topbot") == "Top")
    .then(pl.format("vs {}", "away_team"))
    .when(pl.col("inning_topbot") == "Bot")
    .then(pl.format("at {}", "home_team"))
)


def described(tables: Mapping[str, pl.LazyFrame]) -> pl.DataFrame:
    """Return `scored_appearances` with those columns added, by pitcher and then date."""
    opponents = (
        tables["season_pitches"]
        .filter(pitch_number=1)  # a quarter of the rows, and enough
        .group_by("game_date", pitcher_id="pitcher")
        .agg(opponent=OPPONENT.max())
    )
    return (
        tables["scored_appearances"]
        .join(tables["outing_grades"].select(*KEY, *GRADES.values()), on=KEY, how="left")
        .join(opponents, on=KEY, how="left")
        .sort(KEY)
        .collect()
    )


def days_of(outings: pl.LazyFrame) -> list[date]:
    return outings.select(pl.col("game_date").unique().sort()).collect().to_series().to_list()
