"""Print or write a table."""

from pathlib import Path

import typer

from deception_assets.cli.options import LevelOption, SeasonOption

app = typer.Typer()

ASSETS = {
    "pitches": "raw_pitches",
    "appearances": "scored_appearances",
    "pitchers": "pitcher_seasons",
}


@app.command()
def show(
    table: str, season: SeasonOption, level: LevelOption = "mlb", out: Path | None = None
) -> None:
    """Print a table, or write it as .csv or .parquet."""
    from deception_assets import catalog
    from deception_assets.store.folder import Store
    from deception_assets.store.staleness import Node

    node = Node(catalog.find(ASSETS.get(table, table)), season)
    rows = catalog.plan(Store(), level).read(node).collect()
    if out is None:
        typer.echo(rows)
    elif out.suffix == ".parquet":
        rows.write_parquet(out)
    else:
        rows.write_csv(out)
