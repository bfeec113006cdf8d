"""What will he throw next? The model's guess in a situation, averaged over what is left unsaid.

His recent pitches in the same count supply the unsaid parts: each is replayed with its outing so
far, changed to match what was said.
"""

from typing import Any

import numpy as np
import polars as pl

from deception_assets.errors import InputError
from deception_assets.pitches.features import FEATURES, high_leverage
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.vocabulary import PITCH_NAMES
from deception_assets.settings import Settings
from deception_assets.unpredictability.histories import HISTORY, MIN_HISTORY, choices, followed
from deception_assets.unpredictability.league import LeagueModel
from deception_assets.unpredictability.sample import CLASS_NAMES, Sample
from deception_assets.unpredictability.scoring import fit_and_score

REPLAYS = 60
FEWEST_REPLAYS = 8
LAGS = {"last_pitch_type": 1, "pitch_two_back": 2}


def next_pitch(
    features: pl.LazyFrame, league: LeagueModel, situation: dict[str, Any], settings: Settings
) -> pl.DataFrame:
    """Probabilities by class, from one pitcher's features. `situation` holds features by name."""
    history = choices(features, settings.model).sort(PITCH_ORDER).tail(HISTORY).collect()
    if history.height < MIN_HISTORY:
        raise InputError(
            f"He has {history.height} pitches of history, and it takes {MIN_HISTORY}. "
            "Spring games and outings that lack pitches don't count."
        )
    history = _under_todays_labels(history, settings.model)
    situation = _completed(situation)
    replays = [_replay(history, row, situation) for row in _alike(history, situation)]
    stops = history.height + np.cumsum([replay.height for replay in replays])
    fits = pl.DataFrame({"test": stops - [replay.height for replay in replays], "test_stop": stops})
    fits = fits.with_columns(
        game_date=pl.int_range(pl.len()).cast(pl.Date),  # only a key
        pitcher_id=history["pitcher_id"][0],
        past=0,
        past_stop=history.height,
    )
    dated = (
        r.with_columns(game_date=day) for r, day in zip(replays, fits["game_date"], strict=True)
    )
    scores = fit_and_score(Sample(pl.concat([history, *dated]), fits), league, settings)
    guess = scores.unique("game_date", keep="last").select(pl.col(pl.Float32).mean())
    return pl.DataFrame(
        {
            "pitch_class": name,
            "pitch": PITCH_NAMES[name],
            "probability": guess[f"p_{name}"].item(),
            "baseline": guess[f"base_{name}"].item(),
            "overall": (history["pitch_class"] == name).mean(),
        }
        for name in CLASS_NAMES
        if (history["pitch_class"] == name).any()
    ).sort("probability", descending=True)


def _under_todays_labels(history: pl.DataFrame, model: str) -> pl.DataFrame:
    end = history.height
    fit = pl.DataFrame({"past": 0, "past_stop": end, "test": end, "test_stop": end})
    return followed(Sample(history, fit), model).pitches.tail(end)


def _completed(situation: dict[str, Any]) -> dict[str, Any]:
    """Add the features that follow from those given."""
    balls, strikes = map(int, situation["count"].split("-"))
    follows: dict[str, Any] = {
        "balls": balls,
        "strikes": strikes,
        "two_strikes": strikes == 2,
        "ahead_in_count": strikes > balls,
    }
    if "base_state" in situation:
        follows["is_risp"] = situation["base_state"][1:] != "--"
    return situation | follows


def _alike(history: pl.DataFrame, situation: dict[str, Any]) -> list[int]:
    """His latest rows that share the most with the situation, while there are enough of them."""
    said = [pl.col(name) != "NONE" for name in LAGS if name in situation]
    same = [(pl.col("count") == "0-0") == (situation["count"] == "0-0")]
    same += [
        pl.col(name) == situation[name]
        for name in ("stand", "strikes", "balls", "last_pitch_type", "last_result")
        if name in situation
    ]
    rows = history.with_row_index()
    for condition in said + same:
        if rows.filter(condition).height >= FEWEST_REPLAYS:
            rows = rows.filter(condition)
    return rows["index"].tail(REPLAYS).to_list()


def _replay(history: pl.DataFrame, row: int, situation: dict[str, Any]) -> pl.DataFrame:
    """The outing up to `row`, with its last pitches changed to fit the situation."""
    day = history[: row + 1].filter(pl.col("game_date") == history["game_date"][row])

    def change(name: str, value: Any, back: int = 0) -> pl.Expr:
        there = pl.int_range(pl.len()) == pl.len() - 1 - back
        new = pl.lit(value).cast(day.schema[name])
        return pl.when(there).then(new).otherwise(name).alias(name)

    for name, back in LAGS.items():
        if name in situation:
            day = day.with_columns(change("pitch_class", situation[name], back))
    if "last_result" in situation:
        day = day.with_columns(change("result", situation["last_result"], 1))
    day = day.with_columns(change(k, v) for k, v in situation.items() if k in FEATURES)
    return day.with_columns(high_leverage=high_leverage(pl.col("score_diff")))
