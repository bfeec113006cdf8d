from types import SimpleNamespace

import polars as pl
import pytest

from assets_tests.forecast import league
from assets_tests.forecast.test_model import grades
from deception_assets import catalog
from deception_assets.catalog.forecast import forecasts
from deception_assets.store.folder import Store
from deception_assets.store.staleness import Node


@pytest.mark.parametrize(
    ("named", "method"), [({}, "model with pitch grades"), ({"mlb": 2020}, "model")]
)
def test_grades_calibrated_on_a_later_season_are_left_out(named, method):
    job = SimpleNamespace(
        level="mlb", season=2019, settings=SimpleNamespace(calibration_season=named)
    )
    before, now = (grades(s).lazy().with_columns(pitch_type=pl.lit("ALL")) for s in (2018, 2019))
    rows = forecasts.build(
        job, league.lines(2019).lazy(), {2018: league.lines(2018).lazy()}, now, {2018: before}
    )
    assert set(rows["method"]) == {method}


def test_the_simulated_league_is_forecast_from_its_pitches(built_folder):
    plan = catalog.plan(Store(built_folder), "mlb")
    first, second = (plan.read(Node(forecasts, year)).collect() for year in (2024, 2025))
    assert set(first["contact_source"]) == {"pitches"}
    assert first["method"].str.starts_with("FRA").all()
    assert set(second["method"]) == {"model"}
    assert (second["era_forecast_low"] < second["era_forecast_high"]).all()
