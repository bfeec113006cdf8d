"""Which stored pitches a season's models and scales are fitted on."""

from collections.abc import Collection, Iterable, Mapping
from datetime import date
from typing import Any

from deception_assets.errors import InputError
from deception_assets.pitches.vocabulary import POSTSEASON, REGULAR
from deception_assets.store.declare import Calibration

FULL_SEASON_DATES = 120
FEWEST_DATES = 20
WALK_FORWARD_SEASONS = 3  # the most that a model of earlier seasons learns from
SHORT_SEASONS = {2020: 60}  # and the dates that make one whole
FULL_SCHEDULE = 2428  # of MLB's 2,430 games, of which one or two may never be made up


def is_full(coverage: Mapping[str, Any]) -> bool:
    """Tell whether a date has enough of its games to count as full.

    Savant never tracked some Triple-A games, so a download may lack one in five.
    """
    missing, downloaded = (len(coverage.get(games, ())) for games in ("missing", "downloaded"))
    return coverage["status"] != "partial" or 0 < 4 * missing <= downloaded


def has_ended(dates: Iterable[Mapping[str, Mapping[str, Any]]]) -> bool:
    """Tell whether the regular season is over, given each stored date's games by type."""
    games = 0
    for game_types in dates:
        if any(game_type in POSTSEASON for game_type in game_types):
            return True
        games += len(game_types.get(REGULAR, {}).get("games", ()))
    return games >= FULL_SCHEDULE


def choose_calibration(
    season: int,
    regular_dates: Mapping[date, bool],
    named: int | None = None,
    ended: Collection[int] = (),
) -> Calibration:
    """Choose the season and the last date that a season's models are fitted on.

    `regular_dates` has each stored regular-season date of the level, and whether it is full.
    `named` is the `calibration_season` setting, and `ended` has the seasons that are over.
    """
    years = sorted({day.year for day in regular_dates})

    def is_whole(year: int, dates: int = FULL_SEASON_DATES) -> bool:
        return sum(full for day, full in regular_dates.items() if day.year == year) >= dates

    if named is not None and named not in years:
        raise InputError(
            f"calibration_season is {named}, but none of its regular season is stored. "
            "Remove the setting, download or import that season, then set it again."
        )
    chosen = named or next((y for y in reversed(years) if y < season and is_whole(y)), season)
    days = sorted(day for day in regular_dates if day.year == chosen)
    if not days:
        return Calibration(season, date(season, 1, 1), provisional=True, full=False)
    full = is_whole(chosen, SHORT_SEASONS.get(chosen, FULL_SEASON_DATES))
    if chosen != season or days[-1] >= date(season, 9, 20):
        provisional = chosen >= season and not (full and chosen in ended)
        return Calibration(chosen, days[-1], provisional, full=full)
    # Leaving out the current month moves the scale once a month, not every night.
    settled = [day for day in days if day.month < days[-1].month]
    return Calibration(
        season, (settled if len(settled) >= FEWEST_DATES else days)[-1], True, full=False
    )
