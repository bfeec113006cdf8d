"""The solver against scikit-learn and SciPy, on designs built here without the package."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.linear_model import LogisticRegression

from assets_tests.unpredictability.conftest import prepare
from deception_assets.settings import Settings
from deception_assets.unpredictability import pitcher_logit
from deception_assets.unpredictability.histories import evaluated_sample
from deception_assets.unpredictability.pitcher_logit import fit_pitchers, own_probabilities
from deception_assets.unpredictability.sample import CLASS_NAMES, Sample


def one_outing(april, settings, which):
    features, outings = prepare(april, settings)
    sample = evaluated_sample(features, outings.lazy(), settings.model)
    sample = Sample(sample.pitches, sample.fits[which * 13 % sample.fits.height])
    past, stop, test, end = sample.windows[0]
    rows = sample.pitches.with_columns(pl.col(pl.Enum).cast(pl.String)).to_pandas()
    return sample, rows[past:stop], rows[test:end]


@pytest.mark.parametrize("which", range(4))
def test_reference_matches_scipy(april, which):
    settings = Settings(model="reference")
    sample, past, today = one_outing(april, settings, which)
    names, classes = list(settings.feature_names), sorted(set(past.pitch_class))
    x = pd.get_dummies(past[names].astype(str), drop_first=True).assign(one=1).astype(float)
    new = pd.get_dummies(today[names].astype(str)).assign(one=1).reindex(columns=x.columns)
    y = pd.get_dummies(past.pitch_class).to_numpy(float)

    def full(flat):
        return np.c_[np.zeros(x.shape[1]), flat.reshape(x.shape[1], -1)]

    def loss(flat):
        logs = log_softmax(x.to_numpy() @ full(flat), axis=1)
        slope = (x.to_numpy().T @ (np.exp(logs) - y))[:, 1:].ravel()
        return -(y * logs).sum() + 0.01 * flat @ flat, slope + 0.02 * flat

    start = np.zeros(x.shape[1] * (len(classes) - 1))
    best = minimize(loss, start, jac=True, method="L-BFGS-B", tol=1e-14).x
    expected = softmax(new.astype(float).fillna(0).to_numpy() @ full(best), axis=1)
    ours = own_probabilities(sample, fit_pitchers(sample, settings), settings)
    assert ours[:, [CLASS_NAMES.index(c) for c in classes]] == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize("tolerance", [1e-5, pitcher_logit.TOLERANCE["pooled"]])
def test_pooled_matches_scikit_learn(april, monkeypatch, tolerance):
    monkeypatch.setitem(pitcher_logit.TOLERANCE, "pooled", tolerance)
    settings = Settings(feature_names=("count", "stand", "last_pitch_type", "inning"))
    sample, past, today = one_outing(april, settings, 2)

    def matrix(rows):
        x = pd.get_dummies(rows[["count", "stand", "last_pitch_type"]], prefix_sep="=")
        x = x.assign(**{"inning": (rows.inning - 5) / 3, "(intercept)": 1}).astype(float)
        # Shrinking a column by √penalty gives it its own penalty under one common C.
        return x / [(0.01 * pitcher_logit.PENALTIES[c.split("=")[0]]) ** 0.5 for c in x]

    x = matrix(past)
    peer = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-10, max_iter=5000)
    expected = peer.fit(x, past.pitch_class).predict_proba(
        matrix(today).reindex(columns=x.columns, fill_value=0)
    )
    ours = own_probabilities(sample, fit_pitchers(sample, settings), settings)
    found = ours[:, [CLASS_NAMES.index(c) for c in peer.classes_]]
    assert found == pytest.approx(expected, abs=1e-3 if tolerance < 1 else 0.02)


@pytest.mark.parametrize("model", ["reference", "pooled"])
def test_a_fit_does_not_depend_on_the_others_or_their_order(april, monkeypatch, model):
    settings = Settings(model=model)
    features, outings = prepare(april, settings)
    whole = fit_pitchers(evaluated_sample(features, outings.lazy(), model), settings)
    some = outings.filter(pl.col("pitcher_id") % 3 == 0)
    sample = evaluated_sample(features, some.lazy(), model)
    monkeypatch.setattr(pitcher_logit, "FITS_AT_ONCE", 7)
    again = fit_pitchers(Sample(sample.pitches, sample.fits.reverse()), settings)
    expected = whole.filter(pl.col("pitcher_id") % 3 == 0)
    assert_frame_equal(again, expected, check_row_order=False, check_exact=True)
