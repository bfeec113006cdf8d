import polars as pl

from deception_assets import catalog
from deception_assets.catalog.forecast import season_lines
from deception_assets.catalog.lines import imported_lines
from deception_assets.catalog.outlook import forecasts
from deception_assets.forecast.columns import TABLE, shaped
from deception_assets.forecast.lines import combine_lines
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node


def test_checks_find_a_partial_table_and_its_faults():
    table = pl.DataFrame(
        {"pitcher_id": [1, 2, 3], "outs": [30, None, 9], "batters_faced": 40, "walks": [4, 4, 41]}
    )
    Store().put("mlb", imported_lines, "2019", shaped(table, TABLE))
    rows = combine_lines(2019, table=table).lazy()
    found = {c.name: c.find(rows, Store(), "mlb", 2019)["pitcher_id"] for c in season_lines.checks}
    assert {name: ids.to_list() for name, ids in found.items()} == {
        "lines_cover_the_league": [1, 3],
        "imported_pitchers_have_lines": [2],
        "counts_add_up": [3],
    }


def test_the_simulated_league_is_forecast_from_its_pitches(built_folder):
    plan = catalog.plan(Store(built_folder), "mlb")
    first, second = (plan.read(Node(forecasts, year)).collect() for year in (2024, 2025))
    assert set(first["contact_source"]) == {"pitches"}
    assert first["method"].str.starts_with("FRA").all()
    assert set(second["method"]) == {"model"}
    assert (second["era_forecast_low"] < second["era_forecast_high"]).all()
