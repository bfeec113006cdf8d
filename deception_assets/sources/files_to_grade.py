"""Read Savant's files and coaches' devices' for grading, which asks less than an import does."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from types import ModuleType
from typing import Any

import polars as pl

from deception_assets.errors import InputError
from deception_assets.grades.inputs import PLACE_COLUMNS, SHAPE_COLUMNS, WHO_AND_WHAT
from deception_assets.pitches import spellings
from deception_assets.pitches.clean import KEPT, LIMITS
from deception_assets.pitches.names import TEAM, roster
from deception_assets.pitches.physics import check_physics
from deception_assets.pitches.schema import PITCH_KEY
from deception_assets.pitches.slipped import SLIP_COLUMNS
from deception_assets.sources import device_rows, pitch_rows, rapsodo, trackman, yakkertech
from deception_assets.sources.cells import LINE, refuse
from deception_assets.sources.containers import tables_in
from deception_assets.sources.device_rows import FILE
from deception_assets.sources.pitch_files import is_simulated

SAVANT = "Savant"
# Each has `recognises` and `read`. The first that recognises a table reads it.
DEVICES = {"Rapsodo": rapsodo, "Yakkertech": yakkertech, "Trackman": trackman}
MOST_PITCHES = 1_000_000  # all are held in memory; a season has about 750,000
SCHEMA = pl.Schema(
    {**KEPT, "line": pl.Int64()}
    | dict.fromkeys(("file", "device", "pitcher_name", "team", "pitch_id", "game_id"), pl.String())
    | dict.fromkeys(("in_mlb", "simulated", "warm_up"), pl.Boolean())
)
# These are dropped as they are read. Of the unused columns, only a few can hold what is used.
UNREAD = sorted(set(pitch_rows.UNUSED) - {*SLIP_COLUMNS, "pitch_name"})
EXHIBITIONS = ("S", "E")  # whose home club is not in its own park


def read_pitches(given: Iterable[Any], on_skip: Callable[[str], object]) -> pl.DataFrame:
    """Read paths and frames into `SCHEMA`: a row for each of theirs, in the same order.

    They are held against physics, and codes such as -999 become blanks.
    """
    found = []
    for (device, _), tables in groupby(_whole_tables(given, on_skip), _layout):
        if device == SAVANT:
            converted = [_savant_rows(table, table[FILE][0]) for table in tables]
        else:
            converted = _device_rows(DEVICES[device], list(tables))
        found += [_in_schema(rows.with_columns(device=pl.lit(device))) for rows in converted]
    if not found:
        raise InputError("Give at least one file or frame of pitches.")
    rows, notes = check_physics(pl.concat(found, rechunk=True), pl.col("file"))
    for note in notes:
        on_skip(note)
    return rows.with_columns(
        pl.when(pl.col(name).is_between(*limits)).then(name) for name, limits in LIMITS.items()
    )


def device_of(table: pl.DataFrame) -> str | None:
    """Name what wrote a table from `sources.tables`, if it is one that can be graded."""
    return _device_with(tuple(table.columns))


@lru_cache(maxsize=16)  # a season's files all have the same columns
def _device_with(columns: tuple[str, ...]) -> str | None:
    table = pl.DataFrame(schema=dict.fromkeys(columns, pl.String))
    for name, reader in DEVICES.items():
        if reader.recognises(table):
            return name
    names = pitch_rows.with_savant_names(table).columns
    is_savants = any(set(needed) <= set(names) for needed in (WHO_AND_WHAT, SHAPE_COLUMNS))
    return SAVANT if is_savants else None


def _layout(table: pl.DataFrame) -> tuple[str, tuple[list[str], list[pl.DataType]]]:
    return device_of(table) or "", (table.columns, table.dtypes)


def _whole_tables(given: Iterable[Any], on_skip: Callable[[str], object]) -> Iterator[pl.DataFrame]:
    """Yield each table that has pitches, with its name in the column `FILE`."""
    count = 0
    for name, batches, was_named in _tables(given, on_skip):
        pieces = []
        for batch in batches:
            if not (device := device_of(batch)):
                raise InputError(_unknown_file_message(name))
            if (count := count + batch.height) > MOST_PITCHES:
                raise InputError(
                    f"{name} brings the pitches to over {MOST_PITCHES:,}. Grade fewer at a time, "
                    "or store them with `deception import`."
                )
            pieces.append(batch.select(pl.exclude(UNREAD)) if device == SAVANT else batch)
        if any(piece.height for piece in pieces):
            table = pl.concat(pieces, how="vertical_relaxed")  # numbers may give way to text
            yield table.hstack([pl.Series(FILE, [str(name)]).new_from_index(0, table.height)])
        elif was_named:
            raise InputError(f"{name} has column names but no pitches.")
        else:
            on_skip(f"Skipped {name}, which has column names but no pitches.")


def _tables(
    given: Iterable[Any], on_skip: Callable[[str], object]
) -> Iterator[tuple[Path, Iterator[pl.DataFrame], bool]]:
    """Yield each table's name and batches, and whether the user named it or only its folder."""
    for number, source in enumerate(given, 1):
        if not isinstance(source, str | Path):
            yield Path(f"Frame {number}"), iter([pitch_rows.table_from_frame(source)]), True
            continue
        path = Path(source)
        for name, batches in tables_in(
            [path],
            lambda table: bool(device_of(table)),
            on_skip,
            pitch_rows.NUMBERS,
            skip_unwanted=True,
        ):
            yield name, batches, name == path


