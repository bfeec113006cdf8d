"""How last season's grades and forecasts fared in this one."""

from collections.abc import Iterator

import polars as pl

from deception_assets.forecast.accuracy import bootstrap, r2, rmse
from deception_assets.grades.terms import BOARD_PITCHES, GRADES
from deception_assets.validation.figures import FEWEST, Estimate, Figure, correlation

FORECASTS = ("era_forecast", "fra", "siera", "xfip", "fip", "kwera", "xera", "era")
INNINGS = (40, 100)  # in both seasons


def grade_stability(now: pl.LazyFrame, before: pl.LazyFrame) -> Iterator[Figure]:
    """Last season's grades against this season's grades and whiffs, from two `arsenals`."""
    pairs = (
        before.join(now, on=["pitcher_id", "pitch_type"], suffix="_now")
        .filter(pl.min_horizontal("n_pitches", "n_pitches_now") >= BOARD_PITCHES)
        .sort("pitcher_id", "pitch_type")
        .collect()
    )
    whole = pl.col("pitch_type") == "ALL"
    for group, rows in (("pitchers", pairs.filter(whole)), ("pitch types", pairs.filter(~whole))):
        for grade in (*GRADES.values(), "whiff_rate"):
            for measure, later in (("itself", f"{grade}_now"), ("whiff_rate", "whiff_rate_now")):
                r = correlation(rows, grade, later)
                yield Figure("grade_stability", group, grade, measure, r)


def forecast_accuracy(lines: pl.LazyFrame, forecasts: pl.LazyFrame, seed: int) -> Iterator[Figure]:
    """Last season's forecasts against this season's ERA."""
    outcomes = lines.select("pitcher_id", next_ip="ip", next_era="era")
    pairs = forecasts.join(outcomes, on="pitcher_id").sort("pitcher_id").collect()
    for innings in INNINGS:
        group = f"{innings}+ innings"
        long = pairs.filter(pl.min_horizontal("ip", "next_ip") >= innings).drop_nulls("next_era")
        for name in (name for name in FORECASTS if long[name].count() >= FEWEST):
            for statistic in (rmse, r2):
                found = Estimate(*bootstrap(long, statistic, name, "next_era", seed=seed))
                yield Figure("forecasts", group, name, statistic.__name__, found)
        ends = long.drop_nulls("era_forecast_low")
        if ends.height >= FEWEST:
            inside = ends["next_era"].is_between(
                ends["era_forecast_low"], ends["era_forecast_high"]
            )
            covered = Estimate(inside.to_numpy().mean(), None, None, ends.height)
            yield Figure("forecasts", group, "era_forecast", "in_80_interval", covered)
