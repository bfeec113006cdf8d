"""What each catcher does to Deception+, against the same pitchers' other catchers."""

import polars as pl

from deception_assets.numerics import exact
from deception_assets.unpredictability.scouting.persistence import persistence
from deception_assets.unpredictability.shrinkage import shrink_toward_zero
from deception_assets.unpredictability.terms import Z_95

FEWEST_IN_HALF = 300  # pitches' worth of weight, for a catcher to count toward the persistence


def catcher_effects(splits: pl.LazyFrame) -> pl.DataFrame:
    """Return a row for each catcher. His effect is blank if he shared no pitcher with another."""
    n, gap = pl.col("n_pitches_test").cast(pl.Float64), pl.col("raw_diff")
    others = n.sum().over("pitcher_id") - n
    with_others = (exact.total(n * gap).over("pitcher_id") - n * gap) / others
    shared = pl.when(others > 0, gap.is_not_null())
    pairs = splits.filter(kind="catcher").with_columns(
        # A difference between means of a and b pitches is as precise as one mean of ab / (a + b).
        weight=shared.then(n * others / (n + others)),
        difference=shared.then(gap - with_others),
        noise=exact.total((n * pl.col("raw_error")) ** 2).over("pitcher_id") / (n + others),
    )
    board = _raw_effects(pairs)
    known = board.drop_nulls(["raw_effect", "variance"])
    effect = shrink_toward_zero(known["raw_effect"].to_numpy(), known["variance"].to_numpy())
    shrunk = known.select("catcher_id").with_columns(
        effect=effect.mean,
        effect_low=effect.mean - Z_95 * effect.sd,
        effect_high=effect.mean + Z_95 * effect.sd,
        reliability=effect.weight,
    )
    # A real effect would show with both halves of his pitchers.
    first, second = (
        _raw_effects(pairs.filter(pl.col("pitcher_id") % 2 == parity))
        .filter(pl.col("weight") >= FEWEST_IN_HALF)
        .select("catcher_id", pl.col("raw_effect").alias(name))
        for parity, name in enumerate(("first", "second"))
    )
    persists = persistence(first.join(second, on="catcher_id"), "catcher_id", "Catchers' effects")
    return board.join(shrunk, on="catcher_id", how="left", maintain_order="left").with_columns(
        **persists
    )


def _raw_effects(pairs: pl.LazyFrame) -> pl.DataFrame:
    weight = pl.col("weight")
    total = exact.total(weight)
    return (
        pairs.group_by("catcher_id", "catcher_name")
        .agg(
            pl.col("n_pitches_test").sum(),
            n_pitchers=pl.len(),
            n_shared=weight.count(),
            weight=total,
            raw_effect=exact.total(weight * pl.col("difference")) / total,
            variance=exact.total(weight / total * pl.col("noise")) / total,
        )
        .fill_nan(None)
        .sort("catcher_id")
        .collect()
    )
