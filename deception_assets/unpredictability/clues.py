"""The league layer's inputs: a row for each test pitch and each class in his history.

Most are memories. A memory compares how often he threw the class with how often he was expected
to, over the earlier pitches that share something with this one: the batter, the count, the day.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from deception_assets.pitches.features import Result
from deception_assets.pitches.tendencies import DIETS
from deception_assets.pitches.threads import in_threads
from deception_assets.pitches.vocabulary import FAMILIES
from deception_assets.unpredictability import recall
from deception_assets.unpredictability.design import NUMBERS, scaled
from deception_assets.unpredictability.sample import CLASS_NAMES, Sample, slices

UNIT = 32  # inputs are stored as bytes, in 32nds: a season's take 350 MB
FITS_AT_ONCE = 512


class Memory(NamedTuple):
    today: bool  # of this outing so far, else of the history
    shared: tuple[str, ...]
    prior: float  # pitches' worth of belief that he does as expected
    half_life: float = np.inf  # in pitches
    only: str = "any"  # which earlier pitches count


MEMORIES = (
    Memory(False, (), 3, 40),
    Memory(False, ("stand",), 3, 120),
    Memory(False, ("stand", "strikes"), 3, 300),
    Memory(False, ("stand", "lead_in_count"), 3, 300),
    Memory(False, ("stand", "last_pitch_type", "first_pitch"), 3),
    Memory(False, ("last_pitch_type", "last_result"), 3),
    Memory(False, ("last_pitch_type", "pitch_two_back"), 3),
    Memory(False, ("stand", "times_through_order"), 3),
    Memory(False, ("stand", "early"), 3),
    Memory(False, ("stand", "runners"), 3),
    Memory(False, ("batter",), 2),
    Memory(False, (), 3, only="whiff"),
    Memory(False, (), 3, only="ball"),
    Memory(True, (), 3),
    Memory(True, (), 1.5, 8),
    Memory(True, ("stand",), 3),
    Memory(True, ("stand",), 1.5, 20),
    Memory(True, ("batter",), 1),
    Memory(True, ("batter", "first_pitch"), 1),
    Memory(True, ("batter", "two_strikes"), 1),
    Memory(True, ("at_bat_number",), 1),
    Memory(True, ("count",), 2),
    Memory(True, ("stand", "strikes"), 2),
    Memory(True, ("stand", "lead_in_count"), 2),
    Memory(True, ("last_pitch_type",), 2),
    Memory(True, (), 1, only="whiff"),
    Memory(True, (), 2, 30, only="ball"),
    Memory(True, (), 1, 30, only="hit"),
    Memory(True, ("batter",), 0.5, only="whiff"),
    Memory(True, ("batter",), 0.5, only="hit"),
    Memory(True, ("batter",), 0.5, only="in_play"),
)
COUNTED = {
    "any": pl.lit(True),
    "whiff": pl.col("result") == "whiff",
    "ball": pl.col("result") == "ball",
    "in_play": pl.col("result") == "in_play",
    "hit": pl.col("is_hit"),
}
DERIVED = {
    "first_pitch": pl.col("count") == "0-0",
    "lead_in_count": (pl.col("strikes") - pl.col("balls")).sign() + 1,
    "early": (pl.col("pitch_of_outing") > 1).cast(pl.Int8) + (pl.col("pitch_of_outing") > 8),
    "runners": pl.col("base_state") != "---",
}


@dataclass(frozen=True)
class Clues:
    inputs: np.ndarray  # by row, in UNITs
    own: np.ndarray  # by row: the log probability from his own model
    classes: np.ndarray  # by row
    starts: np.ndarray  # by test pitch, its first row; and the end
    answers: np.ndarray  # by test pitch, which of its rows was thrown; -1 for a new class


def gather_clues(sample: Sample, own: np.ndarray) -> Clues:
    """`own` has each test pitch's probabilities from the pitcher's own model."""
    rows, fit = sample.tested
    known = sample.known("pooled")
    pitch, classes = known[fit].nonzero()
    starts = np.r_[0, known.sum(axis=1)[fit].cumsum()]
    thrown = sample.classes[rows]
    answers = np.where(known[fit, thrown], known.cumsum(axis=1)[fit, thrown] - 1, -1)

    pitches = sample.pitches.with_columns(**DERIVED)
    keys, n_keys = _keys(pitches)
    counted = pitches.with_columns(**COUNTED).select(*COUNTED).to_numpy(order="c")
    rules = np.array(
        [
            (m.today, m.prior, 0.5 ** (1 / m.half_life), list(COUNTED).index(m.only))
            for m in MEMORIES
        ]
    )
    family = np.array([_family(name) for name in CLASS_NAMES])
    diets = pitches.select(DIETS)[rows].to_numpy(order="c", writable=True)
    situation = _situation(pitches[rows], (sample.windows[:, 1] - sample.windows[:, 0])[fit])
    patterns = _patterns(pitches, family)
    width = len(MEMORIES) + recall.OTHER_CLUES + 2 * patterns.shape[1]
    width += len(FAMILIES) + situation.shape[1]
    inputs = np.zeros((len(pitch), width), np.int8)
    outing = pitches.select(pl.struct("pitcher_id", "game_date").rle_id()).to_series().to_numpy()
    side, count, all_classes = sample.array("stand"), sample.array("count"), sample.classes
    first_pitch = fit.searchsorted(np.arange(len(known)))

    def fill(part: slice) -> None:
        recall.fill_clues(
            sample.windows[part], known[part], first_pitch[part], starts, all_classes, side, count,
            outing, keys, n_keys, counted, rules, patterns, family, own, diets, situation, UNIT,
            inputs,
        )  # fmt: skip

    in_threads(fill, slices(len(known), FITS_AT_ONCE))
    return Clues(
        inputs, np.log(own[pitch, classes] + 1e-6), classes.astype(np.int8), starts, answers
    )


def _family(name: str) -> int:
    """The layer knows a class only by its family: it would make a rule of the one knuckleballer."""
    found = next((family for family, codes in FAMILIES.items() if name in codes), "change")
    return list(FAMILIES).index(found)


def _patterns(pitches: pl.DataFrame, family: np.ndarray) -> np.ndarray:
    """For each pitch and pattern of sequencing, the classes that would fit it, as bits.

    A habit is his leaning toward a pattern, whatever the class, so a short history shows it.
    """
    bits = 1 << np.arange(len(CLASS_NAMES))

    def bit(name: str, values: np.ndarray = bits) -> pl.Expr:
        by_name = dict(zip(CLASS_NAMES, values.tolist(), strict=True))
        levels = pitches[name].dtype.categories  # type: ignore[attr-defined]
        table = pl.Series([by_name.get(level, 0) for level in levels], dtype=pl.UInt16)
        return pl.lit(table).gather(pl.col(name).to_physical())

    last, before = bit("last_pitch_type"), bit("pitch_two_back")
    kin = bit("last_pitch_type", (family[:, None] == family) @ bits - bits)
    number, first = pl.col("pitch_number"), pl.col("first_pitch")
    results = ("ball", "called_strike", "foul", "whiff")
    patterns = [
        (~first, last),
        (first, last),
        *((~first & (pl.col("last_result") == result), last) for result in results),
        (pl.col("two_strikes"), last),
        (~first, kin),
        (number > 2, before & ~last),
        (number <= 2, before & ~last),
        (number > 2, before & last),
        (number > 3, last | before | bit("pitch_three_back")),
    ]
    columns = (pl.when(when).then(classes).fill_null(0) for when, classes in patterns)
    return pitches.select(c.alias(str(n)) for n, c in enumerate(columns)).to_numpy(order="c")


def _keys(pitches: pl.DataFrame) -> tuple[np.ndarray, int]:
    """For each pitch and memory, a slot that it shares with the pitches that are alike."""
    names = dict.fromkeys(name for memory in MEMORIES for name in memory.shared)
    codes = pitches.select(
        (pl.col(name).rank("dense") if name == "batter" else pl.col(name).to_physical()).cast(
            pl.Int32
        )
        for name in names
    )
    keys, n_keys = np.zeros((len(MEMORIES), pitches.height), np.int32), 0
    for key, memory in zip(keys, MEMORIES, strict=True):
        for name in memory.shared:
            code = codes[name].to_numpy()
            key *= code.max(initial=0) + 1
            key += code
        key += n_keys
        n_keys = key.max(initial=0) + 1
    return keys, n_keys


def _situation(tested: pl.DataFrame, n_history: np.ndarray) -> np.ndarray:
    """What is the same for every class. It matters through how classes respond to it."""
    flags = [
        *(pl.col("balls") == balls for balls in (1, 2, 3)),
        *(pl.col("strikes") == strikes for strikes in (1, 2)),
        *(pl.col("last_result") == result for result in Result.categories),
        *(pl.col("last_pitch_type").cast(pl.String).is_in(codes) for codes in FAMILIES.values()),
        *(pl.col("base_state").to_physical() & base > 0 for base in (1, 2, 4)),
        pl.col("first_pitch"),
        pl.col("stand") == pl.col("p_throws"),
        pl.col("p_throws") == "L",
        pl.col("last_in_zone") == "in",
        pl.col("high_leverage"),
    ]
    numbers = [
        *(scaled(name) / 2 for name in NUMBERS),
        pl.col("outs") - 1,
        pl.col("times_through_order") - 1,
        pl.col("pitch_number").clip(1, 10) / 4,
        pl.col("pitch_of_outing").log() / 2 - 1,
        pl.col("last_away"),
        pl.col("last_height"),
        (pl.lit(pl.Series(n_history)).clip(0, 500) - 500) / 250,
    ]
    units = ((value.cast(pl.Float32) * UNIT).round().clip(-127, 127) for value in flags + numbers)
    columns = tested.select(unit.cast(pl.Int8).alias(str(n)) for n, unit in enumerate(units))
    return columns.to_numpy(order="c")
