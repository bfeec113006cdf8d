"""The figures of docs/accuracy.md that are about the rest of a season, and about Triple-A.

Usage: python benchmarks/forecast_in_season.py SHARED_DATA CACHE_FOLDER
SHARED_DATA holds seasons/, peers/, and pitches in thin/, pitches/, later/ and aaa/. CACHE_FOLDER is
as `forecast_grades.py` left it.
"""

import sys
from datetime import date
from pathlib import Path

import polars as pl
from forecast_accuracy import all_lines, official, projections, rmse_gap, season_grades, spread
from forecast_grades import PITCHES, read

from deception_assets.forecast.accuracy import rmse
from deception_assets.forecast.estimators import weighted_mean
from deception_assets.forecast.features import MEASURES
from deception_assets.forecast.leagues import league_averages, league_in
from deception_assets.forecast.lines import combine_lines
from deception_assets.forecast.model import ForecastModel
from deception_assets.forecast.recent_use import recent_use
from deception_assets.forecast.records import prepared
from deception_assets.forecast.rest_of_season import season_so_far
from deception_assets.forecast.triple_a import SHIFTS

HELD_OUT = (2022, 2023, 2024)
BATTERS = pl.col("batters_faced")
FEWEST_BEFORE, FEWEST_AFTER = 50, 100  # batters


def so_far(shared: Path, past: pl.DataFrame, pitches: pl.LazyFrame, season: int) -> pl.DataFrame:
    """Earlier seasons' lines, and this season's from its pitches alone."""
    now = combine_lines(season, pitches=pitches, people=official(shared, season))
    return pl.concat([past, season_so_far(now, pitches, "mlb")], how="diagonal_relaxed")


def outcomes(pitches: pl.LazyFrame, season: int, fewest: int) -> pl.DataFrame:
    rows = combine_lines(season, pitches=pitches).filter(fewest <= BATTERS)
    return rows.select(
        "pitcher_id", pl.col("k_bb_pct", "k_pct", "bb_pct", "whip").name.prefix("next_")
    )


def july_first(shared: Path, lines: pl.DataFrame) -> None:
    print("K-BB% from July 1 on: RMSE, and how far ours is below it")
    for season in HELD_OUT:
        pitches, past = read(shared, PITCHES[season]), lines.filter(pl.col("season") < season)
        before = pl.col("game_date") < date(season, 7, 1)
        record = so_far(shared, past, pitches.filter(before), season)
        rows = (
            ForecastModel().fit(past).predict(record, rest_of_season=True)
            .filter(BATTERS >= FEWEST_BEFORE)
            .join(outcomes(pitches.filter(~before), season, FEWEST_AFTER), on="pitcher_id")
            .join(projections(shared), on=["season", "pitcher_id"])
            .drop_nulls("k_bb_pct_steamer")
        )  # fmt: skip
        ours, truth = "k_bb_pct_forecast", "next_k_bb_pct"
        errors = {
            n: ((rows[n] - rows[truth]) ** 2).mean() ** 0.5
            for n in (ours, "k_bb_pct", "k_bb_pct_steamer")
        }
        print(f"{season} n={rows.height} ours {errors.pop(ours):.4f}")
        for name, error in errors.items():
            gain = spread(
                rows, lambda *a, e=error: -100 * rmse_gap(*a) / e, ours, name, truth, digits=1
            )
            print(f"  {name:18} {error:.4f}  {gain}%")
        for name in ("k_pct", "bb_pct", "whip"):
            ends = (rows[f"{name}_forecast_{end}"] for end in ("low", "high"))
            print(f"  {name} covered {rows[f'next_{name}'].is_between(*ends).mean():.1%}")


