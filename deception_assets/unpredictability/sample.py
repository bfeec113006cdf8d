"""Pitches laid out for fitting: each model trains on one range of rows and is tested on another."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from deception_assets.pitches.vocabulary import CLASSES, FAMILIES

CLASS_NAMES = sorted(CLASSES)  # in the order of their codes
# A model knows a class only by its family, or it would make a rule of the one knuckleballer.
_FAMILIES = {code: number for number, codes in enumerate(FAMILIES.values()) for code in codes}
FAMILY_OF = np.array([_FAMILIES.get(name, _FAMILIES["CH"]) for name in CLASS_NAMES])
FIT_KEY = ["game_date", "pitcher_id"]
N_SIDES, N_COUNTS = 2, 12
WINDOW = ("past", "past_stop", "test", "test_stop")


@dataclass(frozen=True)
class Sample:
    """Pitches, and the many small models ("fits") that are trained and tested on them.

    `fits` has a row for each model. It trains on the rows of `pitches` from `past` up to
    `past_stop` (its history), and is tested on those from `test` up to `test_stop`.
    """

    pitches: pl.DataFrame
    fits: pl.DataFrame
    _arrays: dict[str, np.ndarray] = field(default_factory=dict, init=False, repr=False)

    def where(self, condition: pl.Expr) -> "Sample":
        return Sample(self.pitches, self.fits.filter(condition))

    def array(self, name: str) -> np.ndarray:
        """Return a column of `pitches` as numbers."""
        if name not in self._arrays:
            self._arrays[name] = self.pitches[name].to_physical().to_numpy()
        return self._arrays[name]

    @cached_property
    def classes(self) -> np.ndarray:
        return self.array("pitch_class").astype(np.int8)

    @cached_property
    def windows(self) -> np.ndarray:
        """Return each fit's `WINDOW` columns, with shape (n_fits, 4)."""
        bounds = self.fits.select(WINDOW).cast(pl.Int64)
        return np.array(bounds.to_numpy(), np.int64, order="C").reshape(-1, 4)

    @cached_property
    def test_rows(self) -> tuple[np.ndarray, np.ndarray]:
        """Return each test pitch's row in `pitches` and its row in `fits`, fit by fit."""
        rows, fit, _ = expand(self.windows[:, 2], self.windows[:, 3])
        return rows, fit

    @cached_property
    def counts(self) -> tuple[np.ndarray, np.ndarray]:
        """Count the history's pitches and the test's, each with shape (n_fits, n_classes)."""
        past, test = np.zeros((2, len(self.windows), len(CLASS_NAMES)), np.int64)
        for code in range(len(CLASS_NAMES)):
            before = np.flatnonzero(self.classes == code).searchsorted(self.windows)
            past[:, code], test[:, code] = (before[:, 1::2] - before[:, ::2]).T
        return past, test

    def known_classes(self, model: str) -> np.ndarray:
        """Mark the classes in each fit's history. `reference` adds the test's, as published."""
        past, test = self.counts
        return past + test > 0 if model == "reference" else past > 0

    def prior(self, model: str) -> np.ndarray:
        """Return each history's pitch mix with add-one smoothing, of shape (n_fits, n_classes)."""
        smoothed = self.counts[0] + self.known_classes(model)
        return smoothed / smoothed.sum(axis=1, keepdims=True)

    def with_fit_numbers(self, table: pl.DataFrame) -> pl.DataFrame:
        """Keep a stored table's rows for these fits, in order, and add their `fit` numbers."""
        fits = self.fits.select(FIT_KEY).with_row_index("fit")
        return fits.join(table, on=FIT_KEY, maintain_order="left_right")


def class_columns(values: np.ndarray, prefix: str = "") -> pl.DataFrame:
    """Turn an array of shape (n_rows, n_classes) into a column per class, with NaN as null."""
    return pl.DataFrame(
        pl.Series(prefix + name, values[:, code].astype(np.float32), nan_to_null=True)
        for code, name in enumerate(CLASS_NAMES)
    )


def class_array(table: pl.DataFrame, prefix: str = "") -> np.ndarray:
    return table.select(prefix + name for name in CLASS_NAMES).to_numpy(order="c", writable=True)


def expand(firsts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Concatenate the ranges from `firsts` up to `stops`.

    Return the concatenated indices, the range that each index came from, and the position at which
    each range starts, followed by the total length.
    """
    lengths = stops - firsts
    starts = np.concatenate(([0], lengths.cumsum()))
    owner = np.arange(len(lengths)).repeat(lengths)
    return np.arange(len(owner)) + (firsts - starts[:-1])[owner], owner, starts


def slices(length: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, max(length, 1), size)]
