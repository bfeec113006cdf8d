"""What the dates of a pitcher's outings add to his playing time.

A line can't tell one who was hurt in August from one who was called up then. The slopes here are
constants, so one stored season is enough. `benchmarks/forecast_pitch_effects.py` measures them.
"""

import polars as pl

from deception_assets.forecast.estimators import IP, per
from deception_assets.forecast.grade_effects import learnt_by
from deception_assets.forecast.leagues import FEWEST_PITCHERS
from deception_assets.forecast.linear import Coefficients, linear, logistic
from deception_assets.forecast.pitch_lines import game_lines
from deception_assets.forecast.playing_time import CEILINGS
from deception_assets.forecast.progress import from_opening_day, progress_on
from deception_assets.levels import Level
from deception_assets.numerics import exact

RECENT = pl.Schema(
    {"pitcher_id": pl.Int64()}
    | dict.fromkeys(("lately", "days_idle", "starts_lately", "batters_seen", "as_of"), pl.Float64())
)
HALF_LIFE = 30  # days
MOST_APART = 0.05  # of a season, between the last pitch and the lines
FEWEST_SEEN = 0.5  # of his batters; with fewer, the gaps may be the data's and not his
USUAL_REST, LONG_REST = 5, 20  # days
# The forecast's innings, beside which this season's saves or starts count as much. A judgement.
ROLE_INNINGS = 15

# By the last season learnt from: what each input adds to the log-odds of next season's innings.
NEXT_SEASON: dict[int, Coefficients] = {
    2022: {"surge": 1.03}, 2023: {"surge": 0.972}, 2024: {"surge": 0.966}, 2025: {"surge": 0.917},
}  # fmt: skip
# The log-odds of the rest of a season's pace, from 2021: with the dates of his outings and without.
REST_OF_SEASON: dict[str, Coefficients] = {
    "dated": {
        "intercept": -1.02, "log_odds": 0.481, "pace": 0.266, "root_pace": 0.724,
        "edge_era": 0.121, "surge": 1.9, "idle": -0.599,
    },
    "undated": {
        "intercept": -1.41, "log_odds": 0.454, "pace": 0.113, "root_pace": 1.2, "absent": -1.64,
        "edge_era": 0.113,
    },
}  # fmt: skip


def recent_use(pitches: pl.LazyFrame, level: Level) -> pl.DataFrame:
    """Say how each pitcher was being used as the regular season's `pitches` end.

    `lately` is his recent pace over his season's, and `as_of` the share of the season played. There
    are no rows unless the pitches are many pitchers' and run from Opening Day.
    """
    named = {"batters": "batters_faced", "started": "in_first_inning"}
    lines = game_lines(pitches).drop_nulls("batters_faced")
    outings = lines.select("game_date", "pitcher_id", **named).collect()
    days = outings["game_date"].sort()
    if outings["pitcher_id"].n_unique() < FEWEST_PITCHERS or not from_opening_day(days):
        return pl.DataFrame(schema=RECENT)
    ago = (days[-1] - pl.col("game_date")).dt.total_days()
    weight, batters = 0.5 ** (ago / HALF_LIFE), pl.col("batters")
    recency = exact.total(weight * batters) / batters.sum()
    rows = outings.group_by("pitcher_id").agg(
        lately=recency / outings.select(recency).item(),
        days_idle=ago.min(),
        starts_lately=exact.total(weight * pl.col("started")) / exact.total(weight * batters),
        batters_seen=batters.sum(),
    )
    return rows.with_columns(as_of=progress_on(days[-1], level)).cast(RECENT)


def with_inputs(rows: pl.DataFrame, recent: pl.DataFrame | None) -> pl.DataFrame:
    """Add the regressions' inputs. Those that need dates are null without current pitches."""
    recent = pl.DataFrame(schema=RECENT) if recent is None else recent
    progress, innings = pl.col("progress").clip(0.01), pl.col("innings")
    current = ((pl.col("as_of") - progress).abs() <= MOST_APART) & (
        pl.col("batters_seen") >= FEWEST_SEEN * pl.col("batters")
    )
    dated = pl.when(current)
    pace = (IP / progress).clip(upper_bound=CEILINGS["innings"]) / 100
    idle = ((pl.col("days_idle") - USUAL_REST) / (LONG_REST - USUAL_REST)).clip(0, 1)
    return rows.join(recent, on="pitcher_id", how="left", maintain_order="left").with_columns(
        dated.then("starts_lately"),
        pl.col("edge_era").fill_null(0),
        log_odds=(innings / (CEILINGS["innings"] - innings)).log(),
        pace=pace,
        root_pace=pace.sqrt(),
        # One who has yet to pitch may be about to, in April. In August he is not.
        absent=pl.when(pl.col("outs") == 0).then(progress).otherwise(0),
        surge=dated.then(pace * (pl.col("lately").clip(upper_bound=3) - 1)),
        idle=dated.then(idle),
    )


def with_recent_use(
    rows: pl.DataFrame, recent: pl.DataFrame | None, rest_of_season: bool
) -> pl.DataFrame:
    """Correct the `innings` of a full season, and for the rest of this one his role too."""
    rows = with_inputs(rows, recent)
    if not rest_of_season:
        slopes = learnt_by(NEXT_SEASON, rows) or {}
        # They were learnt from finished seasons. In May, a lay-off says little of next year.
        correction = linear(slopes).fill_null(0) * pl.col("progress") ** 2
        return rows.with_columns(
            innings=CEILINGS["innings"] * logistic(pl.col("log_odds") + correction)
        )

    def blended(rate: str, now: pl.Expr) -> pl.Expr:
        both = (IP * now + ROLE_INNINGS * pl.col(rate)) / (IP + ROLE_INNINGS)
        return both.clip(upper_bound=CEILINGS[rate]).fill_null(pl.col(rate)).alias(rate)

    starts = pl.coalesce(
        pl.col("starts_lately") * per(pl.col("batters"), IP), per(pl.col("games_started"), IP)
    )
    log_odds = pl.coalesce(linear(REST_OF_SEASON[kind]) for kind in ("dated", "undated"))
    return rows.with_columns(
        blended("start_rate", starts),
        blended("save_rate", per(pl.col("saves"), IP)),
        innings=CEILINGS["innings"] * logistic(log_odds),
    )
