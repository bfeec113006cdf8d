"""What a pitcher with no tells would throw. Probabilities have shape (n_classes, n_pitches)."""

import numpy as np

TINY = 1e-9


def sum_by_group(values: np.ndarray, group: np.ndarray) -> np.ndarray:
    """Sum each row of `values` by group, in a fixed order so that the result is reproducible."""
    return np.array([np.bincount(group, row) for row in values])


def expected_probabilities(
    thrown: np.ndarray, cell: np.ndarray, day: np.ndarray, earlier: np.ndarray
) -> np.ndarray:
    """Estimate each pitch's probabilities from the mixes of its `cell` and `day`, in hindsight.

    `thrown` is one-hot, and `earlier` counts the pitches just before it in the same at-bat. The
    last two of those are left out of the day's mix. If they stayed in, a short outing would seem
    to avoid repeats, as cards dealt from a small deck do.
    """
    in_cell = sum_by_group(thrown, cell)
    probabilities = _normalized(in_cell).take(cell, axis=1)

    def rest_of_day(values: np.ndarray) -> np.ndarray:
        rest = sum_by_group(values, day).take(day, axis=1)
        for back in (1, 2):
            rest[:, back:] -= values[:, :-back] * (earlier[back:] >= back)
        return rest

    probabilities = _normalized(
        probabilities * rest_of_day(thrown) / (rest_of_day(probabilities) + TINY)
    )
    # The days have pulled the cells' mixes a little off, so put them back.
    return _normalized(
        probabilities * (in_cell / (sum_by_group(probabilities, cell) + TINY)).take(cell, axis=1)
    )


def adjust_for_tell(
    probabilities: np.ndarray, target: np.ndarray, hit: np.ndarray, group: np.ndarray
) -> np.ndarray:
    """Shift the odds of each pitch's `target` class to match its group's observed rate of `hit`.

    This accounts for a tell that has been found, so that it isn't found a second time.
    """
    pitch = np.arange(len(target))
    before = after = probabilities[target, pitch].clip(TINY, 1 - TINY)
    n, hits = np.bincount(group) + 0.5, np.bincount(group, hit) + 0.25
    for _ in range(3):
        expected = np.bincount(group, after) + 0.25
        odds = (hits / (n - hits) * (n - expected) / expected)[group]
        after = after * odds / (after * odds + 1 - after)
    moved = probabilities * ((1 - after) / (1 - before))
    moved[target, pitch] = after
    return moved


def _normalized(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum(axis=0).clip(TINY)
