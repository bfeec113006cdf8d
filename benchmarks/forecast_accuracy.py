"""The figures of docs/accuracy.md that are about next season.

Usage: python benchmarks/forecast_accuracy.py SHARED_DATA CACHE_FOLDER [DATA_FOLDER]
SHARED_DATA holds seasons/ and peers/, and CACHE_FOLDER is as `forecast_grades.py` left it.
DATA_FOLDER, if given, has 2024's pitches stored.
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl

from deception_assets.catalog.raw import raw_pitches
from deception_assets.forecast.accuracy import adjusted_r2, bootstrap, rmse
from deception_assets.forecast.columns import COUNTS, FORECAST_COLUMNS, FORECASTS
from deception_assets.forecast.estimators import weighted_mean
from deception_assets.forecast.grade_effects import GRADES
from deception_assets.forecast.lines import combine_lines
from deception_assets.forecast.model import ForecastModel
from deception_assets.forecast.pairs import ESTIMATORS, back_to_back
from deception_assets.forecast.pitch_lines import pitch_totals
from deception_assets.forecast.study import run_study
from deception_assets.forecast.teams import CODES
from deception_assets.pitches.clean import clean_pitches
from deception_assets.sources.season_lines import STATS
from deception_assets.sources.season_tables import parse_season_table
from deception_assets.sources.tables import read_table
from deception_assets.store.folder import Store

SEASONS = range(2015, 2026)
FIRST_HELD_OUT = 2021  # as the first season of a pair
PEERS = ("steamer", "zips")
DIGITS = {"era": 3, "k_pct": 4, "bb_pct": 4, "whip": 3}


def official(shared: Path, season: int) -> pl.DataFrame:
    """As the Stats API would give them, but with no position, and no club for one who moved."""
    lines, players, teams = (
        pl.read_parquet(shared / f"seasons/{name}.parquet")
        for name in ("official-lines", "players", "teams")
    )
    return (
        lines.filter(season=season)
        .join(players, on="id", how="left")
        .join(teams, on=["season", "id"], how="left")
        .with_columns(
            pitcher_name=pl.format("{} {}", "first", "last"),
            team=pl.col("team_id").replace_strict(CODES, default=None),
        )
        .rename({"id": "pitcher_id", "numTeams": "n_teams"} | dict(zip(STATS, COUNTS, strict=True)))
    )


def table(shared: Path, season: int) -> pl.DataFrame:
    path = shared / f"seasons/fangraphs-{season}.csv.gz"
    return parse_season_table(read_table(path), path, None)


def all_lines(shared: Path) -> pl.DataFrame:
    return pl.concat(combine_lines(s, official(shared, s), table(shared, s)) for s in SEASONS)


def grades_of(cache: Path) -> pl.DataFrame:
    """Return each pitcher's grades by season, as `forecast_grades.py` left them."""
    days = pl.read_parquet(sorted(cache.glob("grades-*.parquet")))
    return season_grades(days)


def season_grades(days: pl.DataFrame) -> pl.DataFrame:
    means = (weighted_mean(pl.col(grade), pl.col("n_pitches")).alias(grade) for grade in GRADES)
    seasons = days.group_by(
        pl.col("pitcher_id").cast(pl.Int64), season=pl.col("game_date").dt.year()
    )
    return seasons.agg(*means, pl.sum("n_pitches"))


def projections(shared: Path) -> pl.DataFrame:
    """A column for each measure and system, such as `era_steamer`, by the season projected."""
    rows = pl.read_csv(shared / "peers/projections.csv")
    rows = rows.with_columns(k_bb_pct=pl.col("k_pct") - pl.col("bb_pct"))
    return rows.pivot("system", index=["season", "pitcher_id"], values=[*FORECASTS, "k_bb_pct"])


