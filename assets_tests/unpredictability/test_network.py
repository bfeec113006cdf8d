"""The network behind the league model."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from assets_tests.unpredictability.conftest import prepare
from deception_assets.errors import DeceptionError
from deception_assets.settings import Settings
from deception_assets.unpredictability import league as league_model
from deception_assets.unpredictability.histories import evaluated_sample
from deception_assets.unpredictability.network import ChoiceNetwork, Choices, softmax
from deception_assets.unpredictability.scoring import fit_and_score, fit_league


def test_the_gradient_matches_finite_differences():
    random = np.random.default_rng(0)
    features, logits = random.integers(-60, 60, (9, 5)).astype(np.int8), random.normal(size=9)
    starts, thrown = np.array([0, 2, 5, 9]), np.array([1, 0, 3])
    parameters, direction = random.normal(0, 0.3, (2, 6 * 4 + 5 * 3 + 4))

    def layers(flat):
        parts = zip(np.split(flat, [24, 39]), (4, 3, 1), strict=True)
        return [(m[:-1], m[-1]) for m in (part.reshape(-1, units) for part, units in parts)]

    def loss(flat):
        (w1, b1), (w2, b2), (w3, _) = layers(flat)
        adjusted = logits + (((features / 32) @ w1 + b1).clip(0) @ w2 + b2).clip(0) @ w3[:, 0]
        runs = zip(np.split(adjusted, starts[1:-1]), thrown, strict=True)
        return np.mean([np.log(np.exp(run).sum()) - run[answer] for run, answer in runs])

    slope = (loss(parameters + 1e-7 * direction) - loss(parameters - 1e-7 * direction)) / 2e-7
    network = ChoiceNetwork(list("abcde"), layers(parameters))
    assert network.gradient(features, logits, starts, thrown) @ direction == pytest.approx(
        slope, rel=1e-4
    )


def test_it_learns_a_planted_logit_and_finds_its_features_by_name():
    random = np.random.default_rng(0)
    signal, noise = random.uniform(-1, 1, (2, 20_000, 3))
    truth = np.exp(1.5 * signal) / np.exp(1.5 * signal).sum(axis=1, keepdims=True)
    thrown = (truth.cumsum(axis=1) < random.random((20_000, 1))).sum(axis=1)
    choices, flat = Choices.of({"signal": signal, "noise": noise}, 3, thrown), np.zeros(60_000, "f")
    fitted = ChoiceNetwork.fit(choices, flat, np.arange(20_000), choices.names, (8,), 8, seed=0)

    loaded = ChoiceNetwork.from_table(fitted.to_table().reverse())
    reordered = Choices.of({"more": noise, "noise": noise, "signal": signal}, 3, thrown)
    found = softmax(loaded.predict(reordered, flat), choices.starts)
    assert np.abs(found - truth.ravel()).mean() < 0.015
    with pytest.raises(DeceptionError, match="missing: signal"):
        loaded.predict(replace(choices, names=["other", "noise"]), flat)


def test_an_average_of_networks_gives_the_mean_of_their_adjustments():
    random = np.random.default_rng(0)
    choices = Choices.of({name: random.normal(size=(50, 2)) for name in "ab"}, 2, np.zeros(50))
    shapes = ((2, 5), (5, 3), (3, 1))
    networks = [
        ChoiceNetwork("ab", [(random.normal(size=s), np.full(s[1], 0.1)) for s in shapes])
        for _ in range(3)
    ]
    each = [network.predict(choices, np.zeros(100)) for network in networks]
    together = ChoiceNetwork.average(networks).predict(choices, np.zeros(100))
    assert together == pytest.approx(np.mean(each, axis=0), abs=1e-3)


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
