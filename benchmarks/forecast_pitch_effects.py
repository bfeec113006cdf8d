"""Measure the constants of forecast/grade_effects.py and forecast/recent_use.py, and print them.

Usage: python benchmarks/forecast_pitch_effects.py SHARED_DATA CACHE_FOLDER
CACHE_FOLDER is as `forecast_grades.py` left it.
"""

import sys
from datetime import date
from pathlib import Path

import numpy as np
import polars as pl
from forecast_accuracy import SEASONS, all_lines, grades_of
from forecast_grades import FIRST, PITCHES, read
from forecast_in_season import so_far
from scipy.optimize import minimize
from scipy.special import expit

from deception_assets.forecast import grade_effects, recent_use
from deception_assets.forecast.estimators import IP, weighted_mean
from deception_assets.forecast.grade_effects import GRADES
from deception_assets.forecast.linear import fit_logit, fit_ridge
from deception_assets.forecast.model import TARGETS, ForecastModel
from deception_assets.forecast.pitch_lines import pitch_totals
from deception_assets.forecast.playing_time import CEILINGS
from deception_assets.forecast.records import prepared, with_absentees

IMPLYING = (
    "edge_era", "edge_k_pct", "edge_bb_pct", "start_share", "fastball_speed", "avg_launch_angle",
    "strike_rate", "zone_rate", "whiff_rate",
)  # fmt: skip
FEWEST_INNINGS = 20
# Stuff from the tables' mean shapes knows no release or spin, so it understates the slopes. It is
# all that the first forecast can learn from, and gives way to the pitches.
TABLE_WEIGHT = 0.25
NEXT_SEASON = ("surge",)
UNDATED = ("log_odds", "pace", "root_pace", "absent", "edge_era")
DATED = ("log_odds", "pace", "root_pace", "edge_era", "surge", "idle")
REPLAYED = [date(FIRST, month, 1) for month in range(5, 10)]


def rounded(slopes: dict[str, float]) -> dict[str, float]:
    return {name: float(f"{slope:.3g}") for name, slope in slopes.items()}


def winters(lines: pl.DataFrame) -> dict[int, tuple[ForecastModel, pl.DataFrame]]:
    """Return each winter's model, and what it made of the lines alone."""
    found = {}
    for season in SEASONS[1:]:
        known = lines.filter(pl.col("season") <= season)
        model = ForecastModel().fit(known)
        rows = model.skills(with_absentees(known), None, False).filter(pl.col("refusal").is_null())
        found[season] = model, rows
    return found


def implied(rows: pl.DataFrame, grades: pl.DataFrame) -> dict[str, dict[str, float]]:
    rows = grade_effects.with_pooled_grades(rows, grades)
    return {g: rounded(fit_ridge(rows, IMPLYING, g, f"{g}_pitches", 1000)) for g in GRADES}


def misses(model: ForecastModel, rows: pl.DataFrame, lines: pl.DataFrame) -> pl.DataFrame:
    """Add how far each target came out from its forecast, less the whole league's miss."""
    following = (
        prepared(lines)
        .filter(IP >= FEWEST_INNINGS)
        .select(
            "pitcher_id",
            pl.col("season") - 1,
            *(pl.mean_horizontal(parts).alias(f"next_{name}") for name, parts in TARGETS.items()),
            weight=IP * pl.when(pl.col("season") > FIRST).then(1).otherwise(TABLE_WEIGHT),
        )
    )
    rows = rows.join(following, on=["season", "pitcher_id"])
    for name in TARGETS:
        club = pl.col("park").replace_strict(model.clubs[name], default=0.0)
        miss = pl.col(f"next_{name}") - pl.col(f"neutral_{name}") - club
        rows = rows.with_columns(**{f"miss_{name}": miss - weighted_mean(miss, pl.col("weight"))})
    return rows


