"""No guess sees its own pitch, or any later one."""

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from assets_tests.unpredictability.conftest import prepare, score, stored
from deception_assets.settings import Settings
from deception_assets.unpredictability import league as league_layer
from deception_assets.unpredictability.histories import evaluated_sample
from deception_assets.unpredictability.scoring import fit_and_score, fit_league

KEY = ["game_date", "game_pk", "at_bat_number", "pitch_number"]
GUESS = pl.col("^(p|base)_[A-Z]+$")


def scramble(pitches, where, seed, types=True):
    """Shuffle how the chosen pitches were thrown and what came of them."""
    names = ["release_speed", "pfx_x", "pfx_z", "plate_x", "plate_z", "zone", "description"]
    names += ["pitch_type"] * types
    return pitches.with_columns(
        pl.when(where).then(pl.col(name).shuffle(seed).over("pitcher")).otherwise(name).alias(name)
        for name in names
    )


@settings(max_examples=6, derandomize=True, deadline=None, database=None)
@given(share=st.floats(0.6, 0.99), seed=st.integers(0, 99))
def test_a_pitch_and_those_after_it_never_change_its_probabilities(april, layer, share, seed):
    assert len(layer.folds) == 2
    pitches = april.sort(KEY).with_row_index()
    before = score(pitches, Settings(), layer).join(pitches.select(*KEY, "index"), on=KEY)
    cut = int(before["index"].quantile(share))
    after = score(scramble(pitches, pl.col("index") >= cut, seed), Settings(), layer)
    before = before.filter(pl.col("index") <= cut).sort(KEY)
    after = after.join(before, on=KEY, how="semi").sort(KEY)
    assert_frame_equal(before.select(GUESS), after.select(GUESS), check_exact=True)
    sums = after.select(pl.sum_horizontal(pl.col("^p_.*$"))).to_series()
    assert sums.to_numpy() == pytest.approx(1, abs=1e-5)


def test_reference_sees_no_later_date_and_no_speed_location_or_result(april):
    reference, day = Settings(model="reference"), april["game_date"].unique().sort()[-4]
    changed = scramble(april, pl.lit(True), 1, types=False)
    changed = scramble(changed, pl.col("game_date") > day, 2)
    before, after = (
        score(p, reference).filter(pl.col("game_date") <= day) for p in (april, changed)
    )
    assert_frame_equal(before, after, check_exact=True)


def test_shuffled_pitch_types_cannot_be_guessed(league):
    shuffled = league[2024].pitches.with_columns(pl.col("pitch_type").shuffle(0).over("pitcher"))
    features, outings = prepare(shuffled, Settings())
    layer = fit_league(features, outings.lazy(), Settings())
    scores = fit_and_score(evaluated_sample(features, outings.lazy(), "pooled"), layer, Settings())
    assert len(layer.folds) == 2
    assert (
        min(scores["surp_model"].mean(), scores["surp_base"].mean()) >= scores["surp_prior"].mean()
    )


def test_no_network_scores_a_pitcher_that_it_learnt_from(april, monkeypatch):
    monkeypatch.setattr(league_layer, "MIN_PITCHES", 500)

    def layer_of(pitches):
        features, outings = prepare(pitches, Settings())
        return fit_league(features, outings.lazy(), Settings())

    him = april["pitcher"].min()
    # Swaps within a day, batter and side leave what other pitchers know of the batters alone.
    swapped = pl.col("pitch_type").reverse().over("pitcher", "game_date", "batter")
    changed = april.with_columns(pl.when(pitcher=him).then(swapped).otherwise("pitch_type"))
    scores = [score(april, Settings(), layer) for layer in (layer_of(april), layer_of(changed))]
    assert_frame_equal(*(s.filter(pitcher_id=him) for s in scores), check_exact=True)
    assert not scores[0].equals(scores[1])


def test_too_little_data_gives_no_layer(april):
    features, outings = prepare(april.head(3000), Settings())
    assert not fit_league(features, outings.lazy(), Settings()).folds


def test_the_matched_baseline_is_blind_to_the_situation(april, layer):
    blind = ["outs_when_up", "on_1b", "on_2b", "bat_score", "batter", "description", "plate_z"]
    features, outings = prepare(april, Settings())
    others, _ = prepare(
        april.with_columns(pl.col(blind).shuffle(0).over("pitcher")), Settings(), whole=True
    )
    usual, scrambled = (
        fit_and_score(evaluated_sample(rows, outings.lazy(), "pooled"), layer, Settings())
        for rows in (features, others)
    )
    assert usual["surp_base"].equals(scrambled["surp_base"])
    assert not usual["surp_model"].equals(scrambled["surp_model"])


def test_the_matched_baseline_gains_nothing_from_a_planted_habit(built_folder, league):
    scores = stored(built_folder, "pitch_scores", 2024).join(league[2024].truth, on="pitcher_id")
    means = scores.filter(habit="follows").select(pl.col("^surp_.*$").mean()).row(0, named=True)
    assert means["surp_base"] == pytest.approx(means["surp_adaptive"], abs=0.02)
    assert means["surp_model"] < means["surp_base"] - 0.1


def test_a_date_scored_alone_gets_the_scores_that_it_gets_with_the_season(league, layer):
    features, outings = prepare(league[2024].pitches, Settings())

    def scores(days):
        sample = evaluated_sample(features, days.lazy(), "pooled")
        return fit_and_score(sample, layer, Settings())

    season = scores(outings)
    for day in outings["game_date"].unique().sort().tail(4):
        alone = scores(outings.filter(game_date=day))
        assert_frame_equal(alone, season.filter(game_date=day), check_exact=True)