def triple_a(shared: Path, lines: pl.DataFrame) -> None:
    minors, majors = read(shared, "aaa/*"), read(shared, "pitches/mlb-2025*")
    print("\nMLB less Triple-A, for the same pitchers in 2025")
    counted, below = combine_lines(2025, pitches=majors), combine_lines(2025, pitches=minors)
    for name in SHIFTS:
        above = lines.filter(season=2025) if name.endswith("_pct") else counted
        both = below.join(above.filter(~pl.col("position_player").fill_null(False)), "pitcher_id")
        gap, weight = (
            pl.col(f"{name}_right") - pl.col(name),
            1 / (1 / BATTERS + 1 / pl.col("batters_faced_right")),
        )
        print(f"{name:16}", *both.select(gap.count(), shift=weighted_mean(gap, weight)).row(0))

    print("\nRookies' K-BB% in July 2025, from what was known on July 1")
    past, before = lines.filter(pl.col("season") < 2025), pl.col("game_date") < date(2025, 7, 1)
    model, record = ForecastModel().fit(past), so_far(shared, past, majors.filter(before), 2025)
    below = combine_lines(2025, pitches=minors.filter(before), level="aaa")
    without, rows = (model.predict(record, aaa, rest_of_season=True) for aaa in (None, below))
    rows = rows.with_columns(without=without["k_bb_pct_forecast"]).filter(
        method="model with Triple-A"
    )
    rows = rows.join(outcomes(majors.filter(~before), 2025, 20), on="pitcher_id")
    for name in ("k_bb_pct_forecast", "without"):
        print(f"{name:18} n={rows.height}", spread(rows, rmse, name, "next_k_bb_pct", digits=4))
    print("gap", spread(rows, rmse_gap, "k_bb_pct_forecast", "without", "next_k_bb_pct", digits=4))


def totals(shared: Path, lines: pl.DataFrame) -> None:
    print("\nTotals for the rest of the season, given 50 batters: RMSE, his pace's, coverage, sum")
    for season in HELD_OUT:
        pitches = read(shared, PITCHES[season]).collect().lazy()
        past = lines.filter(pl.col("season") < season)
        model = ForecastModel().fit(past)
        for month in (5, 7, 9):
            before = pl.col("game_date") < date(season, month, 1)
            record = so_far(shared, past, pitches.filter(before), season)
            recent = recent_use(pitches.filter(before), "mlb")
            later = combine_lines(season, pitches=pitches.filter(~before))
            everyone = (
                model.predict(record, rest_of_season=True, recent=recent)
                .join(later, on="pitcher_id", how="left", suffix="_later")
                .drop_nulls("ip_forecast")
            )
            cells = []
            for name, column in (("ip", "ip"), ("so", "strikeouts"), ("gs", "games_started")):
                ours, truth = pl.col(f"{name}_forecast"), pl.col(f"{column}_later").fill_null(0)
                pace = pl.col(column) * (1 / pl.col("progress") - 1)
                error, paces, covered = everyone.filter(BATTERS >= FEWEST_BEFORE).select(
                    ours=((ours - truth) ** 2).mean().sqrt(),
                    pace=((pace - truth) ** 2).mean().sqrt(),
                    inside=truth.is_between(f"{name}_forecast_low", f"{name}_forecast_high").mean(),
                ).row(0)  # fmt: skip
                total = everyone.select(ours.sum() / truth.sum()).item()
                cells.append(f"{name} {error:.1f} {paces:.1f} {covered:.0%} {total:.2f}")
            print(season, f"month {month}", " | ".join(cells))


def later_seasons(shared: Path, cache: Path, lines: pl.DataFrame) -> None:
    """Only these seasons' grades are from a model that saw none of their results."""
    print("\nThe rest of a season: the league's walks, and RMSE with the grades less without")
    days = pl.read_parquet(sorted(cache.glob("grades-*.parquet")))
    for day in (date(2025, 7, 1), date(2026, 4, 22)):
        season, before = day.year, pl.col("game_date") < day
        pitches, past = read(shared, PITCHES[season]), lines.filter(pl.col("season") < season)
        model, record = (
            ForecastModel().fit(past),
            so_far(shared, past, pitches.filter(before), season),
        )
        level = league_in(league_averages(prepared(record), MEASURES), season)["rest_bb_pct"]
        later = combine_lines(season, pitches=pitches.filter(~before))
        truth = league_averages(prepared(later), MEASURES)[season]["bb_pct"]
        last = model.leagues[season - 1]["bb_pct"]
        print(f"{day}: BB% {level:.4f} for {truth:.4f}; last season's was {last:.4f}")
        graded, plain = (
            model.predict(record, rest_of_season=True, grades=grades)
            for grades in (season_grades(days.filter(before)), None)
        )
        rows = graded.join(plain, on="pitcher_id", suffix="_plain").join(
            outcomes(pitches.filter(~before), season, FEWEST_BEFORE), on="pitcher_id"
        )
        for name in ("k_pct", "bb_pct", "whip"):
            columns = (f"{name}_forecast", f"{name}_forecast_plain", f"next_{name}")
            print(f"  {name:8} n={rows.height}", spread(rows, rmse_gap, *columns, digits=5))


def main(shared: Path, cache: Path) -> None:
    lines = all_lines(shared)
    july_first(shared, lines)
    totals(shared, lines)
    later_seasons(shared, cache, lines)
    triple_a(shared, lines)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
