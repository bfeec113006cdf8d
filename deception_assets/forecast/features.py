"""What is known of each pitcher after each season, against his league and shrunk toward it."""

import polars as pl

from deception_assets.forecast.estimators import per, weighted_mean

SEASON_WEIGHTS = (1.0, 0.6, 0.4)
REGRESSION = 200  # league-average batters added to every pitcher's
# Speed and pitch grades settle within a few outings, and last year's say little beside this year's.
QUICK_WEIGHTS = (1.0, 0.2, 0.05)
QUICK_REGRESSION = 30
BATTERS_PER_OUT, PITCHES_PER_BATTER = 1.42, 3.9
# Tables often leave out the shortest seasons, so a league's level is read from the others.
REGULAR_SHARE = 0.1  # of the leader's innings

RESULTS = (
    "k_pct", "bb_pct", "k_bb_pct", "hr_pct", "era", "fip", "xfip", "xera", "fra",
    "avg_exit_velocity", "avg_launch_angle",
)  # fmt: skip
GRADES = ("stuff_plus", "pitching_plus", "run_value_plus")
MEASURES = (*RESULTS, "fastball_speed", *GRADES)
USAGE = ("start_share", "workload", "track_record")
FEATURES = (*RESULTS, "fastball_speed", "age", *USAGE)


def features(lines: pl.DataFrame, grades: pl.DataFrame | None = None) -> pl.DataFrame:
    """A row for each of `lines`, from its own season and earlier ones. Blank means unknown.

    `grades` has `season`, `pitcher_id`, `n_pitches` and `GRADES`.
    """
    seasons = _centred(_with_grades(lines, grades))
    rows = seasons
    for lag in range(len(SEASON_WEIGHTS)):
        past = pl.col("batters", "graded_batters", *MEASURES).name.suffix(f"_{lag}")
        shifted = seasons.select("pitcher_id", pl.col("season") + lag, past)
        rows = rows.join(shifted, on=["pitcher_id", "season"], how="left")
    seen = pl.sum_horizontal(w * pl.col(f"batters_{lag}") for lag, w in enumerate(SEASON_WEIGHTS))
    return rows.select(
        "season", "pitcher_id", "outs", "league_wide", "regular", "season_length", "league_era",
        "league_forecast", "age",
        *(_blend(name, "batters", SEASON_WEIGHTS, REGRESSION) for name in RESULTS),
        _blend("fastball_speed", "batters", QUICK_WEIGHTS, QUICK_REGRESSION),
        *(_blend(name, "graded_batters", QUICK_WEIGHTS, QUICK_REGRESSION) for name in GRADES),
        own_era="era", own_fip="fip", own_xera="xera",
        start_share=per(pl.col("games_started"), pl.col("games")),
        workload=per(pl.col("outs"), pl.col("season_length")),
        track_record=seen / (seen + REGRESSION),
    ).sort("season", "pitcher_id")  # fmt: skip


def _with_grades(lines: pl.DataFrame, grades: pl.DataFrame | None) -> pl.DataFrame:
    graded = ("n_pitches", *GRADES)
    if grades is None:
        lines = lines.with_columns(pl.lit(None, pl.Float64).alias(name) for name in graded)
    else:
        key = ["season", "pitcher_id"]
        lines = lines.join(grades.select(*key, pl.col(graded).cast(pl.Float64)), on=key, how="left")
    batters = pl.coalesce("batters_faced", pl.col("outs") * BATTERS_PER_OUT)
    return lines.with_columns(
        batters=batters,
        graded_batters=pl.col("n_pitches") / PITCHES_PER_BATTER,
        hr_pct=per(pl.col("home_runs"), batters),
        season_length=pl.col("outs").max().over("season"),
    ).with_columns(regular=pl.col("outs") >= REGULAR_SHARE * pl.col("season_length"))


def _centred(lines: pl.DataFrame) -> pl.DataFrame:
    """Measures less their league's mean. A table that is no league borrows the last one's."""
    weight = pl.when(pl.col("regular") & pl.col("league_wide")).then("outs")
    leagues = (
        lines.group_by("season")
        .agg(
            *(weighted_mean(pl.col(name), weight).alias(f"league_{name}") for name in MEASURES),
            league_outs=pl.when(pl.col("league_wide").any()).then(weight.sum()),
        )
        .sort("season")
        .fill_null(strategy="forward")
    )
    # One season's run scoring is partly the weather and the ball, which don't carry over.
    outs = [w * pl.col("league_outs").shift(lag) for lag, w in enumerate(SEASON_WEIGHTS)]
    runs = (pl.col("league_era").shift(lag) * n for lag, n in enumerate(outs))
    leagues = leagues.with_columns(
        league_forecast=per(pl.sum_horizontal(runs), pl.sum_horizontal(outs))
    )
    return lines.join(leagues, on="season").with_columns(
        pl.col(name) - pl.col(f"league_{name}") for name in MEASURES
    )


def _blend(name: str, sample: str, weights: tuple[float, ...], regression: int) -> pl.Expr:
    values = [pl.col(f"{name}_{lag}") for lag in range(len(weights))]
    sizes = [
        pl.when(value.is_not_null()).then(weights[lag] * pl.col(f"{sample}_{lag}"))
        for lag, value in enumerate(values)
    ]
    total = pl.sum_horizontal(value * size for value, size in zip(values, sizes, strict=True))
    known = pl.sum_horizontal(sizes)
    return pl.when(known > 0).then(total / (known + regression)).alias(name)
