"""The figures of docs/accuracy.md that are about innings, strikeouts, wins and saves.

Usage: python benchmarks/forecast_totals.py SHARED_DATA CACHE_FOLDER
CACHE_FOLDER is as `forecast_grades.py` left it.
"""

import sys
from pathlib import Path

import polars as pl
from forecast_accuracy import FIRST_HELD_OUT, SEASONS, all_lines, grades_of, rmse_gap, spread
from forecast_grades import PITCHES, read

from deception_assets.forecast.accuracy import rmse
from deception_assets.forecast.columns import TOTALS
from deception_assets.forecast.model import ForecastModel
from deception_assets.forecast.recent_use import recent_use
from deception_assets.forecast.values import with_values

HELD_OUT = range(FIRST_HELD_OUT, SEASONS[-1])
KEY = ["season", "pitcher_id"]
DRAFTS = (2023, 2025)  # the seasons before them


def with_outcomes(rows: pl.DataFrame, lines: pl.DataFrame) -> pl.DataFrame:
    """Add next season's totals. The tables that have wins and saves start at 20 innings."""
    totals = {f"next_{name}": column for name, column in TOTALS.items()}
    following = lines.select("pitcher_id", pl.col("season") - 1, **totals)
    rows = rows.drop_nulls("ip_forecast").join(following, on=KEY, how="left")
    return rows.with_columns(pl.col(*totals).fill_null(0))


def coverage(label: str, rows: pl.DataFrame) -> None:
    inside = {
        name: pl.col(f"next_{name}").is_between(f"{name}_forecast_low", f"{name}_forecast_high")
        for name in TOTALS
    }
    shares = rows.select(**inside).mean().row(0, named=True)
    print(f"{label:24} n={rows.height:<5}", *(f"{n} {share:.1%}" for n, share in shares.items()))


def main(shared: Path, cache: Path) -> None:
    lines, grades = all_lines(shared), grades_of(cache)
    steamer = pl.read_csv(shared / "peers/playing-time.csv").with_columns(pl.col("season") - 1)
    found: dict[str, list[pl.DataFrame]] = {}
    for season in (*HELD_OUT, SEASONS[-1]):
        known = lines.filter(pl.col("season") <= season)
        model, chart = ForecastModel().fit(known), steamer.filter(season=season)
        # As `deception depth-chart` reads a whole league's table, whoever it omits gets no innings.
        chart = known.select(pl.col("pitcher_id").unique()).join(chart, "pitcher_id", "left")
        chart = chart.with_columns(pl.col("ip").fill_null(0))
        pitches = {"grades": grades, "recent": recent_use(read(shared, PITCHES[season]), "mlb")}
        given = {
            "ours": pitches,
            "lines alone": {},
            "Steamer's innings": pitches | {"depth_chart": chart.select("pitcher_id", "ip")},
            "and its starts, saves": pitches | {"depth_chart": chart},
        }
        for label, inputs in given.items():
            found.setdefault(label, []).append(model.predict(known, **inputs))
        if season in DRAFTS:
            names = ("ip", "gs", "w", "sv", "so", "era", "whip")
            sheet = with_values(found["ours"][-1]).drop_nulls("dollars").top_k(60, by="dollars")
            shown = sheet.sort("dollars", descending=True).select(
                "pitcher_name", "team", "dollars", **{n: f"{n}_forecast" for n in names}
            )
            with pl.Config(tbl_rows=-1, tbl_cols=-1, float_precision=2, tbl_width_chars=140):
                print(f"The draft of {season + 1}", shown)

    theirs = steamer.select(*KEY, pl.col(*TOTALS).name.suffix("_steamer"))
    for label, parts in found.items():
        rows = with_outcomes(pl.concat(parts).filter(pl.col("season").is_in(HELD_OUT)), lines)
        usual = rows.filter(pl.col("ip") >= 40).join(theirs, on=KEY, how="left")
        usual = usual.with_columns(pl.col("^.*_steamer$").fill_null(0))
        print(f"\n{label}: RMSE on {usual.height} seasons, Steamer's, and ours less theirs")
        for name in TOTALS:
            ours, rival, truth = f"{name}_forecast", f"{name}_steamer", f"next_{name}"
            errors = (spread(usual, rmse, guess, truth, digits=2) for guess in (ours, rival))
            print(f"{name:4}", *errors, spread(usual, rmse_gap, ours, rival, truth, digits=2))
        if label == "ours":
            coverage("40+ innings before", usual)
            coverage("everyone", rows)
            coverage("missed the season", rows.filter(ip=0))
            coverage("3+ saves forecast", rows.filter(pl.col("sv_forecast") >= 3))
            sums = {n: pl.sum(f"{n}_forecast") / pl.sum(f"next_{n}") for n in TOTALS}
            print("Forecast over what they got", rows.group_by("season").agg(**sums).sort("season"))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
