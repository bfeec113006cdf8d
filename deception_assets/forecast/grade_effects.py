"""What stuff and command add to the lines' forecast.

The lines already imply a grade, so only the rest of it is news. The slopes on that news are
constants, on grades in standard deviations: they need no stored season to learn from, and they
outlast a change of the grade model. `benchmarks/forecast_pitch_effects.py` measures them.
"""

from collections.abc import Mapping
from typing import TypeVar

import polars as pl

from deception_assets.forecast.estimators import weighted_mean
from deception_assets.forecast.linear import Coefficients, linear
from deception_assets.forecast.lines import FEWEST_IN_A_LEAGUE
from deception_assets.numerics import exact

T = TypeVar("T")

# For each grade: what last season's pitches count for, and the pitches at which it counts half.
GRADES = {"stuff_runs_plus": (0.2, 100), "command_plus": (0.55, 600)}
AVERAGE, SD = 100, 10
TARGETS = ("era", "k_pct", "bb_pct", "hit_pct")

# The grade that his lines imply, from 2021.
IMPLIED: dict[str, Coefficients] = {
    "stuff_runs_plus": {
        "intercept": 0.0159, "edge_era": -0.481, "edge_k_pct": 3.4, "edge_bb_pct": 17.0,
        "start_share": -0.00298, "fastball_speed": 0.149, "avg_launch_angle": -0.0359,
        "strike_rate": 6.83, "zone_rate": 4.68, "whiff_rate": 1.82,
    },
    "command_plus": {
        "intercept": 0.0837, "edge_era": -0.408, "edge_k_pct": -2.38, "edge_bb_pct": -55.5,
        "start_share": -0.162, "fastball_speed": 0.0506, "avg_launch_angle": 0.0221,
        "strike_rate": -8.85, "zone_rate": 0.36, "whiff_rate": -1.73,
    },
}  # fmt: skip
# By the last season learnt from, and by grade: what a standard deviation adds to each of `TARGETS`.
SLOPES: dict[int, dict[str, tuple[float, ...]]] = {
    2021: {"stuff_runs_plus": (-0.0713, 0.00187, 0.00262, -0.0032)},
    2022: {
        "stuff_runs_plus": (-0.0611, 0.00603, 0.00237, -0.00369),
        "command_plus": (-0.0987, -0.00538, -0.00621, 0.0000542),
    },
    2023: {
        "stuff_runs_plus": (-0.0844, 0.00538, 0.00214, -0.00396),
        "command_plus": (-0.0935, -0.0039, -0.00969, 0.00295),
    },
    2024: {
        "stuff_runs_plus": (-0.104, 0.0044, 0.00153, -0.0037),
        "command_plus": (-0.0847, -0.0026, -0.00788, 0.00237),
    },
    2025: {
        "stuff_runs_plus": (-0.121, 0.00514, 0.00163, -0.004),
        "command_plus": (-0.0515, -0.00415, -0.00698, 0.00212),
    },
}


def with_grades(rows: pl.DataFrame, grades: pl.DataFrame | None) -> pl.DataFrame:
    """Move each target by his grades, with slopes that saw no season after the rows' own."""
    moves = dict.fromkeys(TARGETS, pl.lit(0.0))
    graded = pl.lit(False)
    if grades is not None and (slopes := learnt_by(SLOPES, rows)):
        rows = with_news(rows, grades, IMPLIED)
        graded = pl.any_horizontal(pl.col(f"{grade}_news").is_not_null() for grade in slopes)
        for grade, by_target in slopes.items():
            for name, slope in zip(TARGETS, by_target, strict=True):
                moves[name] = moves[name] + slope * pl.col(f"{grade}_news").fill_null(0)
    # A formula that stands in for the model is left as it was published.
    modelled = pl.col("method").str.starts_with("model")
    rows = moved(
        rows, {name: pl.when(modelled).then(by).otherwise(0) for name, by in moves.items()}
    )
    return rows.with_columns(era_from_grades=pl.when(graded, modelled).then(moves["era"]))


def moved(rows: pl.DataFrame, moves: Mapping[str, pl.Expr]) -> pl.DataFrame:
    """Add to each target's forecast, both with an average club and against the league."""
    return rows.with_columns(
        pl.col(f"neutral_{name}", f"edge_{name}") + by for name, by in moves.items()
    )


def learnt_by(by_season: Mapping[int, T], rows: pl.DataFrame) -> T | None:
    """Return the latest entry that had learnt from no season that the rows have yet to finish."""
    finished = rows.select((pl.col("season") - (pl.col("progress") < 1)).max()).item()
    known = [season for season in by_season if finished is not None and season <= finished]
    return by_season[max(known)] if known else None


def with_news(
    rows: pl.DataFrame, grades: pl.DataFrame, implied: Mapping[str, Coefficients]
) -> pl.DataFrame:
    """Add `GRADE_news`: his grade less the implied one, shrunk for few pitches.

    `grades` has `season`, `pitcher_id`, `n_pitches` and `GRADES`.
    """
    rows = with_pooled_grades(rows, grades)
    known = rows.with_columns(pl.col(pl.Float64).fill_null(0))
    for grade, (_, regression) in GRADES.items():
        expected = known.with_columns(expected=linear(implied[grade]))["expected"]
        pitches = pl.col(f"{grade}_pitches")
        news = (pl.col(grade) - expected) * pitches / (pitches + regression)
        rows = rows.with_columns(news.alias(f"{grade}_news"))
    return rows


def with_pooled_grades(rows: pl.DataFrame, grades: pl.DataFrame) -> pl.DataFrame:
    """Add each grade over this season and last, in standard deviations, and `GRADE_pitches`."""
    pitches, progress = pl.col("n_pitches"), pl.col("progress")
    lag = pl.col("season_now") - pl.col("season")

    def standardized(grade: str) -> pl.Expr:
        league = pl.when(pl.len() >= FEWEST_IN_A_LEAGUE).then(weighted_mean(pl.col(grade), pitches))
        return (pl.col(grade) - league.fill_null(AVERAGE).over("season")) / SD

    def weight(grade: str) -> pl.Expr:
        # Last season counts in full on Opening Day, and fades as this one is played.
        faded = pitches * GRADES[grade][0] ** (lag * progress)
        return pl.when(pl.col(grade).is_not_null()).then(faded)

    pooled = (
        grades.with_columns(map(standardized, GRADES))
        .join(rows.select("pitcher_id", "progress", season_now="season"), on="pitcher_id")
        .filter(lag.is_between(0, 1))
        .group_by("pitcher_id")
        .agg(
            *(weighted_mean(pl.col(grade), weight(grade)).alias(grade) for grade in GRADES),
            *(exact.total(weight(grade)).alias(f"{grade}_pitches") for grade in GRADES),
        )
    )
    return rows.join(pooled, on="pitcher_id", how="left", maintain_order="left")
