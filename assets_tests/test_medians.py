from datetime import date, timedelta
from statistics import median

import numpy as np
import polars as pl
import pytest

from deception_assets.numerics.medians import medians_to_date


@pytest.mark.parametrize("size", [0, 1, 2, 400])
def test_each_median_is_of_every_known_value_through_that_date(size):
    random = np.random.default_rng(size)
    days = [date(2024, 5, 1) + timedelta(int(n)) for n in random.integers(0, 20, size)]
    speeds = np.where(random.random(size) < 0.3, np.nan, random.integers(-9, 9, size))
    rows = pl.DataFrame(
        {"who": random.integers(0, 9, size), "game_date": pl.Series(days, dtype=pl.Date)}
    ).with_columns(speed=pl.Series(speeds, nan_to_null=True))

    expected = []
    for who, day in sorted(set(rows["who", "game_date"].rows())):
        so_far = [speed for his, on, speed in rows.rows() if his == who and on <= day]
        known = [speed for speed in so_far if speed is not None]
        expected.append((who, day, len(so_far), median(known) if known else None))
    assert medians_to_date(rows, ["who"], ["speed"]).rows() == expected
