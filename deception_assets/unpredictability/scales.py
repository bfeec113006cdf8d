"""From pitches' surprises to outings and seasons, and onto the 100 ± 10 scales."""

from collections.abc import Sequence

import polars as pl

from deception_assets.pitches import exact
from deception_assets.pitches.vocabulary import REGULAR

OUTING = ["game_date", "pitcher_id"]
PLUS = {"unpredictability_ratio": "deception_plus", "normed_surprise": "surprise_plus"}
SEASON_PITCHES = 200
FEWEST_PITCHERS = 30
TRIM = 0.01  # from each end, under `reference`
BORROWED_OUTINGS = 5  # the weight of the league's noise in one pitcher's interval
Z_95 = 1.959964

SCALE_SCHEMA = pl.Schema(
    {"unit": pl.String(), "metric": pl.String(), "n": pl.Int32(), "n_pitchers": pl.Int32()}
    | dict.fromkeys(["mean", "sd", "noise", "true_variance"], pl.Float64())
)


def mean_surprises(scores: pl.LazyFrame, by: Sequence[str]) -> pl.LazyFrame:
    return scores.group_by(by).agg(
        mean_surp_model=exact.mean("surp_model"), mean_surp_base=exact.mean("surp_base")
    )


def comparisons() -> dict[str, pl.Expr]:
    """The columns that follow from `mean_surp_model` and `mean_surp_base`."""
    model, base = pl.col("mean_surp_model"), pl.col("mean_surp_base")
    return {
        "ppi": (1 - model / base).clip(-1, 1),
        "unpredictability_ratio": model / base,
        "surp_excess": model - base,
    }


def measure(tests: pl.LazyFrame, scores: pl.LazyFrame, by: Sequence[str] = OUTING) -> pl.DataFrame:
    """Outings (or a study's pitchers) with their raw metrics, blank unless they were scored."""
    return (
        tests.join(mean_surprises(scores, by), on=by, how="left")
        .with_columns(
            **comparisons(),
            normed_surprise=pl.col("mean_surp_model") / pl.col("arsenal_size").log(),
            total_pitches=pl.col("n_history") + pl.col("n_pitches_test"),
        )
        .with_columns(
            pl.when(pl.col("mean_surp_model").is_not_null()).then(pl.col(name))
            for name in ("n_classes", "arsenal_size")
        )
        .sort(by)
        .collect()
    )


def pool(outings: pl.DataFrame, by: Sequence[str] = ("pitcher_id",)) -> pl.DataFrame:
    """Evaluated outings pooled, with each metric's sampling variance as `METRIC_variance`."""
    n = pl.col("n_pitches_test")

    def weighted(name: str, weight: pl.Expr = n) -> pl.Expr:
        return exact.total(pl.col(name) * weight) / exact.total(weight)

    def variance(name: str, weight: pl.Expr) -> pl.Expr:
        # Outings are the units, because one day's pitches share a game plan.
        squares = exact.total((weight * (pl.col(name) - weighted(name, weight))) ** 2)
        return squares / exact.total(weight) ** 2 * pl.len() / (pl.len() - 1).clip(1)

    means = ("mean_surp_model", "mean_surp_base", "normed_surprise", "arsenal_size", "n_history")
    return (
        outings.drop_nulls("mean_surp_model")
        .group_by(by)
        .agg(
            n.sum(),
            pl.col("n_classes").max(),
            *(weighted(name).alias(name) for name in (*means, "history_age", "last_season_share")),
            n_evaluated=pl.len().cast(pl.Int32),
            unpredictability_ratio_variance=variance(
                "unpredictability_ratio", n * pl.col("mean_surp_base")
            ),
            normed_surprise_variance=variance("normed_surprise", n),
        )
        .with_columns(**comparisons())
        .sort(by)
    )


def spread(rows: pl.DataFrame, metric: str, trim: bool) -> dict[str, float | int | None]:
    """A scale's size, μ and σ. With too few pitchers there are no μ and σ."""
    values, pitchers = rows[metric].sort(), rows["pitcher_id"].n_unique()
    sizes = {"n": rows.height, "n_pitchers": pitchers}
    if pitchers < FEWEST_PITCHERS or values.n_unique() == 1:
        return sizes | {"mean": None, "sd": None}
    if trim:
        low, high = (values.quantile(q, "linear") for q in (TRIM, 1 - TRIM))
        values = values.filter(values.is_between(low, high))
    return sizes | {"mean": values.to_numpy().mean(), "sd": values.to_numpy().std(ddof=1)}


