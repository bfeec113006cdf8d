"""Outings, seasons and their scales."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from scipy.stats import tmean, tstd

from assets_tests.unpredictability.conftest import stored
from deception_assets.unpredictability import scales


def planted(pitchers, outings=20, spread=0.03, noise=0.05):
    """Outings of 25 pitches whose ratios scatter around each pitcher's true one."""
    random = np.random.default_rng(0)
    truth = random.normal(0.95, spread, pitchers)
    ratio = truth.repeat(outings) + random.normal(0, noise, pitchers * outings)
    return truth, pl.DataFrame(
        {
            "pitcher_id": np.arange(pitchers).repeat(outings),
            "game_date": [date(2024, 4, 1) + timedelta(n) for n in range(outings)] * pitchers,
            "mean_surp_model": ratio,
            "unpredictability_ratio": ratio,
            "normed_surprise": ratio / 2,
        }
    ).with_columns(
        game_type=pl.lit("R"), role=pl.lit("reliever"), status=pl.lit("evaluated"),
        mean_surp_base=1.0, n_pitches_test=25, n_pitches=25, n_new_pitches=0, n_classes=4,
        arsenal_size=4.0, n_history=500, history_age=20.0, last_season_share=0.0,
    )  # fmt: skip


def test_intervals_cover_a_planted_truth_and_reliability_is_its_share_of_variance():
    truth, outings = planted(2000)
    fitted = scales.fit_scales(outings, "pooled")
    seasons = scales.pitcher_seasons(outings, fitted)
    ratio = seasons["unpredictability_ratio"]
    true_plus = pl.Series(100 + 10 * (truth - ratio.mean()) / ratio.std())
    covered = (seasons["deception_plus_low"] < true_plus) & (
        true_plus < seasons["deception_plus_high"]
    )
    assert covered.mean() == pytest.approx(0.95, abs=0.015)
    expected = 0.03**2 / (0.03**2 + 0.05**2 / 20)
    assert seasons["deception_plus_reliability"][0] == pytest.approx(expected, abs=0.015)


def test_reference_trims_a_percent_from_each_end():
    _, outings = planted(100)
    values = outings["unpredictability_ratio"].to_numpy()
    limits = tuple(np.percentile(values, [1, 99]))
    scale = scales.fit_scales(outings, "reference").row(0, named=True)
    assert (scale["mean"], scale["sd"]) == pytest.approx(
        (tmean(values, limits), tstd(values, limits))
    )


def test_under_thirty_pitchers_there_is_no_scale_and_the_output_says_why():
    _, outings = planted(29)
    seasons = scales.pitcher_seasons(outings, scales.fit_scales(outings, "pooled"))
    assert seasons["deception_plus"].null_count() == 29
    assert seasons["mean_surp_model"].null_count() == 0
    assert "takes 30 pitchers" in seasons["note"][0]


def test_a_season_pools_its_pitches_on_the_calibration_seasons_scale(built_folder):
    def ratios(season):
        by_pitcher = stored(built_folder, "pitch_scores", season).group_by("pitcher_id")
        ratio = pl.col("surp_model").sum() / pl.col("surp_base").sum()
        return by_pitcher.agg(ratio=ratio, n=pl.len()).sort("pitcher_id")

    basis = ratios(2024).filter(pl.col("n") >= 200)["ratio"]
    expected = 100 + 10 * (ratios(2025)["ratio"] - basis.mean()) / basis.std()
    found = stored(built_folder, "pitcher_seasons", 2025).filter(status="evaluated")
    assert found["deception_plus"].to_list() == pytest.approx(expected.to_list(), abs=1e-4)
    assert not found["provisional"].any()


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
