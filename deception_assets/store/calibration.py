"""Which stored pitches a season's models and scales are fitted on."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from deception_assets.errors import InputError

FULL_SEASON_DATES = 120
FEWEST_DATES = 20


@dataclass(frozen=True)
class Calibration:
    season: int
    through: date
    provisional: bool


def is_full(coverage: Mapping[str, Any]) -> bool:
    """Savant never tracked some Triple-A games, so a download may lack one in five."""
    missing, downloaded = (len(coverage.get(games, ())) for games in ("missing", "downloaded"))
    return coverage["status"] != "partial" or 0 < 4 * missing <= downloaded


def choose_calibration(
    season: int, regular_dates: Mapping[date, bool], named: int | None = None
) -> Calibration:
    """`regular_dates` has every stored regular-season date of the level, and whether it is full."""
    years = sorted({day.year for day in regular_dates})

    def is_whole(year: int) -> bool:
        full = sum(whole for day, whole in regular_dates.items() if day.year == year)
        return full >= FULL_SEASON_DATES

    if named is not None and named not in years:
        raise InputError(
            f"calibration_season is {named}, but none of its regular season is stored. "
            "Remove the setting, download or import that season, then set it again."
        )
    chosen = named or next((y for y in reversed(years) if y < season and is_whole(y)), season)
    days = sorted(day for day in regular_dates if day.year == chosen)
    if not days:
        return Calibration(season, date(season, 1, 1), provisional=True)
    if chosen != season or days[-1] >= date(season, 9, 20):
        return Calibration(chosen, days[-1], provisional=False)
    # Leaving out the current month moves the scale once a month, not every night.
    settled = [day for day in days if day.month < days[-1].month]
    return Calibration(season, (settled if len(settled) >= FEWEST_DATES else days)[-1], True)
