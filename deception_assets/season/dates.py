"""Dates as users give them, and the span of a season that a question is about."""

from datetime import date, datetime
from typing import NamedTuple, overload

import polars as pl

from deception_assets.errors import InputError

Day = date | str  # a `datetime` and a pandas `Timestamp` are dates too


@overload
def as_date(given: Day) -> date: ...
@overload
def as_date(given: None) -> None: ...
def as_date(given: Day | None) -> date | None:
    """Read a date as pybaseball takes it, which is text such as 2025-06-10, or as an object."""
    if isinstance(given, datetime):
        return given.date()
    if given is None or isinstance(given, date):
        return given
    try:
        return datetime.strptime(str(given).strip(), "%Y-%m-%d").date()
    except ValueError:
        raise InputError(f"{given!r} is not a date. Write it as YYYY-MM-DD.") from None


def season_of(season: int | None, day: date | None) -> int | None:
    """Return the season that a year and a date agree on."""
    if day and season not in (None, day.year):
        raise InputError(f"--date {day} is not in --season {season}.")
    return day.year if day else season


class Span(NamedTuple):
    """The dates from `first` through `last`. Either end may be open."""

    first: date | None = None
    last: date | None = None

    def season(self, season: int | None) -> int | None:
        """Return the one season that the dates and `season` lie in."""
        if self.first and self.last and self.first > self.last:
            raise InputError(f"The first date, {self.first}, is after the last, {self.last}.")
        years = sorted({day.year for day in self if day}.union([] if season is None else [season]))
        if len(years) > 1:
            raise InputError(
                f"The dates must lie in one season, not in {years[0]} and {years[-1]}."
            )
        return years[0] if years else None

    def holds(self, day: date) -> bool:
        return (self.first or date.min) <= day <= (self.last or date.max)

    def cut(self, rows: pl.LazyFrame) -> pl.LazyFrame:
        """Keep the rows whose `game_date` is within the span."""
        if self == WHOLE:
            return rows
        ends = (self.first or date.min, self.last or date.max)
        return rows.filter(pl.col("game_date").is_between(*ends))


WHOLE = Span()
