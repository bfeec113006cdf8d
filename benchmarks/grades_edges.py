"""The figures of docs/accuracy.md that are about the grades at their edges.

Usage: python benchmarks/grades_edges.py DATA_FOLDER [PART...]
DATA_FOLDER has MLB's 2024, 2025 and 2026, built with `calibration_season = { mlb = 2024 }`. The
parts are in `PARTS`. With none, all are run but `fit_zones`, which prints the constants of
`grades/called_zone.py`.
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
from scipy.optimize import minimize

from deception_assets import catalog
from deception_assets.grades import called_zone, inputs, rollups, sums, terms
from deception_assets.grades.models import GradeModel
from deception_assets.grades.parameters import Parameters
from deception_assets.pitches.schema import PITCH_KEY
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node

SEASONS = (2024, 2025, 2026)
GRADES = list(terms.RUN_GRADES)
STEINBRENNER_FIELD = 2523
# The zones are fitted on pitchers with even ids, and judged on the others.
FITTED_ON = pl.col("pitcher") % 2 == 0

plan = catalog.plan(Store(Path(sys.argv[1])), "mlb")


def read(name: str, season: int) -> pl.LazyFrame:
    rows = plan.read(Node(catalog.find(name), season))
    return rows.filter(game_type="R") if "game_type" in rows.collect_schema() else rows


def model(season: int) -> GradeModel:
    return GradeModel.from_table(read("grade_models", season))


def takes(season: int, zones: inputs.Zones) -> pl.DataFrame:
    call = pl.col("description")
    rows = inputs.model_inputs(read("season_pitches", season), zones)
    return (
        rows.filter("has_place", call.is_in(["ball", "blocked_ball", "called_strike"]))
        .select("pitcher", *inputs.LOCATION, *inputs.ZONE, strike=call == "called_strike")
        .collect()
    )


def fit_zones() -> None:
    zones = inputs.fit_zones(read("season_pitches", 2024))
    for season, start in ((2024, called_zone.UMPIRES), (2026, called_zone.CHALLENGES)):
        near = pl.col("plate_away").abs() < 1.5, pl.col("plate_z").is_between(0.7, 4.3)
        train = takes(season, zones).filter(FITTED_ON, *near)
        train = train.gather_every(train.height // 40_000 + 1)

        def log_loss(values: np.ndarray, train: pl.DataFrame = train) -> float:
            chance = called_zone.strike_chance(called_zone.Zone(*values))
            given = pl.when("strike").then(chance).otherwise(1 - chance).clip(1e-6)
            return train.select(-given.log().mean()).item()

        bounds = [(None, None)] * 4 + [(0.02, 1)] * 3 + [(0.5, 10)] + [(None, None)] * 3
        found = minimize(log_loss, start, method="L-BFGS-B", bounds=bounds)
        print(season, found.x.round(3).tolist())


def averages() -> None:
    print("The mean grade of pitchers with 200 pitches: on the season's scale, and on 2024's")
    for season in SEASONS:
        whole = read("arsenals", season).filter("qualified", pitch_type=terms.ALL).collect()
        means = whole.select(pl.mean(*GRADES, *terms.FIXED)).row(0)
        print(season, f"n={whole.height}", np.round(means, 1))


def calls() -> None:
    print("Called strikes among 2026's takes over the plate, for pitchers left out of the fit")
    rows = takes(2026, model(2026).parameters_.zones)
    bands = (
        rows.filter(~FITTED_ON, pl.col("plate_away").abs() < 0.83)
        .group_by(feet=(pl.col("plate_z") * 4 - 0.2).floor() / 4 + 0.05)
        .agg(
            pl.len(),
            real=pl.mean("strike"),
            ours=called_zone.strike_chance(called_zone.CHALLENGES).mean(),
            old_zone=called_zone.strike_chance(called_zone.UMPIRES).mean(),
        )
    )
    for feet, n, *rates in bands.filter(pl.col("feet").is_between(1, 4)).sort("feet").rows():
        real, ours, old = 100 * np.array(rates)
        print(f"from {feet:.2f} ft  n={n:<5} real {real:5.1f}  ours {ours - real:+.1f}", end="")
        print(f"  the umpires' zone {old - real:+.1f}")


def strays() -> None:
    """Each trial is one pitcher's 100 pitches in a row, with one of them added or relabelled."""
    print("How far one pitch moves the mean grades of a pitcher's other pitches")
    pitches = read("season_pitches", 2025).filter(pl.col("game_date").dt.month() == 6).collect()
    place = pl.int_range(pl.len()).over("pitcher")
    his = pitches.with_columns(place=place).filter(pl.len().over("pitcher") >= 100, place < 100)
    fitted, chosen = model(2025), pl.col("place") == pl.col("chosen")
    before = fitted.predict(his).select(GRADES)
    speed, random = pl.col("release_speed"), pl.col("pitcher").hash(0) % 100
    picks = {"first": pl.lit(0), "slowest": speed.arg_min(), "any": random.first()}
    trials = [(pick, code, False) for pick in picks for code in ("FF", "SI", "FC", "CH")]
    moves = []
    for pick, code, added in [*trials, ("first", "FF", True), ("slowest", "FF", True)]:
        rows = his.with_columns(chosen=picks[pick].over("pitcher"))
        if added:
            stray = rows.filter(chosen).with_columns(speed - 10, pitch_type=pl.lit(code))
            after = fitted.predict(pl.concat([rows, stray])).head(rows.height)
        else:
            label = pl.when(chosen).then(pl.lit(code)).otherwise("pitch_type")
            after = fitted.predict(rows.with_columns(pitch_type=label))
        change = (after.select(GRADES) - before).with_columns(rows["pitcher"])
        change = change.filter(~rows.select(chosen).to_series())
        moves.append(change.group_by("pitcher").agg(pl.mean(*GRADES).abs()))
    worst = pl.concat(moves).select("pitcher", move=pl.max_horizontal(GRADES))
    move = worst["move"]
    print(f"{len(move)} trials on {worst['pitcher'].n_unique()} pitchers:", end=" ")
    print(f"99% under {move.quantile(0.99):.2f}, at most {move.max():.2f};", end=" ")
    print(f"{(move >= 1.5).sum()} of 1.5 or more", worst.top_k(5, by="move").rows())


