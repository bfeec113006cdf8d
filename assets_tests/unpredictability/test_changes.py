"""A new label, or a new mix, is not a habit."""

from datetime import date

import numpy as np
import polars as pl
import pytest

from assets_tests.unpredictability.conftest import prepare, score
from assets_tests.unpredictability.test_outings import outing
from deception_assets.settings import Settings
from deception_assets.unpredictability.histories import evaluated_sample
from deception_assets.unpredictability.scoring import fit_and_score, fit_league

SHAPES = {
    "fastball": (95.0, -0.6, 1.4),
    "slider": (86.0, 0.4, 0.1),
    "sweeper": (82.0, 1.3, 0.0),
    "changeup": (86.0, -1.2, 0.5),
}
USUAL = {"fastball": "FF", "slider": "SL"}


def season(*labels_by_day, tracked=("release_speed", "pfx_x", "pfx_z")):
    """Each day he throws ten of each shape, under the labels given."""
    days = []
    for day, labels in enumerate(labels_by_day, 1):
        shapes = np.array([SHAPES[shape] for shape in labels] * 10)
        shapes += np.random.default_rng(day).normal(0, (1, 0.15, 0.15), shapes.shape)
        columns = dict(zip(("release_speed", "pfx_x", "pfx_z"), shapes.T, strict=True))
        rows = outing(day, list(labels.values()) * 10)
        days.append(rows.with_columns(**{name: columns[name] for name in tracked}))
    return pl.concat(days)


def renamed(pitches, model="pooled"):
    return prepare(pitches, Settings(model=model))[1]["renamed"].to_list()


def test_a_history_follows_a_new_label_from_the_day_after_it_appears():
    relabelled = season(*[USUAL] * 8, *[USUAL | {"slider": "ST"}] * 2)
    assert renamed(relabelled) == [None] * 9 + ["SL to ST"]
    assert renamed(relabelled, "reference") == [None] * 10
    assert prepare(relabelled, Settings())[1]["n_new_pitches"][-1] == 0
    after, unchanged = (
        score(pitches, Settings()).filter(game_date=date(2024, 5, 10))
        for pitches in (relabelled, season(*[USUAL] * 10))
    )
    assert after["p_ST"].to_numpy() == pytest.approx(unchanged["p_SL"].to_numpy(), abs=1e-5)
    assert after["p_SL"].is_null().all()


def test_a_label_that_goes_back_is_followed_back():
    days = *[USUAL] * 6, *[USUAL | {"slider": "ST"}] * 6, *[USUAL] * 4
    assert renamed(season(*days))[-1] == "ST to SL"


def test_two_pitches_that_come_to_share_a_label_are_merged():
    both = USUAL | {"sweeper": "ST"}
    assert renamed(season(*[both] * 8, *[both | {"slider": "ST"}] * 3))[-1] == "SL to ST"


@pytest.mark.parametrize(
    "later",
    [{"fastball": "FF", "sweeper": "ST"}, {"fastball": "FF", "changeup": "CH"}, {"fastball": "FF"}],
    ids=["a real sweeper", "a changeup of the same speed", "a dropped pitch"],
)
@pytest.mark.parametrize("tracked", [("release_speed", "pfx_x", "pfx_z"), ("release_speed",)])
def test_a_real_change_is_no_rename(later, tracked):
    assert not any(renamed(season(*[USUAL] * 8, *[later] * 4, tracked=tracked)))


@pytest.mark.parametrize(("tracked", "found"), [(("release_speed",), "SL to ST"), ((), None)])
def test_speed_alone_can_show_a_rename_and_no_tracking_cannot(tracked, found):
    days = *[USUAL] * 8, *[USUAL | {"slider": "ST"}] * 2
    assert renamed(season(*days, tracked=tracked))[-1] == found


def test_changing_his_mix_does_not_make_a_pitcher_look_predictable(league):
    """Each fortnight, half of the pitchers swap some pitches at random for one favourite."""
    plain = league[2024].truth.filter(habit="none")["pitcher_id"]
    changers = plain.sort().gather_every(2).implode()
    kind, period = pl.col("pitch_type"), pl.col("game_date").cast(pl.Int64) // 14
    pitches = league[2024].pitches.filter(pl.col("pitcher").is_in(plain.implode()))
    swap = pl.col("pitcher").is_in(changers) & (np.random.default_rng(0).random(len(pitches)) < 0.4)
    favourite = kind.unique().sort().gather(period % kind.n_unique()).over("pitcher")
    changed = pitches.with_columns(pitch_type=pl.when(swap).then(favourite).otherwise(kind))
    features, outings = prepare(changed, Settings())
    sample = evaluated_sample(features, outings.lazy(), "pooled")
    scores = fit_and_score(sample, fit_league(features, outings.lazy(), Settings()), Settings())
    ratios = scores.group_by(changes=pl.col("pitcher_id").is_in(changers)).agg(
        (pl.sum("surp_model") / pl.sum(f"surp_{name}")).alias(name) for name in ("base", "adaptive")
    )
    matched_gap, adaptive_gap = ratios.sort("changes").drop("changes").to_numpy().T @ [1, -1]
    assert abs(matched_gap) < 0.01 < 0.03 < adaptive_gap
