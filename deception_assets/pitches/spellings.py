"""Savant's codes, from the ways that other programs and people spell them."""

import re
from collections.abc import Callable, Collection, Mapping

import polars as pl

from deception_assets.pitches.vocabulary import (
    BATTED_BALLS,
    DESCRIPTIONS,
    PITCH_NAMES,
    PITCH_TYPES,
    PLATE_APPEARANCES,
)

# A blank, and what filling a table's blanks with zeros leaves in a column of text.
BLANKS = ("", "0", "0.0")
_BASERUNNING = (
    "caught_stealing", "pickoff", "pickoff_caught_stealing", "pickoff_error", "stolen_base",
)  # fmt: skip
_OTHER_EVENTS = (
    *(f"{play}_{base}" for play in _BASERUNNING for base in ("1b", "2b", "3b", "home")),
    "truncated_pa", "game_advisory", "ejection", "other_out", "other_advance", "wild_pitch",
    "passed_ball", "balk", "runner_double_play", "batter_interference", "fan_interference",
)  # fmt: skip


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def _by_letters(codes: Collection[str], others: Mapping[str, str]) -> dict[str, str]:
    return {_letters(code): code for code in codes} | {_letters(k): v for k, v in others.items()}


# Most of the other spellings are the Stats API's, and the pitch names are Savant's.
CODES = {
    "description": _by_letters(DESCRIPTIONS, {
        "ball in dirt": "blocked_ball", "in play": "hit_into_play",
        "in play, out(s)": "hit_into_play", "in play, no out": "hit_into_play",
        "in play, run(s)": "hit_into_play", "strike called": "called_strike",
        "strike swinging": "swinging_strike", "ball called": "ball", "foul ball": "foul",
        "foul tip bunt": "bunt_foul_tip", "intentional ball": "intent_ball",
    }),
    "events": _by_letters((*PLATE_APPEARANCES, *_OTHER_EVENTS), {
        **dict.fromkeys(("groundout", "flyout", "lineout", "pop out"), "field_out"),
        **dict.fromkeys(("bunt groundout", "bunt lineout", "bunt pop out"), "field_out"),
        "grounded into dp": "grounded_into_double_play", "intentional walk": "intent_walk",
        "catcher interference": "catcher_interf", "strikeout - dp": "strikeout_double_play",
        "sac fly dp": "sac_fly_double_play", "runner out": "other_out",
    }),
    "bb_type": _by_letters(BATTED_BALLS, {}),
    "pitch_type": _by_letters(PITCH_TYPES, {
        **{name: code for code, name in PITCH_NAMES.items() if code != "OTHER"},
        "4-seam fastball": "FF", "four-seam fastball": "FF", "2-seam fastball": "FT",
        "two-seam fastball": "FT", "split-finger": "FS", "curve": "CU", "other": "FA",
        "pitch out": "PO", "intentional ball": "IN", "unknown": "UN",
    }),
}  # fmt: skip


def respelled(values: pl.Series, respell: Callable[[str], str | None]) -> pl.Series:
    """`respell` of each value, worked out once for each spelling."""
    spellings = values.unique().drop_nulls()
    changes = {old: new for old in spellings if (new := respell(old)) != old}
    return values.replace(changes) if changes else values


def as_codes(values: pl.Series, keep_unknown: bool = False) -> pl.Series:
    """A column that `CODES` names, in Savant's codes. Other values become null, or are kept."""

    def code(text: str) -> str | None:
        unknown = text if keep_unknown and text not in BLANKS else None
        return CODES[values.name].get(_letters(text), unknown)

    return respelled(values, code)
