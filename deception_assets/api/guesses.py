"""The next pitch of a stored pitcher: what `deception predict` runs."""

import re
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple

import polars as pl

from deception_assets import catalog
from deception_assets.api.lineups import find_batters
from deception_assets.api.past import Past
from deception_assets.catalog.unpredictability import HISTORY, history_of, league_model
from deception_assets.errors import InputError
from deception_assets.levels import Level
from deception_assets.pitches import features
from deception_assets.pitches.vocabulary import PITCH_NAMES
from deception_assets.store.build import read
from deception_assets.store.folder import Store

if TYPE_CHECKING:
    from deception_assets.unpredictability.predict import Predictor

EVERY_COUNT = "all"


class Guess(NamedTuple):
    pitcher_name: str
    batter_name: str | None
    season: int
    situation: dict[str, Any]  # as it was said, with the batter's side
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
        "count": (count.lower(), [*features.Count.categories, EVERY_COUNT]),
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
    if not _counts(given):
        raise InputError(
            f"That can't happen: a last_result of {last_result} never leads to a {count} count."
        )
    if runners is not None:
        given["base_state"] = "".join(base if base in runners else "-" for base in "123")
    return given


def _counts(said: dict[str, Any]) -> list[str]:
    """The counts asked for that the last result can lead to. Any can end the at-bat before."""

    def possible(count: str) -> bool:
        balls, strikes = map(int, count.split("-"))
        follows = {None: True, "ball": balls > 0, "in_play": False}
        return count == "0-0" or follows.get(said.get("last_result"), strikes > 0)

    counts = features.Count.categories if said["count"] == EVERY_COUNT else [said["count"]]
    return list(filter(possible, counts))


def guess(
    store: Store,
    level: Level,
    pitcher: str | int,
    said: dict[str, Any],
    season: int | None = None,
    before: date | None = None,
    batter: str | int | None = None,
) -> Guess:
    """From his last pitches of the season (the latest built, by default), or before a date."""
    past = Past.of(catalog.plan(store, level), season, before)
    him = past.find_pitcher(pitcher)
    predictor = fit_predictor(past, pitcher_history(past, him["pitcher_id"]))
    tendencies, name = {}, None
    if batter is not None:
        (found,) = find_batters(
            past, [batter], predictor.history["p_throws"][-1], said.get("stand")
        )
        tendencies, name, said = found.tendencies, found.name, said | {"stand": found.stand}
    chances = predictor.predict(said | tendencies, _counts(said))
    chances = chances if said["count"] == EVERY_COUNT else chances.drop("count")
    return Guess(him["pitcher_name"], name, past.season, said, chances)


def pitcher_history(past: Past, pitcher_id: int) -> pl.LazyFrame:
    """Return the features of all his pitches that a prediction may learn from."""
    his = (pl.col("pitcher_id") == pitcher_id) & past.known
    stored = {name: read(past.plan, given, past.season) for name, given in HISTORY.items()}
    inputs: dict[str, Any] = {k: None if v is None else v.filter(his) for k, v in stored.items()}
    return history_of(past.plan.settings.model, **inputs)


def fit_predictor(past: Past, history: pl.LazyFrame) -> "Predictor":
    from deception_assets.unpredictability.league import LeagueModel
    from deception_assets.unpredictability.predict import Predictor

    league = LeagueModel.from_table(past.fitted(league_model))
    return Predictor.fit(history, league, past.plan.settings, past.before)
