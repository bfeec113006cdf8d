"""A small league with real data's rough edges, which takes the models down most of their paths."""

from dataclasses import replace
from datetime import date
from random import Random

import polars as pl

from deception_assets.forecast.teams import CODES
from deception_assets.levels import Level
from deception_assets.sources.simulated.league import League, simulate
from deception_assets.sources.simulated.teams import FIRST_ID

SEASON = 2024
PAST_SEASONS = range(2019, SEASON)
PITCHERS = 300
# The columns that some games lack, and one in how many games lacks them.
GAPS = {("release_spin_rate", "spin_axis"): 11, ("arm_angle",): 7, ("release_extension",): 13}


def rough_leagues() -> list[League]:
    """Return the start of `SEASON`, and a few dates of its pitchers' earlier history."""
    leagues = simulate(SEASON, 6, 45), simulate(SEASON - 1, 4, 8), simulate(SEASON, 6, 3, 0, "aaa")
    return [replace(league, pitches=_roughened(league)) for league in leagues]


def _roughened(league: League) -> pl.DataFrame:
    """Add a park with thin air, gaps in the tracking, and pitches of rare or unknown types."""
    game, turn = pl.col("game_pk"), pl.col("game_pk") + pl.col("at_bat_number")
    air = pl.when(home_team="SIM01").then(0.8).otherwise(1)
    odd_type = (turn % 97).replace_strict({0: "EP", 1: "KC", 2: None}, default=pl.col("pitch_type"))
    return league.pitches.with_columns(
        pl.col("pfx_x", "pfx_z") * air,
        *(pl.when(game % every > 0).then(pl.col(names)) for names, every in GAPS.items()),
        pl.when(turn % 89 > 0).then(pl.col("plate_x", "plate_z")),
        pl.col("pitcher") - FIRST_ID[league.level] + FIRST_ID["mlb"],
        pitch_type=odd_type,
    )


def rough_lines(season: int, level: Level) -> pl.DataFrame:
    """Return a whole season's lines, with the columns of both official and imported tables.

    They are drawn from each pitcher's talent, since playing so many games would take minutes.
    """
    lines = (_line(number, season, level) for number in range(1, PITCHERS + 1))
    return pl.DataFrame(filter(None, lines), infer_schema_length=None)


def _line(number: int, season: int, level: Level) -> dict[str, object] | None:
    talent, luck = Random(f"talent {number}"), Random(f"luck {number} {season} {level}")
    if level == "mlb" and (luck.random() < 0.15 or number % 10 == 0):  # hurt, or yet to debut
        return None
    stuff, wildness, contact = (talent.gauss(0, 1) + luck.gauss(0, 0.5) for _ in range(3))
    clubs = sorted(set(CODES.values()))
    club = (number + season * (number % 4 == 0)) % len(clubs)
    starts = luck.randint(3, 33) if number % 3 == 0 else 0
    games = starts or luck.randint(1, 70)
    batters = games * (23 if starts else 4)
    rates = {
        "strikeouts": 0.22 + 0.04 * stuff,
        "walks": 0.08 + 0.015 * wildness,
        "hit_batters": 0.01,
        "home_runs": 0.03 + 0.004 * contact,
        "hits": 0.22 - 0.015 * stuff + 0.0005 * club,
        "earned_runs": 0.11 - 0.012 * stuff + 0.006 * (wildness + contact) + 0.0005 * club,
    }
    counts = {name: sum(luck.random() < p for _ in range(batters)) for name, p in rates.items()}
    measures = {
        "xera": 4.2 - 0.5 * stuff + 0.2 * contact + luck.gauss(0, 0.3),
        "avg_exit_velocity": 88.5 + contact,
        "avg_launch_angle": talent.gauss(13, 5) + luck.gauss(0, 2),
        "fastball_speed": 94 + stuff + talent.gauss(0, 2),
        "whiff_rate": 0.11 + 0.02 * stuff + luck.gauss(0, 0.005),
        "strike_rate": 0.64 - 0.015 * wildness + luck.gauss(0, 0.005),
        "zone_rate": 0.45 - 0.02 * wildness + luck.gauss(0, 0.01),
    }
    decisions = Random(f"decisions {number} {season} {level}")
    saving = 0.5 if stuff > 1.5 and not starts else 0.01
    counts["wins"] = sum(decisions.random() < (0.35 if starts else 0.05) for _ in range(games))
    counts["saves"] = sum(decisions.random() < saving for _ in range(games - starts))
    return {
        "pitcher_id": FIRST_ID["mlb"] + number,
        "birth_date": date(talent.randint(1984, 1999), 1, 1),
        "team": clubs[club],
        "n_teams": 2 if luck.random() < 0.1 else 1,
        "games": games,
        "games_started": starts,
        "batters_faced": batters,
        "outs": max(0, batters - counts["hits"] - counts["walks"] - counts["hit_batters"]),
        **counts,
        **{name: value for name, value in measures.items() if luck.random() < 0.95},
    }
