"""Store users' tables, from files or frames. Nothing is stored until all of them have passed."""

import logging
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from deception_assets.catalog.lines import imported_lines, official_lines
from deception_assets.catalog.raw import raw_pitches
from deception_assets.errors import InputError
from deception_assets.levels import Level, check_season
from deception_assets.sources.fetching import Stored
from deception_assets.store.folder import Store

log = logging.getLogger(__name__)

Given = Iterable[tuple[Path, Iterator[pl.DataFrame]]]  # each table's name, and its batches


def tables_in_files(paths: Iterable[Path], on_note: Callable[[str], object]) -> Given:
    """Find the tables of pitches and of pitchers' seasons in files, folders and archives."""
    from deception_assets.sources.containers import tables_in
    from deception_assets.sources.pitch_rows import NUMBERS, is_pitch_table
    from deception_assets.sources.season_tables import is_season_table

    return tables_in(paths, lambda t: is_pitch_table(t) or is_season_table(t), on_note, NUMBERS)


def import_tables(
    store: Store,
    level: Level,
    given: Given,
    on_stored: Callable[[Stored], object] = lambda _: None,
    replace: bool = False,
    season: int | None = None,
    on_note: Callable[[str], object] = log.warning,
) -> list[str]:
    """Store the tables, and return a summary of each kind that was stored.

    `on_note` is told what the tables lack, and which rows were left out.
    """
    from deception_assets.sources import season_tables
    from deception_assets.sources.files_to_grade import DEVICES, device_of
    from deception_assets.sources.pitch_files import PitchFiles
    from deception_assets.sources.pitch_import import PitchImport
    from deception_assets.sources.pitch_rows import is_pitch_table
    from deception_assets.sources.raw_dates import RawDates
    from deception_assets.sources.season_headers import is_of_pitchers

    tables, summaries, of_anyone = [], [], {}
    with TemporaryDirectory(prefix="deception-") as folder:
        pitches = PitchFiles(Path(folder), level)
        for path, batches in given:
            first = next(batches)
            if is_pitch_table(first):
                pitches.add(path, chain([first], batches))
            elif season_tables.is_season_table(first):
                table = pl.concat([first, *batches], how="vertical_relaxed")
                known = partial(_pitchers_of, store, level)
                tables.append(season_tables.parse_season_table(table, path, season, level, known))
                if not is_of_pitchers(first):
                    of_anyone[path] = tables[-1]
            elif (device := device_of(first)) in DEVICES:
                raise InputError(
                    f"{path} is a {device} file, and only Savant's pitches are stored. "
                    "`deception grade` reads it as it is."
                )
            else:
                raise InputError(
                    f"{path} is not pitch-by-pitch data, which has columns such as game_pk and "
                    "pitch_number, nor pitchers' seasons, which have IP or ERA. From Savant's "
                    "search, download the pitches and not the table of results."
                )
        pitches.check()
        for path, table in of_anyone.items():
            _check_pitchers(store, level, path, table, tables)
        for year in {year for table in tables for year in table["season"]}:
            check_season(level, year)
        if tables and True in pitches.simulated:
            raise InputError("Simulated pitches never mix with real season tables.")
        if pitches.notes and not (pitches.games or tables):
            raise InputError(" ".join([*pitches.notes, "Nothing was stored."]))
        for note in pitches.notes:
            on_note(note)

        if pitches.games:
            merge = PitchImport(RawDates(store, level, raw_pitches), pitches, replace)
            for day in merge.run():
                on_stored((level, raw_pitches, day))
            summaries.append(merge.summary())
    if tables:
        seasons, summary = season_tables.store_season_tables(
            store, level, imported_lines, tables, replace
        )
        for partition in seasons:
            on_stored((level, imported_lines, partition))
        summaries.append(summary)
    return summaries


def _pitchers_of(store: Store, level: Level, season: int) -> pl.DataFrame:
    stored = (store.read(level, source, str(season)) for source in (official_lines, imported_lines))
    return pl.concat(rows.select("pitcher_id", "pitcher_name") for rows in stored).collect()


def _check_pitchers(
    store: Store, level: Level, path: Path, table: pl.DataFrame, others: list[pl.DataFrame]
) -> None:
    """A table that could be batters' is taken only if most of its players are known to pitch."""
    stored = (store.read(level, source, "") for source in (imported_lines, official_lines))
    lines = [*stored, *(other.lazy() for other in others)]
    known = pl.concat(rows.drop_nulls("outs").select("pitcher_id") for rows in lines).collect()
    if 2 * table.join(known, on="pitcher_id", how="semi").height <= table.height:
        raise InputError(
            f"{path} has no innings, and most of its players have no pitching line, so they may "
            "be batters. If they are pitchers, import it with or after a table that has their IP."
        )
