"""What may explain a change: the role that he pitched in, and a layoff before it."""

import polars as pl

from deception_assets.changes.terms import OUTING

LONG_OUTING = 50  # pitches
LAYOFF = 20  # days; a turn on the injured list, or in the minors


def in_starters_role() -> pl.Expr:
    """Flag the outings in which he paced himself as a starter, among rows in order of date.

    A reliever who opens a game is still a reliever, and a starter who follows him, or who is
    knocked out early, is still a starter.
    """
    started, long = pl.col("started").fill_null(False), pl.col("n") > LONG_OUTING
    was_long = long.shift()
    follows_opener = long & was_long.fill_null(False) & started.cum_max()
    role = pl.when(started).then(long | was_long.fill_null(True)).otherwise(follows_opener)
    return role.over("pitcher_id")


def returns(pitched: pl.DataFrame) -> pl.DataFrame:
    """Give each outing the `days_away` of his season's last layoff, and his `outings_back` since.

    `pitched` has every date that each pitcher threw on. The winter is no layoff, so his first
    outing of a season counts from its third date, since two games abroad may come a week early.
    """
    day, season = pl.col("game_date"), pl.col("game_date").dt.year()
    opening_day = pl.when(day.rank("dense") <= 3).then(day).max().over(season)
    before = pl.coalesce(day.shift().over("pitcher_id", season), opening_day)
    away = (day - before).dt.total_days()
    rows = pitched.select(OUTING).unique().sort("pitcher_id", "game_date")
    rows = rows.with_columns(days_away=pl.when(away >= LAYOFF).then(away), season=season)
    spell = pl.col("days_away").is_not_null().cum_sum()
    return rows.with_columns(spell=spell).select(
        *OUTING,
        pl.col("days_away").first().over("pitcher_id", "season", "spell"),
        outings_back=pl.int_range(1, pl.len() + 1).over("pitcher_id", "season", "spell"),
    )
