"""Bring in users' files."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from deception_assets.cli.options import LevelOption

app = typer.Typer()


@app.command("import")
def import_files(
    paths: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    level: LevelOption = "mlb",
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite imported values that conflict.")
    ] = False,
    season: Annotated[int | None, typer.Option(help="A season table's year.")] = None,
) -> None:
    """Add pitches or season tables from CSV, Parquet or Excel files, archives or folders."""
    from deception_assets.api.imports import import_tables, is_importable
    from deception_assets.cli.recorder import Recorder
    from deception_assets.sources.containers import tables_in
    from deception_assets.sources.pitch_rows import NUMBERS
    from deception_assets.store.folder import Store

    store, note = Store(), partial(typer.echo, err=True)
    given = tables_in(paths, is_importable, note, NUMBERS)
    with Recorder(store) as recorder:
        summaries = import_tables(store, level, given, recorder.add, replace, season, note)
    typer.echo("\n".join(summaries))
    score = f"Run `deception season YEAR --offline{f' --level {level}' * (level != 'mlb')}`"
    typer.echo(f"{score} to build from it." if recorder.started else "Nothing changed.")
