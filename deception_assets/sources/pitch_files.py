"""Check users' pitch files and set their rows aside, so that nothing is stored until all pass."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from itertools import groupby
from pathlib import Path

import polars as pl

from deception_assets.errors import InputError
from deception_assets.levels import FIRST_SEASON, Level
from deception_assets.pitches.physics import check_physics
from deception_assets.pitches.vocabulary import COMPETITIVE
from deception_assets.sources.backlog import today
from deception_assets.sources.cells import LINE, as_dates, refuse
from deception_assets.sources.gaps import Gaps
from deception_assets.sources.leagues import LEAGUE, could_be_played, with_game_types
from deception_assets.sources.pitch_rows import savant_rows, with_savant_names
from deception_assets.sources.tables import BATCH_ROWS

log = logging.getLogger(__name__)

FIRST_SIMULATED_GAME = 900_000_000
ROWS_IN_MEMORY = 200_000  # a whole season would take 2.5 GB, and be no quicker
ROWS_CHECKED_AT_ONCE = 300_000  # the check of physics costs as much for a day as for a month
GAME = ("game_date", "game_pk", "game_type", "home_team", "away_team", "simulated")
LEVEL_NAMES = {"mlb": "MLB", "aaa": "Triple-A"}


class PitchFiles:
    """The checked rows of an import. Beyond a month or two they wait on disk, in `folder`."""

    def __init__(self, folder: Path, level: Level) -> None:
        self.folder, self.level = folder, level
        self.games: dict[date, set[int]] = defaultdict(set)
        self.simulated: set[bool] = set()
        self.notes: list[str] = []  # what the files lack, and what was left out
        self._pieces: list[tuple[pl.LazyFrame, set[date]]] = []
        self._unchecked: list[tuple[Path, pl.LazyFrame, set[date]]] = []
        self._rows = self._rows_checked = 0

    def add(self, path: Path, batches: Iterable[pl.DataFrame]) -> None:
        gaps, found = Gaps(), []
        for batch in self._with_dates_parsed(path, map(with_savant_names, _read_ahead(batches))):
            rows = savant_rows(batch, path)
            self._check_dates(path, batch[LINE], rows["game_date"])
            gaps.add(rows)
            games = rows.with_columns(simulated=is_simulated(batch, rows)).group_by(GAME).len()
            found.append((self._set_aside(rows), games))
        games = pl.concat(games for _, games in found)
        if games.is_empty():
            raise InputError(f"{path} has column names but no pitches.")
        self.simulated |= set(games["simulated"])
        if len(self.simulated) > 1:
            raise InputError(
                f"{path} would mix simulated pitches with real ones. Import them apart."
            )
        left_out = self._games_of_other_leagues(path, games)
        for piece, held in found:
            kept = held.filter(~pl.col("game_pk").is_in(left_out))
            rows_kept = piece.filter(~pl.col("game_pk").is_in(left_out)) if left_out else piece
            self._unchecked.append((path, rows_kept, set(kept["game_date"])))
            for day, game in kept.select("game_date", "game_pk").iter_rows():
                self.games[day].add(game)
        if set(games["game_pk"]) - left_out:
            self.notes += gaps.notes(path)
        if self._rows - self._rows_checked >= ROWS_CHECKED_AT_ONCE:
            self.check()

    def check(self) -> None:
        """Hold the files added since the last call against physics. Call it after the last one."""
        pieces, self._unchecked, self._rows_checked = self._unchecked, [], self._rows
        if not pieces:
            return
        named = pl.concat(rows.with_columns(file=pl.lit(str(path))) for path, rows, _ in pieces)
        mended, notes = check_physics(named, pl.col("file"))
        self.notes += notes
        if notes:
            self._pieces.append((mended.drop("file"), {d for *_, days in pieces for d in days}))
        else:
            self._pieces += [(rows, days) for _, rows, days in pieces]

    def months(self) -> Iterator[pl.DataFrame]:
        """Yield each month's rows, with each date's in the order that the files gave them."""
        for _, grouped in groupby(sorted(self.games), lambda day: (day.year, day.month)):
            days = list(grouped)
            rows = pl.concat(piece for piece, held in self._pieces if not held.isdisjoint(days))
            self._pieces = [p for p in self._pieces if p[1] and max(p[1]) > days[-1]]
            yield rows.filter(pl.col("game_date").is_between(days[0], days[-1])).collect()

    def _with_dates_parsed(
        self, path: Path, batches: Iterator[pl.DataFrame]
    ) -> Iterator[pl.DataFrame]:
        """Read dates such as 6/4 by the whole file: one 6/13 anywhere in it settles them."""
        waiting: list[Path] = []
        seen = []
        for batch in batches:
            if not waiting and not ("game_date" in batch and _may_be_ambiguous(batch["game_date"])):
                yield batch
                continue
            waiting.append(self.folder / f"undated-{len(waiting)}.parquet")
            batch.write_parquet(waiting[-1], compression="lz4")
            kind = pl.col("game_type") if "game_type" in batch else pl.lit(None)
            dates = batch.select(LINE, "game_date", kind=kind.cast(pl.String))
            seen.append(dates.unique(["game_date", "kind"], keep="first", maintain_order=True))
        if not waiting:
            return
        lines, spellings, kinds = pl.concat(seen).drop_nulls("game_date")

        def possible(days: pl.Series) -> bool:
            return all(
                day is None or (day <= today() and could_be_played(self.level, day, kind))
                for day, kind in zip(days, kinds, strict=True)
            )

        meanings = dict(zip(spellings, as_dates(spellings, lines, path, possible), strict=True))
        day = pl.col("game_date").replace_strict(meanings, default=None, return_dtype=pl.Date)
        yield from (pl.read_parquet(file, glob=False).with_columns(day) for file in waiting)

    def _set_aside(self, rows: pl.DataFrame) -> pl.LazyFrame:
        self._rows += rows.height
        if self._rows <= ROWS_IN_MEMORY or rows.is_empty():
            return rows.lazy()
        path = self.folder / f"{self._rows}.parquet"
        # Sorted into row groups, so that reading a month skips the others.
        rows = rows.sort("game_date", maintain_order=True)
        rows.write_parquet(path, compression="lz4", row_group_size=BATCH_ROWS // 8)
        return pl.scan_parquet(path, glob=False)

    def _check_dates(self, path: Path, lines: pl.Series, days: pl.Series) -> None:
        first = FIRST_SEASON[self.level]
        wrong = (days.dt.year() < first) | (days > today()) | days.dt.month().is_in([12, 1])
        if wrong.any():
            seasons = f"{self.level} seasons run from February to November, from {first} to today"
            refuse(path, lines, days, wrong, f"is in no season: {seasons}")

    def _games_of_other_leagues(self, path: Path, games: pl.DataFrame) -> set[int]:
        """Return the file's games that belong to another league, and are to be left out."""
        typed = with_game_types(games, self.level)
        # Clubs of any level may meet in spring.
        judged = pl.col("game_type").is_in(COMPETITIVE) | (self.level == "aaa")
        real = typed.filter(~pl.col("simulated"), judged).with_columns(league=LEAGUE)
        leagues = set(real["league"].drop_nulls())
        if self.level == "mlb" and "aaa" in leagues:
            raise InputError(
                f"{path} has Triple-A clubs ({_clubs(real.filter(league='aaa'))}). If it is "
                "Triple-A, give --level aaa; if it mixes levels, export each apart."
            )
        if self.level == "aaa" and leagues == {"mlb"}:
            log.warning(f"{path} has only MLB clubs, but is being stored as Triple-A.")
            return set()
        others = real.filter(pl.col("league") != self.level)
        if others.height:
            total, left_out = (int(rows["len"].sum()) for rows in (games, others))
            self.notes.append(
                f"{path}: kept {total - left_out:,} of {total:,} rows. The others are "
                f"of clubs that are not {LEVEL_NAMES[self.level]}'s ({_clubs(others)})."
            )
        return set(others["game_pk"])


def _read_ahead(batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Parse the next batch on another core while this one is checked."""
    rest = iter(batches)
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, rest, None)
        while (batch := coming.result()) is not None:
            coming = pool.submit(next, rest, None)
            yield batch


def _clubs(games: pl.DataFrame) -> str:
    clubs = pl.concat([games["home_team"], games["away_team"]]).drop_nulls()
    return ", ".join(clubs.unique().sort().head(6))


def _may_be_ambiguous(days: pl.Series) -> bool:
    return days.dtype == pl.String and bool(days.str.contains(r"^\s*\d\d?[/-]").any())


def is_simulated(batch: pl.DataFrame, rows: pl.DataFrame) -> pl.Series:
    by_id = rows["game_pk"] >= FIRST_SIMULATED_GAME
    if "simulated" not in batch:
        return by_id
    label = batch["simulated"].cast(pl.String).str.strip_chars().str.to_lowercase()
    return by_id | label.is_in(["true", "t", "1", "1.0", "yes"]).fill_null(False)
