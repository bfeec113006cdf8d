"""The compiled loop behind `clues`. A pitch's clues are written before that pitch is remembered."""

import numpy as np
from numba import njit

Array = np.ndarray
OTHER_CLUES = 9
SIDE_PRIOR, CELL_PRIOR = 5.0, 25.0
HABIT_PRIOR = 6.0
LONGEST_GAP = 2047


@njit(cache=True, nogil=True, error_model="numpy")
def fill_clues(
    windows: Array, known: Array, first_pitch: Array, starts: Array, classes: Array, side: Array,
    count: Array, outing: Array, keys: Array, n_keys: int, counted: Array, rules: Array,
    patterns: Array, family: Array, own: Array, diets: Array, situation: Array, unit: int,
    inputs: Array,
) -> None:  # fmt: skip
    """Fill the rows of `inputs`: memories, other clues, habits, the family, the situation."""
    n_memories, n_classes = len(rules), known.shape[1]
    fading = np.ones((n_memories, LONGEST_GAP + 1), np.float32)
    for m in range(n_memories):
        for gap in range(LONGEST_GAP):
            fading[m, gap + 1] = fading[m, gap] * rules[m, 2] if fading[m, gap] > 1e-12 else 0
    used, due = np.zeros((n_keys, n_classes), np.float32), np.zeros((n_keys, n_classes), np.float32)
    # A slot is blank unless it was written for this fit (history) or this outing (today).
    owner, written = np.zeros(n_keys, np.int64), np.zeros(n_keys, np.int64)
    by_cell, by_side = np.zeros((24, n_classes), np.float32), np.zeros((3, n_classes), np.float32)
    members, place = np.zeros(n_classes, np.int64), np.zeros(n_classes, np.int64)
    n_habits, last_use = patterns.shape[1], np.zeros(n_classes, np.int64)
    habits = np.zeros((2, n_habits), np.float32)
    clue = np.zeros(n_memories + OTHER_CLUES + 2 * n_habits, np.float32)
    day = 0
    for fit in range(len(windows)):
        past, stop, test, end = windows[fit, 0], windows[fit, 1], windows[fit, 2], windows[fit, 3]
        n = 0
        for c in range(n_classes):
            if known[fit, c]:
                members[n], place[c] = c, n
                n += 1
        _expectations(past, stop, n, place, classes, side, count, by_cell, by_side)
        for m in range(n_memories):
            if rules[m, 0]:
                continue
            only = int(rules[m, 3])
            for i in range(past, stop):
                if counted[i, only]:
                    key, weight = keys[m, i], fading[m, min(stop - i, LONGEST_GAP)]
                    if owner[key] != fit + 1:
                        owner[key] = fit + 1
                        for k in range(n):
                            used[key, k] = due[key, k] = 0
                    used[key, place[classes[i]]] += weight
                    cell = 12 * side[i] + count[i]
                    for k in range(n):
                        due[key, k] += weight * by_cell[cell, k]

        _habits(past, stop, n, members, classes, side, count, by_cell, patterns, habits)

        began = streak = 0
        for i in range(test, end):
            pitch = first_pitch[fit] + i - test
            if i == test or outing[i] != outing[i - 1]:
                day, began = day + 1, i
                for c in range(n_classes):
                    last_use[c] = i - 1
            for m in range(n_memories):
                key, stamp = keys[m, i], day if rules[m, 0] else fit + 1
                if rules[m, 0] or owner[key] != stamp:
                    fade = (
                        fading[m, min(i - written[key], LONGEST_GAP)] if owner[key] == stamp else 0
                    )
                    owner[key], written[key] = stamp, i
                    for k in range(n):
                        used[key, k] *= fade
                        due[key, k] *= fade

            for k in range(n):
                c, row = members[k], starts[pitch] + k
                for m in range(n_memories):
                    key, prior = keys[m, i], np.float32(rules[m, 1])
                    clue[m] = 2 * np.log((used[key, k] + prior) / (due[key, k] + prior))
                at, chance = n_memories, own[pitch, c] + 1e-3
                clue[at] = np.log(chance) / 2 + 1
                clue[at + 1] = 2 * np.log((by_cell[12 * side[i] + count[i], k] + 1e-3) / chance)
                clue[at + 2] = np.log((by_side[side[i], k] + 1e-3) / chance)
                clue[at + 3] = np.log(by_side[2, k]) / 2 + 1
                clue[at + 4] = np.log(streak + 1) if i > began and classes[i - 1] == c else 0
                clue[at + 5] = np.log(1 + (i - 1 - last_use[c]) * chance)
                clue[at + 6] = last_use[c] < began
                clue[at + 7] = 6 * diets[pitch, family[c]]
                clue[at + 8] = (n - 5) / 2
                at += OTHER_CLUES
                for h in range(n_habits):
                    fits = patterns[i, h] >> c & 1
                    clue[at + 2 * h] = fits
                    clue[at + 2 * h + 1] = fits * 2 * habits[0, h] / (habits[1, h] + HABIT_PRIOR)
                for j in range(len(clue)):
                    inputs[row, j] = min(max(np.rint(clue[j] * unit), -127), 127)
                inputs[row, len(clue) + family[c]] = unit
                for j in range(situation.shape[1]):
                    inputs[row, len(clue) + diets.shape[1] + j] = situation[pitch, j]

            c = classes[i]
            streak = streak + 1 if i > began and classes[i - 1] == c else 1
            last_use[c] = i
            for m in range(n_memories):
                if rules[m, 0] and known[fit, c] and counted[i, int(rules[m, 3])]:
                    used[keys[m, i], place[c]] += 1
                    for k in range(n):
                        due[keys[m, i], k] += own[pitch, members[k]]


@njit(cache=True, error_model="numpy")
def _expectations(
    past: int, stop: int, n: int, place: Array, classes: Array, side: Array, count: Array,
    by_cell: Array, by_side: Array,
) -> None:  # fmt: skip
    """His mix in the history by side and count, by side, and (`by_side[2]`) overall."""
    by_cell.fill(0)
    by_side.fill(0)
    for i in range(past, stop):
        k = place[classes[i]]
        by_cell[12 * side[i] + count[i], k] += 1
        by_side[side[i], k] += 1
        by_side[2, k] += 1 / (stop - past)
    for s in range(2):
        _shrink(by_side[s], by_side[2], SIDE_PRIOR, n)
        for cell in range(12 * s, 12 * s + 12):
            _shrink(by_cell[cell], by_side[s], CELL_PRIOR, n)


@njit(cache=True, error_model="numpy")
def _habits(
    past: int, stop: int, n: int, members: Array, classes: Array, side: Array, count: Array,
    by_cell: Array, patterns: Array, habits: Array,
) -> None:  # fmt: skip
    """By pattern: how many more pitches fitted it than expected, and the variance of that."""
    habits.fill(0)
    for i in range(past, stop):
        for h in range(patterns.shape[1]):
            if patterns[i, h]:
                chance = np.float32(0)
                for k in range(n):
                    chance += (patterns[i, h] >> members[k] & 1) * by_cell[
                        12 * side[i] + count[i], k
                    ]
                habits[0, h] += (patterns[i, h] >> classes[i] & 1) - chance
                habits[1, h] += chance * (1 - chance)


@njit(cache=True, error_model="numpy")
def _shrink(counts: Array, toward: Array, weight: float, n: int) -> None:
    size = weight
    for k in range(n):
        size += counts[k]
    for k in range(n):
        counts[k] = (counts[k] + weight * toward[k]) / size
