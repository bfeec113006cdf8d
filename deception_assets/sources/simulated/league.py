"""A season of games, and the tables that MLB would publish about it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from random import Random

import numpy as np
import polars as pl

from deception_assets.errors import InputError
from deception_assets.levels import LEVELS, Level
from deception_assets.pitches.schema import SAVANT_SCHEMA
from deception_assets.sources.simulated.at_bat import WOBA, Thrown
from deception_assets.sources.simulated.game import OUTS, Box, Side, play
from deception_assets.sources.simulated.teams import HABIT_RATE, Pitcher, Team, make_team
from deception_assets.sources.simulated.tracking import track

FIRST_GAME: dict[Level, int] = {"mlb": 900_000_000, "aaa": 1_000_000_000}
MOST_TEAMS, MOST_DATES = 2000, 240
DAY_OFF = 1 / 8
LEAGUE_WOBA, WOBA_PER_RUN = 0.31, 1.2


@dataclass(frozen=True)
class League:
    """One simulated season.

    `truth` has a row for each pitcher: his `role`; his `stuff`, in log odds of a whiff; the
    `scatter` of his locations; and his `habit` (see `Habit`), with `habit_pitch`, `habit_after`
    and `habit_rate`. With habit "none", each pitch is drawn afresh from a mix that depends only
    on the count and the batter's side.
    """

    level: Level
    season: int
    pitches: pl.DataFrame
    lines: pl.DataFrame
    players: pl.DataFrame
    truth: pl.DataFrame


def simulate(
    season: int, teams: int = 30, dates: int = 185, seed: int = 0, level: Level = "mlb"
) -> League:
    """Play `dates` days from March 28. Asking for more dates changes none of the earlier ones."""
    if not (2 <= teams <= MOST_TEAMS and 1 <= dates <= MOST_DATES):
        raise InputError(f"A league has 2 to {MOST_TEAMS} teams and 1 to {MOST_DATES} dates.")
    clubs = [make_team(number, season, seed, level) for number in range(teams)]
    pitchers = [pitcher for club in clubs for pitcher in club.starters + club.relievers]
    turns, thrown, earned_runs = _play_season(clubs, season, dates, seed, level)
    batters = [(b.id, b.name, None) for club in clubs for b in club.catchers + club.fielders]
    players = pl.DataFrame(
        [*((p.id, p.name, p.born) for p in pitchers), *batters],
        schema={"player_id": pl.Int64, "name": pl.String, "birth_date": pl.Date},
        orient="row",
    )
    rows = turns[np.repeat(np.arange(turns.height), turns["pitches"])].hstack(thrown)
    rows = track(rows, pitchers, np.random.default_rng([seed, season, LEVELS.index(level)]))
    lines = _lines(turns, earned_runs, players)
    return League(level, season, _as_savant(rows, pitchers), lines, players, _truth(clubs))


def _play_season(
    clubs: Sequence[Team], season: int, dates: int, seed: int, level: Level
) -> tuple[pl.DataFrame, pl.DataFrame, Counter[int]]:
    """Return every plate appearance, every pitch, and each pitcher's earned runs."""
    rng = Random(f"season {seed} {level} {season}")
    played: Counter[str] = Counter()
    earned_runs: Counter[int] = Counter()
    turns, thrown = [], []
    for day in range(dates):
        box, order = Box(earned_runs=earned_runs), rng.sample(clubs, len(clubs))
        for number, (home, away) in enumerate(zip(order[::2], order[1::2], strict=False)):
            if number and rng.random() < DAY_OFF:
                continue
            game = {
                "game_pk": FIRST_GAME[level] + season % 100 * 1_000_000 + day * 1000 + number,
                "game_date": date(season, 3, 28) + timedelta(day),
                "home_team": home.code,
                "away_team": away.code,
            }
            sides = Side(home, played[home.code], rng), Side(away, played[away.code], rng)
            play(*sides, game, box, rng)
            played.update([home.code, away.code])
        turns.append(pl.DataFrame(box.turns, infer_schema_length=None))
        thrown.append(
            pl.DataFrame(dict(zip(Thrown._fields, zip(*box.thrown, strict=True), strict=True)))
        )
    return pl.concat(turns, how="vertical_relaxed"), pl.concat(thrown), earned_runs


