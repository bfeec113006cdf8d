"""The totals' 80% intervals: what came of past forecasts of the same size, in the same role.

A season can be lost far more easily than doubled, so no formula's symmetry would do.
"""

import numpy as np
import polars as pl

from deception_assets.forecast.columns import TOTALS
from deception_assets.forecast.intervals import TAILS

Bands = dict[str, dict[str, float]]  # by total, role and end; then by the forecast, as text

BINS = 8  # of equal width in the forecast's square root
FEWEST_IN_A_BIN = 30
ROLES = {"starter": pl.col("starting") >= 0.5, "reliever": pl.col("starting").fill_null(0) < 0.5}
# With too little to learn from, an interval reaches this many square roots of the forecast each
# way. They are rounded from MLB's 2015-21.
USUAL_REACH = {"ip": 6.2, "gs": 2.6, "so": 6.4, "w": 2.0, "sv": 1.7}
# These are few, so over part of a season their own luck outweighs the doubt about his innings.
RARE = ("w", "sv")


def fit_bands(rows: pl.DataFrame) -> Bands:
    """Learn from rows that have each total's forecast and its outcome, `COLUMN_next`."""
    bands: Bands = {}
    for name, column in TOTALS.items():
        forecast = pl.col(f"{name}_forecast")
        place = (BINS * (forecast / forecast.max()).sqrt()).floor().clip(0, BINS - 1)
        for role, in_role in ROLES.items():
            pairs = rows.filter(in_role).select(
                forecast=forecast, outcome=f"{column}_next", place=place.fill_nan(0)
            )
            for part in pairs.drop_nulls().partition_by("place"):
                if part.height >= FEWEST_IN_A_BIN:
                    knot = f"{part['forecast'].to_numpy().mean():.3f}"
                    for end, value in _ends(part["outcome"].to_numpy()).items():
                        bands.setdefault(f"{name} {role} {end}", {})[knot] = value
    return bands


def _ends(outcomes: np.ndarray) -> dict[str, float]:
    """Return the ends of the middle 80%. Where many get nothing, they are those of the lowest."""
    low, high = np.quantile(outcomes, TAILS)
    if low == 0:
        high = np.quantile(outcomes, TAILS[1] - TAILS[0])
    return {"low": float(low), "high": float(high)}


def with_interval(rows: pl.DataFrame, bands: Bands, name: str, share: pl.Expr) -> pl.DataFrame:
    """Cut a full season's forecast of `name` to that `share` of one, and add its interval."""
    column = f"{name}_forecast"
    before, after = (share, pl.lit(1)) if name in RARE else (pl.lit(1), share)
    forecasts = rows.select(pl.col(column) * before).to_series().to_numpy()
    starter = rows.select(ROLES["starter"].fill_null(False)).to_series().to_numpy()
    ends = {}
    for end in ("low", "high"):
        by_role = (_end(bands, name, role, end, forecasts) for role in ROLES)
        ends[f"{column}_{end}"] = pl.lit(pl.Series(np.where(starter, *by_role))).fill_nan(None)
    cut = pl.col(column) * share
    low, high = (value * after for value in ends.values())
    if name == "gs":  # starts are whole, and few are left, so a high end of 4.7 has to take in 5
        low, high = (pl.when(share < 1).then(end.round()).otherwise(end) for end in (low, high))
        low, high = low.clip(upper_bound=cut), high.clip(lower_bound=cut)
    return rows.with_columns(cut, low.alias(f"{column}_low"), high.alias(f"{column}_high"))


def _end(bands: Bands, name: str, role: str, end: str, forecasts: np.ndarray) -> np.ndarray:
    points = {float(k): value for k, value in bands.get(f"{name} {role} {end}", {}).items()}
    if points:
        knots, values = np.array(sorted(({0.0: 0.0} | points).items())).T
        beyond = (forecasts - knots[-1]).clip(0)
        found = np.interp(forecasts, knots, np.maximum.accumulate(values)) + beyond
    else:
        reach = USUAL_REACH[name] * np.sqrt(forecasts)
        found = forecasts - reach if end == "low" else forecasts + reach
    return found.clip(0, forecasts) if end == "low" else np.maximum(found, forecasts)
