"""An advance report's tables."""

from dataclasses import dataclass
from datetime import date

import polars as pl


@dataclass(frozen=True)
class AdvanceReport:
    """Tables about batters share `order`, a batter's place in the lineup from 1."""

    pitcher_id: int
    pitcher_name: str
    team: str | None
    p_throws: str
    league: str  # the level and season
    game_date: date | None  # nothing from this date or later was read
    last_outing: date
    warnings: list[str]
    credit: str
    arsenal: pl.DataFrame  # a row for each pitch, the most used first
    batters: pl.DataFrame  # his side, the put-away pitch and their past meetings
    chances: pl.DataFrame  # by batter, situation and pitch, with where it goes
    by_count: pl.DataFrame  # by batter, count and pitch
    matchups: pl.DataFrame  # by batter and pitch: how he does against its family, shrunk
    tells: pl.DataFrame
    changes: pl.DataFrame
