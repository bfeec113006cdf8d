"""The fastball that a pitcher's other pitches are measured against.

It is a blend of his four-seamer, sinker and cutter, in which the one that he throws most counts
for nearly all. A blend of medians moves little when one pitch is added or given another label,
whereas the choice of a single family would jump.
"""

from collections.abc import Sequence

import polars as pl

from deception_assets.pitches.measures import FASTBALL_FAMILY, FASTBALL_WEIGHTS

SHARPNESS = 2  # thrown twice as often, a family counts four times as much
LONE_PITCH = 0.1  # what a family's only pitch counts for, since it may be a stray
HARDER_BY = 2  # mph: a fastball is at least so much harder than most of his other pitches
DAY_PITCHES = 2  # fastballs, with which a day's departure from his usual speed counts half


def family_weight(family: str, count: pl.Expr) -> pl.Expr:
    """Give a family's weight in the blend, from the number of his pitches in it."""
    beyond_first = (count.cast(pl.Float64) - 1).clip(LONE_PITCH)
    weight = (FASTBALL_WEIGHTS[family] * beyond_first) ** SHARPNESS
    return pl.when(count > 0).then(weight).otherwise(0.0)


def fastballs_to_date(
    thrown: pl.DataFrame, arm: Sequence[str], measures: Sequence[str]
) -> pl.LazyFrame:
    """Give `fastball_MEASURE` for each arm through each of its dates, and each `FAMILY_share`.

    `thrown` has the `arm` columns, `game_date`, `pitch_type` and the `measures`, with `speed`. All
    are null until he has thrown a fastball that has every measure. The speed is that of the day:
    a slider is no further from his fastball because he has lost 3 mph on both.
    """
    from deception_assets.numerics.medians import medians_to_date

    day = [*arm, "game_date"]
    tracked = thrown.lazy().select(*day, "pitch_type", *measures).drop_nulls()
    fastballs = _without_strays(tracked.with_columns(family=FASTBALL_FAMILY), day).collect()
    by_family = medians_to_date(fastballs, [*arm, "family"], measures).lazy()
    days = thrown.lazy().select(day).unique()
    for family in FASTBALL_WEIGHTS:
        own = pl.col("n", *measures).name.prefix(f"{family}_")
        days = days.join(by_family.filter(family=family).select(*day, own), day, "left")
    days = days.sort(day).with_columns(pl.exclude(day).forward_fill().over(arm))

    weights = {family: family_weight(family, pl.col(f"{family}_n")) for family in FASTBALL_WEIGHTS}
    total = pl.sum_horizontal(weights.values())
    shares = {family: pl.when(total > 0).then(weight / total) for family, weight in weights.items()}

    def blend(measure: str) -> pl.Expr:
        parts = (share * pl.col(f"{name}_{measure}").fill_null(0) for name, share in shares.items())
        return pl.sum_horizontal(parts, ignore_nulls=False).alias(f"fastball_{measure}")

    named = {f"{family}_share": share for family, share in shares.items()}
    beyond_usual = (pl.col("speed") - pl.col("speed_usual")).median()
    drifts = (
        fastballs.lazy()
        .join(by_family.select(*day, "family", "speed"), [*day, "family"], suffix="_usual")
        .group_by(day)
        .agg(drift=beyond_usual * pl.len() / (pl.len() + DAY_PITCHES))
    )
    return (
        days.join(drifts, day, "left")
        .select(*day, *map(blend, measures), "drift", **named)
        .with_columns(pl.col("fastball_speed") + pl.col("drift").fill_null(0))
        .drop("drift")
    )


def _without_strays(pitches: pl.LazyFrame, day: Sequence[str]) -> pl.LazyFrame:
    """Keep the fastballs, but for one that is slow and alone of its family that day."""
    speed, family = pl.col("speed"), pl.col("family")
    others = pitches.filter(family.is_null()).group_by(day).agg(others=speed.quantile(0.75))
    slow = (speed < pl.col("others") + HARDER_BY).fill_null(False)
    fastballs = pitches.drop_nulls("family").join(others, day, "left")
    return fastballs.filter(~slow | (slow.sum().over(*day, "family") > 1))


def own_share() -> pl.Expr:
    """Give how much of his fastball is a pitch's own family, after `fastballs_to_date`."""
    shares = (pl.when(name == FASTBALL_FAMILY).then(f"{name}_share") for name in FASTBALL_WEIGHTS)
    return pl.coalesce(*shares, 0.0)