def fit_scales(outings: pl.DataFrame, model: str) -> pl.DataFrame:
    """Each metric's scale for outings and for seasons, from the measured regular season."""
    outings = outings.filter(pl.col("game_type") == REGULAR).drop_nulls("mean_surp_model")
    seasons = pool(outings)
    long = seasons.filter(pl.col("n_pitches_test") >= SEASON_PITCHES)
    rows = []
    for metric in PLUS:
        # A score from n pitches has variance noise / n, and what is left of the spread is real.
        degrees = (seasons["n_evaluated"] - 1).to_numpy()
        each = (seasons[f"{metric}_variance"] * seasons["n_pitches_test"]).to_numpy()
        noise = (each * degrees).sum() / degrees.sum() if degrees.sum() else None
        true_variance = None
        if noise and long.height >= FEWEST_PITCHERS:
            sampling = (noise / long["n_pitches_test"].to_numpy()).mean()
            true_variance = max(0.0, long[metric].to_numpy().var(ddof=1) - sampling)
        shared = {"metric": metric, "noise": noise, "true_variance": true_variance}
        for unit, units in (("outing", outings), ("season", long)):
            rows.append(shared | {"unit": unit} | spread(units, metric, model == "reference"))
    return pl.DataFrame(rows, SCALE_SCHEMA)


def study_scales(pitchers: pl.DataFrame) -> pl.DataFrame:
    """The scales that give exactly these pitchers a mean of 100 and an SD of 10."""
    scored = pitchers.drop_nulls("mean_surp_model")
    rows = [{"unit": "season", "metric": m} | spread(scored, m, trim=False) for m in PLUS]
    return pl.DataFrame(rows, SCALE_SCHEMA)


def plus(values: pl.Expr, scales: pl.DataFrame, unit: str, metric: str) -> pl.Expr:
    """`values` of a metric on its 100 ± 10 scale; blank if there is none."""
    mean, sd = (_parameter(scales, unit, metric, name) for name in ("mean", "sd"))
    return 100 + 10 * (values - mean) / sd


def reliability(pitches: pl.Expr, scales: pl.DataFrame, metric: str) -> pl.Expr:
    """The share of the spread among scores from so many pitches that is not chance."""
    true, noise = (_parameter(scales, "season", metric, n) for n in ("true_variance", "noise"))
    return true / (true + noise / pitches)


def _parameter(scales: pl.DataFrame, unit: str, metric: str, name: str) -> pl.Expr:
    return pl.lit(scales.filter(unit=unit, metric=metric)[name].item(), pl.Float64)


def on_scale(rows: pl.DataFrame, scales: pl.DataFrame, unit: str) -> pl.DataFrame:
    """Add the plus scores, their reliabilities, and a `note` where there is no scale."""
    scale = scales.filter(unit=unit).row(0, named=True)
    why = f"No scale: it takes {FEWEST_PITCHERS} pitchers with enough scored pitches"
    why += f", and there are {scale['n_pitchers']}."
    scored = pl.col("mean_surp_model").is_not_null()
    return rows.with_columns(
        *(plus(pl.col(metric), scales, unit, metric).alias(name) for metric, name in PLUS.items()),
        *(
            pl.when(scored)
            .then(reliability(pl.col("n_pitches_test"), scales, metric))
            .alias(f"{name}_reliability")
            for metric, name in PLUS.items()
        ),
        note=pl.when(scored & (scale["sd"] is None)).then(pl.lit(why)),
    )


def with_intervals(pooled: pl.DataFrame, scales: pl.DataFrame) -> pl.DataFrame:
    """Add 95% intervals to `pool`'s rows. Few outings say little of his noise, so he borrows."""
    degrees, bounds = pl.col("n_evaluated") - 1, {}
    for metric, name in PLUS.items():
        usual = _parameter(scales, "season", metric, "noise") / pl.col("n_pitches_test")
        variance = degrees * pl.col(f"{metric}_variance") + BORROWED_OUTINGS * usual
        margin = Z_95 * (variance / (degrees + BORROWED_OUTINGS)).sqrt()
        bounds[f"{name}_low"] = plus(pl.col(metric) - margin, scales, "season", metric)
        bounds[f"{name}_high"] = plus(pl.col(metric) + margin, scales, "season", metric)
    return pooled.with_columns(**bounds)


def pitcher_seasons(outings: pl.DataFrame, scales: pl.DataFrame) -> pl.DataFrame:
    """Everyone who pitched in the regular season. One never scored has his last outing's status."""
    outings = outings.filter(pl.col("game_type") == REGULAR)
    starts, status = (pl.col("role") == "starter").sum(), pl.col("status")
    everyone = outings.group_by("pitcher_id").agg(
        pl.col("n_new_pitches").sum(),
        role=pl.when(2 * starts >= pl.len()).then(pl.lit("starter")).otherwise(pl.lit("reliever")),
        status=status.sort_by(status == "evaluated", "game_date").last(),
        n_outings=pl.len(),
        total_pitches=pl.col("n_pitches").sum(),
    )
    pooled = with_intervals(on_scale(pool(outings), scales, "season"), scales)
    return (
        everyone.join(pooled, on="pitcher_id", how="left")
        .with_columns(pl.col("n_evaluated", "n_pitches_test").fill_null(0))
        .sort("pitcher_id")
    )
