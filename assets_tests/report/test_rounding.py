"""A figure reads the same on the site as in the terminal."""

import polars as pl
import pytest

from deception_assets.report.fields import FIELDS
from deception_assets.report.payload import payload


@pytest.mark.parametrize(("name", "shown"), [("era_forecast", ".2f"), ("k_pct_forecast", ".1%")])
def test_the_site_and_the_terminal_round_ties_alike(name, shown):
    values = [n / 10_000 for n in range(0, 60_000, 5)]  # forecasts are stored to four places
    on_site = [f"{x:{shown}}" for (x,) in payload(pl.DataFrame({name: values}))["rows"]]
    assert on_site == [FIELDS[name].text(value) for value in values]
