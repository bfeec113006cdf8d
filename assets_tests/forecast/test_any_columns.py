"""Any subset of a season table's columns gives the forecasts that it can, or a clear message."""

from pathlib import Path

import polars as pl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from assets_tests.forecast import league
from deception_assets.calibration.shipped import shipped_model
from deception_assets.catalog import forecast_columns
from deception_assets.errors import InputError
from deception_assets.forecast.columns import FORECAST_COLUMNS, FRA_BASIS
from deception_assets.forecast.lines import combine_lines
from deception_assets.forecast.model import ForecastModel
from deception_assets.forecast.values import with_values
from deception_assets.sources.cells import LINE
from deception_assets.sources.season_tables import parse_season_table
from deception_assets.store.columns import conform

HEADERS = {
    "mlbamid": "pitcher_id", "name": "pitcher_name", "team": "team", "age": "age", "g": "games",
    "gs": "games_started", "ip": "ip", "tbf": "batters_faced", "er": "earned_runs", "h": "hits",
    "so": "strikeouts", "bb": "walks", "hbp": "hit_batters", "hr": "home_runs", "era": "era",
    "whip": "whip", "k%": "k_pct", "bb%": "bb_pct", "k-bb%": "k_bb_pct", "fip": "fip",
    "xera": "kwera", "ev": "avg_exit_velocity", "la": "avg_launch_angle", "w": "wins",
    "sv": "saves",
}  # fmt: skip
TABLES = {
    season: league.lines(season)
    .with_columns(wins=pl.col("outs") // 50, saves=pl.col("pitcher_id") % 7)
    .select(**HEADERS)
    .with_row_index(LINE)
    for season in (2023, 2024)
}
SUBSETS = st.sets(st.sampled_from(sorted(HEADERS)))
NEEDED = {"mlbamid", "ip"}


@pytest.mark.thorough
@settings(max_examples=12, deadline=None, derandomize=True)
@given(SUBSETS, SUBSETS, st.booleans(), st.booleans())
@example(set(), set(), True, False)
@example(set(), set(), True, True)
@example({"tbf", "k%", "bb%", "ev"}, {"tbf", "k%", "bb%", "ev"}, True, False)  # as Savant's
@example(set(HEADERS), {"era"}, True, False)
@example({"era"}, set(HEADERS), True, False)
def test_any_columns_give_what_they_can_or_say_what_is_lacking(first, second, usable, shipped):
    if usable:
        first, second = first | NEEDED, second | NEEDED
    try:
        tables = {
            season: parse_season_table(rows.select(LINE, *sorted(kept)), Path("t.csv"), season)
            for (season, rows), kept in zip(TABLES.items(), (first, second), strict=True)
        }
    except InputError as error:
        assert "MLBAMID" in str(error) and not usable
        return
    lines = pl.concat(combine_lines(season, table=table) for season, table in tables.items())
    lines = lines.with_columns(fra_basis=pl.lit(FRA_BASIS["mlb"]))
    model = ForecastModel().fit(lines)
    if shipped:
        model = ForecastModel.from_table(shipped_model("forecast_model", 2024).read())
    rows = with_values(model.predict(lines).filter(season=2024))
    rows = conform("forecasts", rows, forecast_columns.FORECASTS, ["pitcher_id"])

    assert rows["ip_forecast"].count() == (league.PITCHERS if "ip" in second else 0)
    for name, low, high in (("era", 2, 7), ("k_pct", 0.05, 0.45), ("ip", 1, 210), ("w", 0, 20)):
        assert rows[f"{name}_forecast"].is_between(low, high).all()
    assert all(rows[name].is_finite().all() for name in FORECAST_COLUMNS)
    for header, name in (("k%", "k_pct"), ("bb%", "bb_pct"), ("era", "era")):
        if {"ip", header} <= first & second:
            assert rows[f"{name}_forecast"].count() == league.PITCHERS
    blank = rows.filter(pl.col("era_forecast").is_null())
    assert blank["method"].str.starts_with("none: ").all()
