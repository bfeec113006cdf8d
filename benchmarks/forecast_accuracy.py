"""The figures of docs/forecasts.md.

Usage: python benchmarks/forecast_accuracy.py SHARED_DATA [DATA_FOLDER]
SHARED_DATA holds seasons/ and peers/. DATA_FOLDER, if given, has 2024's pitches stored.
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl

from deception_assets.catalog.raw import raw_pitches
from deception_assets.forecast.accuracy import adjusted_r2, bootstrap, rmse
from deception_assets.forecast.columns import COUNTS
from deception_assets.forecast.lines import combine_lines, pitch_totals
from deception_assets.forecast.model import forecast_seasons
from deception_assets.forecast.pairs import ESTIMATORS, back_to_back
from deception_assets.forecast.study import run_study
from deception_assets.pitches.clean import clean_pitches
from deception_assets.sources.season_lines import STATS
from deception_assets.sources.season_tables import parse_season_table
from deception_assets.sources.tables import read_table
from deception_assets.store.folder import Store

SEASONS = range(2015, 2026)
FORECAST = ("era_forecast", "era_forecast_low", "era_forecast_high")


def official(shared: Path, season: int) -> pl.DataFrame:
    lines = pl.read_parquet(shared / "seasons/official-lines.parquet").filter(season=season)
    lines = lines.join(pl.read_parquet(shared / "seasons/players.parquet"), on="id", how="left")
    return lines.rename({"id": "pitcher_id", **dict(zip(STATS, COUNTS, strict=True))})


def table(shared: Path, season: int) -> pl.DataFrame:
    path = shared / f"seasons/fangraphs-{season}.csv.gz"
    return parse_season_table(read_table(path), path, None)


def spread(pairs: pl.DataFrame, statistic, *columns: str) -> str:
    return "{:.3f} ({:.3f} to {:.3f})".format(*bootstrap(pairs, statistic, *columns))


def score(label: str, pairs: pl.DataFrame, name: str) -> None:
    fit, error = (spread(pairs, s, name, "next_era") for s in (adjusted_r2, rmse))
    line = f"{label:28} n={pairs[name].count():<5} R2 {fit}  RMSE {error}"
    if name == "era_forecast":
        inside = pl.col("next_era").is_between("era_forecast_low", "era_forecast_high")
        covered, bias = pairs.select(inside.mean(), (pl.col(name) - pl.col("next_era")).mean()).row(
            0
        )
        line += f"  covers {covered:.1%}  bias {bias:+.2f}"
    print(line)


def rmse_gap(weights: np.ndarray, ours: np.ndarray, rival: np.ndarray, truth: np.ndarray):
    return rmse(weights, ours, truth) - rmse(weights, rival, truth)


def walk_forward(shared: Path, tables: dict[int, pl.DataFrame]) -> None:
    lines = {season: official(shared, season) for season in SEASONS}
    holdings = {
        "lines and tables": lambda s: combine_lines(s, lines[s], tables[s]),
        "tables alone": lambda s: combine_lines(s, table=tables[s]),
        # The tables' exit velocity, launch angle and xERA are Savant's.
        "lines and leaderboards": lambda s: combine_lines(s, lines[s], leaderboards=tables[s]),
        "lines alone": lambda s: combine_lines(s, lines[s]),
    }
    forecasts = {k: forecast_seasons(pl.concat(map(f, SEASONS))) for k, f in holdings.items()}
    measures = (*ESTIMATORS, *FORECAST, "role", "ip")

    def recent(rows: pl.DataFrame, min_ip: float) -> pl.DataFrame:
        return back_to_back(rows.filter(pl.col("season") >= 2021), min_ip, measures)

    print("\nera_forecast, walk-forward, on the 100-inning pairs of 2021-25")
    for label, rows in forecasts.items():
        score(label, recent(rows, 100), "era_forecast")

    print("\nIts rivals on the same pairs, and its RMSE less theirs")
    peers = pl.read_csv(shared / "peers/projected-era.csv").pivot("system", values="era")
    peers = peers.with_columns(pl.col("season") - 1)
    best = forecasts["lines and tables"]
    pairs = recent(best, 100).join(peers, on=["pitcher_id", "season"], how="left")
    for name in ("steamer", "zips", *ESTIMATORS):
        score(name, pairs, name)
        print(f"{'':28} gap {spread(pairs, rmse_gap, 'era_forecast', name, 'next_era')}")

    print("\nBy season, then shorter seasons (20+ innings in the second)")
    for (season,), rows in pairs.sort("season").group_by("season", maintain_order=True):
        score(str(season), rows, "era_forecast")
    short = recent(best, 0).filter(pl.col("next_ip") >= 20)
    groups = {
        "everyone": pl.lit(True),
        "relievers, 20+ innings": (pl.col("role") == "reliever") & (pl.col("ip") >= 20),
        "under 20 innings": pl.col("ip") < 20,
    }
    for label, chosen in groups.items():
        score(label, short.filter(chosen), "era_forecast")
    score("relievers' FRA", short.filter(groups["relievers, 20+ innings"]), "fra")


def from_pitches(shared: Path, folder: Path, theirs: pl.DataFrame) -> None:
    pitches = clean_pitches(Store(folder).read("mlb", raw_pitches, "2024")).lazy()
    ours = combine_lines(2024, official(shared, 2024), pitches=pitches).filter(pl.col("ip") >= 100)
    swung = pitch_totals(pitches.filter(~pl.col("is_bunt")))
    contact = ("avg_exit_velocity", "avg_launch_angle")
    print("\n2024 from pitches less FanGraphs', 100+ innings")
    for label, rows, names in (
        ("", ours, ("fip", "xfip", "siera", *contact)),
        (" without bunts", swung.join(ours, on="pitcher_id", how="semi"), contact),
    ):
        both = rows.join(theirs, on="pitcher_id")
        for name in names:
            gap = both[name] - both[f"{name}_right"]
            print(
                f"{name + label:32} n={gap.count()} mean {gap.mean():+.3f}  "
                f"mean absolute {gap.abs().mean():.3f}  largest {gap.abs().max():.3f}"
            )


def main(shared: Path, folder: Path | None = None) -> None:
    tables = {season: table(shared, season) for season in SEASONS}
    print("The article's study, from the tables of 2015-19")
    lines = pl.concat(combine_lines(s, table=tables[s]) for s in range(2015, 2020))
    with pl.Config(tbl_rows=-1, float_precision=3):
        print(run_study(back_to_back(lines)))
    walk_forward(shared, tables)
    if folder:
        from_pitches(shared, folder, tables[2024])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
