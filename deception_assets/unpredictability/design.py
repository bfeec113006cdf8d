"""The design matrix: an intercept, standardized numeric features, and one-hot factors."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

# The features that enter as numbers, with a fixed centre and spread. All others are factors.
NUMERIC_FEATURES = {
    "inning": (5, 3),
    "score_diff": (0, 3),
    "pitch_of_outing": (25, 25),
    "o_swing_pct": (0.29, 0.05),
    "z_contact_pct": (0.85, 0.05),
    "swing_pct": (0.48, 0.05),
    "chase_contact_pct": (0.58, 0.08),
}
INTERCEPT = "(intercept)"
IMPLIED_BY = {
    "balls": "count",
    "strikes": "count",
    "two_strikes": "count",
    "ahead_in_count": "count",
    "is_risp": "base_state",
}


@dataclass(frozen=True)
class DesignMatrix:
    terms: list[str]
    features: list[str]  # the feature of each term
    numbers: np.ndarray  # (n_rows, n_numeric_features), standardized
    codes: np.ndarray  # (n_rows, n_factors) the index in `terms` of the row's level

    def patterns(self) -> np.ndarray:
        """Number the covariate patterns, so that the solver can merge identical rows."""
        if self.numbers.shape[1] or not self.codes.shape[1]:
            return np.arange(len(self.codes), dtype=np.int32)
        pattern = np.zeros(len(self.codes), np.int64)
        for column in self.codes.T:
            pattern = pattern * len(self.terms) + column
            if math.log2(pattern.max(initial=1) * len(self.terms)) > 50:
                pattern = np.unique(pattern, return_inverse=True)[1]
        return np.unique(pattern, return_inverse=True)[1].astype(np.int32)


def standardized(name: str) -> pl.Expr:
    centre, spread = NUMERIC_FEATURES[name]
    return ((pl.col(name).cast(pl.Float32) - centre) / spread).clip(-4, 4).fill_null(0)


def design_matrix(pitches: pl.DataFrame, feature_names: Sequence[str]) -> DesignMatrix:
    names = list(dict.fromkeys(feature_names))
    dense = [name for name in names if name in NUMERIC_FEATURES]
    factors = [name for name in names if name not in NUMERIC_FEATURES]
    terms, features = [INTERCEPT, *dense], [INTERCEPT, *dense]
    numbers = np.zeros((pitches.height, len(dense)), np.float32)
    for column, name in enumerate(dense):
        numbers[:, column] = pitches.select(standardized(name)).to_series()
    codes = np.zeros((pitches.height, len(factors)), np.int16)
    for column, name in enumerate(factors):
        levels = pitches[name].unique().sort(nulls_last=True)
        places = np.arange(len(terms), len(terms) + len(levels), dtype=np.int16)
        codes[:, column] = pitches[name].to_physical().replace_strict(levels.to_physical(), places)
        terms += [f"{name}={'unknown' if level is None else level}" for level in levels]
        features += [name] * len(levels)
    return DesignMatrix(terms, features, numbers, codes)


def unnested_keys(feature_names: Sequence[str], baseline_keys: Sequence[str]) -> list[str]:
    """Return the baseline's keys that the model lacks as factors, and so may lose to."""
    factors = set(feature_names) - set(NUMERIC_FEATURES)
    return [key for key in baseline_keys if not {key, IMPLIED_BY.get(key)} & factors]
