"""FRA and its rivals, for one season's lines."""

import polars as pl

from deception_assets.numerics import exact

IP = pl.col("outs") / 3
K, BB = pl.col("k_pct"), pl.col("bb_pct")
FIP_CONSTANT = 3.17  # MLB's ERA less its unshifted FIP: the mean of 2015-21, all within 0.05


def per(count: pl.Expr, chances: pl.Expr) -> pl.Expr:
    """Divide `count` by `chances`, giving null where there were none."""
    return pl.when(chances > 0).then(count / chances)


def weighted_mean(value: pl.Expr, weight: pl.Expr) -> pl.Expr:
    """Average the rows that have both a value and a weight, giving null if there are none."""
    return per(exact.total(value * weight), exact.total(pl.when(value.is_not_null()).then(weight)))


def fra() -> pl.Expr:
    """Return Forecasted Run Average, as published by Pitcher List in 2020."""
    return (
        -3.44548
        - 8.33919 * pl.col("k_bb_pct")
        + 0.01894 * pl.col("avg_launch_angle")
        + 0.0984 * pl.col("avg_exit_velocity")
    )


def add_estimators(lines: pl.DataFrame) -> pl.DataFrame:
    """Add `fra` and `kwera`, and fill the blanks of `fip`, `xfip` and `siera`."""
    homers, flies = pl.col("home_runs"), pl.col("fly_balls")
    expected_homers = flies * weighted_mean(per(homers, flies), flies)
    return lines.with_columns(
        fra=fra(),
        kwera=_centred_on_league_era(-12 * pl.col("k_bb_pct")),
        fip=pl.coalesce("fip", _centred_on_league_era(_fip(homers))),
        xfip=pl.coalesce("xfip", _centred_on_league_era(_fip(expected_homers))),
        siera=pl.coalesce("siera", _centred_on_league_era(_siera())),
    )


def _centred_on_league_era(estimate: pl.Expr) -> pl.Expr:
    """Shift an estimate so that its mean is the league's ERA. It is null without a whole league."""
    runs = 9 * pl.col("earned_runs")
    # Runs allowed without an out count too, so this is not a mean of ERAs.
    known = estimate.is_not_null() | (IP == 0)
    league_era = per(runs.filter(known).sum(), exact.total(IP.filter(known & runs.is_not_null())))
    # Pitches don't say which runs were earned.
    usual = weighted_mean(_fip(pl.col("home_runs")), IP) + FIP_CONSTANT
    league_era = pl.when(pl.col("line_source") == "pitches").then(usual).otherwise(league_era)
    return pl.when("league_wide").then(estimate + league_era - weighted_mean(estimate, IP))


def _fip(homers: pl.Expr) -> pl.Expr:
    free_passes = pl.col("walks") + pl.col("hit_batters")
    return per(13 * homers + 3 * free_passes - 2 * pl.col("strikeouts"), IP)


def _siera() -> pl.Expr:
    g = per(pl.col("ground_balls") - pl.col("fly_balls"), pl.col("batters_faced"))
    return (
        -16.986 * K + 11.434 * BB - 1.858 * g + 7.653 * K**2
        - 6.664 * g * g.abs() + 10.130 * K * g - 5.195 * BB * g
    )  # fmt: skip
