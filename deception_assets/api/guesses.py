"""The next pitch of a stored pitcher: what `deception predict` runs."""

import re
from datetime import date
from typing import Any, NamedTuple

import polars as pl

from deception_assets import catalog
from deception_assets.catalog.pitches import roster
from deception_assets.catalog.unpredictability import HISTORY, history_of, league_model
from deception_assets.errors import InputError, StaleError
from deception_assets.levels import Level, check_season
from deception_assets.pitches import features
from deception_assets.pitches.names import find_player
from deception_assets.pitches.vocabulary import PITCH_NAMES
from deception_assets.store.build import read
from deception_assets.store.folder import Store
from deception_assets.store.staleness import Node


class Guess(NamedTuple):
    pitcher_name: str
    season: int
    chances: pl.DataFrame


def situation(
    count: str = "0-0",
    stand: str | None = None,
    outs: int | None = None,
    runners: str | None = None,
    inning: int | None = None,
    score_diff: int | None = None,
    last_pitch: str | None = None,
    last_result: str | None = None,
    two_back: str | None = None,
) -> dict[str, Any]:
    """A situation as people say it, as features. What is None is left unsaid."""
    if runners is not None and not re.fullmatch(r"[123,\- ]*|none|empty|0", runners.lower()):
        raise InputError(f"runners must be bases such as 1,3, or none; not {runners!r}.")
    codes = {name: code for code, name in PITCH_NAMES.items()}
    classes = features.PitchClass.categories.to_list()
    said = {
        "count": (count, features.Count.categories.to_list()),
        "stand": (stand and stand.upper(), ["L", "R"]),
        "outs": (outs, range(3)),
        "inning": (inning, range(1, 31)),
        "score_diff": (score_diff, range(-40, 41)),
        "last_pitch_type": (
            last_pitch and codes.get(last_pitch.lower(), last_pitch.upper()),
            classes,
        ),
        "pitch_two_back": (two_back and codes.get(two_back.lower(), two_back.upper()), classes),
        "last_result": (
            last_result and last_result.lower(),
            features.Result.categories[1:].to_list(),
        ),
    }
    for name, (value, allowed) in said.items():
        if value is not None and value not in allowed:
            choices = f"{allowed[0]} to {allowed[-1]}" if isinstance(allowed, range) else allowed
            raise InputError(f"{name} can't be {value!r}. It takes {choices}.")
    given = {name: value for name, (value, _) in said.items() if value is not None}
    _check_last_result(count, last_result and last_result.lower())
    if runners is not None:
        given["base_state"] = "".join(base if base in runners else "-" for base in "123")
    return given


def _check_last_result(count: str, result: str | None) -> None:
    """Refuse a result that can't lead to the count. Any result can end the at-bat before."""
    balls, strikes = map(int, count.split("-"))
    possible = {None: True, "ball": balls > 0, "in_play": False}.get(result, strikes > 0)
    if count != "0-0" and not possible:
        raise InputError(
            f"That can't happen: a last_result of {result} never leads to a {count} count."
        )


def guess(
    store: Store,
    level: Level,
    pitcher: str | int,
    features: dict[str, Any],
    season: int | None = None,
    before: date | None = None,
) -> Guess:
    """From his last pitches of the season (the latest built, by default), or before a date."""
    from deception_assets.unpredictability.league import LeagueModel
    from deception_assets.unpredictability.predict import next_pitch

    plan = catalog.plan(store, level)
    if season is not None:
        check_season(level, season)
    season = season or (before.year if before else max(plan.built(league_model), default=None))
    if season is None:
        raise StaleError(
            f"No {level} season is built. Run `deception season YEAR --level {level}`."
        )
    pitchers = plan.read(Node(roster, season)).collect()
    him = find_player(pitchers, str(pitcher), f"pitcher of {season}")
    stored = {name: read(plan, given, season) for name, given in HISTORY.items()}
    history = history_of(plan.settings.model, **stored).filter(
        pl.col("game_date") < (before or date.max), pitcher_id=him["pitcher_id"]
    )
    league = LeagueModel.from_table(plan.read(Node(league_model, season)).collect())
    return Guess(him["pitcher_name"], season, next_pitch(history, league, features, plan.settings))
