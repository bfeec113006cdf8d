"""Outings, seasons and their scales."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from scipy.stats import tmean, tstd

from assets_tests.unpredictability.conftest import stored
from deception_assets.catalog import score_checks
from deception_assets.unpredictability import pooling
from deception_assets.unpredictability.scales import Scales, pitcher_seasons


def planted(pitchers, outings=20, noise=0.05):
    """Outings of 25 pitches. A true ratio is the expected one plus what the model missed."""
    random = np.random.default_rng(0)
    expected = random.normal(0.95, 0.008, pitchers)
    truth = expected + random.normal(0, 0.01, pitchers)
    # An outing is noisier the further the model strays from the baseline.
    spread = noise * np.sqrt((1 - expected.repeat(outings)) / 0.05)
    ratio = random.normal(truth.repeat(outings), spread)
    rows = pl.DataFrame(
        {
            "pitcher_id": np.arange(pitchers).repeat(outings),
            "game_date": [date(2024, 4, 1) + timedelta(n) for n in range(outings)] * pitchers,
            "mean_surp_model": ratio,
            "expected_surp_model": expected.repeat(outings),
            "normed_surprise": ratio / 2,
        }
    ).with_columns(
        game_type=pl.lit("R"), role=pl.lit("reliever"), status=pl.lit("evaluated"),
        mean_surp_base=1.0, expected_surp_base=1.0, n_pitches_test=25, n_pitches=25,
        batter_record=0.9, bases_known=1.0, n_new_pitches=0, n_classes=4, arsenal_size=4.0,
        n_history=500,
    )  # fmt: skip
    return truth, rows.with_columns(**pooling.comparisons())


@pytest.mark.parametrize("model", ["pooled", "reference"])
def test_intervals_cover_a_planted_truth_and_reliability_is_its_share_of_variance(model):
    truth, outings = planted(2000)
    fitted = Scales.from_table(Scales.fit(outings, model).to_table())
    seasons = pitcher_seasons(outings, fitted)
    scale = fitted.scales["season", "unpredictability_ratio"]
    true_plus = pl.Series(100 + 10 * (truth - scale.mean) / scale.sd)
    covered = true_plus.is_between(seasons["deception_plus_low"], seasons["deception_plus_high"])
    assert covered.mean() == pytest.approx(0.95, abs=0.015)
    explained = np.corrcoef(truth, seasons["deception_plus"])[0, 1] ** 2
    assert seasons["deception_plus_reliability"].mean() == pytest.approx(explained, abs=0.03)


def test_a_season_is_the_textbook_posterior_mean_and_its_ratio_stays_raw():
    _, outings = planted(4000)
    seasons = pitcher_seasons(outings, Scales.fit(outings, "pooled"))
    raw = outings["mean_surp_model"].to_numpy().reshape(-1, 20).mean(axis=1)
    expected = outings["expected_surp_model"].to_numpy()[::20]
    weight = 0.01**2 / (0.01**2 + 0.05 * (1 - expected) / 20)
    assert seasons["unpredictability_ratio"].to_numpy() == pytest.approx(raw)
    assert seasons["estimated_ratio"].to_numpy() == pytest.approx(
        expected + weight * (raw - expected), abs=0.002
    )


def test_a_start_is_no_habit_but_a_true_gap_between_the_roles_stays():
    truth, outings = planted(1500)
    # A third only start, a third never do, and a third do both. Any start costs 0.02.
    kind, turn = pl.col("pitcher_id") % 3, pl.int_range(pl.len()) % 2
    starts = (kind == 0) | ((kind == 1) & (turn == 0))
    outings = outings.with_columns(
        pl.col("mean_surp_model", "expected_surp_model") - 0.02 * starts - 0.005 * (kind == 0),
        role=pl.when(starts).then(pl.lit("starter")).otherwise("role"),
    ).with_columns(**pooling.comparisons())
    estimates = pitcher_seasons(outings, Scales.fit(outings, "pooled"))["estimated_ratio"]
    starters, both, relievers = ((estimates - truth).gather_every(3, k).mean() for k in range(3))
    assert starters - relievers == pytest.approx(-0.005, abs=0.001)
    assert both - relievers == pytest.approx(0, abs=0.001)


def test_a_file_without_runners_is_no_credit_to_its_pitchers():
    _, outings = planted(300)
    scales = Scales.fit(outings, "pooled", {"bases_known": 0.005})
    blind = outings.with_columns(
        pl.col("mean_surp_model", "expected_surp_model") + 0.005, bases_known=0.0
    ).with_columns(**pooling.comparisons())
    told, untold = (pitcher_seasons(rows, scales)["deception_plus"] for rows in (outings, blind))
    assert untold.mean() == pytest.approx(told.mean(), abs=0.2)


def test_scales_that_the_last_release_saved_still_score():
    """The numbers are its shipped scales, and the scores that it gave these rows with them."""
    prior = {
        "dispersion": 1.929869, "intercept": -0.320773, "slope": 1.334655,
        "residual_variance": 4.6564e-05, "expected_mean": 0.96134, "expected_variance": 4.6613e-05,
        "expected_noise": 0.003407, "usual_record": 0.873676, "record_worth": 0.004217,
    }  # fmt: skip
    ratio = {"metric": "unpredictability_ratio", "noise": 0.073076, "true_variance": 0.000121}
    surprise = {"metric": "normed_surprise", "noise": 0.473254, "true_variance": 0.005842}
    saved = pl.DataFrame(
        [
            {"unit": "season", "mean": 0.962159, "sd": 0.009417} | ratio | prior,
            {"unit": "season", "mean": 0.775632, "sd": 0.080756} | surprise,
        ]
    ).with_columns(n=585, n_pitchers=585)
    rows = pl.DataFrame(
        {
            "unpredictability_ratio": [0.93, 0.96],
            "expected_ratio": [0.94, 0.96],
            "normed_surprise": [0.7, 0.8],
            "n_pitches_test": [2500, 900],
        }
    ).with_columns(
        batter_record=0.8, mean_surp_base=1.2, expected_surp_base=1.2,
        expected_surp_model=1.2 * pl.col("expected_ratio"),
    )  # fmt: skip
    scored = Scales.from_table(saved).predict(rows, "season")
    assert scored["surprise_plus"].to_list() == pytest.approx([90.63, 103.02], abs=0.01)
    # The shrinkage has since allowed for the noise that the two ratios share.
    assert scored["deception_plus"].to_list() == pytest.approx([67.66, 97.73], abs=0.5)


def test_trust_is_true_of_one_outing_when_the_expected_ratio_is_noisy_too():
    truth, outings = planted(3000)
    luck = np.random.default_rng(1).normal(0, 0.015, outings.height)
    outings = outings.with_columns(pl.col("mean_surp_model", "expected_surp_model") + luck)
    outings = outings.with_columns(
        **pooling.comparisons(), normed_surprise=pl.col("mean_surp_model") / 2
    )
    first = pitcher_seasons(outings.gather_every(20), Scales.fit(outings, "pooled"))
    for score in ("deception_plus", "surprise_plus"):
        explained = np.corrcoef(truth, first[score])[0, 1] ** 2
        assert first[f"{score}_reliability"].mean() == pytest.approx(explained, abs=0.03)
        assert first[score].std() < 6


def test_an_outings_interval_covers_his_usual_score():
    truth, outings = planted(500)
    scales = Scales.fit(outings, "pooled")
    scored, scale = scales.score_outings(outings), scales.scales["outing", "normed_surprise"]
    usual = pl.Series(100 + 10 * (truth.repeat(20) / 2 - scale.mean) / scale.sd)
    covered = usual.is_between(scored["surprise_plus_low"], scored["surprise_plus_high"])
    assert covered.mean() == pytest.approx(0.95, abs=0.015)


def test_one_wild_outing_does_not_top_the_board_under_pooled():
    _, outings = planted(300)
    wild = outings.head(1).with_columns(pitcher_id=pl.lit(-1, pl.Int64), mean_surp_model=1.05)
    everyone = pl.concat([wild.with_columns(**pooling.comparisons()), outings])
    shrunk, raw = (
        pitcher_seasons(everyone, Scales.fit(outings, model))["deception_plus"]
        for model in ("pooled", "reference")
    )
    assert shrunk[0] < 110 < 150 < raw[0]


def test_reference_trims_a_percent_from_each_end():
    _, outings = planted(100)
    values = outings["unpredictability_ratio"].to_numpy()
    limits = tuple(np.percentile(values, [1, 99]))
    scale = Scales.fit(outings, "reference").scales["outing", "unpredictability_ratio"]
    assert (scale.mean, scale.sd) == pytest.approx((tmean(values, limits), tstd(values, limits)))


def test_under_thirty_pitchers_there_is_no_scale_and_the_output_says_why():
    _, outings = planted(29)
    seasons = pitcher_seasons(outings, Scales.fit(outings, "pooled"))
    assert seasons["deception_plus"].null_count() == 29
    assert seasons["mean_surp_model"].null_count() == 0
    assert "takes 30 pitchers" in seasons["note"][0]


def test_a_season_pools_its_pitches_on_the_calibration_seasons_scale(built_folder):
    by_pitcher = stored(built_folder, "pitch_scores", 2025).group_by("pitcher_id")
    ratios = by_pitcher.agg(pl.sum("surp_model") / pl.sum("surp_base")).sort("pitcher_id")
    found = stored(built_folder, "pitcher_seasons", 2025).filter(status="evaluated")
    assert found["unpredictability_ratio"].to_list() == pytest.approx(ratios[:, 1].to_list())

    params = stored(built_folder, "standardization_params", 2025)
    scale = params.filter(unit="season", metric="unpredictability_ratio").row(0, named=True)
    # 2024 was scored while it was unfinished, by a model that had seen less of it.
    basis = stored(built_folder, "pitcher_seasons", 2024).filter(pl.col("n_pitches_test") >= 200)
    assert scale["mean"] == pytest.approx(basis["estimated_ratio"].mean(), abs=0.003)
    assert scale["sd"] == pytest.approx(basis["estimated_ratio"].std(), rel=0.05)
    expected = 100 + 10 * (found["estimated_ratio"] - scale["mean"]) / scale["sd"]
    assert found["deception_plus"].to_list() == pytest.approx(expected.to_list(), abs=1e-4)
    assert not found["provisional"].any()


def test_a_trend_ends_at_the_seasons_score(built_folder):
    outings = stored(built_folder, "scored_appearances", 2025).filter(status="evaluated")
    last = outings.unique("pitcher_id", keep="last").sort("pitcher_id")
    seasons = stored(built_folder, "pitcher_seasons", 2025).filter(status="evaluated")
    for score in ("deception_plus", "surprise_plus"):
        assert last[f"{score}_to_date"].to_numpy() == pytest.approx(seasons[score], abs=1e-4)


def test_planted_habits_score_low(built_folder, league):
    seasons = stored(built_folder, "pitcher_seasons", 2024).join(
        league[2024].truth, on="pitcher_id"
    )
    free = seasons.filter(habit="none")["deception_plus"]
    assert seasons.filter(habit="follows")["deception_plus"].max() < free.min()
    assert seasons.filter(pl.col("habit") != "none")["deception_plus"].mean() < free.mean() - 10


def test_history_reaches_into_the_season_before(built_folder):
    opening_day = stored(built_folder, "scored_appearances", 2025).filter(
        game_date=date(2025, 3, 28)
    )
    assert opening_day.filter(status="evaluated")["last_season_share"].unique().to_list() == [1]


@pytest.mark.parametrize(("reliability", "warned"), [(0.4, False), (0.9, True)])
def test_scores_that_are_shrunk_for_a_short_season_have_not_drifted(reliability, warned):
    scores = [94.0, 106.0] * 20
    seasons = pl.DataFrame({"deception_plus": scores, "surprise_plus": scores}).with_columns(
        n_pitches_test=300, deception_plus_reliability=reliability, surprise_plus_reliability=0.4
    )
    assert score_checks._scales_off(seasons.lazy()).height == warned