def spread(pairs: pl.DataFrame, statistic, *columns: str, digits: int = 3) -> str:
    value, low, high, _ = bootstrap(pairs, statistic, *columns)
    return f"{value:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def rmse_gap(weights: np.ndarray, ours: np.ndarray, rival: np.ndarray, truth: np.ndarray):
    return rmse(weights, ours, truth) - rmse(weights, rival, truth)


def mean_error(weights: np.ndarray, guess: np.ndarray, truth: np.ndarray):
    return weights @ (truth - guess)


def paired(forecasts: pl.DataFrame, min_ip: float, first: int = FIRST_HELD_OUT) -> pl.DataFrame:
    measures = (*ESTIMATORS, *FORECASTS, *FORECAST_COLUMNS, "role", "ip", "team", "luck", "trade")
    rows = forecasts.filter(pl.col("season") >= first)
    return back_to_back(rows, min_ip, list(dict.fromkeys(measures))).drop_nulls("era_forecast")


def summary(label: str, pairs: pl.DataFrame) -> None:
    """Each forecast's RMSE, mean error and coverage."""
    cells = []
    for name, digits in DIGITS.items():
        truth, ours = pairs[f"next_{name}"], f"{name}_forecast"
        misses = truth - pairs[ours]
        inside = truth.is_between(pairs[f"{ours}_low"], pairs[f"{ours}_high"]).mean()
        error = (misses**2).mean() ** 0.5
        cells.append(f"{name} {error:.{digits}f} {misses.mean():+.{digits}f} {inside:.1%}")
    print(f"{label:24} n={pairs.height:<5}", " | ".join(cells))


def against_peers(pairs: pl.DataFrame) -> None:
    print(
        f"\nRMSE on the {pairs.height} pairs with 40 innings in both seasons, then ours less theirs"
    )
    for name, digits in DIGITS.items():
        ours, truth = f"{name}_forecast", f"next_{name}"
        print(f"{ours:16}", spread(pairs, rmse, ours, truth, digits=digits))
        for theirs in (f"{name}_{peer}" for peer in PEERS):
            gap = spread(pairs, rmse_gap, ours, theirs, truth, digits=digits)
            print(f"{theirs:16}", spread(pairs, rmse, theirs, truth, digits=digits), gap)


def colorado(pairs: pl.DataFrame) -> None:
    print("\nColorado's ERA less its forecast, 2016-25, with the club and without")
    before, after = pl.col("team") == "COL", pl.col("next_team") == "COL"
    for label, chosen in {
        "was there": before,
        "pitched there": after,
        "both": before & after,
    }.items():
        rows = pairs.filter(chosen)
        errors = (
            spread(rows, mean_error, f"era_forecast{end}", "next_era") for end in ("", "_neutral")
        )
        print(f"{label:16} n={rows.height}", *errors)


def fifths_gap(pairs: pl.DataFrame) -> str:
    """The luckiest fifth less the unluckiest, within each season and tenth of ERA."""

    def share(name: str, *groups: str) -> pl.Expr:
        return ((pl.col(name).rank("ordinal") - 0.5) / pl.len()).over(groups)

    # Many have no luck at all, so ties go by the forecast.
    rows = pairs.sort("era_forecast", "pitcher_id")
    rows = rows.with_columns(tenth=(share("era", "season") * 10).floor())
    rows = rows.with_columns(place=share("luck", "season", "tenth"))
    ends = rows.filter((pl.col("place") - 0.5).abs() >= 0.3).with_columns(top=pl.col("place") < 0.5)

    def gap(weights: np.ndarray, top: np.ndarray, values: np.ndarray):
        means = [weights @ (side * values) / (weights @ side) for side in (1 - top, top)]
        return means[0] - means[1]

    gaps = (f"{name} {spread(ends, gap, 'top', name, digits=2)}" for name in ("era", "next_era"))
    return f"n={ends.height} " + ", ".join(gaps)


