"""The columns and schemas of season lines and forecasts."""

import polars as pl

COUNTS = (
    "games", "games_started", "outs", "earned_runs", "batters_faced", "strikeouts", "walks",
    "hit_batters", "home_runs",
)  # fmt: skip
# The official scorer's, which not every source has.
DECISIONS = ("wins", "saves", "holds")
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
    | dict.fromkeys(DECISIONS, pl.Int32())
)
OFFICIAL = pl.Schema(
    {"pitcher_id": pl.Int64(), "pitcher_name": pl.String(), "birth_date": pl.Date()}
    | dict.fromkeys((*COUNTS, "hits"), pl.Int32())
    | {"team": pl.String(), "n_teams": pl.Int32(), "position": pl.String()}
    | dict.fromkeys(DECISIONS, pl.Int32())
)
LEADERBOARDS = pl.Schema(
    {"pitcher_id": pl.Int64(), "batted_balls": pl.Int32()}
    | dict.fromkeys((*CONTACT, "xera"), pl.Float64())
)

# What a user expects of a pitcher. Any of it may be blank.
DEPTH_CHART = pl.Schema(
    {"pitcher_id": pl.Int64(), "team": pl.String(), "role": pl.String()}
    | dict.fromkeys(("ip", "gs", "sv"), pl.Float64())
)
ROLES = ("starter", "reliever", "closer")

FORECASTS = ("era", "k_pct", "bb_pct", "whip")
# Each total that is forecast, and its column in the season lines.
TOTALS = {"ip": "ip", "gs": "games_started", "so": "strikeouts", "w": "wins", "sv": "saves"}
REPLAYED = (*FORECASTS, "ip", "gs", "so")  # pitches don't show wins and saves
ENDS = ("", "_low", "_high")
FORECAST_COLUMNS = (
    *(f"{name}_forecast{end}" for name in (*FORECASTS, *TOTALS) for end in ENDS),
    "era_forecast_neutral", "era_forecast_rmse", "era_implied", "k_bb_pct_forecast",
    "era_from_grades",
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
