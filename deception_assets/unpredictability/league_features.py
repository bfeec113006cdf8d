"""The league model's features, for each test pitch and each class in the pitcher's history.

The *mix* features say what he has been throwing, by count and side, and the matched baseline sees
only those. The model also sees the situation and the sequence. Every feature is 0 where its data
is unknown, and 0 is about the league's average.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from deception_assets.pitches.features import Result
from deception_assets.pitches.tendencies import DIETS
from deception_assets.pitches.vocabulary import FAMILIES
from deception_assets.unpredictability import habits, usage
from deception_assets.unpredictability.blocks import Block, Runs
from deception_assets.unpredictability.design import NUMERIC_FEATURES, standardized
from deception_assets.unpredictability.sample import FAMILY_OF, Sample

Features = dict[str, np.ndarray]  # each broadcasts to (n_test_pitches, n_classes)


class Usage(NamedTuple):
    """A feature: the log of a class's observed over expected use, in similar earlier pitches."""

    today: bool  # over this outing so far, or else over the history
    matched_on: tuple[str, ...]  # what those pitches share with this one
    prior: float  # a pseudo-count, added to both the observed and the expected use
    half_life: float = np.inf  # in pitches
    only: str = "any"  # the result that an earlier pitch must have had

    def __str__(self) -> str:
        parts = ["use today" if self.today else "use in the history"]
        if self.matched_on:
            parts.append(f"by {' and '.join(self.matched_on)}")
        parts.append(f"prior {self.prior}")
        if self.half_life < np.inf:
            parts.append(f"half-life {self.half_life}")
        if self.only != "any":
            parts.append(f"if {self.only}")
        return ", ".join(parts)


