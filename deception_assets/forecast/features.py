"""The forecast's features: each pitcher's recent seasons, regressed toward his league's mean."""

from collections.abc import Mapping

import polars as pl

from deception_assets.forecast import teams
from deception_assets.forecast.columns import DECISIONS
from deception_assets.forecast.estimators import per, weighted_mean
from deception_assets.forecast.leagues import LEVEL_DECAY, REGULAR_SHARE, Leagues, league_in
from deception_assets.numerics import exact

# Each pair is what a season counts for a year later, and the league-average batters that are added
# to a pitcher's own. Both pairs were chosen on 2015-21. Speed and whiffs settle within a few
# outings, and last year's say little beside this year's.
SLOW, QUICK = (0.55, 150), (0.2, 30)
SEASONS = 3  # a fourth added nothing on 2015-21
# The batters at which about half of an ERA's distance from the league's recurred, in 2015-21.
ERA_REGRESSION = 1500
BATTERS_PER_OUT = 1.42  # MLB's in 2015-21, for tables that lack batters faced
EARNED_SHARE = 0.92  # of MLB's runs in 2015-21, for lines that have runs and no ERA

SLOW_MEASURES = (
    "k_pct", "bb_pct", "k_bb_pct", "hr_pct", "hbp_pct", "era", "fip", "xfip", "xera",
    "avg_exit_velocity", "avg_launch_angle", "strike_rate", "zone_rate",
)  # fmt: skip
QUICK_MEASURES = ("fastball_speed", "whiff_rate")
# Hits are forecast, but his own are so much luck that they made every forecast worse on 2015-21.
MEASURES = (*SLOW_MEASURES, *QUICK_MEASURES, "hit_pct", "whip", "kwera")
USAGE = ("start_share", "workload", "track_record")
INPUTS = (*SLOW_MEASURES, *QUICK_MEASURES, "age", *USAGE)
# Strikeouts carry over more for starters, and at the top of the range.
PRODUCTS = {
    "k_pct_squared": pl.col("k_pct") ** 2,
    "k_pct_as_starter": pl.col("k_pct") * pl.col("start_share"),
}
# The columns of `season_lines` that a forecast reads.
LINE = (
    "season", "pitcher_id", "team", "n_teams", "age", "games", "games_started", "outs",
    "batters_faced", "strikeouts", "hits", "home_runs", "hit_batters", "position_player", "final",
    "progress", "league_wide", "siera", "fra", "ra9", "line_source", *DECISIONS,
    *(name for name in MEASURES if name not in ("hr_pct", "hbp_pct", "hit_pct")),
)  # fmt: skip
KEY = ["season", "pitcher_id"]


def with_rates(lines: pl.DataFrame) -> pl.DataFrame:
    """Add `batters`, and the rates per batter that `MEASURES` needs."""
    batters = pl.coalesce("batters_faced", pl.col("outs") * BATTERS_PER_OUT)
    return lines.with_columns(
        batters=batters,
        hr_pct=per(pl.col("home_runs"), batters),
        hbp_pct=per(pl.col("hit_batters"), batters),
        hit_pct=per(pl.col("hits"), batters),
    )


def centred(lines: pl.DataFrame, leagues: Leagues) -> pl.DataFrame:
    """Subtract the league's average from each measure, and keep that average as `league_NAME`."""
    levels = (f"{when}_{name}" for when in ("next", "rest") for name in LEVEL_DECAY)
    names = (*MEASURES, "outs", "most_outs", "progress", *levels)
    seasons = lines["season"].unique().sort()
    by_season = [league_in(leagues, season) for season in seasons]
    averages = pl.DataFrame(
        {f"league_{name}": [league.get(name) for league in by_season] for name in names},
        {f"league_{name}": pl.Float64 for name in names},
    ).with_columns(seasons)
    # A borrowed league may be further through its season than he is through his.
    so_far = (pl.col("progress") / pl.col("league_progress")).fill_nan(1).clip(0.01, 100)
    workload = (pl.col("outs") / (pl.col("league_most_outs") * so_far)).clip(upper_bound=1)
    return lines.join(averages, on="season", maintain_order="left").with_columns(
        *(pl.col(name) - pl.col(f"league_{name}") for name in MEASURES),
        # One who missed a season keeps the role that he had.
        start_share=per(pl.col("games_started"), pl.col("games")).forward_fill().over("pitcher_id"),
        park=teams.park(pl.col("season")),
        workload=workload,
        regular=workload >= REGULAR_SHARE,
    )


