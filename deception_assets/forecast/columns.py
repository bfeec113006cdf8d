"""The columns and schemas of season lines and forecasts."""

import polars as pl

COUNTS = (
    "games", "games_started", "outs", "earned_runs", "batters_faced", "strikeouts", "walks",
    "hit_batters", "home_runs",
)  # fmt: skip
CONTACT = ("avg_exit_velocity", "avg_launch_angle")
# A table may have these without the counts behind them.
RATES = ("era", "k_pct", "bb_pct", "k_bb_pct")
ESTIMATES = ("fip", "xfip", "siera", "xera")
# Shares of all his pitches: swinging strikes, strikes of any kind, and pitches in the zone.
PITCH_RATES = ("whiff_rate", "strike_rate", "zone_rate")

TABLE = pl.Schema(
    {"pitcher_id": pl.Int64(), "pitcher_name": pl.String()}
    | dict.fromkeys(COUNTS, pl.Int32())
    | dict.fromkeys(("age", *RATES, *ESTIMATES, *CONTACT, "fastball_speed"), pl.Float64())
    | {"team": pl.String(), "hits": pl.Int32()}
    | dict.fromkeys(("whip", *PITCH_RATES), pl.Float64())
)
OFFICIAL = pl.Schema(
    {"pitcher_id": pl.Int64(), "pitcher_name": pl.String(), "birth_date": pl.Date()}
    | dict.fromkeys((*COUNTS, "hits"), pl.Int32())
    | {"team": pl.String(), "n_teams": pl.Int32(), "position": pl.String()}
)
LEADERBOARDS = pl.Schema(
    {"pitcher_id": pl.Int64(), "batted_balls": pl.Int32()}
    | dict.fromkeys((*CONTACT, "xera"), pl.Float64())
)

FORECASTS = ("era", "k_pct", "bb_pct", "whip")
FORECAST_COLUMNS = (
    *(f"{name}_forecast{end}" for name in FORECASTS for end in ("", "_low", "_high")),
    "era_forecast_neutral", "era_forecast_rmse", "era_implied", "k_bb_pct_forecast",
)  # fmt: skip
BUY_LOW, SELL_HIGH = "buy low", "sell high"
PARAMETERS = pl.Schema(
    dict.fromkeys(("part", "subject", "term"), pl.String()) | {"value": pl.Float64()}
)


def shaped(frame: pl.DataFrame | None, schema: pl.Schema) -> pl.DataFrame:
    """Return `frame` with exactly the columns of `schema`, null where it lacks one."""
    if frame is None:
        return pl.DataFrame(schema=schema)
    blanks = (pl.lit(None).alias(name) for name in schema if name not in frame.columns)
    return frame.with_columns(blanks).select(pl.col(n).cast(dtype) for n, dtype in schema.items())


FRA_BASIS = {"mlb": "MLB formula", "aaa": "MLB formula, untranslated to Triple-A"}