# No half-life here is under 20 pitches, or the baseline would see the sequence.
MIX_USAGE = (
    Usage(False, (), 3, 40),
    Usage(False, (), 3, 150),
    Usage(False, ("stand",), 3, 40),
    Usage(False, ("stand",), 3, 120),
    Usage(False, ("strikes",), 3, 100),
    Usage(False, ("lead_in_count",), 3, 100),
    Usage(False, ("stand", "strikes"), 3, 300),
    Usage(False, ("stand", "lead_in_count"), 3, 300),
    Usage(False, ("count",), 3),
    Usage(False, ("stand", "count"), 3),
    Usage(True, (), 3),
    Usage(True, (), 10),
    Usage(True, ("stand",), 3),
    Usage(True, ("stand",), 10),
    Usage(True, ("stand",), 1.5, 20),
    Usage(True, ("count",), 2),
    Usage(True, ("stand", "count"), 1),
    Usage(True, ("stand", "strikes"), 2),
    Usage(True, ("stand", "lead_in_count"), 2),
)
OTHER_USAGE = (
    Usage(False, ("last_pitch_type",), 3),
    Usage(False, ("last_pitch_type", "strikes"), 3),
    Usage(False, ("stand", "last_pitch_type", "first_pitch"), 3),
    Usage(False, ("last_pitch_type", "last_result"), 3),
    Usage(False, ("last_pitch_type", "pitch_two_back"), 3),
    Usage(False, ("stand", "times_through_order"), 3),
    Usage(False, ("stand", "early"), 3),
    Usage(False, ("stand", "runners"), 3),
    Usage(False, ("batter",), 2),
    Usage(False, (), 3, only="whiff"),
    Usage(False, (), 3, only="ball"),
    Usage(True, (), 1.5, 8),
    Usage(True, ("count",), 1, 10),
    Usage(True, ("batter",), 1),
    Usage(True, ("batter", "count"), 0.5),
    Usage(True, ("batter", "first_pitch"), 1),
    Usage(True, ("batter", "two_strikes"), 1),
    Usage(True, ("at_bat_number",), 1),
    Usage(True, ("last_pitch_type",), 2),
    Usage(True, ("last_pitch_type", "last_result"), 1),
    Usage(True, (), 1, only="whiff"),
    Usage(True, (), 2, 30, only="ball"),
    Usage(True, (), 1, 30, only="hit"),
    Usage(True, ("batter",), 0.5, only="whiff"),
    Usage(True, ("batter",), 0.5, only="hit"),
    Usage(True, ("batter",), 0.5, only="in_play"),
)
RESULTS = {
    "any": pl.col("result").is_not_null(),
    "whiff": pl.col("result") == "whiff",
    "ball": pl.col("result") == "ball",
    "in_play": pl.col("result") == "in_play",
    "hit": pl.col("is_hit"),
}
DERIVED_KEYS = {
    "first_pitch": pl.col("count") == "0-0",
    "lead_in_count": (pl.col("strikes") - pl.col("balls")).sign() + 1,
    "early": (pl.col("pitch_of_outing") > 1).cast(pl.Int8) + (pl.col("pitch_of_outing") > 8),
    "runners": pl.col("base_state") != "---",
    "batter": pl.col("batter").rank("dense"),
}
COUNT_AND_SIDE = {
    **{f"{n} balls": pl.col("balls") == n for n in (1, 2, 3)},
    **{f"{n} strikes": pl.col("strikes") == n for n in (1, 2)},
    "first pitch": pl.col("count") == "0-0",
    "same hand": pl.col("stand") == pl.col("p_throws"),
    "left-hander": pl.col("p_throws") == "L",
}
# Each base's bit in `base_state`, and about how often it is occupied.
BASES = {"first": (4, 0.3), "second": (2, 0.19), "third": (1, 0.1)}
SITUATION = {
    **{f"after {result}": pl.col("last_result") == result for result in Result.categories},
    **{f"after {name}": pl.col("last_pitch_type").is_in(codes) for name, codes in FAMILIES.items()},
    **{
        f"runner on {base}": (pl.col("base_state").to_physical() & bit > 0).cast(pl.Int8) - usual
        for base, (bit, usual) in BASES.items()
    },
    **{name: standardized(name) / 2 for name in NUMERIC_FEATURES},
    "high_leverage": pl.col("high_leverage").cast(pl.Int8) - 0.2,
    "outs": pl.col("outs") - 1,
    "times_through_order": pl.col("times_through_order") - 1,
    "pitch of the at-bat": pl.col("pitch_number").clip(1, 10) / 4,
    "log pitch_of_outing": pl.col("pitch_of_outing").log() / 2 - 1,
    "last_in_zone": pl.col("last_in_zone") == "in",
    "last_away": pl.col("last_away"),
    "last_height": pl.col("last_height"),
}
EPSILON = np.float32(1e-3)  # keeps the logs of probabilities in range


