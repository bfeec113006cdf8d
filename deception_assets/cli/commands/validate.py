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
    from deception_assets import catalog
    from deception_assets.catalog.validation import validation
    from deception_assets.cli.building import build_season, selected
    from deception_assets.cli.validation_tables import print_validation
    from deception_assets.report.export import check_target, write_table
    from deception_assets.store.folder import Store
    from deception_assets.store.staleness import Node

    check_season(level, season)
    if out:
        check_target(out)
    store = Store()
    build_season(store, level, season, selected([validation.name]))
    rows = catalog.plan(store, level).read(Node(validation, season))
    if out:
        write_table(rows, out, store.simulated)
    else:
        print_validation(rows.collect(), f"{level} {season}{' (simulated)' * store.simulated}")
