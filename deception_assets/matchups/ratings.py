"""The features of a plate appearance: both players' and the park's rates, against the league."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl

from deception_assets.matchups.history import LINE_COUNTS, History
from deception_assets.matchups.terms import OUTCOMES

Features = dict[str, np.ndarray]


class Rate(NamedTuple):
    tries: str  # the column that it is a share of
    usual: float  # the league's, until enough is stored
    # The tries at which a player's own record counts half.
    pitcher_prior: int
    batter_prior: int


# `batters` includes those known only from an official line, and `stored` doesn't.
RATES = {
    "strikeouts": Rate("batters", 0.224, 80, 60),
    "walks": Rate("batters", 0.082, 180, 120),
    "hit_batters": Rate("batters", 0.011, 500, 300),
    "home_runs": Rate("batters", 0.030, 700, 200),
    "woba": Rate("stored", 0.315, 600, 350),
    "xwoba": Rate("stored", 0.315, 300, 200),
    "outs": Rate("stored", 0.70, 500, 350),
    "ground_balls": Rate("stored", 0.29, 80, 120),
    "pitches": Rate("stored", 3.9, 150, 100),
    "misses": Rate("pitches", 0.11, 200, 150),
    "called_strikes": Rate("pitches", 0.163, 400, 200),
    "balls": Rate("pitches", 0.36, 300, 300),
}
LATELY, LONG_RUN, BY_HAND = 45, 300, 500  # half-lives, in days
LEAGUE_LATELY, SPEED_LATELY = 25, 8
LEAGUE_PRIOR, PARK_PRIOR, HAND_PRIOR = 3000, 3000, 400  # plate appearances
USUAL_SPEED, SPEED_PRIOR = 94.0, 10  # in mph, and in fastballs
USUAL_SAME_SIDE = {"L": 0.27, "R": 0.52}  # the share of batters, by the pitcher's hand
NEW_PLAYER = 100  # plate appearances, at which he is half a newcomer
TURNS_A_DATE, USUAL_LINE = 2.2, 200  # a usual player's plate appearances, stored and from lines
PLAYERS = ("pitcher_id", "batter_id")
SPEEDS = ("fastballs", "total_fastball_speed")
WOBA_SPREAD = 0.37  # of one plate appearance's


class Ratings(NamedTuple):
    """Each array has a value for each plate appearance that was asked about."""

    features: Features
    league: Features  # its rates lately
    pitcher_record: np.ndarray  # the plate appearances behind him, the older counting less
    batter_record: np.ndarray

    def woba_doubt(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the standard errors of the pitcher's and the batter's true wOBA."""
        rate = RATES["xwoba"]
        return (
            WOBA_SPREAD / np.sqrt(self.pitcher_record + rate.pitcher_prior),
            WOBA_SPREAD / np.sqrt(self.batter_record + rate.batter_prior),
        )


