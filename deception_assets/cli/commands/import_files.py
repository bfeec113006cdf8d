"""Bring in users' files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from deception_assets.cli.options import LevelOption
from deception_assets.errors import InputError
from deception_assets.levels import check_season

app = typer.Typer()

SUFFIXES = (".csv", ".tsv", ".gz", ".parquet")


@app.command("import")
def import_files(
    paths: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    level: LevelOption = "mlb",
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite imported values that conflict.")
    ] = False,
    season: Annotated[int | None, typer.Option(help="A season table's year.")] = None,
) -> None:
    """Add pitches or season tables from CSV, gzip or Parquet files, or folders of them."""
    from itertools import chain
    from tempfile import TemporaryDirectory

    import polars as pl

    from deception_assets.catalog.lines import imported_lines
    from deception_assets.catalog.raw import raw_pitches
    from deception_assets.cli.building import recording
    from deception_assets.sources import season_tables
    from deception_assets.sources.pitch_files import PitchFiles
    from deception_assets.sources.pitch_import import PitchImport
    from deception_assets.sources.raw_dates import RawDates
    from deception_assets.sources.tables import read_batches
    from deception_assets.store.folder import Store

    store, tables = Store(), []
    with TemporaryDirectory(prefix="deception-") as folder, recording(store) as stored:
        pitches = PitchFiles(Path(folder), level)
        for path in list(_files(paths)):
            batches = read_batches(path)
            first = next(batches)
            if "pitch_number" not in first and season_tables.is_season_table(first):
                table = pl.concat([first, *batches])
                tables.append(season_tables.parse_season_table(table, path, season))
            else:
                pitches.add(path, chain([first], batches))
        for year in {year for table in tables for year in table["season"]}:
            check_season(level, year)
        if tables and True in pitches.simulated:
            raise InputError("Simulated pitches never mix with real season tables.")

        if pitches.games:
            merge = PitchImport(RawDates(store, level, raw_pitches), pitches, replace)
            stored.extend((level, raw_pitches, day) for day in merge.run())
            typer.echo(merge.summary())
        if tables:
            seasons, summary = season_tables.store_season_tables(
                store, level, imported_lines, tables, replace
            )
            stored.extend((level, imported_lines, year) for year in seasons)
            typer.echo(summary)
    score = f"Run `deception season YEAR --offline{f' --level {level}' * (level != 'mlb')}`"
    typer.echo(f"{score} to build from it." if stored else "Nothing changed.")


def _files(paths: list[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        found = [
            file
            for file in sorted(path.rglob("*"))
            if file.suffix.lower() in SUFFIXES
            and file.is_file()
            and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
        ]
        if not found:
            raise InputError(f"{path} has no {', '.join(SUFFIXES)} file.")
        yield from found
