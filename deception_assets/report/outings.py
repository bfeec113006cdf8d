"""Each outing as the site shows it: its scores, its grades and its opponent."""

from collections.abc import Mapping
from datetime import date

import polars as pl

from deception_assets.grades.terms import GRADES
from deception_assets.pitches.vocabulary import AUTOMATIC, COMPETITIVE
from deception_assets.report.doubt import with_ends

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
    grades = tables["outing_grades"]
    wanted = with_ends([*KEY, "n_run_value", *GRADES.values()], grades.collect_schema())
    return (
        tables["scored_appearances"]
        .join(grades.select(*wanted, grades_note="note"), on=KEY, how="left")
        .join(opponents, on=KEY, how="left")
        .sort(KEY)
        .collect()
    )


def untyped(pitches: pl.LazyFrame) -> pl.DataFrame:
    """Count each outing's pitches that have no type, and so are on no chart and in no score."""
    thrown = ~pl.col("description").is_in(AUTOMATIC).fill_null(False)
    return (
        pitches.filter(
            pl.col("pitch_type").is_null(), pl.col("game_type").is_in(COMPETITIVE), thrown
        )
        .group_by("game_date", "game_type", pitcher_id="pitcher")
        .agg(n_untyped=pl.len())
        .sort(*KEY, "game_type")
        .collect()
    )


def days_of(outings: pl.LazyFrame) -> list[date]:
    return outings.select(pl.col("game_date").unique().sort()).collect().to_series().to_list()
