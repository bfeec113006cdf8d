"""Each pitcher's own multinomial logit: fitted as a table of weights, and read back to predict."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from deception_assets.settings import Settings
from deception_assets.unpredictability import solver
from deception_assets.unpredictability.design import INTERCEPT, Design, design
from deception_assets.unpredictability.sample import (
    FIT_KEY,
    Sample,
    class_array,
    class_columns,
    in_threads,
    slices,
)

# Under `pooled`, a feature's ridge penalty is `decay` times this. Chosen on 2024.
PENALTIES = {
    INTERCEPT: 1, "count": 250, "stand": 100, "last_pitch_type": 600, "balls": 600, "strikes": 300,
    "two_strikes": 300, "ahead_in_count": 300, "pitch_two_back": 2000, "last_result": 2000,
    "catcher": 2500, "times_through_order": 1500, "base_state": 3000, "is_risp": 3000,
}  # fmt: skip
USUAL_PENALTY = 6000
# The solver stops once a Newton step would gain less than this. `reference` must match R.
TOLERANCE = {"reference": 1e-4, "pooled": 0.05}
FITS_AT_ONCE = 512


def fit_pitchers(sample: Sample, settings: Settings) -> pl.DataFrame:
    """A row for each fit and term, with a column of weights for each class in the history."""
    plan = design(sample.pitches, settings.feature_names)
    reference = settings.model == "reference"
    scale = [1 if reference else PENALTIES.get(f, USUAL_PENALTY) for f in plan.features]
    penalties = settings.decay * np.array(scale, np.float64)
    feature_of = np.unique(plan.features, return_inverse=True)[1]
    patterns, classes, terms = plan.patterns(), sample.classes, pl.Series("term", plan.terms)

    def fit(part: slice) -> pl.DataFrame:
        windows = sample.windows[part]
        longest = (windows[:, 1] - windows[:, 0]).max(initial=1)
        seen = np.zeros((len(windows), len(terms)), bool)
        weights = np.full((*seen.shape, solver.LANES), np.nan, np.float32)
        solver.fit_windows(
            plan.codes, plan.numbers, patterns, classes, windows, feature_of, penalties,
            reference, TOLERANCE[settings.model], *solver.workspace(longest, len(terms)),
            seen, weights,
        )  # fmt: skip
        window, term = seen.nonzero()
        keys = sample.fits.select(FIT_KEY)[part][window].with_columns(terms[term])
        return keys.hstack(class_columns(weights[seen]))

    return pl.concat(in_threads(fit, slices(len(sample.windows), FITS_AT_ONCE)))


@dataclass(frozen=True)
class Logits:
    """Stored weights, lined up with a sample's rows."""

    design: Design
    starts: np.ndarray  # by fit, its first row of `terms` and `weights`
    terms: np.ndarray
    weights: np.ndarray

    @classmethod
    def load(cls, sample: Sample, models: pl.DataFrame, settings: Settings) -> "Logits":
        plan = design(sample.pitches, settings.feature_names)
        rows = sample.numbered(models)
        starts = rows["fit"].to_numpy().searchsorted(np.arange(sample.fits.height + 1))
        terms = rows["term"].cast(pl.Enum(plan.terms)).to_physical().to_numpy().astype(np.int32)
        return cls(plan, starts, terms, class_array(rows))

    def chances(self, ranges: np.ndarray, fits: slice = slice(0, None)) -> np.ndarray:
        """Probabilities by class for each fit's range of rows. A level never seen weighs nothing."""
        ranges = np.ascontiguousarray(ranges[fits])
        chances = np.zeros(((ranges[:, 1] - ranges[:, 0]).sum(), solver.LANES), np.float32)
        _, by_term = solver.workspace(1, len(self.design.terms))
        solver.predict_ranges(
            self.design.codes, self.design.numbers, ranges, self.starts[fits.start :],
            self.terms, self.weights, by_term[0], chances,
        )  # fmt: skip
        return chances[:, : self.weights.shape[1]]
