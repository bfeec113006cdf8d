"""Which grades are too uncertain to show. The stored tables keep every mean."""

from typing import TypeVar

import polars as pl

from deception_assets.grades import terms

# An 80% interval wider than this would reach from the league's worst pitchers to its best.
WIDEST_INTERVAL = 50

Rows = TypeVar("Rows", pl.DataFrame, pl.LazyFrame)


def without_noise(rows: Rows) -> Rows:
    """Blank each run grade that is all noise, with its interval and its ranks.

    Every board and page passes through this. A table without intervals comes back as it is.
    """
    present = rows.collect_schema()
    blanked: list[pl.Expr] = []
    for model in terms.RUN_MODELS:
        grade = terms.GRADES[model]
        low, high = f"{grade}_low", f"{grade}_high"
        if low in present and high in present:
            telling = (pl.col(high) - pl.col(low) <= WIDEST_INTERVAL).fill_null(True)
            names = [grade, low, high, f"{grade}_fixed"]
            names += [f"{model}_{rank}" for rank in ("percentile", "20_80", "college_percentile")]
            blanked += [pl.when(telling).then(name) for name in names if name in present]
    return rows.with_columns(blanked)
