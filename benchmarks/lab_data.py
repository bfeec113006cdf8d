"""The data behind the parameters of `grade` and `whatif`, as their fits and trials read it."""

from pathlib import Path

import polars as pl

from deception_assets.grades import likeness, new_pitches
from deception_assets.grades.any_pitches import with_arms
from deception_assets.pitches.sides import TOWARD_ARM
from deception_assets.sources.files_to_grade import read_pitches

COLLEGE = "trackman/college-2024.parquet"
# Whatever is tuned sees only the other clubs.
HELD_OUT = pl.col("team").str.extract(r"(\d+)").cast(pl.Int64) % 2 == 1


def college_pitches(data: Path) -> pl.DataFrame:
    return with_arms(read_pitches([data / COLLEGE], print)).drop_nulls("p_throws")


def mlb_arsenals(data: Path) -> dict[tuple[int, int], new_pitches.Arsenal]:
    """Return each pitcher's season, by his id and the year."""
    rows = pl.read_parquet(data / "seasons/arsenals.parquet").with_columns(release_spin_rate=None)
    rows = rows.with_columns(
        **likeness.MEASURES, release_side=TOWARD_ARM * pl.col("release_pos_x")
    ).sort("pitcher", "game_year")
    seasons = rows.partition_by("pitcher", "game_year", as_dict=True)
    return {key: new_pitches.arsenal_of(his) for key, his in seasons.items()}
