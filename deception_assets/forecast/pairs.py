"""Pairs of back-to-back seasons, which every estimator is judged on."""

from collections.abc import Sequence

import polars as pl

MIN_IP = 100
ESTIMATORS = ("fra", "siera", "xfip", "fip", "kwera", "xera", "era")
FRA_INPUTS = ("k_bb_pct", "avg_launch_angle", "avg_exit_velocity")
CANDIDATES = (*FRA_INPUTS, "k_pct", "bb_pct", "fastball_speed", "age", "ip")
MEASURES = (*ESTIMATORS, *CANDIDATES)
# Most imported tables don't say, and are taken to be whole.
FINISHED = pl.col("final").fill_null(True)


def back_to_back(
    lines: pl.DataFrame, min_ip: float = MIN_IP, measures: Sequence[str] = MEASURES
) -> pl.DataFrame:
    """Pair each season's `measures` with the next's (`next_NAME`), given `min_ip` in both."""
    full = lines.filter(pl.col("ip") >= min_ip, FINISHED, pl.col("line_source") != "pitches")
    first = full.select("pitcher_id", "season", *measures)
    second = full.select("pitcher_id", pl.col("season") - 1, pl.col(measures).name.prefix("next_"))
    return first.join(second, on=["pitcher_id", "season"]).sort("season", "pitcher_id")
