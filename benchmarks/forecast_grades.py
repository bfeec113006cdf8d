"""Grade past seasons for the forecast's benchmarks, each by a model that saw no later season.

Usage: python benchmarks/forecast_grades.py SHARED_DATA CACHE_FOLDER
It takes a few minutes, so the other forecast benchmarks read its results from CACHE_FOLDER.
"""

import sys
from datetime import date
from pathlib import Path

import polars as pl

from deception_assets.forecast.columns import shaped
from deception_assets.grades.inputs import competitive_pitches
from deception_assets.grades.models import GradeModel
from deception_assets.pitches.clean import KEPT
from deception_assets.pitches.vocabulary import REGULAR

PITCHES = {
    **{season: f"thin/mlb-{season}*" for season in (2021, 2022, 2023)},
    2024: "pitches/mlb-2024*", 2025: "later/mlb-2025*", 2026: "later/mlb-2026*",
}  # fmt: skip
LAST_FITTED = 2024  # later seasons are graded by its model, as they are by the shipped one
GRADES = ("stuff_runs_plus", "command_plus")
FIRST, TABLES = min(PITCHES), range(2015, 2021)
# FanGraphs' pitch types that Savant spells otherwise, and the rest.
TYPES = {"FA": "FF", "FT": "SI"} | {c: c for c in ("SI", "FC", "FS", "SL", "CU", "KC", "CH")}


def read(shared: Path, pattern: str) -> pl.LazyFrame:
    files = (shaped(pl.read_parquet(file), KEPT) for file in sorted(shared.glob(pattern)))
    return pl.concat(files).lazy().filter(game_type=REGULAR)


def with_shapes(shared: Path, season: int) -> pl.LazyFrame:
    """Read a season's pitches. Where they lack movement, each gets its type's mean for him."""
    pitches = competitive_pitches(read(shared, PITCHES[season]))
    if not PITCHES[season].startswith("thin"):
        return pitches
    means = pl.scan_parquet(shared / "seasons/arsenals.parquet").filter(game_year=season)
    means = means.drop("n", "game_year", "release_speed")
    kinds = {name: KEPT[name] for name in means.collect_schema()}
    return pitches.update(means.cast(kinds), on=["pitcher", "p_throws", "pitch_type"])


def table_shapes(shared: Path, season: int) -> pl.DataFrame:
    """Return a row for each pitch type in a FanGraphs table, with its speed and movement."""
    table = pl.read_csv(shared / f"seasons/fangraphs-{season}.csv.gz", infer_schema_length=None)
    rows = pl.concat(
        table.select(
            pitcher="MLBAMID",
            pitch_type=pl.lit(ours),
            n=(pl.col(f"{theirs}%").cast(pl.Float64) * pl.col("Pitches")).round(),
            release_speed=pl.col(f"v{theirs}").cast(pl.Float64),
            x=pl.col(f"{theirs}-X").cast(pl.Float64),
            z=pl.col(f"{theirs}-Z").cast(pl.Float64),
        )
        for theirs, ours in TYPES.items()
    ).drop_nulls()
    # These pitches run toward the arm, which tells his hand.
    run = (pl.col("x") * pl.col("n")).filter(pl.col("pitch_type").is_in(["FF", "SI", "CH", "FS"]))
    hand = pl.when(run.sum().over("pitcher") > 0).then(pl.lit("L")).otherwise(pl.lit("R"))
    return rows.with_columns(p_throws=hand)


def from_tables(shared: Path, model: GradeModel, season: int) -> pl.DataFrame:
    """Grade stuff from a season's table, for the years before any pitches that we have."""
    savants = pl.read_parquet(shared / "seasons/arsenals.parquet").filter(game_year=FIRST)
    both = table_shapes(shared, FIRST).join(savants, on=["pitcher", "pitch_type"])
    feet = {
        ours: pl.col(theirs) * both[ours].std() / both[theirs].std()
        for ours, theirs in (("pfx_x", "x"), ("pfx_z", "z"))
    }
    rows = table_shapes(shared, season).with_columns(**feet)
    # A row for every 20 pitches, since the model finds his main fastball by counting. They are
    # dated within the model's season, so that each is graded without his own later results.
    each = rows.with_columns(copy=pl.int_ranges((pl.col("n") / 20).ceil().cast(pl.Int32)))
    each = each.explode("copy").with_columns(game_date=date(FIRST, 7, 1), game_type=pl.lit(REGULAR))
    sides = pl.DataFrame({"stand": ["L", "R"]})
    graded = model.predict(each.join(sides, how="cross"))
    return by_date(graded).with_columns(pl.col("n_pitches") * 10, game_date=date(season, 7, 1))


def by_date(graded: pl.DataFrame) -> pl.DataFrame:
    days = graded.filter("graded").group_by("pitcher_id", "game_date")
    return days.agg(pl.col(GRADES).cast(pl.Float64).mean(), n_pitches=pl.len().cast(pl.Int64))


def main(shared: Path, cache: Path) -> None:
    cache.mkdir(exist_ok=True)
    for season in PITCHES:
        pitches = with_shapes(shared, season).collect()
        if season <= LAST_FITTED:
            model = GradeModel().fit(pitches)
        by_date(model.predict(pitches)).write_parquet(cache / f"grades-{season}.parquet")
        if season == FIRST:
            for earlier in TABLES:
                from_tables(shared, model, earlier).write_parquet(
                    cache / f"grades-{earlier}.parquet"
                )
        print("graded", season, flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
