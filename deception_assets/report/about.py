"""What every board, page and picture says of where its numbers come from."""

from dataclasses import dataclass
from datetime import date

import polars as pl

from deception_assets.levels import Level
from deception_assets.store.declare import Calibration

LEVEL_NAMES = {"mlb": "MLB", "aaa": "Triple-A"}
SIMULATED = "SIMULATED data: these pitchers and games are not real."
PROVISIONAL = "Provisional: the scale comes from this unfinished season, and will move."
CREDIT = "Data: MLB Advanced Media's Statcast, through Baseball Savant."


@dataclass(frozen=True)
class About:
    level: Level
    season: int
    dates: tuple[date, date] | None  # the first and last; None where no pitches are stored
    model: str
    calibration: Calibration | None  # None for a table that no fitted model is behind
    simulated: bool

    @property
    def league(self) -> str:
        return f"{'Simulated ' * self.simulated}{LEVEL_NAMES[self.level]} {self.season}"

    @property
    def method(self) -> str:
        calibrated = f" · calibrated on {self.calibration.label}" if self.calibration else ""
        return f"{self.model} model{calibrated}"

    @property
    def line(self) -> str:
        if self.dates is None:
            return f"{self.league} · no pitches stored"
        span = " to ".join(dict.fromkeys(map(str, self.dates)))
        return f"{self.league} · {span} · {self.method}"

    @property
    def warnings(self) -> list[str]:
        provisional = bool(self.calibration and self.calibration.provisional and self.dates)
        return [SIMULATED] * self.simulated + [PROVISIONAL] * provisional

    @property
    def credit(self) -> str:
        return "" if self.simulated else CREDIT


def named(rows: pl.LazyFrame, calibration: Calibration | None) -> pl.LazyFrame:
    """Add a column that names the fitted models behind the rows, if any is."""
    return rows.with_columns(calibration=pl.lit(calibration.label)) if calibration else rows
