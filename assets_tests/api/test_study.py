import math
from collections import Counter

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from deception_assets import api
from deception_assets.errors import InputError

ORIGINAL_COLUMNS = """pitcher_id pitcher_name total_pitches n_pitches_test mean_surp_model
mean_surp_base ppi unpredictability_ratio surp_excess n_classes normed_surprise deception_plus
surprise_plus"""
WINDOWS = {
    "train_start": "2024-04-01",
    "train_end": "2024-04-30",
    "test_start": "2024-05-01",
    "test_end": "2024-05-20",
}
FLAGS = [word for name, value in WINDOWS.items() for word in (f"--{name}", value)]


@pytest.fixture(scope="module")
def windows(league):
    pitches, day = league[2024].pitches, pl.col("game_date")
    return pitches.filter(day.dt.month() == 4), pitches.filter(
        day.dt.month() == 5, day.dt.day() <= 20
    )


def test_the_command_writes_the_originals_columns_and_matches_python(
    folder, cli, windows, tmp_path
):
    out, models = tmp_path / "ppi.csv", tmp_path / "models.parquet"
    ran = cli("study", *FLAGS, "--train-level", "MLB", "--out_ppi", out, "--out-model", models)
    assert ran.status == 0, ran.output
    assert "SIMULATED" in ran.output
    table = pl.read_csv(out)
    assert table.columns[:13] == ORIGINAL_COLUMNS.split()
    for score in (table["deception_plus"], table["surprise_plus"]):
        assert (score.mean(), score.std()) == pytest.approx((100, 10))
    assert set(pl.read_parquet(models)["pitcher_id"]) == set(table["pitcher_id"])
    for same in (api.study(*windows), api.study_dates(**WINDOWS)):
        assert_frame_equal(same.pitchers[:, :13], table[:, :13], check_dtypes=False)


def test_the_marginal_baseline_is_the_training_windows_mix(windows):
    train, test = windows
    him = api.study(train, test, model="reference", baseline_type="marginal").pitchers.row(
        0, named=True
    )
    past, later = (list(w.filter(pitcher=him["pitcher_id"])["pitch_type"]) for w in windows)
    counts, classes = Counter(past), len({*past, *later})
    surprises = [-math.log((counts[c] + 1) / (len(past) + classes)) for c in later]
    assert him["mean_surp_base"] == pytest.approx(sum(surprises) / len(later), abs=1e-6)
    assert (him["total_pitches"], him["n_pitches_test"]) == (len(past) + len(later), len(later))


@pytest.mark.thorough
def test_the_test_window_does_not_reach_the_models(windows):
    train, test = windows
    other = test.with_columns(pl.col("pitch_type", "description").reverse().over("pitcher"))
    assert_frame_equal(
        api.study(train, test).models, api.study(train, other).models, check_exact=True
    )


def test_a_random_split_halves_each_pitcher_by_seed(windows):
    first, again, other = (
        api.study(windows[0], split_method="random", random_seed=seed, model="reference").pitchers
        for seed in (1, 1, 2)
    )
    assert first.equals(again)
    assert not first.equals(other)
    thrown = Counter(windows[0]["pitcher"])
    for him in first.iter_rows(named=True):
        assert him["total_pitches"] == thrown[him["pitcher_id"]]
        assert him["n_pitches_test"] == math.ceil(him["total_pitches"] / 2)


def test_minimums_and_the_training_scale(windows):
    options = {"min_test_pitches": 60, "min_total_pitches": 150, "model": "reference"}
    table = api.study(*windows, standardize="train", **options).pitchers
    assert table["n_pitches_test"].min() >= 60
    assert table["total_pitches"].min() >= 150
    assert table["deception_plus"].mean() > 105  # in-sample fits look better than they are


def test_windows_without_a_pitcher_in_common_are_refused(windows):
    with pytest.raises(InputError, match="No pitcher"):
        api.study(windows[0], windows[1].with_columns(pl.col("pitcher") + 10_000))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--test_end", "5/20/24"], "test_end must be a date"),
        (["--train_end", "2024-03-01"], "is after train_end"),
        (["--test_game_type", "P"], "test window has no pitches"),
        (["--feature_names", "count,speed"], "speed"),
        (["--decay", "-1"], "decay"),
        (["--out_model", "model.rds"], ".csv or .parquet"),
    ],
)
def test_bad_flags_name_their_cause(folder, cli, flags, cause):
    ran = cli("study", *FLAGS, *flags)
    assert ran.status == 2
    assert cause in ran.output