def _device_rows(reader: ModuleType, tables: list[pl.DataFrame]) -> list[pl.DataFrame]:
    """Convert files of one layout together, since a season has hundreds of small ones.

    Where that fails, they are halved until the file at fault is alone, and its error names it.
    """
    source = tables[0][FILE][0]
    try:
        rows = reader.read(pl.concat(tables, rechunk=False), source)
        return [device_rows.savant_rows(rows.rechunk(), source)]
    except InputError:
        if len(tables) == 1:
            raise
    half = len(tables) // 2
    return [*_device_rows(reader, tables[:half]), *_device_rows(reader, tables[half:])]


def _unknown_file_message(name: Path) -> str:
    return (
        f"{name} is not a file of pitches from {SAVANT}, {', '.join(DEVICES)}. Savant's needs the "
        f"columns {', '.join((*WHO_AND_WHAT, *SHAPE_COLUMNS))}. Trackman's and Yakkertech's need "
        f"{', '.join(trackman.NEEDED)}. Rapsodo's needs every column of its export."
    )


def _savant_rows(table: pl.DataFrame, source: str) -> pl.DataFrame:
    table = pitch_rows.with_savant_names(table)
    # Locations alone are enough for command.
    placed = all(name in table for name in PLACE_COLUMNS)
    needed = WHO_AND_WHAT if placed else (*WHO_AND_WHAT, *SHAPE_COLUMNS)
    if absent := [name for name in needed if name not in table]:
        raise InputError(f"{source} lacks the columns {', '.join(absent)}. Export every column.")
    if "game_pk" not in table:
        table = table.with_columns(game_pk=None)
    rows = pitch_rows.typed_rows(table, source)
    checks = {name: rows[name].is_in(["L", "R"]) for name in ("p_throws", "stand")} | {
        name: rows[name].is_between(*limits) for name, limits in pitch_rows.RANGES.items()
    }
    for name, fits in checks.items():
        if (wrong := ~fits.fill_null(True)).any():
            refuse(
                source, table[LINE], rows[name], wrong, "is impossible. Mend or delete that line"
            )
    rows = rows.with_columns(
        table[FILE],
        table[LINE],
        *(spellings.as_codes(rows[name]) for name in spellings.CODES),
        team=pl.when(pl.col("inning_topbot").is_not_null()).then(TEAM),
        home_team=pl.when(~pl.col("game_type").is_in(EXHIBITIONS).fill_null(False)).then(
            "home_team"
        ),
        pitch_id=pl.concat_str(PITCH_KEY, separator=" "),
        in_mlb=True,
        simulated=is_simulated(table, rows),
    )
    return rows.join(_names(rows), on="pitcher", how="left", maintain_order="left")


def _names(rows: pl.DataFrame) -> pl.DataFrame:
    """Where no batter is given, a `player_name` that only one pitcher has is taken for his."""
    his_alone = pl.col("pitcher").n_unique().over("player_name") == 1
    faced = pl.coalesce("batter", -pl.int_range(pl.len()) * his_alone)
    named = roster(rows.lazy().with_columns(pl.col("game_pk").fill_null(0), batter=faced))
    return named.select("pitcher_name", pitcher="pitcher_id")


def _in_schema(rows: pl.DataFrame) -> pl.DataFrame:
    """Give exactly `SCHEMA`, with blanks for what is absent."""
    rows = rows.rename({LINE: "line", FILE: "file"})
    rows = rows.with_columns(pl.lit(None).alias(name) for name in SCHEMA if name not in rows)
    return rows.select(SCHEMA.names()).cast(SCHEMA, strict=False)
