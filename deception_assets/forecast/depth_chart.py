"""What a user knows and the lines don't: a pitcher's club, role, innings, starts or saves."""

from collections.abc import Mapping

import polars as pl

from deception_assets.forecast.columns import DEPTH_CHART, shaped
from deception_assets.forecast.estimators import per
from deception_assets.forecast.grade_effects import moved
from deception_assets.forecast.linear import Coefficients
from deception_assets.forecast.playing_time import starting
from deception_assets.forecast.teams import FREE_AGENT

# These are judgements, from what is usual in MLB.
INNINGS_A_START = 5.4
FULL_LOADS = (65, 165)  # the innings of a healthy season in relief, and in the rotation
JOBS = {"starter": (110, 190), "reliever": (0, 75), "closer": (50, 75)}  # fewest and most innings
MOST_IN_RELIEF, FEWEST_OF_A_STARTER = 80, 120  # innings
CLOSERS_SAVES, SETUP_SAVES = 0.45, 0.05  # for each inning
WORDS = {"team": "club", "role": "role", "ip": "innings", "gs": "starts", "sv": "saves"}


def with_depth_chart(
    rows: pl.DataFrame, chart: pl.DataFrame | None, roles: Mapping[str, Coefficients]
) -> pl.DataFrame:
    """Put the chart's values in place of ours, and name them in `from_depth_chart`.

    `rows` has a full season's `innings`, of which `season_share` is being forecast. Whatever the
    chart leaves blank follows from what it gives. `roles` has what starting adds to each rate.
    """
    given = shaped(chart, DEPTH_CHART).rename({name: f"given_{name}" for name in WORDS})
    rows = rows.join(given, on="pitcher_id", how="left", maintain_order="left")
    role, club = pl.col("given_role"), pl.col("given_team")
    ip, gs, sv = (pl.col(f"given_{name}") / pl.col("season_share") for name in ("ip", "gs", "sv"))
    innings, start_rate, save_rate = pl.col("innings"), pl.col("start_rate"), pl.col("save_rate")
    was = starting(start_rate)

    # A starter keeps his own length of start.
    as_starter = pl.when(was > 0.9).then(start_rate).otherwise(1 / INNINGS_A_START)
    by_role = pl.when(role == "starter").then(as_starter).when(role.is_not_null()).then(0)
    needed = ((ip - MOST_IN_RELIEF) / (FEWEST_OF_A_STARTER - MOST_IN_RELIEF)).clip(0, 1)
    by_innings = pl.when(needed > was.fill_null(0)).then(needed / INNINGS_A_START)
    from_starts = gs / as_starter + innings * (1 - was.fill_null(0))
    in_role = innings * _full_load(starting(by_role)) / _full_load(was.fill_null(0.5))
    fewest, most = (
        role.replace_strict({job: ends[end] for job, ends in JOBS.items()}, default=None)
        for end in (0, 1)
    )
    new_innings = pl.coalesce(ip, from_starts, in_role.clip(fewest, most), innings)
    rows = rows.with_columns(
        was_starting=was,
        innings=new_innings,
        start_rate=pl.coalesce(per(gs, new_innings), by_role, by_innings, start_rate),
        team=pl.when(club.ne_missing(FREE_AGENT)).then(pl.coalesce(club, "team")),
    )

    change = (starting(start_rate) - pl.col("was_starting")).fill_null(0)
    closer = role.eq_missing("closer")
    displaced = closer.any().over("team") & pl.col("team").is_not_null() & ~closer & sv.is_null()
    displaced = (displaced & (save_rate > SETUP_SAVES)).fill_null(False)
    saves = (
        pl.when(closer)
        .then(pl.max_horizontal(save_rate, CLOSERS_SAVES))
        .when(displaced)
        .then(SETUP_SAVES)
        .otherwise(save_rate * (1 - change.clip(0)))
    )
    words = [pl.when(pl.col(f"given_{n}").is_not_null()).then(pl.lit(w)) for n, w in WORDS.items()]
    words.append(pl.when(displaced).then(pl.lit("another closes")))
    rows = moved(rows, {name: slopes["starting"] * change for name, slopes in roles.items()})
    by_starts = pl.when(gs.is_not_null()).then(starting(start_rate) >= 0.5)
    return rows.with_columns(
        save_rate=pl.coalesce(per(sv, innings), saves),
        charted_role=pl.coalesce(role == "starter", by_starts).replace_strict(
            {True: "starter", False: "reliever"}, default=None, return_dtype=pl.String
        ),
        from_depth_chart=pl.concat_str(words, separator=", ", ignore_nulls=True).replace("", None),
    )


def _full_load(starts: pl.Expr) -> pl.Expr:
    relief, rotation = FULL_LOADS
    return relief + (rotation - relief) * starts
