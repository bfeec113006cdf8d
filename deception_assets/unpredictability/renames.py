"""Follow a pitch that was given a new label, so that a label is not mistaken for a choice.

A class was renamed if, from some date of the history on, he all but stopped throwing it and pitches
with its speed and movement turned up under another label instead. Only the history is looked at.
"""

import numpy as np
import polars as pl
from numba import njit

from deception_assets.numerics.threads import in_threads
from deception_assets.pitches.vocabulary import FAMILIES
from deception_assets.unpredictability.sample import CLASS_NAMES, WINDOW, Sample, expand, slices

Array = np.ndarray

# How much each measure varies among one pitcher's pitches of one type, in mph and feet.
USUAL_SPREAD = {"speed": 1.5, "horizontal_break": 0.25, "vertical_break": 0.25}
LATEST = 40  # pitches under the old label that give its centre, since a pitch's shape drifts
# Distances are mean squares from that centre, in usual spreads.
NEAR_PITCH = 2.5  # for one pitch to look the same
NEAR_CENTRE, NEAR_MERGED_CENTRE = 1.2, 0.6  # for their mean, under a new label and a familiar one
FEWEST_OLD, FEWEST_NEW = 3, 2  # pitches under each label
FEWEST_MERGED = 10  # pitches, if he threw the new label all along and only its use grew
LEAST_REPLACED = 0.4  # the share of the old label's expected pitches that the new one must supply
MOST_STILL_OLD = 0.25  # pitches that keep the old label, for each that took the new one
# Speed alone can't tell a slider from a changeup, so without movement the labels must be related.
RELATED = (*FAMILIES.values(), (*FAMILIES["slider"], *FAMILIES["curve"]), ("FC", "SL"))
FITS_AT_ONCE = 1024
LABELS = ("pitch_class", "last_pitch_type", "pitch_two_back", "pitch_three_back")


def follow_renames(sample: Sample) -> Sample:
    """Give each fit that has a renamed pitch its own copy of its rows, under the new label.

    The fits gain a column `renamed`, such as "SL to ST".
    """
    new_classes = find_renames(sample)
    changed = new_classes != np.arange(len(CLASS_NAMES))
    fits = np.flatnonzero(changed.any(axis=1))
    windows = sample.windows.copy()
    rows, owner, starts = expand(windows[fits, 0], windows[fits, 3])
    windows[fits] += (sample.pitches.height + starts[:-1] - windows[fits, 0])[:, None]

    copies = sample.pitches[rows]
    copies = copies.with_columns(
        _relabelled(copies[name], new_classes, fits[owner]) for name in LABELS if name in copies
    )
    notes = pl.Series([None] * len(windows), dtype=pl.String)
    for fit in fits:
        pairs = ((CLASS_NAMES[old], new_classes[fit, old]) for old in np.flatnonzero(changed[fit]))
        notes[int(fit)] = ", ".join(f"{old} to {CLASS_NAMES[new]}" for old, new in pairs)
    bounds = dict(zip(WINDOW, windows.T, strict=True))
    return Sample(
        pl.concat([sample.pitches, copies]), sample.fits.with_columns(**bounds, renamed=notes)
    )


def find_renames(sample: Sample) -> np.ndarray:
    """Return each class's newest label in each history, with shape (n_fits, n_classes)."""
    tracking = sample.pitches.select(pl.col(name) / size for name, size in USUAL_SPREAD.items())
    shapes = tracking.cast(pl.Float32).to_numpy(order="c", writable=True)
    related = np.array(
        [[any({a, b} <= set(group) for group in RELATED) for b in CLASS_NAMES] for a in CLASS_NAMES]
    )
    new_classes = np.tile(np.arange(len(CLASS_NAMES)), (len(sample.windows), 1))
    switches = np.tile(related.astype(np.int32), (len(sample.windows), 1, 1))
    given = sample.classes, sample.array("game_date"), shapes
    in_threads(
        lambda part: _find_all_switches(sample.windows[part], *given, switches[part]),
        slices(len(switches), FITS_AT_ONCE),
    )
    for fit in np.flatnonzero(switches.any(axis=(1, 2))):
        since = switches[fit]
        while since.any():  # of two renames that clash, the later stands
            old, new = divmod(since.argmax(), len(since))
            new_classes[fit, old] = new
            since[old, :] = since[new, :] = since[:, old] = 0
    return new_classes


def _relabelled(labels: pl.Series, new_classes: np.ndarray, fit: np.ndarray) -> pl.Series:
    old = labels.cast(pl.String).cast(pl.Enum(CLASS_NAMES), strict=False).to_physical()
    new = pl.Series(labels.name, CLASS_NAMES, labels.dtype)[new_classes[fit, old.fill_null(0)]]
    return new.zip_with(old.is_not_null(), labels)


