"""Check a user's depth chart against the pitchers who are forecast."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from deception_assets.catalog.depth_charts import read_charts
from deception_assets.catalog.forecast import season_lines
from deception_assets.errors import InputError
from deception_assets.season.reader import Season
from deception_assets.store.lineage import Node


class DepthChart(NamedTuple):
    year: int  # of the tables that it changes
    season: int  # that it describes
    rows: pl.DataFrame


def depth_chart(
    paths: Sequence[Path], season: int | None, rest: bool, on_note: Callable[[str], object]
) -> DepthChart:
    """Read a chart for the season after `season`, or else for the `rest` of it."""
    opened = Season.open(season_lines, season)
    plan, year = opened.plan, opened.year
    if year not in (built := plan.built(season_lines)):
        if year - 1 in built and not opened.has(season_lines):
            raise InputError(
                f"Nothing of {year} is stored. --season is the season that the forecasts are made "
                f"from, so a depth chart for {year} goes with --season {year - 1}."
            )
        opened.read(season_lines)  # it refuses, and says how to build them
    # Stale lines still say who pitched.
    lines = [plan.scan(Node(season_lines, each)) for each in (year - 1, year) if each in built]
    pitchers = pl.concat(rows.select("pitcher_id", "pitcher_name") for rows in lines).unique()
    if rest and lines[-1].select(pl.col("final").all()).collect().item():
        on_note(
            f"The stored lines of {year} are a whole season's, so it may have no rest to change."
        )
    described = year if rest else year + 1
    return DepthChart(year, described, read_charts(paths, described, pitchers.collect(), on_note))