class LeagueFeatures:
    """Prepares a sample once, and then gives the features of any block of its fits.

    `own` has each test pitch's probabilities under the pitcher's own logit, by class.
    """

    def __init__(self, sample: Sample, own: np.ndarray) -> None:
        self.sample, self.own = sample, own
        pitches, tested = sample.pitches, sample.pitches[sample.test_rows[0]]
        self.keys = _keys(pitches.with_columns(**DERIVED_KEYS))
        self.results = _arrays(pitches.select(**RESULTS))
        self.patterns = habits.patterns(pitches)
        self.dates = sample.array("game_date")
        self.count_and_side = _numbers(tested.select(**COUNT_AND_SIDE))
        self.situation = _numbers(tested.select(**SITUATION))
        self.diets = tested.select(DIETS).to_numpy()

    def mix(self, block: Block) -> Features:
        """Return the pitch-mix features, which both the matched baseline and the model see."""
        history, families = block.history, FAMILY_OF[block.classes][block.fit]
        middle = history.rows[(history.starts[:-1] + history.starts[1:]) // 2]
        age = self.dates[block.test.rows] - self.dates[middle][block.fit]
        outings, fastballs = self._outings(block), families <= list(FAMILIES).index("sinker")
        return {
            **{str(kind): self._usage(kind, block, outings) for kind in MIX_USAGE},
            "share in the cell": np.log(block.test.expected + EPSILON) / 2 + 1,
            "share to the side": np.log(
                (block.side_mix + EPSILON) / (block.test.expected + EPSILON)
            ),
            "largest share": 3 * block.test.expected.max(axis=1, keepdims=True) - 1.5,
            "fastballs' share": 3 * (block.side_mix * fastballs).sum(axis=1, keepdims=True) - 1.5,
            "share overall": np.log(block.overall_mix) / 2 + 1,
            **{name: families == number for number, name in enumerate(FAMILIES)},
            **{name: values[block.pitches] for name, values in self.count_and_side.items()},
            "classes": np.array((block.classes.shape[1] - 5) / 2),
            "history size": np.diff(history.starts).clip(0, 500)[block.fit, None] / 250 - 2,
            "history age": np.log(age.clip(10, 120) / 30)[:, None],
        }

    def situation_and_sequence(self, block: Block) -> Features:
        """Return the features that only the model sees."""
        classes, pitches = block.classes[block.fit], block.pitches[:, None]
        own = self.own[pitches, classes]
        outings = self._outings(block)._replace(expected=own)
        streaks, gaps = usage.streaks_and_gaps(outings)
        features = {
            **{str(kind): self._usage(kind, block, outings) for kind in OTHER_USAGE},
            "own logit": 2 * np.log((own + EPSILON) / (block.test.expected + EPSILON)),
            "streak": np.log1p(streaks),
            "overdue": np.log1p(gaps * own),
            "batter's diet": 6 * self.diets[pitches, FAMILY_OF[classes]],
            **{name: values[block.pitches] for name, values in self.situation.items()},
        }
        first_rows = np.repeat(outings.starts[:-1], np.diff(outings.starts))
        features["not yet today"] = gaps == (np.arange(len(gaps)) - first_rows)[:, None]
        for name, pattern in self.patterns.items():
            matching = (pattern[block.test.rows, None] >> classes & 1).astype(np.float32)
            strength = habits.habit_strengths(block.history, block.classes, pattern)[
                block.fit, None
            ]
            features |= {name: matching, f"habit: {name}": matching * 2 * strength}
        return features

    def _outings(self, block: Block) -> Runs:
        """Split the tests by date, since a study's test spans many."""
        changes = np.flatnonzero(np.diff(self.dates[block.test.rows])) + 1
        return block.test._replace(starts=np.union1d(block.test.starts, changes))

    def _usage(self, kind: Usage, block: Block, outings: Runs) -> np.ndarray:
        arguments = (
            self.keys[kind.matched_on],
            self.results[kind.only],
            _decay_weights(kind.half_life),
        )
        if kind.today:
            used, expected = usage.todays_usage(outings, *arguments)
        else:
            used, expected = usage.history_usage(block.history, block.test, *arguments)
        return 2 * np.log((used + kind.prior) / (expected + kind.prior))


@cache
def _decay_weights(half_life: float) -> np.ndarray:
    """Weigh pitches by their age. Tiny weights become 0, because denormal floats are slow."""
    weights = 0.5 ** (np.arange(4096) / half_life)
    return np.where(weights < 1e-9, 0, weights).astype(np.float32)


def _keys(pitches: pl.DataFrame) -> dict[tuple[str, ...], np.ndarray]:
    """Number the groups of pitches that match, with -1 where that is unknown."""
    keys = {}
    for matched_on in dict.fromkeys(kind.matched_on for kind in MIX_USAGE + OTHER_USAGE):
        key = pl.repeat(0, pl.len(), dtype=pl.Int32)
        for code in (pl.col(name).to_physical().cast(pl.Int32) for name in matched_on):
            key = key * (code.max() + 1) + code
        keys[matched_on] = pitches.select(key.fill_null(-1)).to_series().to_numpy()
    return keys


def _arrays(frame: pl.DataFrame) -> Features:
    return {column.name: column.to_numpy() for column in frame}


def _numbers(frame: pl.DataFrame) -> Features:
    """Turn columns into arrays of shape (n, 1), which are the same for every class."""
    return {k: v[:, None] for k, v in _arrays(frame.cast(pl.Float32).fill_null(0)).items()}