def club_effect(clubs: Mapping[str, Mapping[str, float]], measure: str) -> pl.Expr:
    """Return what the pitcher's club adds to `measure`. An unknown club adds nothing."""
    effects = dict(clubs.get(measure, {}))
    return pl.col("park").replace_strict(effects, default=0.0, return_dtype=pl.Float64)


def neutral(seasons: pl.DataFrame, clubs: Mapping[str, Mapping[str, float]]) -> pl.DataFrame:
    """Remove the clubs' effects from centred seasons. `raw_era` keeps the unadjusted ERA."""
    # Only the last of a traded pitcher's clubs is known, so it is given an even share.
    share = 1 / pl.col("n_teams").fill_null(1).clip(1)
    return seasons.with_columns(
        *(pl.col(name) - share * club_effect(clubs, name) for name in clubs), raw_era="era"
    )


def features(
    seasons: pl.DataFrame, other_level: pl.DataFrame | None = None, own_weight: float = 1
) -> pl.DataFrame:
    """Replace each club-neutral season's measures with `INPUTS`, which are null if unknown.

    Each input is a mean of that season and earlier ones, weighted by recency and batters faced, and
    regressed toward the league. `other_level` has more of the pitchers' seasons, as `KEY`,
    `batters` and measures that are translated and centred. `own_weight` is the weight of a batter
    in the row's own season.
    """
    record = seasons.select(
        *KEY, "batters", *SLOW_MEASURES, *QUICK_MEASURES, "age", "start_share", "workload"
    )
    if other_level is not None:
        record = pl.concat([record, other_level], how="diagonal_relaxed")
    lags = pl.DataFrame({"lag": range(SEASONS + 1)}, {"lag": seasons.schema["season"]})
    lag, progress = pl.col("lag"), pl.col("progress")
    weight = pl.when(lag == 0).then(own_weight).when(lag == SEASONS).then(1 - progress).otherwise(1)
    lagged = (
        record.join(lags, how="cross")
        .with_columns(pl.col("season") + lag)
        .join(seasons.select(*KEY, "progress"), on=KEY)
        # Last season counts in full on Opening Day, and fades as this one is played.
        .with_columns(
            years_ago=(lag - 1 + progress).clip(0) * lag.sign(),
            batters=pl.col("batters") * weight,
            recent=pl.when(lag == 0).then(progress.clip(0.01)).when(lag == 1).then(1 - progress),
        )
    )
    seen = exact.total(_decayed_batters(SLOW[0]))
    blended = lagged.group_by(KEY).agg(
        *(_regressed_mean(name, *SLOW) for name in SLOW_MEASURES),
        *(_regressed_mean(name, *QUICK) for name in QUICK_MEASURES),
        *(weighted_mean(pl.col(n), pl.col("recent")).alias(n) for n in ("start_share", "workload")),
        age=(pl.col("age") + lag).max(),
        track_record=seen / (seen + SLOW[1]),
    )
    batters = pl.col("batters")
    earned = pl.coalesce("raw_era", EARNED_SHARE * pl.col("ra9") - pl.col("league_era"))
    return (
        seasons.drop(INPUTS, strict=False)
        .with_columns(shrunk_era=earned * batters / (batters + ERA_REGRESSION))
        .join(blended, on=KEY, maintain_order="left")
    )


def _decayed_batters(decay: float) -> pl.Expr:
    return pl.col("batters") * decay ** pl.col("years_ago")


def _regressed_mean(name: str, decay: float, regression: int) -> pl.Expr:
    known = exact.total(pl.when(pl.col(name).is_not_null()).then(_decayed_batters(decay)))
    total = exact.total(pl.col(name) * _decayed_batters(decay))
    return pl.when(known > 0).then(total / (known + regression)).alias(name)
