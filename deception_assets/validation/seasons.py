"""Whether season scores keep their scale, and whether they hold from one season to the next."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from deception_assets.forecast.accuracy import Estimate
from deception_assets.unpredictability.pooling import N_PITCHES
from deception_assets.unpredictability.terms import PLUS, SEASON_PITCHES
from deception_assets.validation.figures import FEWEST, Figure, by_role, correlation
from deception_assets.validation.stability import SAMPLE_SIZES

LONG_SEASON = 500  # scored pitches, in both seasons


def next_season(now: pl.DataFrame, before: pl.DataFrame) -> Iterator[Figure]:
    """Correlate last season's scores with this season's, and with this season's raw metrics.

    A shrunk score can repeat merely because what it is shrunk toward repeats. The raw metric can't
    be flattered that way, so it is the sterner test.
    """
    before, now = (seasons.filter(N_PITCHES >= LONG_SEASON) for seasons in (before, now))
    pairs = before.join(now, on="pitcher_id", suffix="_now").sort("pitcher_id")
    for group, rows in by_role(pairs):
        for metric, score in PLUS.items():
            for measure, later in (("itself", score), ("raw_metric", metric)):
                r = correlation(rows, score, f"{later}_now")
                yield Figure("next_season", group, score, measure, r)


def score_distribution(seasons: pl.DataFrame) -> Iterator[Figure]:
    for score in PLUS.values():
        values = seasons.filter(N_PITCHES >= SEASON_PITCHES)[score].drop_nulls().to_numpy()
        if len(values) >= FEWEST:
            found = {"mean": values.mean(), "sd": values.std(ddof=1)}
            for measure, value in (found | {"lowest": min(values), "highest": max(values)}).items():
                estimate = Estimate(value, None, None, len(values))
                yield Figure("scale", "all", score, measure, estimate)


def median_reliability(seasons: pl.DataFrame) -> Iterator[Figure]:
    """Give the median of each reliability column, among seasons of about each size."""
    for size in SAMPLE_SIZES:
        alike = seasons.filter(N_PITCHES.is_between(0.8 * size, 1.25 * size))
        for score in PLUS.values():
            values = alike[f"{score}_reliability"].drop_nulls()
            if len(values) >= FEWEST:
                median = Estimate(float(np.median(values.to_numpy())), None, None, len(values))
                yield Figure("reliability", "about x pitches", score, "trust", median, size)
