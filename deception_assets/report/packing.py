"""Every pitch of the season in a few bytes, from which the cards draw their charts."""

from base64 import b64encode
from collections.abc import Mapping

import numpy as np
import polars as pl

from deception_assets.pitches import vocabulary as words
from deception_assets.pitches.measures import BREAK_TO_PITCHERS_RIGHT, VERTICAL_BREAK
from deception_assets.pitches.names import known_names
from deception_assets.pitches.schema import PITCH_KEY

OUTCOMES = {
    "Strikeout": words.STRIKEOUTS,
    "Walk": words.WALKS,
    "Hit by pitch": ("hit_by_pitch",),
    "Single": ("single",),
    "Double": ("double",),
    "Triple": ("triple",),
    "Home run": ("home_run",),
}
CALLS = {
    "Ball": ("ball", "blocked_ball", "pitchout", "intent_ball"),
    "Strike": ("called_strike",),
    "Whiff": words.MISSES,
    "Foul": words.FOULS,
    "In play": words.IN_PLAY,
}
TYPES = tuple(words.PITCH_NAMES)
# A byte of 0 is a blank. Any other is one more than the place in a list of words...
WORDS = {"type": TYPES, "stand": ("L", "R"), "result": (*OUTCOMES, *CALLS)}
# ...or than the number of steps above a low end, given here as (low, step).
WHOLE = (0, 1)
BASE = 255  # a batter's place in the list of `batters` takes two digits of this base
NUMBERS = {
    **dict.fromkeys(["outing", "at_bat", "inning", "balls", "strikes", "speed"], WHOLE),
    **dict.fromkeys(["batter_high", "batter_low"], WHOLE),
    **dict.fromkeys(["run", "rise"], (-32, 0.25)),
    "x": (-4, 1 / 32),
    "z": (-1.5, 1 / 32),
    **dict.fromkeys(words.CLASSES, (0, 0.01)),  # the model's chance of each
}


def batters(tables: Mapping[str, pl.LazyFrame]) -> list[str | None]:
    """Return the names of the season's batters in order of id, with None for the unknown."""
    names = known_names(tables.get("batter_names"), tables.get("players"))
    ids = tables["season_pitches"].select(pl.col("batter").drop_nulls().unique().sort()).collect()
    return [names.get(batter) for batter in ids["batter"]]


def pack_pitches(
    pitches: pl.LazyFrame, scores: pl.LazyFrame, outings: pl.DataFrame
) -> dict[int, dict[str, str]]:
    """For each pitcher, each column that he has values in, as Base64.

    `outings` is in order of date, and a pitch's `outing` is a place among his rows of it.
    """
    places = outings.lazy().select(
        "game_date", pitcher="pitcher_id", outing=pl.int_range(pl.len()).over("pitcher_id")
    )
    chances = scores.select(*PITCH_KEY, **{c: _byte(c, pl.col(f"p_{c}")) for c in words.CLASSES})
    rows = (
        pitches.with_columns(batter=pl.col("batter").rank("dense") - 1)
        .drop_nulls("pitch_type")
        .join(places, on=["game_date", "pitcher"], maintain_order="left")
        .select(*PITCH_KEY, "pitcher", **{n: _byte(n, value) for n, value in _values().items()})
        .join(chances, on=PITCH_KEY, how="left", maintain_order="left")
        .drop(PITCH_KEY)
        .sort("pitcher", maintain_order=True)
        .collect()
    )
    columns = {name: rows[name].fill_null(0).to_numpy() for name in rows.drop("pitcher").columns}
    pitchers, starts, counts = np.unique(rows["pitcher"], return_index=True, return_counts=True)
    packed = {}
    for pitcher, start, count in zip(pitchers.tolist(), starts, counts, strict=True):
        his = {name: values[start : start + count].tobytes() for name, values in columns.items()}
        packed[pitcher] = {n: b64encode(b).decode() for n, b in his.items() if b.strip(b"\0")}
    return packed


def _values() -> dict[str, pl.Expr]:
    def place(column: str, groups: dict[str, tuple[str, ...]]) -> pl.Expr:
        places = {c: WORDS["result"].index(word) for word, codes in groups.items() for c in codes}
        return pl.col(column).replace_strict(places, default=None, return_dtype=pl.UInt8)

    types = {code: place for place, code in enumerate(TYPES)}
    return {
        "type": pl.col("pitch_type").replace_strict(types, default=types["OTHER"]),
        "stand": (pl.col("stand") == "R").cast(pl.UInt8),
        "result": pl.coalesce(place("events", OUTCOMES), place("description", CALLS)),
        "outing": pl.col("outing"),
        "at_bat": pl.col("at_bat_number"),
        "batter_high": pl.col("batter") // BASE,
        "batter_low": pl.col("batter") % BASE,
        "inning": pl.col("inning"),
        "balls": pl.col("balls").clip(0, 3),
        "strikes": pl.col("strikes").clip(0, 2),
        "speed": pl.col("release_speed"),
        "run": BREAK_TO_PITCHERS_RIGHT,
        "rise": VERTICAL_BREAK,
        "x": pl.col("plate_x"),
        "z": pl.col("plate_z"),
    }


def _byte(name: str, value: pl.Expr) -> pl.Expr:
    low, step = NUMBERS.get(name, WHOLE)
    return (((value.cast(pl.Float32) - low) / step).round().clip(0, 254) + 1).cast(pl.UInt8)
