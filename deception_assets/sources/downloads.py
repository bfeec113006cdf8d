"""Download the dates that a season lacks."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

import polars as pl
from rich.console import Console
from rich.progress import track

from deception_assets.errors import DatesFailed
from deception_assets.levels import FIRST_SEASON, Level
from deception_assets.pitches.vocabulary import COMPETITIVE
from deception_assets.sources import statsapi
from deception_assets.sources.backlog import (
    WINDOW,
    Backlog,
    is_settled,
    open_seasons,
    playing_days,
    today,
)
from deception_assets.sources.download_date import DateDownload, GamesMissing
from deception_assets.sources.http import Refused, ServiceError, Unreachable
from deception_assets.sources.raw_dates import Games, RawDates, games_in, listed
from deception_assets.store.declare import Request, Source
from deception_assets.store.folder import Store

log = logging.getLogger(__name__)

FAILURES_IN_A_ROW = 4  # then the host is taken to be down
PATCHY = {("aaa", 2022)}  # Savant tracked only the Pacific Coast League and Charlotte's park


def fetch_pitches(request: Request, source: Source, venues: Source) -> Iterator[str]:
    """Yield each date stored. Those that fail are named in one error at the end."""
    with request.store.lock("download"):
        download = _SeasonDownload(request, source)
        try:
            yield from download.run()
        finally:
            download.store_venues(venues)


def nightly_seasons(store: Store, level: Level, source: Source, as_of: date) -> list[int]:
    """List the season under way, and any that an earlier run left unfinished."""
    year = as_of.year
    seasons = {season for season in open_seasons(store, level) if season < year}
    if year >= FIRST_SEASON[level] and playing_days(year)[0] < as_of:
        under_way = not is_settled(year, as_of) or year in open_seasons(store, level)
        stored = store.partitions(level, source, str(year))
        if under_way and (stored or _has_begun(level, as_of)):
            seasons.add(year)
    return sorted(seasons)


def _has_begun(level: Level, as_of: date) -> bool:
    try:
        games = statsapi.schedule(level, as_of.year)
    except ServiceError:
        return True
    return any(g.final and g.last_day < as_of and g.game_type in COMPETITIVE for g in games)


class _SeasonDownload:
    def __init__(self, request: Request, source: Source) -> None:
        self.request, self.label = request, f"{request.level} {request.season}"
        self.raw = RawDates(request.store, request.level, source)
        self.until = min(request.as_of or date.max, today())
        self.game_types = (*COMPETITIVE, "S") if request.spring else COMPETITIVE
        self.patchy = (request.level, request.season) in PATCHY
        self.stored = self.raw.season(request.season)
        self.backlog = Backlog.load(request.store, request.level, request.season)
        self.schedule = self._ask_schedule()

    def _ask_schedule(self) -> dict[int, statsapi.Game] | None:
        try:
            games = statsapi.schedule(self.request.level, self.request.season)
        except ServiceError as error:
            log.warning(f"{error}. Without its schedule, new {self.label} dates are unverified.")
            return None
        return {g.game_pk: g._replace(final=g.final and g.last_day < self.until) for g in games}

    def run(self) -> Iterator[str]:
        days = self._days()
        again = self._plan_refetch(days)
        todo = []
        for day in days:
            if day not in again and self._verify(day):
                yield str(day)
            elif day in again or not self._is_covered(day):
                todo.append(day)

        # Each counts as failed until it arrives, which holds even if this process is killed.
        asked = self.request.days or playing_days(self.request.season, self.request.spring)
        earlier = {day: why for day, why in self.backlog.failed.items() if day not in asked}
        self.backlog.failed = earlier | dict.fromkeys(todo, "the download stopped before it")
        self._save_backlog(set(self.backlog.owed))
        failures: dict[date, str] = {}
        in_a_row, only_partial = 0, True
        console = Console(stderr=True)
        for day in track(todo, f"{self.label}: {len(todo)} dates", console=console) if todo else ():
            try:
                yield from self._download(day)
            except GamesMissing as error:
                failures[day], in_a_row = str(error), 0
            except ServiceError as error:
                failures[day], in_a_row, only_partial = str(error), in_a_row + 1, False
                if isinstance(error, Refused | Unreachable) or in_a_row == FAILURES_IN_A_ROW:
                    left = sum(later > day for later in todo)
                    failures[day] += f"; stopped there, with {left} more dates to go"
                    break
            else:
                in_a_row = 0
                del self.backlog.failed[day]
                self._save_backlog(set(self.backlog.owed) - {day})
        if failures:
            self.backlog.failed |= failures
            self._save_backlog(set(self.backlog.owed))
            by_date = {str(day): cause for day, cause in failures.items()}
            raise DatesFailed(self._explain(failures), by_date, only_partial)

    def store_venues(self, venues: Source) -> None:
        """Keep the schedule's venue for each stored MLB game, under the date of its pitches."""
        store, level, season = self.request.store, self.request.level, self.request.season
        if level != "mlb" or self.schedule is None:
            return
        rows = [
            (day, game, venue)
            for day, types in self.raw.season(season).items()
            for game in games_in(types) & self.schedule.keys()
            if (venue := self.schedule[game].venue_id)
        ]
        if rows:
            games = pl.DataFrame(rows, ["game_date", "game_pk", "venue_id"], orient="row")
            store.put(level, venues, str(season), games)

    def _days(self) -> list[date]:
        """List the dates that this request covers and that have, or may have, games."""
        days = set(playing_days(self.request.season, self.request.spring))
        if self.schedule is not None:
            games = (g for g in self.schedule.values() if g.final)
            days = {game.day for game in games if game.game_type in self.game_types}
        names = self.raw.store.partitions(self.raw.level, self.raw.source, str(self.request.season))
        days |= {day for day in map(date.fromisoformat, names) if self._is_damaged_spring_date(day)}
        asked = days if self.request.days is None else days & set(self.request.days)
        return sorted(day for day in asked if day < self.until)

    def _is_damaged_spring_date(self, day: date) -> bool:
        return day not in self.stored and "S" in self.raw.noted(day)

    def _plan_refetch(self, days: list[date]) -> set[date]:
        """Return the dates to fetch even if stored, and save them first in case this run fails."""
        request, backlog = self.request, self.backlog
        again = set(days if request.refetch else ())
        if request.as_of:
            # After downtime, the dates in the last run's window never had their later fetches.
            ends = (self.until, backlog.last_run or self.until)
            recent = {end - timedelta(n + 1) for end in ends for n in range(WINDOW.days)}
            resumed = {g.day for g in (self.schedule or {}).values() if g.last_day in recent}
            again |= (recent | resumed) & set(days)
        owed = again | set(backlog.owed)
        if request.days is None:
            if self.schedule is not None:  # a date without games owes nothing
                owed = {day for day in owed if day in days or day >= self.until}
            if request.as_of or request.refetch or not backlog.last_run:
                backlog.last_run = None if is_settled(request.season, self.until) else self.until
        self._save_backlog(owed)
        return owed

    def _save_backlog(self, owed: set[date]) -> None:
        self.backlog.owed = sorted(owed)
        self.backlog.save(self.request.store, self.request.level, self.request.season)

    def _expected(self, day: date, game_types: tuple[str, ...]) -> Games:
        games = (self.schedule or {}).values()
        return Games(
            g.game_pk for g in games if g.day == day and g.final and g.game_type in game_types
        )

    def _elsewhere(self, day: date) -> Games:
        return Games().union(*(games_in(t) for other, t in self.stored.items() if other != day))

    def _is_covered(self, day: date) -> bool:
        held = {t: c for t, c in self.stored.get(day, {}).items() if t in self.game_types}
        if self.patchy and games_in(held, "absent") and not self.raw.shortfall(day):
            return True
        if not held or any(coverage.status == "partial" for coverage in held.values()):
            return False
        if self.schedule is None:
            spring_unknown = self.request.spring and "S" not in held and day.month < 4
            return not spring_unknown
        verified = [c.games - c.unfinished for c in held.values() if c.status == "verified"]
        expected = self._expected(day, self.game_types)
        return expected <= Games().union(*verified) - self._elsewhere(day)

    def _verify(self, day: date) -> bool:
        """Mark an unverified date verified if it has just the schedule's games."""
        if self.schedule is None:
            return False
        with self.raw.lock(day):
            types = self.raw.coverage(day)
            held = {t: c for t, c in types.items() if t in self.game_types}
            statuses, games = {c.status for c in held.values()}, games_in(held)
            if (
                "unverified" not in statuses
                or "partial" in statuses
                or games != self._expected(day, self.game_types)
                or games & self._elsewhere(day)
                # It may have been saved while it stood suspended.
                or any(self.schedule[game].last_day > day for game in games)
            ):
                return False
            types |= {t: replace(c, status="verified") for t, c in held.items()}
            self.raw.annotate(day, types)
        return True

    def _download(self, day: date) -> Iterator[str]:
        game_types = (*COMPETITIVE, "S") if self._is_damaged_spring_date(day) else self.game_types
        expected, recent = self._expected(day, game_types), day >= self.until - WINDOW
        job = DateDownload(
            self.raw,
            day,
            game_types,
            self.schedule,
            self._elsewhere(day),
            expected,
            recent,
            self.patchy,
        )
        changed = job.run()
        self.stored[day] = self.raw.coverage(day)
        moved = self._remove_from_other_dates(day, job.received)
        if changed:
            yield str(day)
        yield from map(str, moved)
        if job.missing:
            raise GamesMissing(
                f"Savant lacks games {listed(job.missing)}, so it is stored as partial"
            )

    def _remove_from_other_dates(self, day: date, games: Games) -> list[date]:
        """Keep a game only under the date that Savant last gave it. Return the dates changed."""
        others = [d for d, types in self.stored.items() if d != day and games_in(types) & games]
        for other in others:
            self.raw.remove(other, games)
            self.stored[other] = self.raw.coverage(other)
        return others

    def _explain(self, failures: dict[date, str]) -> str:
        by_cause = defaultdict(list)
        for day, cause in failures.items():
            by_cause[cause].append(str(day))
        lines = "".join(f"\n  {', '.join(days)}: {cause}." for cause, days in by_cause.items())
        return f"These {self.label} dates failed, and the next run asks for them again:{lines}"
