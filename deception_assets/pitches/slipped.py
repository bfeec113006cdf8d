"""Find and mend the games whose last columns are each under the name of the next.

Savant added `miss_distance` among its columns, and baseballr 2.0.0 names them by position.
"""

from itertools import pairwise

import polars as pl

from deception_assets.pitches.schema import SAVANT_SCHEMA

_NAMES = SAVANT_SCHEMA.names()
# R calls the last column, which is left without a name, V119.
SLIP_COLUMNS = [*_NAMES[_NAMES.index("miss_distance") :], "v119"]
# Once the names have slipped, each of these columns holds its partner or the negative of it.
TELLTALES = {"arm_angle": "pfx_x", "hyper_speed": "delta_run_exp"}


def slipped_rows(numbers: pl.DataFrame, games: pl.Series) -> pl.Series:
    """Say of each row whether its game has slipped. `numbers` has the columns of `TELLTALES`."""
    same = pl.coalesce(
        (pl.col(name).abs() - pl.col(partner).abs()).abs() < 0.011
        for name, partner in TELLTALES.items()
    )
    return numbers.select((2 * same.sum() > same.count()).over(games)).to_series()


def put_back(numbers: pl.DataFrame, slipped: pl.Series) -> list[pl.Series]:
    """Return the columns with their own values. `numbers` has all of `SLIP_COLUMNS` as floats."""
    return [
        numbers[holder].zip_with(slipped, numbers[name]).alias(name)
        for name, holder in pairwise(SLIP_COLUMNS)
    ]
