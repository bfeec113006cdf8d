"""Rerun the study behind FRA on any run of seasons."""

from pathlib import Path
from typing import Annotated

import typer

from deception_assets.cli.options import LevelOption
from deception_assets.errors import DeceptionError, InputError
from deception_assets.levels import check_season

app = typer.Typer()


@app.command()
def fra_study(
    first: Annotated[int, typer.Argument(help="The first season.")],
    last: Annotated[int, typer.Argument(help="The last season.")],
    level: LevelOption = "mlb",
    min_ip: Annotated[float, typer.Option(min=1, help="Innings needed in both seasons.")] = 100,
    out: Annotated[Path | None, typer.Option(help="Write it as .csv or .parquet.")] = None,
) -> None:
    """Judge FRA and its rivals against next season's ERA, and refit it, on stored seasons."""
    import polars as pl

    from deception_assets import catalog
    from deception_assets.catalog.forecast import season_lines
    from deception_assets.cli.building import build_season, selected
    from deception_assets.forecast.pairs import back_to_back
    from deception_assets.forecast.study import FEWEST_PAIRS, run_study
    from deception_assets.report.export import check_target, write_table
    from deception_assets.store.folder import Store
    from deception_assets.store.lineage import Node

    check_season(level, first)
    check_season(level, last)
    if first >= last:
        raise InputError("The study needs two seasons or more: give the earlier one first.")
    if out:
        check_target(out)
    store = Store()
    nodes = [Node(season_lines, season) for season in range(first, last + 1)]
    plan = catalog.plan(store, level)
    if absent := " ".join(str(node.season) for node in nodes if not plan.available(node)):
        raise DeceptionError(
            f"No {level} lines are stored for {absent}. Import season tables, or run "
            f"`deception season {absent} --level {level} --select season_lines`."
        )
    for node in [node for node in nodes if plan.reasons(node)]:
        build_season(store, level, node.season, selected([season_lines.name]))
    plan = catalog.plan(store, level)
    pairs = back_to_back(pl.concat(plan.read(node) for node in nodes).collect(), min_ip)
    if pairs.height < FEWEST_PAIRS:
        raise DeceptionError(
            f"Only {pairs.height} pairs of finished seasons have {min_ip:g} innings each, and the "
            f"study needs {FEWEST_PAIRS}. Add seasons or lower --min-ip."
        )
    table = run_study(pairs, plan.settings.seed)
    if out:
        write_table(table.lazy(), out, store.simulated)
        return
    typer.echo(f"{level} {first}-{last}{' (simulated)' * store.simulated}: {pairs.height} pairs")
    with pl.Config(
        tbl_rows=-1,
        tbl_width_chars=100,
        float_precision=3,
        tbl_hide_column_data_types=True,
        tbl_hide_dataframe_shape=True,
    ):
        typer.echo(table)
