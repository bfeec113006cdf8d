"""Features as a model's terms: an intercept, scaled numbers, and a term for each level."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

# The features that enter as numbers, with a fixed centre and spread. All others are factors.
NUMBERS = {
    "inning": (5, 3),
    "score_diff": (0, 3),
    "pitch_of_outing": (25, 25),
    "o_swing_pct": (0.29, 0.05),
    "z_contact_pct": (0.85, 0.05),
    "swing_pct": (0.48, 0.05),
    "chase_contact_pct": (0.58, 0.08),
}
INTERCEPT = "(intercept)"
FINER = {
    "balls": "count",
    "strikes": "count",
    "two_strikes": "count",
    "ahead_in_count": "count",
    "is_risp": "base_state",
}


@dataclass(frozen=True)
class Design:
    terms: list[str]
    features: list[str]  # the feature of each term
    numbers: np.ndarray  # by row and number
    codes: np.ndarray  # by row and factor: the term of its level

    def patterns(self) -> np.ndarray:
        """A number for each row, shared by rows that are alike."""
        if self.numbers.shape[1] or not self.codes.shape[1]:
            return np.arange(len(self.codes), dtype=np.int32)
        pattern = np.zeros(len(self.codes), np.int64)
        for column in self.codes.T:
            pattern = pattern * len(self.terms) + column
            if math.log2(pattern.max(initial=1) * len(self.terms)) > 50:
                pattern = np.unique(pattern, return_inverse=True)[1]
        return np.unique(pattern, return_inverse=True)[1].astype(np.int32)


def scaled(name: str) -> pl.Expr:
    centre, spread = NUMBERS[name]
    return ((pl.col(name).cast(pl.Float32) - centre) / spread).clip(-4, 4).fill_null(0)


def design(pitches: pl.DataFrame, feature_names: Sequence[str]) -> Design:
    names = list(dict.fromkeys(feature_names))
    dense, factors = [n for n in names if n in NUMBERS], [n for n in names if n not in NUMBERS]
    terms, features = [INTERCEPT, *dense], [INTERCEPT, *dense]
    numbers = np.zeros((pitches.height, len(dense)), np.float32)
    for column, name in enumerate(dense):
        numbers[:, column] = pitches.select(scaled(name)).to_series()
    codes = np.zeros((pitches.height, len(factors)), np.int16)
    for column, name in enumerate(factors):
        levels = pitches[name].unique().sort(nulls_last=True)
        places = np.arange(len(terms), len(terms) + len(levels), dtype=np.int16)
        codes[:, column] = pitches[name].to_physical().replace_strict(levels.to_physical(), places)
        terms += [f"{name}={'unknown' if level is None else level}" for level in levels]
        features += [name] * len(levels)
    return Design(terms, features, numbers, codes)


def unnested_keys(feature_names: Sequence[str], baseline_keys: Sequence[str]) -> list[str]:
    """The baseline's keys that don't reach the model as factors, so that it may lose to them."""
    factors = set(feature_names) - set(NUMBERS)
    return [key for key in baseline_keys if not {key, FINER.get(key)} & factors]
