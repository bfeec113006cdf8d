"""Who is forecast, and the lines that the forecast reads."""

import polars as pl

from deception_assets.errors import InputError
from deception_assets.forecast import features as f
from deception_assets.forecast.columns import FORECASTS

# Some lines give no position. One who never started, and struck out one batter at most or this
# share of them, is taken for a position player. In 2021 that found 55 of 61, and 19 pitchers.
MOP_UP_K_PCT = 0.05

# What a missed season's line takes from his last one, and what from the league's other lines.
HIS = ("pitcher_id", "pitcher_name", "team", "role", "position_player")
SEASONS = ("final", "progress", "league_wide", "line_source", "fra_basis", "through")
NONE_OF = ("outs", "ip", "batters_faced", "games", "games_started", "strikeouts")


def with_absentees(lines: pl.DataFrame) -> pl.DataFrame:
    """Add an empty line for each pitcher who is missing from a league that he was in a year before.

    Where the lines are only part of a league, his absence says nothing, and none is added.
    """
    if absent := [name for name in (*f.LINE, "role") if name not in lines.columns]:
        raise InputError(
            f"A forecast needs season lines with the columns {', '.join(absent)}. "
            "Give it the season_lines table; a column that is unknown may be blank."
        )
    his, shared = ([name for name in names if name in lines.columns] for names in (HIS, SEASONS))
    leagues = lines.filter("league_wide").group_by("season").agg(pl.col(shared).first())
    pitchers = prepared(lines).filter(pl.col("refusal").is_null()).select(f.KEY)
    missed = (
        lines.join(pitchers, on=f.KEY, how="semi")
        .select(*his, pl.col("season", "age") + 1)
        .join(lines, on=f.KEY, how="anti")
        .join(leagues, on="season")
        .with_columns(pl.lit(0, lines.schema[n]).alias(n) for n in NONE_OF if n in lines.columns)
    )
    return pl.concat([lines, missed], how="diagonal_relaxed").sort(f.KEY)


def prepared(lines: pl.DataFrame) -> pl.DataFrame:
    """Keep the columns that a forecast reads, and add the `refusal` of anyone who gets none."""
    career = pl.col("batters", "games_started", "strikeouts").cum_sum().over("pitcher_id")
    rows = f.with_rates(lines.select(f.LINE)).sort(f.KEY)
    batters, starts, strikeouts = rows.select(career)
    mopped_up = (starts == 0) & (strikeouts <= (MOP_UP_K_PCT * batters).clip(1))
    return rows.with_columns(
        pl.col(FORECASTS).name.prefix("actual_"),
        refusal=pl.when("position_player")
        .then(pl.lit("none: a position player"))
        .when(pl.col("position_player").is_null() & mopped_up)
        .then(pl.lit("none: probably a position player")),
    )
