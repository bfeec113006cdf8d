"""Splits, against sums done here, and the catcher board, against planted effects."""

import numpy as np
import polars as pl
import pytest

from assets_tests.folders import stored
from deception_assets.pitches.features import Bases
from deception_assets.pitches.names import known_names
from deception_assets.pitches.schema import PITCH_KEY
from deception_assets.unpredictability.pooling import OUTING, measure
from deception_assets.unpredictability.scales import Scales
from deception_assets.unpredictability.scouting.catchers import catcher_effects
from deception_assets.unpredictability.scouting.splits import (
    leverage,
    name_catchers,
    pitcher_splits,
)


def test_each_split_is_the_ratio_of_its_own_pitches(built_folder):
    scores, features, splits, seasons = (
        stored(built_folder, name, 2025)
        for name in ("pitch_scores", "pitch_features", "splits", "pitcher_seasons")
    )
    pitches = scores.join(features, on=PITCH_KEY).with_columns(leverage=leverage())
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
        assert row["unpredictability_ratio"] == pytest.approx(ratio)
        season = seasons.filter(pitcher_id=pitcher)["deception_plus"].item()
        assert row["deception_plus"] == pytest.approx(season + row["deception_plus_diff"])
        assert row["deception_plus_low"] < row["deception_plus"] < row["deception_plus_high"]


@pytest.mark.parametrize("spread", [0, 0.02])
def test_splits_keep_a_planted_gap_and_call_a_chance_one_luck(spread):
    rng, pitchers, days, each = np.random.default_rng(0), 120, 20, 60
    pitcher, day, number = np.indices((pitchers, days, each)).reshape(3, -1)
    truth, left = rng.normal(0, spread, pitchers), number % 2 == 0
    talent = rng.normal(0.96, 0.02, pitchers)[pitcher] + np.where(left, 1, -1) * truth[pitcher]
    pitches = pl.LazyFrame(
        {"pitcher_id": pitcher, "game_date": day, "surp_model": rng.normal(talent, 0.28)}
    ).with_columns(
        pl.col("game_date").cast(pl.Date), game_pk=pl.int_range(pl.len()), at_bat_number=1,
        pitch_number=1, game_type=pl.lit("R"), surp_base=1.0, expected_surp_model=0.96,
        expected_surp_base=1.0, stand=pl.Series(np.where(left, "L", "R")), times_through_order=1,
        high_leverage=False, catcher=0, inning=1, is_top=True, outs=0, score_diff=0,
        base_state=pl.lit(None, Bases), batter_record=0.9, bases_known=1.0,
    )  # fmt: skip
    tests = pitches.group_by(OUTING).agg(
        pl.first("game_type"), n_pitches_test=pl.len(), n_pitches=pl.len()
    )
    outings = measure(tests.with_columns(n_classes=3, arsenal_size=3.0, n_history=500), pitches)
    scales = Scales.fit(outings, "pooled")
    found = pitcher_splits(pitches, pitches, outings, scales).filter(split="vs L")
    truth = 10 * truth / scales.scales["season", "unpredictability_ratio"].sd
    shrunk, raw = (
        ((found[gap] - truth) ** 2).mean() for gap in ("deception_plus_diff", "raw_diff")
    )
    assert shrunk < (raw if spread else raw / 20)
    assert found["caveat"][0] is None if spread else "read them as luck" in found["caveat"][0]

    # Alone, he would be shrunk toward his own gaps.
    his = pitches.filter(pitcher_id=0)
    alone = pitcher_splits(his, his, outings.filter(pitcher_id=0), scales)
    assert alone["deception_plus"].count() == 0 < alone["raw_diff"].count()
    assert "too few pitchers" in alone["note"][0]


def test_leverage_rises_as_the_game_gets_late_close_and_crowded():
    rising = pl.DataFrame(
        [(9, 8, "---"), (1, 4, "---"), (1, 0, "---"), (9, 1, "---"), (9, 1, "123")],
        {"inning": pl.Int8, "score_diff": pl.Int8, "base_state": Bases},
        orient="row",
    ).with_columns(outs=1, is_top=False)
    assert (rising.select(leverage()).to_series().diff().drop_nulls() > 0).all()


def test_a_catcher_goes_by_his_official_name_or_his_name_as_a_batter_or_his_id():
    splits = pl.DataFrame({"split": ["vs L", "", "", ""], "catcher_id": [None, 7, 8, 9]})
    batters = pl.LazyFrame({"batter_id": [7, 8, 9], "batter_name": ["Mask", "B. Mitt", None]})
    players = pl.LazyFrame({"player_id": [7], "name": ["A. Mask"]})
    assert name_catchers(splits, known_names(batters, players))["split"].to_list() == [
        *("vs L", "with A. Mask", "with B. Mitt", "with Catcher 9")
    ]
    assert name_catchers(splits, {})["catcher_name"][:2].to_list() == [None, "Catcher 7"]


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
        rows, ["pitcher_id", "catcher_id", "n_pitches_test", "raw_diff"], orient="row"
    ).with_columns(kind=pl.lit("catcher"), catcher_name=pl.lit(""))
    found = catcher_effects(
        splits.with_columns(raw_error=(noise / pl.col("n_pitches_test")).sqrt())
    )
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
    assert found["caveat"][0] is None


def test_catchers_get_no_credit_for_whom_they_catch():
    found = board(spread=0)
    assert abs(found["raw_effect"].mean()) < 1
    assert found["effect"].abs().max() < 1.5
    assert "read them as luck" in found["caveat"][0]
    assert (found["effect_high"] > found["effect_low"]).all()