# The kernels use plain loops, which compile in a fraction of the time that array expressions take.
@njit(cache=True, nogil=True, error_model="numpy")
def _find_all_switches(
    windows: Array, classes: Array, dates: Array, shapes: Array, since: Array
) -> None:
    for fit in range(len(windows)):
        _find_switches(windows[fit], classes, dates, shapes, since[fit])


@njit(cache=True, error_model="numpy")
def _find_switches(
    history: Array, classes: Array, dates: Array, shapes: Array, since: Array
) -> None:
    """Set `since[old, new]` to the row from which `new` stands in for `old`, where it does.

    `history` holds one history's first row and its end. On entry, `since` is 1 for related labels.
    """
    first, end = history[0], history[1]
    thrown, days = classes[first:end], dates[first:end]
    deviations = np.empty((end - first, shapes.shape[1]))
    counts, on_last_date = np.zeros(len(since)), np.zeros(len(since))
    for row in range(len(thrown)):
        counts[thrown[row]] += 1
        on_last_date[thrown[row]] += days[row] == days[-1]
    for old in range(len(since)):
        usual = counts[old] * on_last_date.sum() / max(len(thrown), 1)
        declining = counts[old] >= FEWEST_OLD and (on_last_date[old] < max(2, usual / 2))
        n_measures = (
            _fill_deviations(shapes[first:end], thrown, old, deviations) if declining else 0
        )
        for new in range(len(since)):
            possible = n_measures + since[old, new] > 1 and new != old and counts[new] >= FEWEST_NEW
            since[old, new] = (
                _switch_row(thrown, days, deviations[:, :n_measures], old, new) if possible else 0
            )


@njit(cache=True, error_model="numpy")
def _fill_deviations(shapes: Array, thrown: Array, old: int, deviations: Array) -> int:
    """Fill `deviations` with each pitch's distance from the centre of `old`, measure by measure.

    Return the number of measures that were tracked, which is the number of columns filled.
    """
    n_measures = 0
    for measure in range(shapes.shape[1]):
        total, n = 0.0, 0
        for row in range(len(thrown) - 1, -1, -1):
            if thrown[row] == old and n < LATEST and not np.isnan(shapes[row, measure]):
                total, n = total + shapes[row, measure], n + 1
        if n:
            for row in range(len(thrown)):
                deviations[row, n_measures] = shapes[row, measure] - total / n
            n_measures += 1
    return n_measures


@njit(cache=True, error_model="numpy")
def _mean_square(values: Array) -> float:
    total = 0.0
    for value in values:
        total += value * value
    return total / len(values)


@njit(cache=True, error_model="numpy")
def _switch_row(thrown: Array, dates: Array, deviations: Array, old: int, new: int) -> int:
    """Return the latest row that starts a date from which `new` stands in for `old`, or else 0.

    "Similar" pitches have the new label, and the speed and movement of the old one.
    """
    old_before = new_before = similar_before = 0
    for row in range(len(thrown)):
        old_before += thrown[row] == old
        new_before += thrown[row] == new
        similar_before += thrown[row] == new and _mean_square(deviations[row]) < NEAR_PITCH
    old_after = n_new = n_similar = 0
    summed_deviations = np.zeros(deviations.shape[1])
    for row in range(len(thrown) - 1, 0, -1):
        if thrown[row] == old:
            old_before, old_after = old_before - 1, old_after + 1
        elif thrown[row] == new:
            new_before, n_new = new_before - 1, n_new + 1
            if _mean_square(deviations[row]) < NEAR_PITCH:
                similar_before, n_similar = similar_before - 1, n_similar + 1
                for measure in range(len(summed_deviations)):
                    summed_deviations[measure] += deviations[row, measure]
        if dates[row] == dates[row - 1] or old_before < FEWEST_OLD:
            continue
        later = (len(thrown) - row) / row  # pitches from this date on, for each one before it
        expected_old, expected_similar = later * old_before, later * similar_before
        extra, distance = (
            n_similar - expected_similar,
            _mean_square(summed_deviations) / n_similar**2,
        )
        if new_before <= MOST_STILL_OLD * old_before:
            clear = extra >= FEWEST_NEW and n_similar >= LEAST_REPLACED * n_new
            clear = clear and distance < NEAR_CENTRE
        else:  # two of his pitches may always have overlapped, and speed alone can't part them
            clear = (
                extra >= max(FEWEST_MERGED, 3 * np.sqrt(expected_similar))
                and deviations.shape[1] > 1
            )
            clear = clear and distance < NEAR_MERGED_CENTRE
        stopped = old_after <= MOST_STILL_OLD * min(extra, expected_old)
        if clear and stopped and extra >= LEAST_REPLACED * expected_old:
            return row
    return 0
