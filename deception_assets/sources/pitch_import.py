"""Merge checked pitch files into the stored dates, by pitch key."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import date
from statistics import median

import polars as pl

from deception_assets.pitches.completeness import whole_games
from deception_assets.pitches.schema import (
    PITCH_KEY,
    PITCH_ORDER,
    RUNNERS,
    SAVANT_SCHEMA,
    UNKNOWN_RUNNER,
)
from deception_assets.sources.leagues import with_game_types
from deception_assets.sources.pitch_files import PitchFiles
from deception_assets.sources.raw_dates import (
    Coverage,
    Day,
    Games,
    RawDates,
    games_by_type,
    games_in,
    of_games,
)
from deception_assets.store.columns import conform
from deception_assets.store.folder import WRITERS

WHOLE_DAY_GAMES = 5
LEAGUE_WIDE_DATES = 10
# `player_name` is the pitcher's in one export and the batter's in the next.
COMPARED = [name for name in SAVANT_SCHEMA if name not in (*PITCH_KEY, "player_name")]


@dataclass
class PitchImport:
    raw: RawDates
    files: PitchFiles
    replace: bool
    _counts: Counter[str] = field(default_factory=Counter)
    _conflicts: Counter[str] = field(default_factory=Counter)  # by column
    _example: str = ""
    _dates_of_game: dict[int, set[date]] = field(default_factory=lambda: defaultdict(set))

    def run(self) -> Iterator[str]:
        """Store the files' rows, and yield each date that changed."""
        self.raw.store.admit(simulated=True in self.files.simulated)
        seasons = defaultdict(list)
        for day, games in self.files.games.items():
            seasons[day.year].append(len(games))
        for season in seasons:
            for day, types in self.raw.season(season).items():
                for game in games_in(types):
                    self._dates_of_game[game].add(day)
        # Where an import plainly covers the league, its thin dates are whole too.
        league_wide = {
            season: len(games) >= LEAGUE_WIDE_DATES and median(games) >= WHOLE_DAY_GAMES
            for season, games in seasons.items()
        }
        dates_given = Counter(game for games in self.files.games.values() for game in games)
        known = set(self._dates_of_game) | {
            game for game, dates in dates_given.items() if dates > 1
        }
        for month in self.files.months():
            self._counts["read"] += month.height
            new, whole = self._new_dates(month, known)
            covered = league_wide[month["game_date"][0].year]
            with ThreadPoolExecutor(WRITERS) as pool:
                writes = {
                    day: pool.submit(self._store_new, day, rows, whole, covered)
                    for day, rows in new.items()
                }
                for day in month["game_date"].unique().sort():
                    if day in writes and writes[day].result():
                        self._counts["added"] += new[day].height
                        yield str(day)
                    else:
                        yield from map(str, self._add(day, month.filter(game_date=day), covered))

    def summary(self) -> str:
        counts, days = self._counts, sorted(self.files.games)
        partial = sum(any(c.status == "partial" for c in self.raw.noted(d).values()) for d in days)
        label = f"{self.raw.level} (simulated)" if self.raw.store.simulated else self.raw.level
        lines = [
            f"{label}: read {counts['read']:,} pitches from {days[0]} to {days[-1]}; "
            f"added {counts['added']:,} and filled {counts['filled']:,} blanks."
        ]
        if self._conflicts:
            columns = ", ".join(f"{name} {n:,}" for name, n in self._conflicts.most_common(5))
            outcome = "replaced" if self.replace else "left as stored; --replace overwrites them"
            lines.append(f"Conflicts ({columns}), such as {self._example}, were {outcome}.")
        if counts["protected"]:
            lines.append(
                f"{counts['protected']:,} pitches are of downloaded games, which no import "
                "changes. `deception season YEAR --refetch` downloads them again."
            )
        if partial:
            lines.append(
                f"Partial, lacking games or pitches: {partial} of their {len(days)} dates. Outings "
                "that lack pitches are not scored, and `deception season YEAR` downloads the rest."
            )
        return "\n".join(lines)

    def _new_dates(
        self, month: pl.DataFrame, known: set[int]
    ) -> tuple[dict[date, pl.DataFrame], Games]:
        """Return the rows of the dates that have nothing to merge with, and their whole games.

        They are judged and validated together, which costs a fraction of doing so date by date.
        """
        raw, day = self.raw, pl.col("game_date")
        keys = month.select(PITCH_ORDER)
        repeats = keys.filter(keys.is_duplicated() | of_games(known))["game_date"].unique()
        stored = map(date.fromisoformat, raw.store.partitions(raw.level, raw.source))
        rows = with_game_types(month.filter(~day.is_in([*repeats, *stored])), raw.level)
        if rows.is_empty():
            return {}, Games()
        rows = conform(f"{raw.level}/{raw.source.name}", rows, raw.source.columns, PITCH_ORDER)
        dates, start = {}, 0
        for length, when in rows["game_date"].rle().struct.unnest().iter_rows():
            dates[when] = rows.slice(start, length)
            start += length
        return dates, Games(whole_games(rows))

    def _store_new(self, day: date, rows: pl.DataFrame, whole: Games, league_wide: bool) -> bool:
        """Store a new date. Return False if another process has stored it meanwhile."""
        with self.raw.lock(day):
            if self.raw.noted(day):
                return False
            self.raw.put(day, rows, _coverage({}, rows, whole, league_wide), conformed=True)
        return True

    def _add(self, day: date, rows: pl.DataFrame, league_wide: bool) -> Iterator[date]:
        """Merge a date's rows in, keeping each game under one date, and yield the dates changed."""
        games = Games(rows["game_pk"].unique())
        moving: dict[date, Games] = {}
        for other in sorted({d for game in games for d in self._dates_of_game[game]} - {day}):
            types = self.raw.coverage(other)
            shared = games_in(types) & Games(rows["game_pk"].unique())
            self._conflicts["game_date"] += rows.filter(of_games(shared)).height
            self._example = self._example or f"games on {day} that are stored under {other}"
            moving[other] = shared - games_in(types, "downloaded") if self.replace else Games()
            if staying := shared - moving[other]:
                if self._merge_date(other, rows.filter(of_games(staying)), league_wide=False):
                    yield other
                rows = rows.filter(~of_games(staying))
        carried = [self.raw.rows(d).filter(of_games(g)).collect() for d, g in moving.items() if g]
        if rows.height and self._merge_date(day, rows, league_wide, *carried):
            yield day
        for other, moved in moving.items():
            if moved:
                self.raw.remove(other, moved)
                yield other
        for game in rows["game_pk"].unique():
            self._dates_of_game[game] = {day}

    def _merge_date(
        self, day: date, new: pl.DataFrame, league_wide: bool, *carried: pl.DataFrame
    ) -> bool:
        with self.raw.lock(day):
            before = self.raw.coverage(day)
            stored = rows = self.raw.rows(day).collect()
            unprotected = new.filter(~of_games(games_in(before, "downloaded")))
            self._counts["protected"] += new.height - unprotected.height
            for frame in (*carried, unprotected):
                for copy in _split_by_copy(frame.with_columns(game_date=day)):
                    rows = self._merge(rows, copy)
            self._counts["added"] += rows.height - stored.height
            rows = with_game_types(rows, self.raw.level).sort(PITCH_KEY)
            types = _coverage(before, rows, Games(whole_games(rows)), league_wide)
            return not (types == before and rows.equals(stored)) and self.raw.put(day, rows, types)

    def _merge(self, old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
        added = new.join(old, on=PITCH_KEY, how="anti")
        if added.height == new.height:
            return pl.concat([old, new])
        both = old.join(new, on=PITCH_KEY, how="left", suffix="_new", maintain_order="left")
        differs = both.select(_differs(name).fill_null(False) for name in COMPARED)
        for name, count in differs.sum().row(0, named=True).items():
            if count:
                self._conflicts[name] += count
                row = both.filter(differs[name]).row(0, named=True)
                self._example = self._example or (
                    f"{name} {row[name]!r} against {row[f'{name}_new']!r} in the file (game "
                    f"{row['game_pk']}, at-bat {row['at_bat_number']}, pitch {row['pitch_number']})"
                )

        def merged(name: str) -> pl.Series:
            if name in PITCH_KEY:
                return both[name]
            was, now = both[name], both[f"{name}_new"]
            overwrite = self.replace and name in differs
            take = was.is_null() | differs[name] if overwrite else was.is_null()
            if name in RUNNERS:
                in_file = both["game_date_new"].is_not_null() & now.ne_missing(UNKNOWN_RUNNER)
                take = (take | (was == UNKNOWN_RUNNER)) & in_file
            return now.zip_with(take.fill_null(False), was).alias(name)

        rows = pl.DataFrame([merged(name) for name in SAVANT_SCHEMA])
        blank = pl.exclude(RUNNERS).null_count(), (pl.col(*RUNNERS) == UNKNOWN_RUNNER).sum()
        self._counts["filled"] += sum(old.select(blank).row(0)) - sum(rows.select(blank).row(0))
        return pl.concat([rows, added])


def _split_by_copy(rows: pl.DataFrame) -> list[pl.DataFrame]:
    """Split rows into each pitch's first copy, its second and so on, as files may overlap."""
    if not rows.select(PITCH_KEY).is_duplicated().any():
        return [rows]
    rows = rows.unique(maintain_order=True)
    copy = pl.int_range(pl.len()).over(PITCH_KEY)
    return rows.with_columns(copy=copy).partition_by("copy", include_key=False)


def _differs(name: str) -> pl.Expr:
    was, now = pl.col(name), pl.col(f"{name}_new")
    if name in RUNNERS:
        return (was > 0) & (now > 0) & (was != now)
    # Spreadsheets keep about ten digits.
    return (was - now).abs() > 1e-6 if SAVANT_SCHEMA[name].is_float() else was != now


def _coverage(before: Day, rows: pl.DataFrame, whole: Games, league_wide: bool) -> Day:
    # A shortened game is rare, so a date of nothing else is an export of the early innings.
    whole = whole if (rows["inning"] >= 8).any() else Games()
    return {
        game_type: before.get(game_type, Coverage()).without_schedule(
            games, whole, whole_day=league_wide or len(games) >= WHOLE_DAY_GAMES
        )
        for game_type, games in games_by_type(rows).items()
    }
