"""Each pitcher's own multinomial logit: fitted as a table of weights, and read back to predict."""

import numpy as np
import polars as pl

from deception_assets.numerics.threads import in_threads
from deception_assets.settings import Settings
from deception_assets.unpredictability import solver
from deception_assets.unpredictability.design import INTERCEPT, design_matrix
from deception_assets.unpredictability.sample import (
    CLASS_NAMES,
    FIT_KEY,
    Sample,
    class_array,
    class_columns,
    slices,
)

# Under `pooled`, a feature's ridge penalty is `decay` times this. Chosen on 2024.
PENALTIES = {
    INTERCEPT: 3, "stand": 50, "count": 250, "balls": 600, "strikes": 300, "two_strikes": 300,
    "ahead_in_count": 300, "last_pitch_type": 600, "pitch_two_back": 2000, "last_result": 2000,
    "catcher": 2500, "base_state": 3000, "times_through_order": 4500, "is_risp": 9000,
    "last_in_zone": 6000, "high_leverage": 6000, "inning": 10_000, "pitch_of_outing": 6000,
}  # fmt: skip
USUAL_PENALTY = 40_000
# The solver stops once a Newton step would gain less than this. `reference` must match R.
TOLERANCE = {"reference": 2e-5, "pooled": 10.0}
FITS_AT_ONCE = 512
if len(CLASS_NAMES) > solver.LANES:
    raise ImportError(f"The solver holds {solver.LANES} pitch classes. Widen its LANES for more.")


def fit_pitchers(sample: Sample, settings: Settings) -> pl.DataFrame:
    """Fit a ridge multinomial logit on each history, and return a row for each fit and term.

    Each class has a column of weights, which is null if the history lacks the class.
    """
    design = design_matrix(sample.pitches, settings.feature_names)
    reference = settings.model == "reference"
    scale = [1 if reference else PENALTIES.get(f, USUAL_PENALTY) for f in design.features]
    penalties = settings.decay * np.array(scale, np.float64)
    feature_of = np.unique(design.features, return_inverse=True)[1]
    patterns, classes, terms = design.patterns(), sample.classes, pl.Series("term", design.terms)

    def fit(part: slice) -> pl.DataFrame:
        windows = sample.windows[part]
        longest = (windows[:, 1] - windows[:, 0]).max(initial=1)
        seen = np.zeros((len(windows), len(terms)), bool)
        weights = np.full((*seen.shape, solver.LANES), np.nan, np.float32)
        solver.fit_windows(
            design.codes, design.numbers, patterns, classes, windows, feature_of, penalties,
            reference, TOLERANCE[settings.model], *solver.workspace(longest, len(terms)),
            seen, weights,
        )  # fmt: skip
        window, term = seen.nonzero()
        keys = sample.fits.select(FIT_KEY)[part][window].with_columns(terms[term])
        return keys.hstack(class_columns(weights[seen]))

    return pl.concat(in_threads(fit, slices(len(sample.windows), FITS_AT_ONCE)))


def own_probabilities(sample: Sample, models: pl.DataFrame, settings: Settings) -> np.ndarray:
    """Predict with the `models` of `fit_pitchers`, giving shape (n_test_pitches, n_classes).

    A factor's level that the history lacks has a weight of 0.
    """
    design, rows = (
        design_matrix(sample.pitches, settings.feature_names),
        sample.with_fit_numbers(models),
    )
    starts = rows["fit"].to_numpy().searchsorted(np.arange(sample.fits.height + 1))
    terms = rows["term"].cast(pl.Enum(design.terms)).to_physical().to_numpy().astype(np.int32)
    probabilities = np.zeros((len(sample.test_rows[0]), solver.LANES), np.float32)
    _, by_term = solver.workspace(1, len(design.terms))
    solver.predict_windows(
        design.codes, design.numbers, sample.windows, starts, terms, class_array(rows), by_term[0],
        probabilities,
    )  # fmt: skip
    return np.ascontiguousarray(probabilities[:, : len(CLASS_NAMES)])
