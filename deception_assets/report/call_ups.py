"""Who has just arrived in MLB, and what his pitches were worth in Triple-A."""

from collections.abc import Mapping, Sequence
from functools import partial

import polars as pl

from deception_assets.forecast.progress import from_opening_day
from deception_assets.grades.terms import INTERVALS, POSITION_PLAYER
from deception_assets.numerics import exact

KINDS = DEBUT, FIRST_STORED, CALL_UP, RETURN = ("debut", "first stored outing", "call-up", "return")
GRADES = ("run_value_plus", "stuff_runs_plus", "command_plus")
OUTING = (
    "game_date", "pitcher_id", "pitcher_name", "team", "p_throws", "role", "status", "n_pitches",
    "n_history_aaa", "surprise_plus", "deception_plus",
)  # fmt: skip
KEY = ["game_date", "pitcher_id"]
SEASONS_AWAY = 3  # a pitcher seldom comes back after missing so many, so he is taken to be new

# No roster is stored, so a rehab assignment is known as a regular's short stay in Triple-A.
REGULAR_INNINGS, PITCHES_PER_INNING = 40, 16
LONGEST_REHAB = 60  # days: the usual thirty, and the extensions after elbow surgery


def without_fielders(
    outings: pl.LazyFrame, ungraded: pl.LazyFrame, lines: pl.LazyFrame | None
) -> pl.LazyFrame:
    """Leave out the outings of position players, by their lobs on that date or by their lines."""
    if lines is not None:
        outings = outings.join(lines.filter("position_player"), on="pitcher_id", how="anti")
    return outings.join(ungraded.filter(reason=POSITION_PLAYER), on=KEY, how="anti")


def call_ups(
    season: int,
    outings: pl.LazyFrame,
    graded: pl.LazyFrame,
    minors: Sequence[pl.LazyFrame],
    past: Mapping[int, pl.LazyFrame],
) -> pl.DataFrame:
    """List the MLB outings that are a pitcher's first, or that follow one in Triple-A.

    `minors` has Triple-A pitch grades on MLB's scale, and `past` has earlier seasons' lines. A
    first outing is called a debut only where the stored data leaves little doubt. A regular who is
    back from a short stay there has returned, and was not called up.
    """
    rows = outings.select(OUTING).sort(KEY).collect()
    veterans = [pitcher for lines in past.values() for pitcher in lines.collect()["pitcher_id"]]
    last_outing = pl.col("game_date").shift().over("pitcher_id")
    first = last_outing.is_null() & ~pl.col("pitcher_id").is_in(veterans)
    known = all(season - back in past for back in range(1, SEASONS_AWAY + 1))
    sure = known and rows.height > 0 and from_opening_day(rows["game_date"])
    # Last year's Triple-A outings say nothing of where he was this spring.
    left = last_outing.fill_null(pl.date(season, 1, 1))
    came_up = pl.col("aaa_date") > left
    earlier_pitches = (pl.col("n_pitches").cum_sum() - pl.col("n_pitches")).over("pitcher_id")
    is_regular = pl.col("pitcher_id").is_in(_regulars(season, past)) | (
        earlier_pitches >= REGULAR_INNINGS * PITCHES_PER_INNING
    )
    stay = (pl.col("game_date") - pl.col("went_down")).dt.total_days()
    kind = (
        pl.when(first, sure).then(pl.lit(DEBUT))
        .when(came_up, is_regular, stay <= LONGEST_REHAB).then(pl.lit(RETURN))
        .when(came_up).then(pl.lit(CALL_UP))
        .when(first, season - 1 in past).then(pl.lit(FIRST_STORED))
    )  # fmt: skip
    in_minors = _to_date([graded.clear().with_columns(n=0), *map(_by_date, minors)])
    nearest = partial(
        pl.DataFrame.join_asof, by="pitcher_id", allow_exact_matches=False, check_sortedness=False
    )
    stays = in_minors.select("pitcher_id", went_down="aaa_date")
    rows = rows.with_columns(left=left)
    rows = nearest(rows, stays, left_on="left", right_on="went_down", strategy="forward")
    return (
        nearest(rows, in_minors, left_on="game_date", right_on="aaa_date")
        .with_columns(pl.col("aaa_pitches").fill_null(0), kind=kind)
        .drop_nulls("kind")
        .drop("left", "went_down")
        .join(graded.select(*KEY, *GRADES, *INTERVALS).collect(), on=KEY, how="left")
    )


def _regulars(season: int, past: Mapping[int, pl.LazyFrame]) -> list[int]:
    """List those who held a job in MLB in one of the last few seasons."""
    recent = (lines for year, lines in past.items() if year >= season - SEASONS_AWAY)
    busy = (lines.filter(pl.col("ip") >= REGULAR_INNINGS).collect() for lines in recent)
    return [pitcher for lines in busy for pitcher in lines["pitcher_id"]]


def _by_date(pitches: pl.LazyFrame) -> pl.LazyFrame:
    return pitches.group_by(KEY).agg(*(exact.mean(name) for name in GRADES), n=pl.len())


def _to_date(outings: Sequence[pl.LazyFrame]) -> pl.DataFrame:
    """Average each pitcher's Triple-A grades up to and including each of his dates."""
    rows = pl.concat([days.select(*KEY, *GRADES, "n") for days in outings], how="vertical_relaxed")

    def so_far(values: pl.Expr) -> pl.Expr:
        return values.fill_null(0).cum_sum().over("pitcher_id")

    def mean(name: str) -> pl.Expr:
        weight = pl.col("n") * pl.col(name).is_not_null()
        return (so_far(weight * pl.col(name)) / so_far(weight)).fill_nan(None).alias(f"aaa_{name}")

    totals = {"aaa_date": pl.col("game_date"), "aaa_pitches": so_far(pl.col("n"))}
    return rows.sort(KEY).select("pitcher_id", *map(mean, GRADES), **totals).collect()
