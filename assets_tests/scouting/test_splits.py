"""Splits, against sums done here, and the catcher board, against planted effects."""

import numpy as np
import polars as pl
import pytest

from assets_tests.folders import stored
from deception_assets.pitches.features import Bases
from deception_assets.pitches.schema import PITCH_KEY
from deception_assets.unpredictability.scouting.catchers import catcher_effects
from deception_assets.unpredictability.scouting.splits import leverage, name_catchers


def test_each_split_is_the_ratio_of_its_own_pitches(built_folder):
    scores, features, splits, params = (
        stored(built_folder, name, 2025)
        for name in ("pitch_scores", "pitch_features", "splits", "standardization_params")
    )
    pitches = scores.join(features, on=PITCH_KEY).with_columns(leverage=leverage())
    scale = params.filter(unit="season", metric="unpredictability_ratio").row(0, named=True)
    pitcher = splits.filter(split="3rd time through or later")["pitcher_id"][0]
    his, splits = pitches.filter(pitcher_id=pitcher), splits.filter(pitcher_id=pitcher)
    catcher = splits.filter(kind="catcher").row(0, named=True)
    assert catcher["split"].startswith("with Sim Batter")
    weights = {
        "vs L": his["stand"] == "L",
        "3rd time through or later": his["times_through_order"] == 3,
        "leverage-weighted": his["leverage"],
        catcher["split"]: his["catcher"] == catcher["catcher_id"],
    }
    for split, weight in weights.items():
        row, w = splits.filter(split=split).row(0, named=True), weight.to_numpy()
        ratio = (w @ his["surp_model"].to_numpy()) / (w @ his["surp_base"].to_numpy())
        assert row["n_pitches_test"] == np.count_nonzero(w)
        assert row["deception_plus"] == pytest.approx(
            100 + 10 * (ratio - scale["mean"]) / scale["sd"]
        )
        assert row["deception_plus_low"] < row["deception_plus"] < row["deception_plus_high"]


def test_leverage_rises_as_the_game_gets_late_close_and_crowded():
    rising = pl.DataFrame(
        [(9, 8, "---"), (1, 4, "---"), (1, 0, "---"), (9, 1, "---"), (9, 1, "123")],
        {"inning": pl.Int8, "score_diff": pl.Int8, "base_state": Bases},
        orient="row",
    ).with_columns(outs=1, is_top=False)
    assert (rising.select(leverage()).to_series().diff().drop_nulls() > 0).all()


def test_a_catcher_without_a_name_goes_by_his_id():
    splits = pl.DataFrame({"split": ["vs L", "", ""], "catcher_id": [None, 7, 8]})
    players = pl.LazyFrame({"player_id": [7], "name": ["A. Mask"]})
    assert name_catchers(splits, players)["split"].to_list() == [
        *("vs L", "with A. Mask", "with Catcher 8")
    ]
    assert name_catchers(splits, None)["catcher_name"].to_list() == [None, "Catcher 7", "Catcher 8"]


def board(spread, noise=15_000.0):
    """Two catchers a team, whose effects differ by `truth`. Odd ones catch the better pitchers."""
    rng, teams, rows = np.random.default_rng(0), 150, []
    truth = rng.normal(0, spread, teams)
    for pitcher in range(teams * 12):
        team, talent = pitcher // 12, rng.normal(100, 10)
        for odd in (0, 1):
            n = int(rng.integers(300, 900) if odd == (talent > 100) else rng.integers(20, 200))
            plus = talent + odd * truth[team] + rng.normal(0, np.sqrt(noise / n))
            rows.append((pitcher, 2 * team + odd, n, plus))
    rows.append((-1, -1, 500, 130.0))  # nobody else caught this pitcher
    splits = pl.LazyFrame(
        rows, ["pitcher_id", "catcher_id", "n_pitches_test", "deception_plus"], orient="row"
    ).with_columns(kind=pl.lit("catcher"), catcher_name=pl.lit(""))
    margin = 1.96 * (noise / pl.col("n_pitches_test")).sqrt()
    seasons = (
        splits.group_by("pitcher_id")
        .agg(pl.sum("n_pitches_test"))
        .with_columns(deception_plus_low=100 - margin, deception_plus_high=100 + margin)
    )
    found = catcher_effects(splits, seasons)
    assert found.row(0, named=True)["effect"] is None
    return (
        found.filter(pl.col("catcher_id") % 2 == 1).drop_nulls("effect").with_columns(truth=truth)
    )


def test_planted_catcher_effects_are_found_and_their_intervals_hold():
    found = board(spread=4)
    shrunk, raw = (
        ((found[name] - found["truth"]) ** 2).mean() for name in ("effect", "raw_effect")
    )
    assert shrunk < raw < 4**2
    assert 0.9 <= found["truth"].is_between(found["effect_low"], found["effect_high"]).mean() < 1


def test_catchers_get_no_credit_for_whom_they_catch():
    found = board(spread=0)
    assert abs(found["raw_effect"].mean()) < 1
    assert found["effect"].abs().max() < 1.5
    assert (found["effect_high"] > found["effect_low"]).all()
