"""What an advance report is asked, and what it holds."""

from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple, Self

import polars as pl

from deception_assets.pitches.vocabulary import REGULAR


class Game(NamedTuple):
    """What is known of the game. Without a `team`, he isn't known to be starting it."""

    day: date | None = None
    team: str | None = None
    opponent: str | None = None
    at_home: bool | None = None
    park: str | None = None
    game_type: str = REGULAR
    forecast_on: date | None = None  # where that isn't the game's own date
    lineup_posted: bool = True  # or else the batters are the opponent's usual nine

    @classmethod
    def of(cls, start: dict[str, Any]) -> Self:
        """Take it from a row of `slate_forecasts` or `start_forecasts`."""
        return cls(
            start["game_date"], **{name: start[name] for name in cls._fields if name in start}
        )


@dataclass(frozen=True, kw_only=True)
class Scouted:
    """Tables about batters share `order`, a batter's place in the lineup from 1."""

    pitcher_id: int
    team: str | None
    p_throws: str
    last_outing: date
    n_history: int  # the pitches that the chances rest on
    n_triple_a: int  # those of them that were thrown in Triple-A
    meetings_since: date | None  # the first stored date
    arsenal: pl.DataFrame  # a row for each pitch, the most used first
    batters: pl.DataFrame  # his side, the forecast, the put-away pitch and their past meetings
    start: pl.DataFrame  # the forecast of his start; empty unless he is a starter against nine
    chances: pl.DataFrame  # by batter, situation and pitch, with its doubt and where it goes
    by_count: pl.DataFrame  # by batter, count and pitch
    matchups: pl.DataFrame  # by batter and pitch: how he does against its family, shrunk
    tells: pl.DataFrame
    changes: pl.DataFrame
