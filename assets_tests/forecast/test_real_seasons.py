"""From imported FanGraphs tables alone, through the commands."""

import polars as pl
import pytest

from deception_assets.catalog.lines import imported_lines
from deception_assets.sources.season_tables import parse_season_table, store_season_tables
from deception_assets.sources.tables import read_table
from deception_assets.store.folder import Store

# Adjusted R² and RMSE, reproduced separately from the same tables.
REPRODUCED = {
    "fra": (0.242, 0.832),
    "siera": (0.202, 0.870),
    "xfip": (0.190, 0.891),
    "fip": (0.136, 0.969),
    "era": (0.076, 1.113),
}


@pytest.mark.thorough
def test_the_articles_study_is_reproduced(shared, cli, tmp_path):
    paths = sorted((shared / "data/seasons").glob("fangraphs-201*"))
    tables = [parse_season_table(read_table(path), path, None) for path in paths]
    store_season_tables(Store(), "mlb", imported_lines, tables, replace=False)
    assert cli("season", 2019, "--offline", "--select", "forecasts").status == 0
    cli("show", "forecasts", "--season", 2019, "--out", tmp_path / "forecasts.parquet")
    cole = pl.read_parquet(tmp_path / "forecasts.parquet").filter(pitcher_name="Gerrit Cole")
    assert 0 < cole["fra"].item() - 2.57 < 0.15  # the article's value, which has bunts in it
    assert cole["method"].item() == "model"

    assert cli("fra-study", 2015, 2019, "--out", tmp_path / "study.csv").status == 0
    accuracy = pl.read_csv(tmp_path / "study.csv").filter(section="accuracy")
    assert set(accuracy["n_pairs"]) == {353}
    for name, figures in REPRODUCED.items():
        assert accuracy.filter(subject=name)["value"].to_list() == pytest.approx(figures, abs=1e-3)


def test_the_study_says_which_seasons_it_lacks(cli):
    ran = cli("fra-study", 2015, 2016)
    assert ran.status == 1
    assert "deception season 2015 2016" in ran.output