def parks() -> None:
    print("At Steinbrenner Field less elsewhere in 2025, for the same pitcher and pitch type")
    here = pl.col("venue_id") == STEINBRENNER_FIELD
    gaps = (
        read("pitch_grades", 2025)
        .join(read("season_pitches", 2025).select(*PITCH_KEY, "venue_id"), on=PITCH_KEY)
        .group_by("pitcher_id", "pitch_type")
        .agg(
            *(pl.col(g).filter(here).mean() - pl.col(g).filter(~here).mean() for g in GRADES),
            weight=here.sum() * (~here).sum() / pl.len(),
        )
        .drop_nulls()
        .collect()
    )
    print(np.average(gaps.select(GRADES), 0, gaps["weight"]).round(1))
    oakland = read("season_pitches", 2024).filter(home_team="OAK").drop("venue_id").collect()
    renamed = oakland.with_columns(pl.col("home_team").replace("OAK", "ATH"))
    old, new = (model(2024).predict(rows).select(GRADES) for rows in (oakland, renamed))
    print("OAK and ATH give the same grades in 2024:", old.equals(new))


def coverage() -> None:
    print("How often the 80% interval of n pitches in a row covers his other 200 or more")
    for season in SEASONS:
        fitted = Parameters.from_table(read("grade_scales", season))
        graded = read("pitch_grades", season).with_columns(**fitted.run_grades()).collect()
        for label, key in (("pitchers", ["pitcher_id"]), ("pitch types", rollups.ARSENAL)):
            found = [_covered(graded, fitted, key, n) for n in (10, 50, 200)]
            print(season, f"{label:12}", *(np.round(shares, 2) for shares in found))


def _covered(graded: pl.DataFrame, fitted: Parameters, key: list[str], n: int) -> list[float]:
    """Take up to four runs of `n` from through each season, and give each grade's coverage."""
    runs, run = pl.len().over(key) // n, pl.int_range(pl.len()).over(key) // n
    step = (runs / 4).ceil().cast(pl.Int64)
    rows = graded.with_columns(
        *(pl.sum(g).over(key).alias(f"{g}_sum") for g in GRADES),
        *(pl.count(g).over(key).alias(f"{g}_count") for g in GRADES),
        run=run,
        taken=(pl.len().over(key) >= n + 200) & (run < runs) & (run % step == step // 2),
    )
    rows = rows.filter("taken").with_columns(pitcher_id=pl.struct(*key, "run").rank("dense"))
    rest = {
        f"{g}_rest": (pl.first(f"{g}_sum") - pl.sum(g)) / (pl.first(f"{g}_count") - pl.count(g))
        for g in GRADES
    }
    others = rows.group_by("pitcher_id").agg(**rest)
    table = rollups.arsenals(rows.lazy(), rows.lazy().clear(), fitted)
    table = table.filter((pl.col("pitch_type") == terms.ALL) == (len(key) == 1))
    covers = (pl.col(f"{g}_rest").is_between(f"{g}_low", f"{g}_high").mean() for g in GRADES)
    return list(table.join(others, on="pitcher_id").select(covers).row(0))


def new_pitches() -> None:
    for season in SEASONS[1:]:
        now, then = (read("arsenals", s).drop_nulls("novelty") for s in (season, season - 1))
        thrown = then.filter(pl.col("n_pitches") >= 5)
        new = (
            now.filter(pl.col("n_pitches") >= 20, pl.col("pitch_type") != terms.ALL)
            .join(then, on="pitcher_id", how="semi")
            .join(thrown, on=rollups.ARSENAL, how="anti")
            .collect()
        )
        print(f"Of {season}'s {new.height} new pitches, {new['unusual'].mean():.1%} are unusual")


def extremes() -> None:
    pl.Config(tbl_rows=50, tbl_cols=20, tbl_width_chars=200, float_precision=1)
    pl.Config(tbl_formatting="NOTHING", tbl_hide_column_data_types=True)
    shown = ("pitcher_name", "pitch_type", *sums.SHAPE[:3], "novelty")
    for season in SEASONS:
        types = read("arsenals", season).filter(pl.col("n_stuff_runs") >= 20).collect()
        types = types.filter(pl.col("pitch_type") != terms.ALL).sort("stuff_runs_plus")
        print(season, "pitch types")
        ends = pl.concat([types.tail(20).reverse(), types.head(20)])
        print(ends.select(*shown, "n_pitches", "stuff_runs_plus", "run_value_plus", "whiff_rate"))
        best = read("best_pitches", season).collect().unique(PITCH_KEY)
        worst = read("pitch_grades", season).bottom_k(20, by="run_value_plus")
        worst = worst.join(read("roster", season), on="pitcher_id").collect()
        for rows in (best.top_k(20, by="run_value_plus_in_count"), worst):
            print(rows.select(*shown, "balls", "strikes", "plate_x", "plate_z", *GRADES, "whiff"))


PARTS = {
    part.__name__: part
    for part in (averages, calls, strays, parks, coverage, new_pitches, extremes, fit_zones)
}
for name in sys.argv[2:] or list(PARTS)[:-1]:
    PARTS[name]()
    print()
