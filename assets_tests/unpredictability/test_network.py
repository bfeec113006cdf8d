"""The network behind the league model."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from assets_tests.unpredictability.conftest import prepare
from deception_assets.errors import DeceptionError
from deception_assets.numerics.network import Design
from deception_assets.settings import Settings
from deception_assets.unpredictability import league as league_model
from deception_assets.unpredictability.histories import evaluated_sample
from deception_assets.unpredictability.network import ChoiceNetwork, Choices, softmax
from deception_assets.unpredictability.scoring import fit_and_score, fit_league


def test_it_learns_a_planted_logit_and_finds_its_features_by_name():
    random = np.random.default_rng(0)
    signal, noise = random.uniform(-1, 1, (2, 20_000, 3))
    truth = np.exp(1.5 * signal) / np.exp(1.5 * signal).sum(axis=1, keepdims=True)
    thrown = (truth.cumsum(axis=1) < random.random((20_000, 1))).sum(axis=1)
    choices, flat = Choices.of({"signal": signal, "noise": noise}, 3, thrown), np.zeros(60_000, "f")
    design = Design((8, 4), epochs=8, batch=256, rate=0.01, decay=0.1)
    fitted = ChoiceNetwork.fit(choices, flat, np.arange(20_000), design, seed=0)

    loaded = ChoiceNetwork.from_table(fitted.to_table().reverse())
    reordered = Choices.of({"more": noise, "noise": noise, "signal": signal}, 3, thrown)
    found = softmax(loaded.predict(reordered, flat), choices.starts)
    assert np.abs(found - truth.ravel()).mean() < 0.015
    with pytest.raises(DeceptionError, match="missing: signal"):
        loaded.predict(replace(choices, names=["other", "noise"]), flat)


def test_inputs_that_the_training_data_lacked_are_ignored(april, monkeypatch):
    monkeypatch.setattr(league_model, "MIN_PITCHES", 500)
    settings = Settings(feature_names=["count", "stand"])
    lacking = ["on_1b", "on_2b", "on_3b", "bat_score", "fld_score", "home_score", "away_score"]
    thin = april.with_columns(pl.when(False).then(pl.col(lacking)))
    features, outings = prepare(thin, settings)
    fitted = fit_league(features, outings.lazy(), settings)
    without, with_them = (
        fit_and_score(evaluated_sample(rows, outings.lazy(), "pooled"), fitted, settings)
        for rows in (features, prepare(april, settings)[0])
    )
    assert "score_diff" not in fitted.folds[0].layer.feature_names
    assert without["surp_model"].equals(with_them["surp_model"])
