"""Store users' tables, from files or frames. Nothing is stored until all of them have passed."""

import logging
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from deception_assets.catalog.lines import imported_lines
from deception_assets.catalog.raw import raw_pitches
from deception_assets.errors import InputError
from deception_assets.levels import Level, check_season
from deception_assets.sources import season_tables
from deception_assets.sources.fetching import Stored
from deception_assets.sources.pitch_files import PitchFiles
from deception_assets.sources.pitch_import import PitchImport
from deception_assets.sources.pitch_rows import is_pitch_table
from deception_assets.sources.raw_dates import RawDates
from deception_assets.store.folder import Store

log = logging.getLogger(__name__)


def is_importable(table: pl.DataFrame) -> bool:
    """Whether the columns are those of pitches or of pitchers' seasons."""
    return is_pitch_table(table) or season_tables.is_season_table(table)


def import_tables(
    store: Store,
    level: Level,
    given: Iterable[tuple[Path, Iterator[pl.DataFrame]]],
    on_stored: Callable[[Stored], object] = lambda _: None,
    replace: bool = False,
    season: int | None = None,
    on_note: Callable[[str], object] = log.warning,
) -> list[str]:
    """`given` has each table's name and its batches. Returns a summary of each kind stored.

    `on_note` is told what the tables lack, and which rows were left out.
    """
    tables, summaries = [], []
    with TemporaryDirectory(prefix="deception-") as folder:
        pitches = PitchFiles(Path(folder), level)
        for path, batches in given:
            first = next(batches)
            if not is_pitch_table(first) and season_tables.is_season_table(first):
                table = pl.concat([first, *batches], how="vertical_relaxed")
                tables.append(season_tables.parse_season_table(table, path, season, level))
            else:
                pitches.add(path, chain([first], batches))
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
