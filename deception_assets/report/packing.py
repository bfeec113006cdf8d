"""Every pitch of the season in a few bytes, from which the cards draw their charts."""

from base64 import b64encode
from collections.abc import Mapping

import numpy as np
import polars as pl

from deception_assets.pitches import vocabulary as words
from deception_assets.pitches.measures import BREAK_TO_PITCHERS_RIGHT, VERTICAL_BREAK
from deception_assets.pitches.names import known_names
from deception_assets.pitches.schema import PITCH_ORDER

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
OUTING = ["game_date", "pitcher_id"]
# The bytes that are stored for each pitch. The rest depend on the other dates.
STORED = (
    "type", "stand", "result", "at_bat", "inning", "balls", "strikes", "speed", "run", "rise", "x",
    "z", *words.CLASSES,
)  # fmt: skip


def batters(tables: Mapping[str, pl.LazyFrame]) -> list[str | None]:
    """Return the names of the season's batters in order of id, with None for the unknown."""
    names = known_names(tables.get("batter_names"), tables.get("players"))
    return [names.get(batter) for batter in _batter_ids(tables)]


def pack_outings(pitches: pl.LazyFrame, scores: pl.LazyFrame) -> pl.DataFrame:
    """Give each outing's typed `pitches`, as the `STORED` bytes of each, and their `batters`."""
    chances = scores.select(*PITCH_ORDER, **{c: _byte(c, pl.col(f"p_{c}")) for c in words.CLASSES})
    values = {name: _byte(name, value) for name, value in _values().items()}
    rows = (
        pitches.drop_nulls("pitch_type")
        .select(*PITCH_ORDER, "batter", pitcher_id="pitcher", **values)
        .join(chances, on=PITCH_ORDER, how="left", maintain_order="left")
        .collect()
    )
    matrix = rows.select(STORED).fill_null(0).to_numpy(order="c")
    outings = rows.with_row_index().group_by(OUTING).agg("index", batters="batter")
    packed = [matrix[places].tobytes() for places in outings["index"].to_numpy()]
    return outings.drop("index").with_columns(pitches=pl.Series(packed, dtype=pl.Binary))


def pack_pitches(
    tables: Mapping[str, pl.LazyFrame], outings: pl.DataFrame
) -> dict[int, dict[str, str]]:
    """For each pitcher, each column that he has values in, as Base64.

    `outings` is in order of date, and a pitch's `outing` is a place among his rows of it.
    """
    places = outings.select(*OUTING, outing=pl.int_range(pl.len()).over("pitcher_id"))
    rows = tables["packed_pitches"].collect().join(places, on=OUTING).sort("pitcher_id", "outing")
    each = rows.select("pitcher_id", "outing", "batters").explode("batters")
    batter = pl.lit(_batter_ids(tables)).search_sorted(pl.col("batters"))
    each = each.with_columns(batter=batter)
    late = {"outing": pl.col("outing"), "batter_high": pl.col("batter") // BASE}
    late["batter_low"] = pl.col("batter") % BASE
    added = each.select(**{name: _byte(name, value) for name, value in late.items()}).to_numpy()
    matrix = np.frombuffer(b"".join(rows["pitches"]), np.uint8).reshape(-1, len(STORED))
    packed, start = {}, 0
    for count, pitcher in each["pitcher_id"].rle().struct.unnest().iter_rows():
        own = slice(start, start := start + count)
        columns = np.vstack([matrix[own].T, added[own].T])
        his = zip((*STORED, *late), columns, columns.max(axis=1).tolist(), strict=True)
        packed[pitcher] = {n: b64encode(b.tobytes()).decode() for n, b, used in his if used}
    return packed


def _batter_ids(tables: Mapping[str, pl.LazyFrame]) -> pl.Series:
    ids = tables["season_pitches"].select(pl.col("batter").drop_nulls().unique().sort())
    return ids.collect().to_series()


def _values() -> dict[str, pl.Expr]:
    def place(column: str, groups: dict[str, tuple[str, ...]]) -> pl.Expr:
        places = {c: WORDS["result"].index(word) for word, codes in groups.items() for c in codes}
        return pl.col(column).replace_strict(places, default=None, return_dtype=pl.UInt8)

    types = {code: place for place, code in enumerate(TYPES)}
    return {
        "type": pl.col("pitch_type").replace_strict(types, default=types["OTHER"]),
        "stand": (pl.col("stand") == "R").cast(pl.UInt8),
        "result": pl.coalesce(place("events", OUTCOMES), place("description", CALLS)),
        "at_bat": pl.col("at_bat_number"),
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
