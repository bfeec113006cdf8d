"""Fill the data folder, and find and mend what is stale or damaged."""

from pathlib import Path
from typing import Annotated

import typer

from deception_assets.cli.options import DATE, AnyLevelOption, LevelOption

app = typer.Typer()


@app.command()
def season(
    years: Annotated[list[int], typer.Argument(metavar="YEAR...")],
    level: LevelOption = "mlb",
    offline: Annotated[bool, typer.Option("--offline", help="Download nothing.")] = False,
    refetch: Annotated[bool, typer.Option("--refetch", help="Download every date again.")] = False,
    select: Annotated[
        list[str] | None, typer.Option(metavar="ASSET", help="Only this asset and its ancestors.")
    ] = None,
) -> None:
    """Download what is missing, then build what is missing or stale."""
    from deception_assets import api

    api.season(*years, level=level, offline=offline, refetch=refetch, select=select)


@app.command()
def nightly(
    level: LevelOption = "mlb",
    as_of: Annotated[str | None, typer.Option(metavar=DATE, help="Run as on this date.")] = None,
) -> None:
    """Download yesterday, the last ten days again and whatever was missed, then build."""
    from deception_assets import api

    api.nightly(level, as_of)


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
    from deception_assets import api

    api.import_files(*paths, level=level, replace=replace, season=season)


@app.command("depth-chart")
def depth_chart(
    paths: Annotated[list[Path] | None, typer.Argument(metavar="[FILE]...")] = None,
    season: Annotated[
        int | None, typer.Option(help="The season forecast from; the latest if left out.")
    ] = None,
    rest: Annotated[
        bool, typer.Option("--rest", help="It is for the rest of that season, not the next.")
    ] = False,
    clear: Annotated[bool, typer.Option("--clear", help="Remove the stored chart.")] = False,
) -> None:
    """Set pitchers' clubs, roles and innings, from your own table or another's projections."""
    from deception_assets import api

    api.depth_chart(*paths or (), season=season, rest=rest, clear=clear)


@app.command()
def status(level: AnyLevelOption = None) -> None:
    """Say what is stored, and what is stale and why. Exits 1 if anything is stale."""
    from deception_assets import api

    typer.echo(health := api.status(level))
    raise typer.Exit(not health.problems.is_empty())


@app.command()
def refresh(level: AnyLevelOption = None) -> None:
    """Rebuild exactly what is stale or damaged, with no download."""
    from deception_assets import api

    api.refresh(level)


@app.command()
def verify(level: AnyLevelOption = None) -> None:
    """Check every stored file against its manifest. Exits 1 if any is damaged or missing."""
    from deception_assets import api

    typer.echo(health := api.verify(level))
    raise typer.Exit(not health.problems.is_empty())
