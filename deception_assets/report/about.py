"""What every board, page and picture says of where its numbers come from."""

from dataclasses import dataclass
from datetime import date

from deception_assets.levels import Level
from deception_assets.store.calibration import Calibration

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
    calibration: Calibration
    simulated: bool

    @property
    def league(self) -> str:
        return f"{'Simulated ' * self.simulated}{LEVEL_NAMES[self.level]} {self.season}"

    @property
    def method(self) -> str:
        return f"{self.model} model · calibrated on {self.calibration.season}"

    @property
    def line(self) -> str:
        if self.dates is None:
            return f"{self.league} · no pitches stored"
        span = " to ".join(dict.fromkeys(map(str, self.dates)))
        return f"{self.league} · {span} · {self.method}"

    @property
    def warnings(self) -> list[str]:
        provisional = self.calibration.provisional and self.dates is not None
        return [SIMULATED] * self.simulated + [PROVISIONAL] * provisional

    @property
    def credit(self) -> str:
        return "" if self.simulated else CREDIT
