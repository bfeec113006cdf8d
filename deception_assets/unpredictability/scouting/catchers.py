"""What each catcher does to Deception+, against the same pitchers' other catchers."""

import numpy as np
import polars as pl

from deception_assets.pitches import exact
from deception_assets.unpredictability.scales import Z_95

# The spreads of true effects that are weighed, in points of Deception+.
SPREADS = np.linspace(0.05, 20, 400)


def catcher_effects(splits: pl.LazyFrame, seasons: pl.LazyFrame) -> pl.DataFrame:
    """A row for each catcher. His effect is blank if he shared no pitcher, or there is no scale."""
    n, plus = pl.col("n_pitches_test").cast(pl.Float64), pl.col("deception_plus")
    others = n.sum().over("pitcher_id") - n
    with_others = (exact.total(n * plus).over("pitcher_id") - n * plus) / others
    # A difference between means of a and b pitches is as sure as one mean of ab / (a + b).
    weight = pl.when(others > 0, plus.is_not_null()).then(n * others / (n + others))
    error = (pl.col("deception_plus_high") - pl.col("deception_plus_low")) / (2 * Z_95)
    pairs = (
        splits.filter(kind="catcher")
        .with_columns(weight=weight, difference=pl.when(others > 0).then(plus - with_others))
        .join(seasons.select("pitcher_id", noise=error**2 * n), on="pitcher_id")
    )
    w = pl.col("weight")
    board = (
        pairs.group_by("catcher_id", "catcher_name")
        .agg(
            pl.col("n_pitches_test").sum(),
            n_pitchers=pl.len(),
            n_shared=w.count(),
            raw_effect=exact.total(w * pl.col("difference")) / exact.total(w),
            variance=exact.total(w / exact.total(w) * pl.col("noise")) / exact.total(w),
        )
        .fill_nan(None)
        .sort("catcher_id")
        .collect()
    )
    known = board.drop_nulls(["raw_effect", "variance"])
    effect, sd, kept = shrink(known["raw_effect"].to_numpy(), known["variance"].to_numpy())
    shrunk = known.select("catcher_id").with_columns(
        effect=effect,
        effect_low=effect - Z_95 * sd,
        effect_high=effect + Z_95 * sd,
        reliability=kept,
    )
    return board.join(shrunk, on="catcher_id", how="left", maintain_order="left")


def shrink(raw: np.ndarray, variance: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each true effect's posterior mean and SD, and the share of `raw` that the mean keeps.

    True effects are normal around 0. Their spread is averaged over, because a single estimate of
    it can be 0, which would give intervals of no width.
    """
    true = SPREADS[:, None] ** 2
    fit = -0.5 * (np.log(true + variance) + raw**2 / (true + variance)).sum(axis=1)
    belief = np.exp(fit - fit.max())[:, None]
    belief /= belief.sum()
    shares = true / (true + variance)
    kept = (belief * shares).sum(axis=0)
    doubt = (belief * (shares - kept) ** 2).sum(axis=0)
    return kept * raw, np.sqrt(kept * variance + doubt * raw**2), kept
