"""How much of a regular season has been played."""

from calendar import SUNDAY
from datetime import date

import polars as pl

from deception_assets.levels import Level

DAYS = 186  # from Opening Day to the last game, as in 2024 and 2025
# A season closes on the first Sunday from this month and day, unless it was put back.
CLOSING_DAYS: dict[Level, tuple[int, int]] = {"mlb": (9, 27), "aaa": (9, 20)}
LATEST_OPENING_DAY = (4, 10)
LONGEST_BREAK = 10  # days; a series abroad opens some seasons a week early
# The most starts that anyone makes in a whole season, or one fewer.
FULL_STARTS: dict[Level, int] = {"mlb": 33, "aaa": 28}
SHORT_SEASON, SHORT_SEASON_SHARE = 2020, 60 / 162


def progress_on(day: date, level: Level) -> float:
    """Return the share of the season that has been played by the end of `day`."""
    earliest = date(day.year, *CLOSING_DAYS[level])
    days_left = (earliest - day).days + SUNDAY - earliest.weekday()
    return min(max(1 - days_left / DAYS, 0), 1)


def progress_by_starts(most_starts: int, level: Level) -> float:
    """Estimate the share of the season played from the leader's starts, since lines are undated."""
    return min(most_starts / FULL_STARTS[level], 1)


def from_opening_day(days: pl.Series) -> bool:
    """Say whether the dates run from a season's first days, with no long gap."""
    days = days.unique().sort()
    unbroken = (days.diff().dt.total_days() <= LONGEST_BREAK).all()
    return unbroken and days[0] <= date(days[0].year, *LATEST_OPENING_DAY)
