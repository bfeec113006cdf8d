"""The stored dates of raw pitches, and the record of which games each one holds."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

import polars as pl
from filelock import FileLock

from deception_assets.levels import Level
from deception_assets.store.declare import Source
from deception_assets.store.folder import Store

Status = Literal["verified", "unverified", "partial"]
Games = frozenset[int]


@dataclass(frozen=True)
class Coverage:
    """Which games of one type are stored for one date, and which are lacking."""

    status: Status = "partial"
    games: Games = frozenset()  # those with any row
    downloaded: Games = frozenset()  # whole and from Savant, so no import changes them
    missing: Games = frozenset()  # final by the schedule, but absent or not whole
    absent: Games = frozenset()  # those of `missing` that Savant plainly lacks
    unfinished: Games = frozenset()  # not yet final when they were downloaded

    def without_schedule(self, games: Games, whole: Games, whole_day: bool) -> "Coverage":
        """Return the coverage once the date holds `games`, of which `whole` lack nothing."""
        trusted = Games() if self.status == "partial" else self.games
        missing = self.missing - whole
        status: Status = "unverified"
        if missing or games - whole - trusted or not (whole_day or trusted or self.missing):
            status = "partial"
        elif games == trusted:
            status = self.status
        absent = self.absent & missing
        return replace(self, status=status, games=games, missing=missing, absent=absent)


Day = dict[str, Coverage]  # by game type


def games_in(
    day: Day, which: Literal["games", "downloaded", "missing", "absent"] = "games"
) -> Games:
    return Games().union(*(getattr(coverage, which) for coverage in day.values()))


def games_by_type(rows: pl.DataFrame) -> dict[str, Games]:
    game_types = rows["game_type"]
    return {
        kind: Games(rows["game_pk"].filter(game_types == kind).unique())
        for kind in game_types.unique()
    }


def listed(games: Games) -> str:
    return ", ".join(map(str, sorted(games)))


def of_games(games: Collection[int]) -> pl.Expr:
    return pl.col("game_pk").is_in(list(games))


@dataclass(frozen=True)
class RawDates:
    """One level's stored dates. A damaged date counts as not stored."""

    store: Store
    level: Level
    source: Source

    def lock(self, day: date) -> FileLock:
        return self.store.lock(self.level, self.source.name, str(day))

    def season(self, season: int) -> dict[date, Day]:
        names = self.store.partitions(self.level, self.source, str(season))
        days = {day: self.coverage(day) for day in map(date.fromisoformat, names)}
        return {day: types for day, types in days.items() if types}

    def coverage(self, day: date) -> Day:
        return {} if self.store.damage(self.level, self.source, str(day)) else self.noted(day)

    def noted(self, day: date) -> Day:
        """Return the coverage that the manifest records, even if the rows are damaged."""
        manifest = self.store.manifest(self.level, self.source, str(day))
        return {
            game_type: Coverage(
                notes["status"], **{k: Games(v) for k, v in notes.items() if k != "status"}
            )
            for game_type, notes in (manifest.notes["game_types"] if manifest else {}).items()
        }

    def shortfall(self, day: date) -> str | None:
        """Say what a stored date lacks that a later download might supply."""
        for coverage in self.noted(day).values():
            if lacking := coverage.missing - coverage.absent:
                return f"it lacks games {listed(lacking)}, or part of them"
            if coverage.unfinished:
                return f"games {listed(coverage.unfinished)} were not over"
            if coverage.status == "partial" and not coverage.absent:
                return "it has only part of the day's pitches"
        return None

    def rows(self, *days: date) -> pl.LazyFrame:
        stored = (self.store.manifest(self.level, self.source, str(day)) for day in days)
        sound = {str(d): m for d, m in zip(days, stored, strict=True) if m and self.coverage(d)}
        return self.store.scan(self.level, self.source, sound)

    def put(self, day: date, rows: pl.DataFrame, types: Day, conformed: bool = False) -> bool:
        """Store a date, and say whether that changed or mended it."""
        notes = _as_json(types)
        return self.store.put(self.level, self.source, str(day), rows, conformed, game_types=notes)

    def annotate(self, day: date, types: Day) -> None:
        """Change a stored date's coverage and leave its rows. The caller holds its lock."""
        if manifest := self.store.manifest(self.level, self.source, str(day)):
            noted = manifest.model_copy(update={"notes": {"game_types": _as_json(types)}})
            self.store.write(self.level, self.source, str(day), [], noted)

    def remove(self, day: date, games: Games) -> None:
        """Take games off a date, once they are stored under their true one."""
        with self.lock(day):
            types = {
                game_type: replace(c, games=c.games - games, downloaded=c.downloaded - games)
                for game_type, c in self.coverage(day).items()
                if c.games - games
            }
            self.put(day, self.rows(day).filter(~of_games(games)).collect(), types)


def _as_json(types: Mapping[str, Coverage]) -> dict[str, dict[str, object]]:
    return {
        game_type: {k: v if k == "status" else sorted(v) for k, v in vars(coverage).items() if v}
        for game_type, coverage in types.items()
    }
