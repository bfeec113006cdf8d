"""Bring in users' files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from deception_assets.cli.options import LevelOption
from deception_assets.errors import InputError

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
    from deception_assets.api.imports import import_tables
    from deception_assets.cli.building import recording
    from deception_assets.sources.tables import read_batches
    from deception_assets.store.folder import Store

    store, given = Store(), [(path, read_batches(path)) for path in _files(paths)]
    with recording(store) as stored:
        typer.echo("\n".join(import_tables(store, level, given, stored.append, replace, season)))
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
