"""Patterns of sequencing, such as repeating a pitch after a whiff, and how much he favours each.

A habit is about the pattern, whatever the class, so even a short history shows it.
"""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numba import njit

from deception_assets.unpredictability.sample import CLASS_NAMES, FAMILY_OF

if TYPE_CHECKING:
    from deception_assets.unpredictability.blocks import Runs

PRIOR_VARIANCE = 6.0  # the evidence that it takes to be halfway convinced of a habit


def patterns(pitches: pl.DataFrame) -> dict[str, np.ndarray]:
    """Return, for each pattern, a bit mask per pitch of the classes that would match it."""
    bits = 1 << np.arange(len(CLASS_NAMES))

    def bit(name: str, values: np.ndarray = bits) -> pl.Expr:
        by_class = dict(zip(CLASS_NAMES, values.tolist(), strict=True))
        levels = pitches[name].dtype.categories  # type: ignore[attr-defined]
        table = pl.Series([by_class.get(level, 0) for level in levels], dtype=pl.Int32)
        return pl.lit(table).gather(pl.col(name).to_physical())

    last, two_back = bit("last_pitch_type"), bit("pitch_two_back")
    relatives = bit("last_pitch_type", (FAMILY_OF[:, None] == FAMILY_OF) @ bits - bits)
    number, first = pl.col("pitch_number"), pl.col("count") == "0-0"
    described = {
        "repeat": (~first, last),
        "repeat to a new batter": (first, last),
        **{
            f"repeat after {result}": (~first & (pl.col("last_result") == result), last)
            for result in ("ball", "called_strike", "foul", "whiff")
        },
        "repeat with two strikes": (pl.col("two_strikes"), last),
        "stay in the family": (~first, relatives),
        "alternate": (number > 2, two_back & ~last),
        "alternate across batters": (number <= 2, two_back & ~last),
        "three in a row": (number > 2, two_back & last),
        "one of the last three": (number > 3, last | two_back | bit("pitch_three_back")),
    }
    found = pitches.select(
        pl.when(applies).then(classes).fill_null(0).alias(name)
        for name, (applies, classes) in described.items()
    )
    return {column.name: column.to_numpy() for column in found}


@njit(cache=True, nogil=True)
def habit_strengths(history: "Runs", classes: np.ndarray, pattern: np.ndarray) -> np.ndarray:
    """Estimate how much each fit's history favours one pattern, in log odds shrunk toward 0.

    `classes` has shape (n_fits, n_classes), and `pattern` is one of the arrays from `patterns`.
    """
    estimates = np.zeros(len(classes), np.float32)
    for fit in range(len(classes)):
        excess, variance = 0.0, PRIOR_VARIANCE
        for pitch in range(history.starts[fit], history.starts[fit + 1]):
            matching = pattern[history.rows[pitch]]
            if matching:
                chance = 0.0
                for k in range(classes.shape[1]):
                    chance += (matching >> classes[fit, k] & 1) * history.expected[pitch, k]
                excess += (matching >> classes[fit, history.thrown[pitch]] & 1) - chance
                variance += chance * (1 - chance)
        estimates[fit] = excess / variance
    return estimates
