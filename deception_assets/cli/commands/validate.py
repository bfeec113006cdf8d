"""Print the validation tables."""

from pathlib import Path
from typing import Annotated

import typer

from deception_assets.cli.options import LevelOption, SeasonOption
from deception_assets.levels import check_season

app = typer.Typer()


@app.command()
def validate(
    season: SeasonOption,
    level: LevelOption = "mlb",
    out: Annotated[Path | None, typer.Option(help="Write it as .csv or .parquet.")] = None,
) -> None:
    """Judge both models, the grades and the forecasts on a stored season. Builds what it needs."""
    import polars as pl

    from deception_assets import catalog
    from deception_assets.catalog.rival import model_comparison
    from deception_assets.catalog.validation import validation
    from deception_assets.cli.building import build_season, selected
    from deception_assets.cli.validation_tables import print_validation
    from deception_assets.report.export import check_target, write_table
    from deception_assets.store.folder import Store
    from deception_assets.store.lineage import Node

    check_season(level, season)
    if out:
        check_target(out)
    store = Store()
    tables = (validation, model_comparison)
    build_season(store, level, season, selected([table.name for table in tables]))
    plan = catalog.plan(store, level)
    rows = pl.concat(plan.read(Node(table, season)) for table in tables).sort(validation.key)
    if out:
        write_table(rows, out, store.simulated)
    else:
        print_validation(rows.collect(), f"{level} {season}{' (simulated)' * store.simulated}")
