"""The forecasts of a season under way, scored against planted misses."""

import polars as pl
import pytest

from deception_assets.forecast.columns import FORECASTS, REPLAYED
from deception_assets.validation.forecasts import accuracy_so_far, replay_accuracy

PITCHERS = pl.DataFrame({"pitcher_id": range(100)}).with_columns(
    truth=pl.col("pitcher_id") / 10, side=pl.col("pitcher_id") % 2 * 2 - 1
)
TRUTH, SIDE = pl.col("truth"), pl.col("side")


def forecasts(names):
    """Each misses by 1, and its interval holds for half. His own figure misses by 3."""
    ends = {"_forecast": SIDE, "_forecast_low": SIDE / 2, "_forecast_high": 2, "": 3}
    figures = {name + end: TRUTH + miss for name in names for end, miss in ends.items()}
    return PITCHERS.with_columns(**figures)


def check(figures, names):
    found = {(f.subject, f.measure): f.estimate.value for f in figures if f.estimate}
    for name in names:
        assert found[f"{name}_forecast", "rmse"] == pytest.approx(1)
        assert found[name, "rmse"] == pytest.approx(3)
        assert found[f"{name}_forecast", "in_80_interval"] == 0.5


def test_last_winters_forecasts_are_held_against_the_season_so_far():
    lines = PITCHERS.with_columns(
        **dict.fromkeys(FORECASTS, TRUTH), ip=30, progress=0.5, final=False
    )
    winter = forecasts(FORECASTS).with_columns(ip=60, fra=TRUTH)
    check(accuracy_so_far(lines.lazy(), winter.lazy(), 0), FORECASTS)


def test_the_replayed_forecast_is_held_against_the_later_half():
    replay = forecasts(REPLAYED).with_columns(
        **{f"next_{name}": TRUTH for name in REPLAYED}, batters_faced=200, next_batters_faced=200
    )
    check(replay_accuracy(replay.lazy(), 0), REPLAYED)