def grade_slopes(pairs: pl.DataFrame) -> dict[str, tuple[float, ...]]:
    news = [f"{grade}_news" for grade in GRADES if pairs[f"{grade}_news"].count()]
    fits = [rounded(fit_ridge(pairs, news, f"miss_{name}", "weight", 1)) for name in TARGETS]
    return {name.removesuffix("_news"): tuple(fit[name] for fit in fits) for name in news}


def innings_slopes(pairs: pl.DataFrame) -> dict[str, float]:
    """Fit a fractional logistic regression that starts from the lines' own log-odds."""
    rows = pairs.drop_nulls(NEXT_SEASON)
    inputs, start = rows.select(NEXT_SEASON).to_numpy(), rows["log_odds"].to_numpy()
    shares = (rows["next_ip"].to_numpy() / CEILINGS["innings"]).clip(0, 1)

    def loss(slopes: np.ndarray) -> tuple[float, np.ndarray]:
        odds = start + inputs @ slopes
        return (np.logaddexp(0, odds) - shares * odds).sum(), inputs.T @ (expit(odds) - shares)

    slopes = minimize(loss, np.zeros(len(NEXT_SEASON)), jac=True).x
    return rounded(dict(zip(NEXT_SEASON, slopes, strict=True)))


def rest_of_season(shared: Path, lines: pl.DataFrame, model: ForecastModel) -> dict[str, dict]:
    pitches, past = read(shared, PITCHES[FIRST]), lines.filter(pl.col("season") < FIRST)
    pitches, parts = pitches.collect().lazy(), []
    for day in REPLAYED:
        before = pitches.filter(pl.col("game_date") < day)
        rows = model.skills(with_absentees(so_far(shared, past, before, FIRST)), None, True)
        rows = model.playing_time.predict(rows.filter(pl.col("refusal").is_null()))
        later = pitch_totals(pitches.filter(pl.col("game_date") >= day))
        parts.append(
            recent_use.with_inputs(rows, recent_use.recent_use(before, "mlb"))
            .join(later.select("pitcher_id", later=IP), on="pitcher_id", how="left")
            .with_columns(weight=1 - pl.col("progress"))
            .with_columns(
                share=pl.col("later").fill_null(0) / pl.col("weight") / CEILINGS["innings"]
            )
        )
    rows = pl.concat(parts, how="diagonal_relaxed")
    return {
        "dated": rounded(fit_logit(rows.drop_nulls("surge"), DATED, "share", "weight", 1)),
        "undated": rounded(fit_logit(rows, UNDATED, "share", "weight", 1)),
    }


def main(shared: Path, cache: Path) -> None:
    lines, grades = all_lines(shared), grades_of(cache)
    fitted = winters(lines)
    by_lines = implied(fitted[FIRST][1], grades)
    print("IMPLIED =", by_lines)
    pairs = pl.concat(
        (
            misses(model, grade_effects.with_news(rows, grades, by_lines), lines)
            for model, rows in fitted.values()
        ),
        how="diagonal_relaxed",
    )
    last = range(FIRST, SEASONS[-1] + 1)
    print("SLOPES =", {s: grade_slopes(pairs.filter(pl.col("season") < s)) for s in last})

    following = lines.select("pitcher_id", pl.col("season") - 1, next_ip=IP)
    finishes = pl.concat(
        (
            recent_use.with_inputs(
                model.playing_time.predict(rows),
                recent_use.recent_use(read(shared, PITCHES[season]), "mlb"),
            )
            for season, (model, rows) in fitted.items()
            if season in last[:-1]
        ),
        how="diagonal_relaxed",
    ).join(following, on=["season", "pitcher_id"], how="left")
    finishes = finishes.with_columns(pl.col("next_ip").fill_null(0))
    slopes = {s: innings_slopes(finishes.filter(pl.col("season") < s)) for s in last[1:]}
    print("NEXT_SEASON =", slopes)
    print("REST_OF_SEASON =", rest_of_season(shared, lines, fitted[FIRST - 1][0]))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
