"""What a pitcher with no habit would have thrown. Chances are arrays of classes by pitches."""

import numpy as np

TINY = 1e-9


def totals(values: np.ndarray, group: np.ndarray) -> np.ndarray:
    """Each row of `values` summed by group. The order is fixed, so the last bits are too."""
    return np.array([np.bincount(group, row) for row in values])


def expected_chances(
    thrown: np.ndarray, cell: np.ndarray, day: np.ndarray, earlier: np.ndarray
) -> np.ndarray:
    """Each pitch's chances, from the mix of its `cell` and the mix of its `day`, in hindsight.

    `thrown` is one-hot, and `earlier` counts the pitches just before it in the same at-bat. The
    last two of those are left out of the day's mix. If they stayed in, a short outing would seem
    to avoid repeats, as cards dealt from a small deck do.
    """
    in_cell = totals(thrown, cell)
    chances = _normal(in_cell).take(cell, axis=1)

    def rest_of_day(values: np.ndarray) -> np.ndarray:
        rest = totals(values, day).take(day, axis=1)
        for back in (1, 2):
            rest[:, back:] -= values[:, :-back] * (earlier[back:] >= back)
        return rest

    chances = _normal(chances * rest_of_day(thrown) / (rest_of_day(chances) + TINY))
    # The days have pulled the cells' mixes a little off, so put them back.
    return _normal(chances * (in_cell / (totals(chances, cell) + TINY)).take(cell, axis=1))


def allow_for(
    chances: np.ndarray, target: np.ndarray, hit: np.ndarray, group: np.ndarray
) -> np.ndarray:
    """`chances` with the odds of each pitch's `target` moved to meet its group's rate of `hit`."""
    pitch = np.arange(len(target))
    before = after = chances[target, pitch].clip(TINY, 1 - TINY)
    n, hits = np.bincount(group) + 0.5, np.bincount(group, hit) + 0.25
    for _ in range(3):
        due = np.bincount(group, after) + 0.25
        odds = (hits / (n - hits) * (n - due) / due)[group]
        after = after * odds / (after * odds + 1 - after)
    moved = chances * ((1 - after) / (1 - before))
    moved[target, pitch] = after
    return moved


def _normal(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum(axis=0).clip(TINY)
