"""Follow a pitch that was given a new label, so that a label is not mistaken for a choice.

A class was renamed if, from some date of the history on, he all but stopped throwing it and pitches
with its speed and movement turned up under another label instead. Only the history is looked at.
"""

import numpy as np
import polars as pl
from numba import njit

from deception_assets.pitches.vocabulary import FAMILIES
from deception_assets.unpredictability.sample import CLASS_NAMES, Sample, expand

Array = np.ndarray

# How much each measure varies among one pitcher's pitches of one type, in mph and feet.
USUAL_SPREAD = {"speed": 1.5, "horizontal_break": 0.25, "vertical_break": 0.25}
# Distances are mean squares, in usual spreads, from the centre of the old label's pitches.
NEAR_PITCH, NEAR_CENTRE = 2.0, 0.6  # for one pitch to look the same, and for their mean to
FEWEST_OLD, FEWEST_NEW = 3, 2  # pitches under each label
FEWEST_MERGED = 10  # pitches, if he threw the new label all along and only its use grew
LEAST_REPLACED = 0.4  # the share of the old label's expected pitches that the new one must supply
MOST_STRAYS = 0.25  # pitches that keep the old label, for each that took the new one
# Speed alone can't tell a slider from a changeup, so without movement the labels must be related.
RELATED = (*FAMILIES.values(), (*FAMILIES["slider"], *FAMILIES["curve"]), ("FC", "SL"))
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
    bounds = dict(zip(("past", "past_stop", "test", "test_stop"), windows.T, strict=True))
    return Sample(
        pl.concat([sample.pitches, copies]), sample.fits.with_columns(**bounds, renamed=notes)
    )


def find_renames(sample: Sample) -> np.ndarray:
    """Return the class that each class goes by, with shape (n_fits, n_classes)."""
    tracking = sample.pitches.select(pl.col(name) / size for name, size in USUAL_SPREAD.items())
    shapes = tracking.cast(pl.Float32).to_numpy(order="c", writable=True)
    related = np.array(
        [[any({a, b} <= set(group) for group in RELATED) for b in CLASS_NAMES] for a in CLASS_NAMES]
    )
    return _new_classes(sample.windows, sample.classes, sample.array("game_date"), shapes, related)


def _relabelled(labels: pl.Series, new_classes: np.ndarray, fit: np.ndarray) -> pl.Series:
    old = labels.cast(pl.String).cast(pl.Enum(CLASS_NAMES), strict=False).to_physical()
    new = pl.Series(labels.name, CLASS_NAMES, labels.dtype)[new_classes[fit, old.fill_null(0)]]
    return new.zip_with(old.is_not_null(), labels)


@njit(cache=True, nogil=True, error_model="numpy")
def _new_classes(
    windows: Array, classes: Array, dates: Array, shapes: Array, related: Array
) -> Array:
    """Try every pair of classes in each history. Of two renames that clash, the later stands."""
    n_classes = len(related)
    new_classes = np.empty((len(windows), n_classes), np.int8)
    for fit in range(len(windows)):
        history = slice(windows[fit, 0], windows[fit, 1])
        thrown, days = classes[history], dates[history]
        counts = np.bincount(thrown, minlength=n_classes)
        since = np.zeros((n_classes, n_classes), np.int64)
        for old in np.flatnonzero(counts >= FEWEST_OLD):
            if not _still_thrown(thrown == old, days):
                gaps = _gaps(shapes[history], thrown == old)
                for new in np.flatnonzero(counts >= FEWEST_NEW):
                    if new != old and (gaps.shape[1] > 1 or (gaps.size and related[old, new])):
                        since[old, new] = _handover(thrown == old, thrown == new, days, gaps)
        new_classes[fit] = np.arange(n_classes)
        while since.any():
            old, new = divmod(since.argmax(), n_classes)
            new_classes[fit, old] = new
            since[old, :] = since[new, :] = since[:, old] = 0
    return new_classes


@njit(cache=True, error_model="numpy")
def _still_thrown(old: Array, dates: Array) -> bool:
    """Tell whether a label came up more than once on the last date, at half its rate or more."""
    latest = old[np.searchsorted(dates, dates[-1]) :]
    return latest.sum() > 1 and latest.mean() >= old.mean() / 2


@njit(cache=True, error_model="numpy")
def _gaps(shapes: Array, old: Array) -> Array:
    """Return each pitch less the centre of the `old` ones, in the measures that those have."""
    centre = np.array([np.nanmean(values[old]) for values in shapes.T])
    return (shapes - centre)[:, ~np.isnan(centre)]


@njit(cache=True, error_model="numpy")
def _handover(old: Array, new: Array, dates: Array, gaps: Array) -> int:
    """Return the latest row that starts a date from which `new` stands in for `old`, or else 0."""
    heirs = new & ((gaps**2).sum(axis=1) < NEAR_PITCH * gaps.shape[1])
    old_so_far, new_so_far, heirs_so_far = old.cumsum(), new.cumsum(), heirs.cumsum()
    for last in range(len(old) - 2, -1, -1):
        if dates[last] == dates[last + 1] or old_so_far[last] < FEWEST_OLD:
            continue
        later = (len(old) - last - 1) / (last + 1)  # pitches after the date, for each before it
        expected_old, usual_heirs = later * old_so_far[last], later * heirs_so_far[last]
        n_heirs, n_new = heirs_so_far[-1] - heirs_so_far[last], new_so_far[-1] - new_so_far[last]
        extra = n_heirs - usual_heirs
        if new_so_far[last] <= MOST_STRAYS * old_so_far[last]:
            clear = extra >= FEWEST_NEW and n_heirs >= LEAST_REPLACED * n_new
        else:  # two of his pitches may always have overlapped, and speed can't part them
            clear = extra >= max(FEWEST_MERGED, 3 * usual_heirs**0.5) and gaps.shape[1] > 1
        stopped = old_so_far[-1] - old_so_far[last] <= MOST_STRAYS * min(extra, expected_old)
        if clear and stopped and extra >= LEAST_REPLACED * expected_old:
            centre = gaps[last + 1 :][heirs[last + 1 :]].sum(axis=0) / n_heirs
            if (centre**2).mean() < NEAR_CENTRE:
                return last + 1
    return 0
