"""The parks, the stand-ins and the kernel ridge, each against a planted truth."""

import math

import numpy as np
import polars as pl
import pytest
from sklearn.kernel_ridge import KernelRidge

from deception_assets.grades import features, imputation, inputs, stuff, usage, whiffs
from deception_assets.grades.models import GradeModel
from deception_assets.grades.network import standardize
from deception_assets.grades.parks import fit_parks, in_neutral_park

AT_HOME = pl.col("home_team") == pl.col("home_team").min()


def in_thin_air(pitches):
    return pitches.with_columns(
        pl.col("pfx_x", "pfx_z") * (1 - 0.2 * AT_HOME), pl.col("release_speed") + AT_HOME
    )


def test_a_planted_park_is_taken_out_of_another_season(train, later):
    parks = fit_parks(in_thin_air(train).lazy())
    neutral = in_neutral_park(in_thin_air(later).lazy(), parks).collect()
    fastballs = pl.col("pitch_type") == "FF"
    for name, planted in (("pfx_z", 0.25), ("release_speed", 1)):
        error = later.with_columns(error=neutral[name] - later[name]).filter(fastballs)
        gap = error.filter(AT_HOME)["error"].mean() - error.filter(~AT_HOME)["error"].mean()
        assert abs(gap) < 0.2 * planted


def test_only_a_known_park_is_corrected_and_a_high_one_by_its_elevation():
    effects = {"offset": {}, "factor": {"19": 0.8, "10": 1.25, "12": 2.0}, "kind_offset": {}}
    games = [
        ("COL", "OAK", 2024, 1.25), ("COL", "TOL", 2024, 1), ("OAK", "SEA", 2024, 0.8),
        ("ATH", "SEA", 2024, 0.8), ("ATH", "SEA", 2025, 1), ("TB", "SEA", 2024, 0.5),
        ("TB", "SEA", 2025, 1), ("ABQ", "TAC", 2024, math.exp(4600 / 27000)), (None, None, 2024, 1),
    ]  # fmt: skip
    rows = pl.DataFrame(games, ["home_team", "away_team", "year", "right"], orient="row")
    rows = rows.with_columns(
        **{"pfx_x": 0.0, "pfx_z": 1.0, "p_throws": pl.lit("R"), "pitch_type": pl.lit("FF")},
        **{"pitcher": 1, "game_date": pl.date("year", 6, 1), "game_type": pl.lit("R")},
    )
    found = in_neutral_park(rows.lazy(), {"pfx_z": effects}).collect()["pfx_z"].to_list()
    assert found == pytest.approx(rows["right"].to_list())


def test_a_missing_input_is_its_regression_on_the_others():
    random = np.random.default_rng(0)
    rows = pl.DataFrame({name: random.normal(size=3000) for name in inputs.INPUTS})
    rows = rows.with_columns(
        spin_rate=2300 + 100 * pl.col("speed") + 5 * pl.col("spin_rate"), extension=None
    ).cast(pl.Float32)
    rows = rows.with_columns(pitch_type=pl.lit("FF"), pitch_group=pl.lit("fastball"))
    imputer = imputation.fit_imputer(rows)
    blanked = rows.with_columns(spin_rate=pl.lit(None, pl.Float32), extension=7)
    filled = imputation.impute(imputer, blanked)
    assert filled["spin_rate"].to_numpy() == pytest.approx(2300 + 100 * rows["speed"], abs=2)
    assert set(filled["extension"]) == {0}


@pytest.mark.parametrize("slope", [0, 0.1])
def test_steps_predict_what_their_trees_do(slope):
    share = np.random.default_rng(0).random(60_000, "f4").round(2)
    rows = pl.DataFrame({"usage": share, "runs_saved": slope * share, "network_runs": 0.0})
    booster = usage.TREES.fit(rows, usage.TREES.params({}), 0)
    found = usage.predict_steps(usage.as_steps(booster), rows["usage"])
    assert (found == usage.TREES.predict(booster, rows)).all()
    assert (found.std() > 0.02) == bool(slope)


def test_stuff_agrees_with_an_exact_kernel_ridge_without_his_fold(train, monkeypatch):
    # With one pitch a cell and every cell a landmark, nothing is approximated.
    monkeypatch.setattr(stuff, "CELLS_A_LANDMARK", 1)
    rows = GradeModel.training_rows(train).unique(stuff.CELL, maintain_order=True).head(400)
    target = 0.01 * np.sin(rows["speed"].to_numpy().astype(float) / 4)
    fitted = stuff.fit_stuff(rows, target, 0)
    found = stuff.predict_stuff(fitted, rows, pl.Series([True] * rows.height))

    z = standardize(fitted["scaler"], features.derive(rows, stuff.FEATURES)).astype(float)
    points = z * list(stuff.RELEVANCE.values())
    kernel = np.exp(-((points[:, None] - points) ** 2).sum(2) / 2) + 0.2**2 * z @ z.T + 30**2
    fold = rows["pitcher_id"].to_numpy() % 10
    test = fold == fold[0]
    exact = KernelRidge(alpha=stuff.PENALTY * 31 / 30, kernel="precomputed")
    exact.fit(kernel[~test][:, ~test], target[~test])
    assert found[test] == pytest.approx(exact.predict(kernel[test][:, ~test]), abs=3e-5)
    assert found[test].std() > 1e-3


def test_trees_on_a_sample_of_the_other_pitches_still_give_the_whiff_rate(monkeypatch):
    monkeypatch.setattr(whiffs, "NON_WHIFFS", 10_000)
    random = np.random.default_rng(1)
    rows = pl.DataFrame({name: random.random(60_000, "f") for name in features.LOCATION})
    high = rows["plate_z"].to_numpy() > 0.5
    rows = rows.with_columns(whiff=random.random(60_000) < np.where(high, 0.2, 0.05))
    trees = whiffs.TREES["location"]
    found = trees.predict(trees.fit(rows, trees.params({}), 0), rows)
    assert [found[high].mean(), found[~high].mean()] == pytest.approx([0.2, 0.05], abs=0.01)
