"""Which figures are too uncertain to show. The stored tables keep every mean."""

from typing import TypeVar

import polars as pl

from deception_assets.grades import terms

# An 80% interval wider than this would reach from the league's worst pitchers to its best.
WIDEST_INTERVAL = 50
# These are sums of rates, which a few batters can take below zero.
ESTIMATORS = ("fip", "xfip", "siera", "kwera", "fra")

Rows = TypeVar("Rows", pl.DataFrame, pl.LazyFrame)


def without_noise(rows: Rows) -> Rows:
    """Blank each run grade that is all noise, with its interval and ranks, and each ERA below zero.

    Every board and page passes through this.
    """
    present = rows.collect_schema()
    blanked = [pl.when(pl.col(name) >= 0).then(name) for name in ESTIMATORS if name in present]
    for model in terms.RUN_MODELS:
        grade = terms.GRADES[model]
        low, high = f"{grade}_low", f"{grade}_high"
        if low in present and high in present:
            telling = (pl.col(high) - pl.col(low) <= WIDEST_INTERVAL).fill_null(True)
            names = [grade, low, high, f"{grade}_fixed"]
            names += [f"{model}_{rank}" for rank in ("percentile", "20_80", "college_percentile")]
            blanked += [pl.when(telling).then(name) for name in names if name in present]
    return rows.with_columns(blanked)
