"""The situations that a report is organised by, and the names that the forecasts share."""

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

LINEUP = 9
WEEK, USUAL_REST = 7, 5  # days; the second is from one start to the next
SIDE = ("game_date", "game_pk", "at_home")  # one club's pitchers in one game
# What is forecast of a plate appearance, and of a start.
OUTCOMES = ("strikeouts", "walks", "hit_batters", "home_runs", "woba", "outs")
TOTALS = ("batters", "outs", "strikeouts", "walks", "home_runs", "runs")
WITHIN_80 = 1.28  # the standard errors that span an 80% interval