def ratings(history: History, asked: pl.DataFrame) -> Ratings:
    """Rate plate appearances from the dates before each.

    `asked` has `game_date`, `pitcher_id`, `p_throws`, `batter_id`, `stand`, `park`, `at_home` and
    `started`. A null batter, park or `at_home` is an average one, and a null `stand` is the side
    that he has taken against this hand.
    """
    theirs = (pl.col(who).is_in(asked[who].implode()) for who in PLAYERS)
    turns = history.appearances.filter(pl.any_horizontal(theirs)).with_columns(
        left=(pl.col("stand") == "L").cast(pl.Int8) * pl.col("batters"),
        as_starter=pl.col("started").cast(pl.Int8) * pl.col("batters"),
    )

    def sums(by: list[str], names: Iterable[str], *half_lives: int) -> list[Features]:
        rows = turns if set(by) & set(PLAYERS) else history.league_days
        own = rows.select(*by, "game_date", *dict.fromkeys([*names, "batters"]), stored="batters")
        if by == ["pitcher_id"]:
            lines = history.unstored.select(*by, "game_date", *LINE_COUNTS, batters="batters_faced")
            own = pl.concat([own, lines], how="diagonal_relaxed")
        return [arrays(frame) for frame in history.sums(own, asked, by, half_lives)]

    (league_long,) = sums([], [*RATES, *SPEEDS], LONG_RUN)
    role_lately, role_long = sums(["started"], RATES, LEAGUE_LATELY, LONG_RUN)
    league, now, features = {}, {}, {}
    for name, rate in RATES.items():
        prior = LEAGUE_PRIOR * (RATES["pitches"].usual if rate.tries == "pitches" else 1)
        league[name] = _shrunk(league_long, name, rate.usual, prior)
        # Starters and relievers drift apart, and a player's own record is slow to show it.
        in_role = _shrunk(role_long, name, league[name], prior)
        now[name] = league[name] * _shrunk(role_lately, name, in_role, prior) / in_role

    same_side = _same_side(asked, *sums(["batter_id", "p_throws"], ["left"], LATELY))
    left_hander = (asked["p_throws"] == "L").to_numpy()
    left_batter = np.where(left_hander, same_side, 1 - same_side)
    sides = np.where(left_batter > 0.5, "L", "R")
    asked = asked.with_columns(stand=pl.Series(sides, dtype=pl.String))

    records, usual_records = {}, _usual_records(history, asked)
    for who, other_hand in (("pitcher", "stand"), ("batter", "p_throws")):
        lately, long_run = sums([f"{who}_id"], RATES, LATELY, LONG_RUN)
        (by_hand,) = sums([f"{who}_id", other_hand], ("strikeouts", "walks", "xwoba"), BY_HAND)
        for name, rate in RATES.items():
            prior = rate.pitcher_prior if who == "pitcher" else rate.batter_prior
            usual = _shrunk(long_run, name, league[name], prior)
            features[f"{who}_{name}"] = np.log(usual / league[name])
            features[f"{who}_{name}_lately"] = np.log(
                _shrunk(lately, name, usual, 2 * prior) / usual
            )
            if name in by_hand:
                split = _shrunk(by_hand, name, usual, HAND_PRIOR)
                features[f"{who}_{name}_by_hand"] = np.log(split / usual)
        features[f"{who}_is_new"] = _newness(long_run["batters"]) - _newness(usual_records[who])
        records[who] = long_run["stored"]

    (park,) = sums(["park"], OUTCOMES, BY_HAND)
    for name in OUTCOMES:
        features[f"park_{name}"] = np.log(
            _shrunk(park, name, league[name], PARK_PRIOR) / league[name]
        )

    lately, long_run = sums(["pitcher_id"], [*SPEEDS, "as_starter"], SPEED_LATELY, LONG_RUN)
    league_speed = _mean_speed(league_long, USUAL_SPEED)
    speed = _mean_speed(long_run, league_speed)
    started = asked["started"].cast(pl.Float64).to_numpy()
    features |= {
        "speed": (speed - league_speed) / 10,
        "speed_lately": (_mean_speed(lately, speed) - speed) / 10,
        "started": started,
        "new_role": started - (long_run["as_starter"] + 20 * started) / (long_run["stored"] + 20),
        "at_home": asked["at_home"].cast(pl.Float64).fill_null(0.5).to_numpy() - 0.5,
        "left_hander": left_hander.astype(float),
        "both_left": same_side * left_hander,
        "both_right": same_side * ~left_hander,
        "both_strikeouts": features["pitcher_strikeouts"] * features["batter_strikeouts"],
        # Sinkers and sliders lose more to the other side than four-seamers and changeups do.
        "ground_balls_by_side": features["pitcher_ground_balls"] * (same_side - 0.5),
    }
    return Ratings(features, now, records["pitcher"], records["batter"])


def arrays(frame: pl.DataFrame) -> Features:
    return {column.name: column.to_numpy() for column in frame}


def _shrunk(sums: Features, name: str, usual: np.ndarray | float, prior: float) -> np.ndarray:
    return (sums[name] + prior * usual) / (sums[RATES[name].tries] + prior)


def _newness(record: np.ndarray) -> np.ndarray:
    return NEW_PLAYER / (NEW_PLAYER + record)


def _usual_records(history: History, asked: pl.DataFrame) -> Features:
    """Return a usual player's record. With little stored, a short one is not a rookie's."""
    dates = history.league_days.select("game_date").unique().with_columns(dates=1)
    stored = history.sums(dates, asked, [], [LONG_RUN])[0]["dates"].to_numpy()
    from_lines = 0 if history.lines is None else USUAL_LINE
    return {"batter": TURNS_A_DATE * stored, "pitcher": TURNS_A_DATE * stored + from_lines}


def _mean_speed(sums: Features, usual: np.ndarray | float) -> np.ndarray:
    return (sums["total_fastball_speed"] + SPEED_PRIOR * usual) / (sums["fastballs"] + SPEED_PRIOR)


def _same_side(asked: pl.DataFrame, seen: Features) -> np.ndarray:
    """Return the chance that each batter stands on the side of the pitcher's hand."""
    left_hander = (asked["p_throws"] == "L").to_numpy()
    usual = np.where(left_hander, USUAL_SAME_SIDE["L"], USUAL_SAME_SIDE["R"])
    left = (seen["left"] / np.maximum(seen["batters"], 1e-30)).clip(0, 1)
    guess = np.where(seen["batters"] > 0, np.where(left_hander, left, 1 - left), usual)
    given = (asked["stand"] == asked["p_throws"]).cast(pl.Float64).to_numpy()
    return np.where(np.isnan(given), guess, given)
