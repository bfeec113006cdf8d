"""Whether surprise pays, where the answer was planted."""

import numpy as np
import polars as pl
import pytest

from deception_assets.validation.payoff import payoff


def slopes(effect, steering):
    """Surprise adds `effect` runs a nat, and a good day makes a pitch less of one from then on."""
    rng, shape = np.random.default_rng(0), (1500, 16, 8)
    luck = rng.normal(0, 0.1, shape)
    earlier_days = luck.sum(axis=2, keepdims=True).cumsum(axis=1) - luck.sum(axis=2, keepdims=True)
    talent = rng.normal(0, 0.02, (shape[0], 1, 1))
    surprise = rng.normal(1, 0.5, shape) - 10 * talent - steering * earlier_days
    pitcher, day, _ = np.indices(shape).reshape(3, -1)
    pitches = pl.LazyFrame(
        {
            "pitcher_id": pitcher,
            "game_date": day,
            "surp_model": surprise.ravel(),
            "runs_saved": (talent + luck + effect * surprise).ravel(),
        }
    ).with_columns(
        game_pk=pl.int_range(pl.len()), at_bat_number=1, pitch_number=1, game_type=pl.lit("R"),
        pitch_class=0, count=0, stand=0, p_throws=0, surp_matched=1.0, expected_runs_saved=0.0,
        whiff=False, p_pitching=0.1,
    )  # fmt: skip
    figures = payoff(pitches, pitches, pitches, seed=0)
    return {(f.group, f.subject): f.estimate for f in figures if f.measure == "runs_saved"}


def test_a_planted_effect_is_found_and_the_placebos_show_none():
    found = slopes(effect=0.01, steering=0)
    for group in ("centred on other dates", "centred on his season"):
        assert found[group, "surprise"].value == pytest.approx(1, abs=0.15)
        for placebo in ("placebo: shuffled", "placebo: from his last outing"):
            assert found[group, placebo].value == pytest.approx(0, abs=0.15)
    lead = found["surprise less the placebo", "placebo: shuffled"]
    assert 0.7 < lead.low < 1 < lead.high < 1.3


def test_results_that_steer_the_mix_fool_only_the_season_mean_and_its_placebo_tells():
    found = slopes(effect=0, steering=0.3)
    assert found["centred on his season", "surprise"].low > 0.1
    assert found["centred on his season", "placebo: from his last outing"].low > 0.1
    sound = found["centred on other dates", "surprise"]
    assert sound.low < 0 < sound.high
    lead = found["surprise less the placebo", "placebo: from his last outing"]
    assert lead.low < 0 < lead.high
