"""The figures of docs/accuracy.md that are about the rest of a season, and about Triple-A.

Usage: python benchmarks/forecast_in_season.py SHARED_DATA
SHARED_DATA holds seasons/, peers/, and pitches in thin/, pitches/ and aaa/.
"""

import sys
from datetime import date
from pathlib import Path

import polars as pl
from forecast_accuracy import SEASONS, official, projections, rmse_gap, spread, table

from deception_assets.forecast.accuracy import rmse
from deception_assets.forecast.columns import shaped
from deception_assets.forecast.estimators import weighted_mean
from deception_assets.forecast.lines import combine_lines
from deception_assets.forecast.model import ForecastModel
from deception_assets.forecast.rest_of_season import season_so_far
from deception_assets.forecast.triple_a import SHIFTS
from deception_assets.pitches.clean import KEPT

PITCHES = {2022: "thin/mlb-2022*", 2023: "thin/mlb-2023*", 2024: "pitches/mlb-2024*"}
BATTERS = pl.col("batters_faced")
FEWEST_BEFORE, FEWEST_AFTER = 50, 100  # batters


def read(shared: Path, pattern: str) -> pl.LazyFrame:
    return pl.concat(shaped(pl.read_parquet(f), KEPT) for f in sorted(shared.glob(pattern))).lazy()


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
    for season, pattern in PITCHES.items():
        pitches, past = read(shared, pattern), lines.filter(pl.col("season") < season)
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


def main(shared: Path) -> None:
    lines = pl.concat(combine_lines(s, official(shared, s), table(shared, s)) for s in SEASONS)
    july_first(shared, lines)
    triple_a(shared, lines)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
