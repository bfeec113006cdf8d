"""The 80% interval of a mean run grade: where a season of his other pitches should average.

Its variance has a part for the scatter between pitches, one for the days that they share, and one
for being bunched in a few weeks. Any doubt of the model's own about their stuff is added.
"""

from typing import TypedDict

import polars as pl

from deception_assets.grades import terms
from deception_assets.numerics import exact

COVERAGE, Z = 0.8, 1.2816
PRIOR_PITCHES = 20  # the league's scatter counts as this many of his own pitches
SEASON_SPREAD = 50  # days: the standard deviation of the dates of a whole season's pitches
SHORT_RUN, LONG_RUN = 40, 200  # pitches in a row, which show the day's variance and the drift
ROUNDS = 3  # of fitting each of those two given the other
SQUARE_UNIT = 100  # points; squares in this unit stay small enough to add up exactly
DAY = pl.col("game_date").cast(pl.Int64)


class Variances(TypedDict):
    pitch: float  # of one pitch's grade around his mean
    day: float  # of what the pitches of one outing share
    drift: float  # of what a few weeks share
    usual_pitches: float  # in a season


# For one pitch type and for `ALL` of a pitcher's pitches, by model.
Noise = dict[str, dict[str, Variances]]
ONE_TYPE = "type"


def fit_noise(graded: pl.DataFrame) -> Noise:
    """Learn how grades vary within a pitcher's season, from graded pitches in their order."""
    noise: Noise = {}
    for scope, key in ((terms.ALL, ["pitcher_id"]), (ONE_TYPE, ["pitcher_id", "pitch_type"])):
        seasons = (
            graded.drop_nulls(key)
            .group_by(key)
            .agg(*terms.RUN_GRADES, day=DAY - DAY.min())
            .with_row_index("who")
            .drop(key)
            .explode(*terms.RUN_GRADES, "day")
        )
        for model in terms.RUN_MODELS:
            rows = seasons.select("who", "day", grade=terms.GRADES[model]).drop_nulls()
            if rows.height:
                noise.setdefault(scope, {})[model] = _fit_variances(rows)
    return noise


def square(grade: pl.Expr) -> pl.Expr:
    """Give the term whose sum over pitches `bounds` reads as `MODEL_square`."""
    return ((grade.cast(pl.Float64) - 100) / SQUARE_UNIT) ** 2


def bounds(noise: Noise, whole: pl.Expr) -> dict[str, pl.Expr]:
    """Give `GRADE_low` and `GRADE_high` for rows of means. `whole` flags those of every type.

    A row has each grade, `n_MODEL` and the mean `MODEL_square`. It also has `stuff_doubt`, in
    points; `outing_size`, the mean over its pitches of their outing's share of them; and
    `date_spread`, the standard deviation of their dates.
    """
    found = {}
    for model in terms.RUN_MODELS:
        name = terms.GRADES[model]
        grade, n = pl.col(name), pl.col(f"n_{model}").cast(pl.Float64)
        squares = n * SQUARE_UNIT**2 * (pl.col(f"{model}_square") - square(grade)).clip(0)
        of_all, of_type = (
            _variance(noise[scope][model], n, squares)
            if model in noise.get(scope, {})
            else pl.lit(None, pl.Float64)
            for scope in (terms.ALL, ONE_TYPE)
        )
        variance = pl.when(whole).then(of_all).otherwise(of_type)
        if model != "command":
            variance += pl.col("stuff_doubt") ** 2
        found[f"{name}_low"] = grade - Z * variance.sqrt()
        found[f"{name}_high"] = grade + Z * variance.sqrt()
    return found


def _variance(fitted: Variances, n: pl.Expr, squares: pl.Expr) -> pl.Expr:
    scatter = (squares + PRIOR_PITCHES * fitted["pitch"]) / (n - 1 + PRIOR_PITCHES)
    return (
        scatter * (1 / n + 1 / n.clip(fitted["usual_pitches"]))
        + fitted["day"] * _sharing(n)
        + fitted["drift"] * _bunching()
    )


def _sharing(n: pl.Expr) -> pl.Expr:
    return (pl.col("outing_size") - 1 / n).clip(0)


def _bunching() -> pl.Expr:
    return (1 - (pl.col("date_spread") / SEASON_SPREAD) ** 2).clip(0)


def _fit_variances(rows: pl.DataFrame) -> Variances:
    """Give `day` and `drift` the least values with which runs of pitches cover often enough.

    Their means would make most intervals too wide, since a few pitchers change a great deal.
    """
    rows = rows.with_columns(
        error=(pl.col("grade") - exact.mean("grade").over("who")) / SQUARE_UNIT,
        thrown=pl.len().over("who"),
        place=pl.int_range(pl.len()).over("who"),
    )
    sizes = rows["who"].unique_counts().to_numpy()
    squares = SQUARE_UNIT**2 * rows.select(exact.total(pl.col("error") ** 2)).item()
    fitted: Variances = {
        "pitch": squares / max(1, rows.height - len(sizes)),
        "day": 0.0,
        "drift": 0.0,
        "usual_pitches": float(sizes[sizes >= min(terms.BOARD_PITCHES, sizes.max())].mean()),
    }
    short, long = (_runs(rows, length) for length in (SHORT_RUN, LONG_RUN))
    n = pl.col("n")

    def shortfall(runs: pl.DataFrame, factor: pl.Expr) -> float:
        lacking = (pl.col("miss") / Z) ** 2 - _variance(fitted, n, pl.col("squares"))
        return runs.filter(factor > 0).select((lacking / factor).quantile(COVERAGE)).item() or 0.0

    for _ in range(ROUNDS):
        fitted["drift"] = max(0.0, fitted["drift"] + shortfall(long, _bunching()))
        fitted["day"] = max(0.0, fitted["day"] + shortfall(short, _sharing(n)))
    return fitted


def _runs(rows: pl.DataFrame, length: int) -> pl.DataFrame:
    """Cut the seasons into runs of pitches, and give how far each one's mean misses the rest's."""
    n, total, day = pl.col("n"), pl.col("total"), pl.col("day")
    return (
        rows.filter(pl.col("thrown") >= length + terms.BOARD_PITCHES)
        .with_columns(run=pl.struct("who", pl.col("place") // length).rle_id())
        .with_columns(today=pl.len().over(pl.struct("run", "day").rle_id()) / length)
        .group_by("run")
        .agg(
            pl.first("thrown"),
            n=pl.len().cast(pl.Float64),
            total=exact.total("error"),
            squares=exact.total(pl.col("error") ** 2),
            outing_size=exact.mean("today"),
            date_spread=(exact.mean(day**2) - exact.mean(day) ** 2).clip(0).sqrt(),
        )
        .filter(n == length)
        .with_columns(
            miss=SQUARE_UNIT * total * (1 / n + 1 / (pl.col("thrown") - n)),
            squares=SQUARE_UNIT**2 * (pl.col("squares") - total**2 / n),
        )
    )