def trades(pairs: pl.DataFrame) -> None:
    print("\nThe bottom fifth of the buy-low order less its top fifth, among like ERAs")
    print("everyone", fifths_gap(pairs))
    print("on the board", fifths_gap(pairs.filter(trade="buy low")))
    print("r of luck with ERA", pairs.select(pl.corr("luck", "era")).item())
    means = pl.col("era", "era_implied", "era_forecast", "next_era").mean()
    print(pairs.group_by("trade").agg(pl.len(), means, r=pl.corr("luck", "era")).sort("trade"))


def forecast_seasons(lines: pl.DataFrame, grades: pl.DataFrame | None = None) -> pl.DataFrame:
    """Forecast from each season with a model that is fitted on no later one, as a build does."""
    known = (lines.filter(pl.col("season") <= season) for season in SEASONS)
    return pl.concat(ForecastModel().fit(rows).predict(rows, grades=grades) for rows in known)


def gain_from_grades(graded: pl.DataFrame, plain: pl.DataFrame) -> None:
    print("\nRMSE with the grades, less RMSE without")
    both = graded.join(plain, on=["pitcher_id", "season"], suffix="_plain")
    for name, digits in DIGITS.items():
        columns = (f"{name}_forecast", f"{name}_forecast_plain", f"next_{name}")
        print(f"{name:16}", spread(both, rmse_gap, *columns, digits=digits + 1))


def walk_forward(shared: Path, cache: Path, tables: dict[int, pl.DataFrame]) -> None:
    lines = {season: official(shared, season) for season in SEASONS}
    holdings = {
        "lines and tables": lambda s: combine_lines(s, lines[s], tables[s]),
        "tables alone": lambda s: combine_lines(s, table=tables[s]),
        # The tables' exit velocity, launch angle and xERA are Savant's.
        "lines and leaderboards": lambda s: combine_lines(s, lines[s], leaderboards=tables[s]),
        "lines alone": lambda s: combine_lines(s, lines[s]),
    }
    forecasts = {k: forecast_seasons(pl.concat(map(f, SEASONS))) for k, f in holdings.items()}
    peers = projections(shared).with_columns(pl.col("season") - 1)

    def projected(rows: pl.DataFrame) -> pl.DataFrame:
        pairs = paired(rows, 40).join(peers, on=["pitcher_id", "season"])
        return pairs.drop_nulls([f"era_{peer}" for peer in PEERS])

    best = forecasts["with grades"] = forecast_seasons(all_lines(shared), grades_of(cache))
    pairs = projected(best)
    against_peers(pairs)
    gain_from_grades(pairs, projected(forecasts["lines and tables"]))
    print("\nRMSE, mean error and the 80% interval's coverage")
    for label, rows in forecasts.items():
        summary(label, projected(rows))
    for column in ("role", "season"):
        for (value,), rows in pairs.sort(column).group_by(column, maintain_order=True):
            summary(f"{column} {value}", rows)
    summary("100 innings in both", paired(best, 100))
    short = paired(best, 0).filter(pl.col("next_ip") >= 20)
    summary("20 innings in the second", short)
    print("\nERA on the 100-inning pairs: adjusted R2, RMSE")
    for name in ("era_forecast", *ESTIMATORS):
        print(
            f"{name:16}",
            *(spread(paired(best, 100), s, name, "next_era") for s in (adjusted_r2, rmse)),
        )
    colorado(paired(best, 40, first=SEASONS[0]))
    trades(pairs)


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


def main(shared: Path, cache: Path, folder: Path | None = None) -> None:
    tables = {season: table(shared, season) for season in SEASONS}
    print("The article's study, from the tables of 2015-19")
    lines = pl.concat(combine_lines(s, table=tables[s]) for s in range(2015, 2020))
    with pl.Config(tbl_rows=-1, float_precision=3):
        print(run_study(back_to_back(lines)))
    walk_forward(shared, cache, tables)
    if folder:
        from_pitches(shared, folder, tables[2024])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
