"""The ERA forecast of a model that has no pair of seasons to learn from."""

import polars as pl

from deception_assets.forecast.estimators import weighted_mean
from deception_assets.forecast.features import SLOW

FORMULAS = {"fra": "FRA", "siera": "SIERA", "xfip": "xFIP", "kwera": "kwERA", "fip": "FIP"}
FEWEST_BATTERS = 70  # about where strikeouts become half skill; fewer are made up with average ones
NO_FORMULA = "none: no earlier season to learn from, and no inputs for a formula"


def by_formula(lines: pl.DataFrame) -> pl.DataFrame:
    """Add `formula`, the first of `FORMULAS` that a line has, and `method`, which names it.

    `formula_edge` is the same less its league's mean, for lines that are a league's.
    """
    estimate, batters = pl.coalesce(*FORMULAS), pl.col("batters").clip(1)
    # FRA was made for whole seasons, so part of one is regressed as the model would regress it.
    weight = (
        pl.when(pl.col("progress") < 1)
        .then(batters / (batters + SLOW[1]))
        .otherwise((batters / FEWEST_BATTERS).clip(upper_bound=1))
    )
    average = weighted_mean(estimate, batters).over("season")
    name = pl.coalesce(
        pl.when(pl.col(column).is_not_null()).then(pl.lit(label))
        for column, label in FORMULAS.items()
    )
    regressed = pl.when(weight < 1).then(pl.lit(", regressed")).otherwise(pl.lit(""))
    method = pl.format("{}{}: no earlier season to learn from", name, regressed)
    return lines.with_columns(
        formula=weight * estimate + (1 - weight) * average,
        formula_edge=pl.when("league_wide").then(weight * (estimate - average)),
        method=method.fill_null(NO_FORMULA),
    )
