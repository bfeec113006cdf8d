"""From pitches' surprises to the raw metrics of outings, and of pools of outings."""

from collections.abc import Sequence

import polars as pl

from deception_assets.numerics import exact

OUTING = ["game_date", "pitcher_id"]
BASES_KNOWN = "bases_known"
KNOWLEDGE = ("batter_record", BASES_KNOWN)  # how much the model was told, each from 0 to 1
# Each mean's column, and the column of the pitch scores that it averages.
MEANS = {
    "mean_surp_model": "surp_model",
    "mean_surp_base": "surp_base",
    "expected_surp_model": "expected_surp_model",
    "expected_surp_base": "expected_surp_base",
    **{name: name for name in KNOWLEDGE},
}
OF_THE_OUTING = ("arsenal_size", "n_history", "history_age", "last_season_share")
N_PITCHES, N_OUTINGS = pl.col("n_pitches_test"), pl.col("n_evaluated")
# Each circumstance of an outing that moves its ratio, and the column that it comes from.
CIRCUMSTANCES = {
    "start_share": pl.col("role") == "starter",
    "log_history": pl.col("n_history").log(),
    "log_history_age": pl.col("history_age").clip(10).log(),
}


def with_circumstances(rows: pl.DataFrame) -> pl.DataFrame:
    """Add those of `CIRCUMSTANCES` that the rows lack. They are null if they can't be known.

    Rows that don't say whether their runners were known are taken to have had them.
    """
    rows = rows if BASES_KNOWN in rows else rows.with_columns(pl.lit(1.0).alias(BASES_KNOWN))
    return rows.with_columns(
        (value if value.meta.root_names()[0] in rows else pl.lit(None)).cast(pl.Float64).alias(name)
        for name, value in CIRCUMSTANCES.items()
        if name not in rows
    )


def comparisons() -> dict[str, pl.Expr]:
    """Return the columns that follow from the mean surprises."""
    model, base = pl.col("mean_surp_model"), pl.col("mean_surp_base")
    return {
        "ppi": (1 - model / base).clip(-1, 1),
        "unpredictability_ratio": model / base,
        "surp_excess": model - base,
        "expected_ratio": pl.col("expected_surp_model") / pl.col("expected_surp_base"),
    }


def normed_surprise() -> pl.Expr:
    """Divide the mean surprise by that of a uniform guess among the pitcher's arsenal."""
    return pl.col("mean_surp_model") / pl.col("arsenal_size").log()


def measure(tests: pl.LazyFrame, scores: pl.LazyFrame, by: Sequence[str] = OUTING) -> pl.DataFrame:
    """Add the raw metrics to outings, or to a study's pitchers. They are blank unless scored."""
    means = scores.group_by(by).agg(exact.mean(of).alias(name) for name, of in MEANS.items())
    return (
        tests.join(means, on=by, how="left")
        .with_columns(
            **comparisons(),
            normed_surprise=normed_surprise(),
            total_pitches=pl.col("n_history")
            + pl.when(N_PITCHES > 0).then(N_PITCHES).otherwise("n_pitches"),
        )
        .with_columns(
            pl.when(pl.col("mean_surp_model").is_not_null()).then(pl.col(name))
            for name in ("n_classes", "arsenal_size")
        )
        .sort(by)
        .collect()
    )


def pool(outings: pl.DataFrame, by: Sequence[str] = ("pitcher_id",)) -> pl.DataFrame:
    """Combine the scored outings of each group in `by`, weighting them by their pitches.

    Each metric's sampling variance is added as `METRIC_variance`.
    """

    def weighted(name: str, weight: pl.Expr = N_PITCHES) -> pl.Expr:
        return exact.total(pl.col(name) * weight) / exact.total(weight)

    def variance(name: str, weight: pl.Expr) -> pl.Expr:
        # Outings are the units, because one day's pitches share a game plan.
        squares = exact.total((weight * (pl.col(name) - weighted(name, weight))) ** 2)
        return squares / exact.total(weight) ** 2 * pl.len() / (pl.len() - 1).clip(1)

    means = [*MEANS, "normed_surprise", *(name for name in OF_THE_OUTING if name in outings)]
    return (
        with_circumstances(outings.drop_nulls("mean_surp_model"))
        .group_by(by)
        .agg(
            N_PITCHES.sum(),
            pl.col("n_classes").max(),
            *(weighted(name).alias(name) for name in means),
            *(pl.when(pl.count(n) > 0).then(weighted(n)).alias(n) for n in CIRCUMSTANCES),
            n_evaluated=pl.len().cast(pl.Int32),
            unpredictability_ratio_variance=variance(
                "unpredictability_ratio", N_PITCHES * pl.col("mean_surp_base")
            ),
            normed_surprise_variance=variance("normed_surprise", N_PITCHES),
        )
        .with_columns(**comparisons())
        .sort(by)
    )


def pool_to_date(outings: pl.DataFrame) -> pl.DataFrame:
    """Pool each scored outing with the pitcher's earlier ones."""
    so_far = N_PITCHES.cum_sum().over("pitcher_id")
    sums = (pl.col(*MEANS, "normed_surprise", *CIRCUMSTANCES) * N_PITCHES).cum_sum()
    scored = with_circumstances(outings.drop_nulls("mean_surp_model")).sort(OUTING)
    return scored.select(
        *OUTING,
        so_far,
        sums.over("pitcher_id") / so_far,
        n_evaluated=N_PITCHES.cum_count().over("pitcher_id"),
    ).with_columns(**comparisons())
