"""Whose ERA should move most."""

import polars as pl

BOARD = (
    "pitcher_id", "pitcher_name", "role", "ip", "era", "era_forecast", "era_forecast_low",
    "era_forecast_high", "expected_change",
)  # fmt: skip
# Of the leader's innings: about 50 in a full season, and still some in April.
QUALIFYING_SHARE = 0.25


def risers(forecasts: pl.DataFrame, top: int = 15, min_ip: float | None = None) -> pl.DataFrame:
    """The pitchers whose ERA is expected to rise most, which is to get worse."""
    return _movers(forecasts, pl.col("expected_change"), top, min_ip)


def fallers(forecasts: pl.DataFrame, top: int = 15, min_ip: float | None = None) -> pl.DataFrame:
    """The pitchers whose ERA is expected to fall most."""
    return _movers(forecasts, -pl.col("expected_change"), top, min_ip)


def _movers(forecasts: pl.DataFrame, move: pl.Expr, top: int, min_ip: float | None) -> pl.DataFrame:
    fewest = QUALIFYING_SHARE * pl.col("ip").max() if min_ip is None else min_ip
    qualified = forecasts.filter(pl.col("ip") >= fewest, move > 0)
    return qualified.sort(-move, "pitcher_id").head(top).select(BOARD)
