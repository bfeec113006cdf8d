"""The scores' reliability, and their dependence on things that they shouldn't measure."""

from collections.abc import Iterator

import polars as pl

from deception_assets.forecast.accuracy import Estimate
from deception_assets.numerics import exact
from deception_assets.unpredictability.pooling import N_PITCHES
from deception_assets.unpredictability.terms import PLUS
from deception_assets.validation.accuracy import gain
from deception_assets.validation.figures import Figure, by_role, correlation, squared

SAMPLE_SIZES = (100, 200, 500, 1000, 2000)
SHORT_OUTING = (10, 30)
NUISANCES = ("arsenal_size", "n_history", "history_age", "last_season_share", "baseline_lag")


def split_half(outings: pl.DataFrame) -> Iterator[Figure]:
    """Correlate the raw metrics of odd and even outings. `outings` is in order of date."""
    outings = outings.with_columns(
        odd=pl.int_range(pl.len()).over("pitcher_id") % 2 == 1,
        before=N_PITCHES.cum_sum().over("pitcher_id") - N_PITCHES,
        season=N_PITCHES.sum().over("pitcher_id"),
    )
    for size in SAMPLE_SIZES:
        long = outings.filter(pl.col("season") >= size)
        # An outing belongs to his first x pitches if most of it does.
        first = long.filter(pl.col("before") + N_PITCHES / 2 <= size)
        for group, rows in (("x pitches or more", long), ("first x pitches", first)):
            odd, even = (_pooled_metrics(rows.filter(odd=odd)) for odd in (True, False))
            halves = odd.join(even, on="pitcher_id", suffix="_even").sort("pitcher_id")
            for score in PLUS.values():
                whole = _spearman_brown(correlation(halves, score, f"{score}_even"))
                yield Figure("reliability", group, score, "split_half", whole, size)


def _pooled_metrics(outings: pl.DataFrame) -> pl.DataFrame:
    return outings.group_by("pitcher_id").agg(
        deception_plus=exact.total("model") / exact.total("base"),
        surprise_plus=exact.total(N_PITCHES * pl.col("normed_surprise")) / N_PITCHES.sum(),
    )


def _spearman_brown(half: Estimate | None) -> Estimate | None:
    """Step a split-half correlation up to the whole sample's. A negative one is left as it is."""
    if half is None or half.low is None or half.high is None:
        return None
    value, low, high = (2 * r / (1 + r) if r > 0 else r for r in (half.value, half.low, half.high))
    return Estimate(value, low, high, half.n)


def outing_to_outing(outings: pl.DataFrame) -> Iterator[Figure]:
    short = outings.filter(N_PITCHES.is_between(*SHORT_OUTING))
    for group, rows in (*by_role(outings), ("{}-{} pitches".format(*SHORT_OUTING), short)):
        for metric, score in PLUS.items():
            pairs = rows.select(
                "pitcher_id", metric, next=pl.col(metric).shift(-1).over("pitcher_id")
            )
            r = correlation(pairs, metric, "next")
            yield Figure("reliability", group, score, "next_outing", r)


def dependence(seasons: pl.DataFrame) -> Iterator[Figure]:
    for score in PLUS.values():
        for nuisance in NUISANCES:
            r = correlation(seasons, score, nuisance)
            yield Figure("dependence", nuisance, score, "r", r)
            yield Figure("dependence", nuisance, score, "r_squared", squared(r))


def gain_by_history(outings: pl.DataFrame) -> Iterator[Figure]:
    old, size = pl.col("last_season_share"), pl.col("n_history")
    kinds = {
        "all from this season": old < 1e-6,
        "mostly from this season": old.is_between(1e-6, 0.5, "left"),
        "mostly from last season": old >= 0.5,
        "100-249 pitches": size < 250,
        "250-499 pitches": size.is_between(250, 499),
        "500 pitches": size >= 500,
        "to April 30": pl.col("game_date").dt.month() <= 4,
        "from May 1": pl.col("game_date").dt.month() > 4,
    }
    for group, kind in kinds.items():
        yield Figure("history", group, "model", "model_gain", gain(outings.filter(kind)))
