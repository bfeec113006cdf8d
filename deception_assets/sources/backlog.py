"""The dates that a season has yet to download, kept from one run to the next."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ValidationError

from deception_assets.levels import Level
from deception_assets.store.files import replace_file
from deception_assets.store.folder import Store

TIME_ZONE = "America/New_York"
WINDOW = timedelta(days=10)  # Savant relabels pitches, and fills some columns, days later


def today() -> date:
    """Return the date in New York, since further east "yesterday" may still be being played."""
    return datetime.now(ZoneInfo(TIME_ZONE)).date()


def playing_days(season: int, spring: bool = False) -> list[date]:
    """List every date that may have a game."""
    first, last = date(season, 2 if spring else 3, 15), date(season, 11, 15)
    return [first + timedelta(n) for n in range((last - first).days + 1)]


def is_settled(season: int, day: date) -> bool:
    """Say whether, by `day`, the nightly run no longer downloads any date of the season again."""
    return day > playing_days(season)[-1] + WINDOW


class Backlog(BaseModel):
    """Its file exists only while the season is under way, or a date is owed or has failed."""

    last_run: date | None = None  # the last day that the window was fetched on
    owed: list[date] = []  # dates to fetch, even if they are stored
    failed: dict[date, str] = {}  # dates that a download asked for and didn't get whole, and why

    @property
    def is_open(self) -> bool:
        return bool(self.owed or self.last_run)

    @classmethod
    def load(cls, store: Store, level: Level, season: int) -> "Backlog":
        with suppress(FileNotFoundError, ValidationError):
            return cls.model_validate_json(_path(store, level, season).read_bytes())
        return cls()

    def save(self, store: Store, level: Level, season: int) -> None:
        """Write the backlog, or remove its file if it is empty. The caller holds the lock."""
        path = _path(store, level, season)
        if self.is_open or self.failed:
            path.parent.mkdir(exist_ok=True)
            replace_file(path, self.model_dump_json().encode())
        else:
            path.unlink(missing_ok=True)


def open_seasons(store: Store, level: Level) -> Iterator[int]:
    return (season for season, backlog in _backlogs(store, level) if backlog.is_open)


def failed_dates(store: Store, level: Level, season: int | str = "") -> dict[str, str]:
    """Return why each date's last download failed. It may have been stored by other means."""
    failed = (pair for _, backlog in _backlogs(store, level) for pair in backlog.failed.items())
    return {str(day): why for day, why in failed if str(day).startswith(str(season))}


def _backlogs(store: Store, level: Level) -> Iterator[tuple[int, Backlog]]:
    pattern = _path(store, level, "[0-9]" * 4)
    seasons = (int(path.stem[-4:]) for path in pattern.parent.glob(pattern.name))
    return ((season, Backlog.load(store, level, season)) for season in seasons)


def _path(store: Store, level: Level, season: int | str) -> Path:
    return store.root / "downloads" / f"{level}-{season}.json"
