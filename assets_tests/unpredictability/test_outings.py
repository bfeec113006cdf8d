"""Features, histories and statuses, on games small enough to check by eye."""

from datetime import date

import polars as pl
import pytest

from assets_tests.unpredictability.conftest import prepare, score
from deception_assets.pitches.schema import SAVANT_SCHEMA
from deception_assets.settings import Settings

POOLED, REFERENCE = Settings(), Settings(model="reference")


def outing(day, types, game=0, **columns):
    """One-pitch at-bats by one pitcher in relief."""
    rows = pl.DataFrame({"pitch_type": pl.Series(types, dtype=pl.String)}).with_columns(
        at_bat_number=pl.int_range(pl.len()) + 1, game_date=date(2024, 5, day)
    )
    given = {
        "game_pk": 10 * day + game, "pitch_number": 1, "game_type": "R", "pitcher": 1, "batter": 2,
        "stand": "R", "p_throws": "R", "balls": 0, "strikes": 0, "outs_when_up": 0, "inning": 6,
        "inning_topbot": "Top", "description": "hit_into_play", "events": "single", "zone": 5,
    } | columns  # fmt: skip
    return rows.select(
        (pl.col(name) if name in rows else pl.lit(given.get(name))).cast(dtype).alias(name)
        for name, dtype in SAVANT_SCHEMA.items()
    )


def outings(settings, *days):
    return prepare(pl.concat(days), settings)[1]


def test_statuses_in_their_order():
    found = outings(
        REFERENCE,
        outing(1, ["FF"] * 99),
        outing(2, ["FF"]),
        outing(3, ["FF"] * 4),
        outing(4, ["FF"] * 4 + ["SL"]),
        outing(5, ["FF"] * 5),
        outing(6, [None] * 9),
    )
    assert found["status"].to_list() == [
        "debut_no_history",
        "insufficient_history",
        "insufficient_test_pitches",
        "single_pitch_type",
        "evaluated",
        "insufficient_test_pitches",
    ]
    assert found["n_pitches_test"].to_list() == [0, 0, 0, 0, 5, 0]
    assert found["n_history"].to_list() == [0, 99, 100, 104, 109, 114]


def test_history_is_the_last_500_and_a_doubleheader_is_one_outing():
    days = (
        outing(1, ["CU"] * 9 + ["FF", "SL"] * 250),
        outing(2, ["FF"] * 3),
        outing(2, ["SL"] * 3, 1),
    )
    row = outings(POOLED, *days).row(-1, named=True)
    assert (row["n_history"], row["n_pitches_test"], row["n_classes"]) == (500, 6, 2)
    last = prepare(pl.concat(days), POOLED)[0].collect()["last_pitch_type"].tail(6)
    assert last.to_list() == ["NONE", "FF", "FF", "NONE", "SL", "SL"]


def test_roles():
    days = outing(1, ["FF"] * 3, inning=1), outing(2, ["FF"] * 50), outing(3, ["FF"] * 51)
    assert outings(POOLED, *days)["role"].to_list() == ["starter", "reliever", "starter"]


def test_labelling_noise_counts_under_reference_but_not_under_pooled():
    days = outing(1, ["FF", "SL"] * 99 + ["CU", "CU", "PO"]), outing(2, ["FF"] * 5 + ["CH", "PO"])
    columns = ["n_history", "n_pitches_test", "n_new_pitches", "n_classes", "arsenal_size"]
    assert outings(REFERENCE, *days).select(columns).row(1) == (201, 7, 1, 5, 5)
    assert outings(POOLED, *days).select(columns).row(1) == pytest.approx((200, 5, 1, 3, 19 / 9))
    assert score(pl.concat(days), POOLED)["pitch_class"].to_list() == ["FF"] * 5
    new = score(pl.concat(days), REFERENCE).filter(pitch_class="CH")
    assert new["p_CH"].item() == pytest.approx(0.02 / (201 + 5))


def test_one_stray_label_adds_nothing_to_a_short_historys_arsenal():
    usual = ["FF", "SL", "CH", "FF"] * 25
    days = outing(1, [*usual, "KN"]), outing(2, usual[:8])
    assert outings(POOLED, *days)["arsenal_size"][-1] == 3


def test_what_a_source_lacks_is_unknown_and_not_a_value():
    day = outing(1, ["FF"] * 3, outs_when_up=None, zone=None, plate_x=0.2, plate_z=2.0, inning=8)
    features = prepare(day.with_columns(description=None), POOLED)[0].collect()
    unknown = features.select("outs", "base_state", "is_risp", "score_diff", "high_leverage")
    assert unknown.null_count().row(0) == (3,) * 5
    assert features["last_in_zone"].to_list() == ["NONE", "in", "in"]
    assert features["result"].to_list() == ["NONE"] * 3


def test_four_balls_count_as_three():
    features = prepare(outing(1, ["FF"], balls=4, strikes=2), POOLED)[0].collect()
    assert features["count"].item() == "3-2"


def test_batter_rates_come_from_earlier_dates_and_skip_unlocated_pitches():
    chases = outing(1, ["FF"] * 10, zone=13, description="swinging_strike")
    unlocated = outing(1, ["FF"] * 20, 1, zone=None, description="ball")
    features = prepare(pl.concat([chases, unlocated, outing(2, ["FF"])]), POOLED)[0].collect()
    assert features["o_swing_pct"].to_list() == pytest.approx([0.29] * 30 + [(10 + 8.7) / 40])
    assert features["swing_pct"][-1] == pytest.approx((10 + 14.4) / 60)
