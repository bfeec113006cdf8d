"""Pitches laid out for fitting: each model learns from one run of rows and is tested on another."""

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


@dataclass(frozen=True)
class Sample:
    """`fits` has a row per model: its key, and `past`, `past_stop`, `test`, `test_stop` rows."""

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
        bounds = self.fits.select("past", "past_stop", "test", "test_stop").cast(pl.Int64)
        return np.array(bounds.to_numpy(), np.int64, order="C").reshape(-1, 4)

    @cached_property
    def tested(self) -> tuple[np.ndarray, np.ndarray]:
        """For each test pitch, fit by fit: its row in `pitches` and its row in `fits`."""
        rows, fit, _ = expand(self.windows[:, 2], self.windows[:, 3])
        return rows, fit

    @cached_property
    def counts(self) -> tuple[np.ndarray, np.ndarray]:
        """Pitches by fit and class: in the history, and in the test."""
        past, test = np.zeros((2, len(self.windows), len(CLASS_NAMES)), np.int64)
        for code in range(len(CLASS_NAMES)):
            before = np.flatnonzero(self.classes == code).searchsorted(self.windows)
            past[:, code], test[:, code] = (before[:, 1::2] - before[:, ::2]).T
        return past, test

    def known(self, model: str) -> np.ndarray:
        """Each fit's classes. `reference` adds the test's, as the original does."""
        past, test = self.counts
        return past + test > 0 if model == "reference" else past > 0

    def prior(self, model: str) -> np.ndarray:
        smoothed = self.counts[0] + self.known(model)
        return smoothed / smoothed.sum(axis=1, keepdims=True)

    def numbered(self, table: pl.DataFrame) -> pl.DataFrame:
        """The rows of a stored table that belong to these fits, in order, with the fit's number."""
        fits = self.fits.select(FIT_KEY).with_row_index("fit")
        return fits.join(table, on=FIT_KEY, maintain_order="left_right")


def class_columns(values: np.ndarray, prefix: str = "") -> pl.DataFrame:
    """A column for each class, blank where `values` is NaN."""
    return pl.DataFrame(
        pl.Series(prefix + name, values[:, code].astype(np.float32), nan_to_null=True)
        for code, name in enumerate(CLASS_NAMES)
    )


def class_array(table: pl.DataFrame, prefix: str = "") -> np.ndarray:
    return table.select(prefix + name for name in CLASS_NAMES).to_numpy(order="c", writable=True)


def expand(firsts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Join ranges end to end. Return their numbers, the range of each, and where ranges start."""
    lengths = stops - firsts
    starts = np.concatenate(([0], lengths.cumsum()))
    owner = np.arange(len(lengths)).repeat(lengths)
    return np.arange(len(owner)) + (firsts - starts[:-1])[owner], owner, starts


def slices(length: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, max(length, 1), size)]
