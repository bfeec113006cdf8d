"""How the forecasts of starts have done, from rows of `start_forecasts`."""

import polars as pl

from deception_assets.matchups.terms import TOTALS
from deception_assets.numerics import exact

PADDING = 4  # starts at the league's average, which pad a pitcher's own
USUAL_START = {
    "batters": 22,
    "outs": 15.5,
    "strikeouts": 4.8,
    "walks": 1.8,
    "home_runs": 0.7,
    "runs": 2.6,
}
THRESHOLDS = range(3, 10)  # "3 or more strikeouts", and so on
FEWEST_STARTS = 200
LARGEST_BIAS = 0.1


def with_own_averages(starts: pl.DataFrame) -> pl.DataFrame:
    """Add `NAME_average`, the plainest rival: his earlier starts of the season, padded."""

    def average(name: str) -> pl.Expr:
        value, known = pl.col(name).cast(pl.Int32).fill_null(0), pl.col(name).is_not_null()
        total, count = value.cum_sum() - value, known.cum_sum() - known
        return ((total + PADDING * USUAL_START[name]) / (count + PADDING)).over("pitcher_id")

    ordered = starts.sort("game_date", "game_pk", "pitcher_id")
    return ordered.with_columns(average(name).alias(f"{name}_average") for name in TOTALS)


def misses(starts: pl.DataFrame) -> pl.DataFrame:
    """Return each `total`'s RMSE by the `forecast` and by his `average`, and its `starts`.

    `z` is the forecast's gain in squared error, in standard errors.
    """
    rows = with_own_averages(starts)

    def of(name: str) -> pl.DataFrame:
        ours, his = ((pl.col(f"{name}_{by}") - pl.col(name)) ** 2 for by in ("forecast", "average"))
        gain = exact.mean(his - ours)
        return rows.select(
            total=pl.lit(name),
            starts=pl.col(name).count(),
            forecast=exact.mean(ours).sqrt(),
            average=exact.mean(his).sqrt(),
            z=gain / ((exact.mean((his - ours) ** 2) - gain**2) / pl.col(name).count()).sqrt(),
        )

    return pl.concat(map(of, TOTALS)).filter(pl.col("starts") > 0)


def chance_of_at_least(strikeouts: int | pl.Expr) -> pl.Expr:
    return pl.col("strikeout_chances").list.slice(strikeouts).list.sum()


def calibration(starts: pl.DataFrame) -> pl.DataFrame:
    """Return how often each number of strikeouts or more was `forecast`, and was `observed`."""
    known = starts.drop_nulls("strikeouts")
    return pl.concat(
        known.select(
            at_least=count,
            forecast=exact.mean(chance_of_at_least(count)),
            observed=exact.mean(pl.col("strikeouts") >= count),
        )
        for count in THRESHOLDS
    )


def biases(starts: pl.LazyFrame) -> pl.DataFrame:
    """Return each `total` whose forecasts are too high or low, and the `bias` as a share."""

    def of(name: str) -> pl.LazyFrame:
        error = pl.col(f"{name}_forecast") - pl.col(name)
        return starts.select(
            total=pl.lit(name.replace("_", " ")),
            starts=error.count(),
            bias=error.mean() / pl.mean(name),
            z=error.mean() / error.std() * error.count().sqrt(),
        )

    clear = (pl.col("starts") >= FEWEST_STARTS) & (pl.col("z").abs() > 4)
    return pl.concat(map(of, TOTALS)).filter(clear, pl.col("bias").abs() > LARGEST_BIAS).collect()
