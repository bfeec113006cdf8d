"""Whom to buy low and sell high: those whose ERA misleads even a reader who expects regression."""

import polars as pl

from deception_assets.forecast.columns import BUY_LOW, SELL_HIGH
from deception_assets.forecast.features import EARNED_SHARE


def trades() -> dict[str, pl.Expr]:
    """Return `expected_change`, `luck` and `trade`, for rows that have forecasts and features.

    Every ERA moves toward the league's, as far as `era_implied`. That much is no news, so luck is
    only how far the forecast lies beyond both. Positive means that his ERA flatters him.
    Without an ERA, the usual earned share of his runs allowed stands in.
    """
    forecast, implied = pl.col("era_forecast"), pl.col("era_implied")
    era = pl.coalesce("actual_era", EARNED_SHARE * pl.col("ra9"))
    expected = forecast.clip(pl.min_horizontal(era, implied), pl.max_horizontal(era, implied))
    luck = pl.when(era.is_not_null() & implied.is_not_null()).then(forecast - expected)
    # Nobody buys a pitcher who will still be bad, and a bad ERA can't be sold high.
    buy = (luck < 0) & (forecast < pl.col("level_era"))
    sell = (luck > 0) & (era < pl.col("league_era"))
    return {
        "expected_change": forecast - era,
        "luck": luck.round(4),
        "trade": pl.when(buy).then(pl.lit(BUY_LOW)).when(sell).then(pl.lit(SELL_HIGH)),
    }
