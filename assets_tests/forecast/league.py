"""A simulated league of season lines whose true ERAs are known."""

from datetime import date

import numpy as np
import polars as pl

from deception_assets.forecast.columns import DECISIONS
from deception_assets.forecast.lines import combine_lines
from deception_assets.forecast.teams import CODES

PITCHERS = 400


def talent():
    """Each pitcher's true ERA, less the league's."""
    return np.random.default_rng(0).normal(0, 0.5, PITCHERS)


def clubs(season):
    """A third of the pitchers change club each winter."""
    number = np.arange(PITCHERS)
    return np.array(list(CODES.values()))[(number + 7 * ((season + number // 20) // 3)) % 20]


def official(season, level=4.2, coors=0.0):
    """`coors` is what pitching for Colorado adds to an ERA."""
    rng = np.random.default_rng(season)
    starter = np.arange(PITCHERS) % 3 == 0
    innings = np.where(starter, 160, 55)
    batters = (innings * 4.25).astype(int)
    # Runs come in bunches: this has the variance of real innings, about 0.95.
    mean = (level + talent() + coors * (clubs(season) == "COL")) / 9
    runs = rng.negative_binomial(innings * mean**2 / (0.95 - mean), mean / 0.95)
    return pl.DataFrame(
        {
            "pitcher_id": np.arange(PITCHERS) + 1,
            "pitcher_name": [f"Simulated {i}" for i in range(PITCHERS)],
            "birth_date": [date(1988 + i % 10, 3, 1) for i in range(PITCHERS)],
            "games": np.where(starter, 30, 55),
            "games_started": np.where(starter, 30, 0),
            "outs": innings * 3,
            "earned_runs": runs,
            "batters_faced": batters,
            "strikeouts": rng.binomial(batters, 0.23 - 0.06 * talent()),
            "walks": rng.binomial(batters, 0.08 + 0.02 * talent()),
            "hit_batters": rng.binomial(batters, 0.01),
            "home_runs": rng.binomial(batters, 0.03 + 0.012 * talent()),
            "hits": rng.binomial(batters, 0.22 + 0.025 * talent()),
            "team": clubs(season),
            "n_teams": 1,
            "position": "P",
        }
    ).with_columns(pl.lit(None, pl.Int32).alias(name) for name in DECISIONS)


def boards(season):
    rng = np.random.default_rng([season, 1])
    return pl.DataFrame(
        {
            "pitcher_id": np.arange(PITCHERS) + 1,
            "avg_exit_velocity": rng.normal(88.5 + talent(), 1),
            "avg_launch_angle": rng.normal(12, 4, PITCHERS),
        }
    )


def lines(*seasons, **planted):
    return pl.concat(
        combine_lines(s, official(s, **planted), leaderboards=boards(s)) for s in seasons
    )
