"""The situations that a report is organised by."""

import polars as pl

TWO_STRIKES = "two strikes"
# Ahead and behind are the pitcher's. Every count is in one.
SITUATIONS = {
    "first pitch": ("0-0",),
    "ahead or even": ("0-1", "1-1"),
    "behind": ("1-0", "2-0", "2-1", "3-0", "3-1"),
    TWO_STRIKES: ("0-2", "1-2", "2-2", "3-2"),
}
SITUATION = (
    pl.col("count")
    .cast(pl.String)
    .replace_strict(
        {count: name for name, counts in SITUATIONS.items() for count in counts},
        return_dtype=pl.Enum(list(SITUATIONS)),
    )
    .alias("situation")
)
