"""Season lines as they were downloaded or imported."""

import polars as pl

from deception_assets.catalog.shared_columns import PITCHER_ID
from deception_assets.store.columns import Column
from deception_assets.store.declare import Source

COUNTS = (
    "games", "games_started", "outs", "earned_runs", "batters_faced", "strikeouts", "walks",
    "hit_batters", "home_runs",
)  # fmt: skip

official_lines = Source(
    name="official_lines",
    description="Every pitcher's regular-season line, from the Stats API.",
    group="forecast",
    columns=[
        PITCHER_ID,
        Column("pitcher_name", pl.String, "His name", nullable=True),
        Column("birth_date", pl.Date, "His date of birth", nullable=True),
        *(Column(name, pl.Int32, "Official season total") for name in COUNTS),
    ],
    key=["pitcher_id"],
)
