"""What every board, page and picture says of where its numbers come from."""

from dataclasses import dataclass
from datetime import date

import polars as pl

from deception_assets.levels import Level
from deception_assets.store.declare import Calibration

LEVEL_NAMES = {"mlb": "MLB", "aaa": "Triple-A"}
SIMULATED = "SIMULATED data: these pitchers and games are not real."
PROVISIONAL = "Provisional: the scale comes from this unfinished season, and will move."
POSTSEASON = "Only postseason games are stored, and season figures cover the regular season."
CREDIT = "Data: MLB Advanced Media's Statcast, through Baseball Savant."


@dataclass(frozen=True)
class About:
    level: Level
    season: int
    dates: tuple[date, date] | None  # the first and last; None where no pitches are stored
    model: str
    calibration: Calibration | None  # None for a table that no fitted model is behind
    simulated: bool
    postseason_only: bool = False  # a table of the regular season is empty for this reason

    @property
    def league(self) -> str:
        return f"{'Simulated ' * self.simulated}{LEVEL_NAMES[self.level]} {self.season}"

    @property
    def method(self) -> str:
        calibrated = f" · calibrated on {self.calibration.label}" if self.calibration else ""
        return f"{self.model} model{calibrated}"

    @property
    def period(self) -> str:
        if self.dates is None:
            return f"no {'regular-season ' * self.postseason_only}pitches stored"
        return " to ".join(dict.fromkeys(map(str, self.dates)))

    @property
    def line(self) -> str:
        return " · ".join([self.league, self.period, *([self.method] if self.dates else [])])

    @property
    def warnings(self) -> list[str]:
        provisional = bool(self.calibration and self.calibration.provisional and self.dates)
        holds = {
            SIMULATED: self.simulated,
            PROVISIONAL: provisional,
            POSTSEASON: self.postseason_only,
        }
        return [warning for warning, is_so in holds.items() if is_so]

    @property
    def credit(self) -> str:
        return "" if self.simulated else CREDIT


def named(rows: pl.LazyFrame, calibration: Calibration | None) -> pl.LazyFrame:
    """Add a column that names the fitted models behind the rows, if any is."""
    return rows.with_columns(calibration=pl.lit(calibration.label)) if calibration else rows