def _as_savant(rows: pl.DataFrame, pitchers: Sequence[Pitcher]) -> pl.DataFrame:
    last = pl.col("pitch_number") == pl.col("pitches")
    top = pl.col("inning_topbot") == "Top"
    woba = pl.col("events").replace_strict(WOBA, default=0.0)
    count_value = 0.04 * pl.col("balls") - 0.05 * pl.col("strikes")
    value_after = pl.when(last).then((woba - LEAGUE_WOBA) / WOBA_PER_RUN)
    of_the_result = ("events", "des", "bb_type", "launch_speed", "launch_angle")
    kinds = {"ball": "B", "hit_by_pitch": "B", "hit_into_play": "X"}
    rows = rows.with_columns(
        pl.when(last).then(pl.col(*of_the_result, "estimated_woba_using_speedangle")),
        woba_value=pl.when(last).then(woba),
        woba_denom=pl.when(last).then(pl.col("events") != "sac_bunt"),
        delta_run_exp=(value_after.otherwise(count_value.shift(-1)) - count_value).round(3),
        type=pl.col("description").replace_strict(kinds, default="S"),
        game_type=pl.lit("R"),
        game_year=pl.col("game_date").dt.year(),
        player_name=pl.col("pitcher").replace_strict({p.id: p.name for p in pitchers}),
        home_score=pl.when(top).then("fld_score").otherwise("bat_score"),
        away_score=pl.when(top).then("bat_score").otherwise("fld_score"),
        post_bat_score=pl.col("bat_score") + pl.col("runs") * last,
        post_fld_score="fld_score",
    )
    return rows.select(
        (pl.col(name) if name in rows else pl.lit(None)).cast(dtype).alias(name)
        for name, dtype in SAVANT_SCHEMA.items()
    )


def _lines(turns: pl.DataFrame, earned_runs: Counter[int], players: pl.DataFrame) -> pl.DataFrame:
    event, game = pl.col("events"), pl.col("game_pk")
    starts = pl.col("at_bat_number") == pl.col("at_bat_number").min().over(game, "inning_topbot")
    totals = (
        turns.with_columns(starts=starts)
        .group_by(pitcher_id="pitcher")
        .agg(
            games=game.n_unique(),
            games_started=pl.col("starts").sum(),
            outs=event.replace_strict(OUTS, default=0).sum(),
            earned_runs=pl.col("pitcher").first().replace_strict(earned_runs, default=0),
            batters_faced=pl.len(),
            strikeouts=(event == "strikeout").sum(),
            walks=(event == "walk").sum(),
            hit_batters=(event == "hit_by_pitch").sum(),
            home_runs=(event == "home_run").sum(),
            hits=event.is_in(["single", "double", "triple", "home_run"]).sum(),
        )
        .with_columns(pl.exclude("pitcher_id").cast(pl.Int32))
    )
    people = players.rename({"player_id": "pitcher_id", "name": "pitcher_name"})
    lines = people.join(totals, on="pitcher_id").join(_decisions(turns), "pitcher_id", "left")
    return lines.with_columns(pl.col("wins", "saves").fill_null(0)).sort("pitcher_id")


def _decisions(turns: pl.DataFrame) -> pl.DataFrame:
    """Score wins and saves by simple rules, from the winning side's lead as each pitcher left.

    The win goes to the first who left with a lead that was kept. Another who finished the game
    gets a save if he came in with a lead of one to three. A game won in its last half has neither.
    """
    lead, side = pl.col("fld_score") - pl.col("bat_score"), ["game_pk", "inning_topbot"]
    stints = (
        turns.sort("game_pk", "at_bat_number")
        .with_columns(lead=lead)
        .group_by(*side, "pitcher", maintain_order=True)
        .agg(came=pl.first("lead"), left=pl.last("lead"), end=pl.last("at_bat_number"))
        .with_columns(last=pl.col("end") == pl.max("end").over(side))
        .filter(pl.col("left").last().over(side) > 0)
    )
    kept = pl.col("left").cum_min(reverse=True).over(side) > 0
    saves = pl.col("last") & ~pl.col("wins") & pl.col("came").is_between(1, 3)
    return (
        stints.with_columns(kept=kept)
        .with_columns(wins=pl.col("kept") & (pl.col("kept").cum_sum().over(side) == 1))
        .with_columns(saves=saves)
        .group_by(pitcher_id="pitcher")
        .agg(pl.col("wins", "saves").sum().cast(pl.Int32))
    )


def _truth(clubs: Sequence[Team]) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "pitcher_id": p.id,
            "pitcher_name": p.name,
            "team": club.code,
            "role": p.role,
            "stuff": p.stuff,
            "scatter": p.scatter,
            "habit": p.habit.kind,
            "habit_pitch": p.habit.pitch,
            "habit_after": p.habit.after,
            "habit_rate": None if p.habit.kind == "none" else HABIT_RATE,
        }
        for club in clubs
        for p in club.starters + club.relievers
    )
