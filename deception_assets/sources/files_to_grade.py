"""Read Savant's and Trackman's files for grading, which asks less of them than an import does."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import polars as pl

from deception_assets.errors import InputError
from deception_assets.grades.inputs import PLACE_COLUMNS, SHAPE_COLUMNS, WHO_AND_WHAT
from deception_assets.pitches import spellings
from deception_assets.pitches.clean import KEPT, LIMITS
from deception_assets.pitches.names import TEAM, roster
from deception_assets.pitches.schema import PITCH_KEY
from deception_assets.pitches.slipped import SLIP_COLUMNS
from deception_assets.sources import pitch_rows, trackman
from deception_assets.sources.cells import LINE, refuse
from deception_assets.sources.containers import Table, tables_in
from deception_assets.sources.pitch_files import is_simulated

MOST_PITCHES = 1_000_000  # all are held in memory; a season has about 750,000
SCHEMA = pl.Schema(
    {**KEPT, "line": pl.Int64()}
    | dict.fromkeys(("file", "device", "pitcher_name", "team", "pitch_id"), pl.String())
    | dict.fromkeys(("in_mlb", "simulated"), pl.Boolean())
)
# These are dropped as they are read. Of the unused columns, only a few can hold what is used.
UNREAD = sorted(set(pitch_rows.UNUSED) - {*SLIP_COLUMNS, "pitch_name"})
EXHIBITIONS = ("S", "E")  # whose home club is not in its own park


def read_pitches(given: Iterable[Any], on_skip: Callable[[str], object]) -> pl.DataFrame:
    """Read paths and frames into `SCHEMA`: a row for each of theirs, in the same order."""
    found, count = [], 0
    for name, batches in _tables(given, on_skip):
        pieces = []
        for batch in batches:
            if not _is_known(batch):
                raise InputError(_unknown_file_message(name))
            if (count := count + batch.height) > MOST_PITCHES:
                raise InputError(
                    f"{name} brings the pitches to over {MOST_PITCHES:,}. Grade fewer at a time, "
                    "or store them with `deception import`."
                )
            pieces.append(
                batch if trackman.is_trackman(batch) else batch.select(pl.exclude(UNREAD))
            )
        if not any(piece.height for piece in pieces):
            raise InputError(f"{name} has column names but no pitches.")
        table = pl.concat(pieces, how="vertical_relaxed")  # numbers may give way to text
        device = "Trackman" if trackman.is_trackman(table) else "Savant"
        rows = (trackman.trackman_rows if device == "Trackman" else _savant_rows)(table, name)
        found.append(_in_schema(rows.with_columns(file=pl.lit(str(name)), device=pl.lit(device))))
    if not found:
        raise InputError("Give at least one file or frame of pitches.")
    return pl.concat(found)


def _tables(given: Iterable[Any], on_skip: Callable[[str], object]) -> Iterator[Table]:
    for number, source in enumerate(given, 1):
        if isinstance(source, str | Path):
            yield from tables_in([Path(source)], _is_known, on_skip, pitch_rows.NUMBERS)
        else:
            yield Path(f"Frame {number}"), iter([pitch_rows.table_from_frame(source)])


def _is_known(table: pl.DataFrame) -> bool:
    if trackman.is_trackman(table):
        return True
    names = pitch_rows.with_savant_names(table).columns
    return any(set(needed) <= set(names) for needed in (WHO_AND_WHAT, SHAPE_COLUMNS))


def _unknown_file_message(name: Path) -> str:
    return (
        f"{name} is not a Savant or Trackman file of pitches. Savant's needs the columns "
        f"{', '.join((*WHO_AND_WHAT, *SHAPE_COLUMNS))}. Trackman's needs "
        f"{', '.join(trackman.NEEDED)}, and {' or '.join(trackman.TYPES)}."
    )


def _savant_rows(table: pl.DataFrame, source: Path) -> pl.DataFrame:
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
    """Give exactly `SCHEMA`, with blanks for what is absent and for codes such as -999."""
    rows = rows.rename({LINE: "line"})
    rows = rows.with_columns(pl.lit(None).alias(name) for name in SCHEMA if name not in rows)
    measured = (
        pl.when(pl.col(name).cast(pl.Float64).is_between(*limits)).then(name)
        for name, limits in LIMITS.items()
    )
    return rows.with_columns(measured).select(SCHEMA.names()).cast(SCHEMA, strict=False)
