"""Baselines and surprises against the formulas, worked here one pitch at a time."""

import math
from collections import Counter

import polars as pl
import pytest

from assets_tests.unpredictability.conftest import score
from deception_assets.errors import InputError
from deception_assets.settings import Settings, checked
from deception_assets.unpredictability.design import unnested_keys

ORDER = ["game_date", "game_pk", "at_bat_number", "pitch_number"]


def by_hand(past, today, kind, alpha, keys):
    counts = Counter(p["pitch_type"] for p in past)
    prior = {c: (n + 1) / (len(past) + len(counts)) for c, n in counts.items()}

    def shrunk(pitch, keys, toward, weight):
        alike = [p["pitch_type"] for p in past if all(p[k] == pitch[k] for k in keys)]
        if kind == "hybrid" and len(alike) < 5:
            return toward
        return {c: (alike.count(c) + weight * toward[c]) / (len(alike) + weight) for c in counts}

    def table(pitch):
        if kind == "marginal":
            return prior
        toward = shrunk(pitch, ["stand"], prior, 5) if kind == "adaptive" else prior
        return shrunk(pitch, keys, toward, alpha)

    for n, pitch in enumerate(today):
        chances = table(pitch)
        if kind == "adaptive":
            so_far = [p for p in today[:n] if p["stand"] == pitch["stand"]]
            used, tables = Counter(p["pitch_type"] for p in so_far), [table(p) for p in so_far]
            tilted = {
                c: t * (used[c] + 5) / (sum(earlier[c] for earlier in tables) + 5)
                for c, t in chances.items()
            }
            chances = {c: t / sum(tilted.values()) for c, t in tilted.items()}
        yield -math.log(0.98 * chances[pitch["pitch_type"]] + 0.02 * prior[pitch["pitch_type"]])


@pytest.mark.parametrize(
    ("kind", "alpha", "keys", "columns"),
    [
        ("marginal", 5, ("count", "stand"), []),
        ("conditional", 5, ("count", "stand"), ["balls", "strikes", "stand"]),
        ("hybrid", 5, ("count", "stand"), ["balls", "strikes", "stand"]),
        ("adaptive", 25, ("count", "stand"), ["balls", "strikes", "stand"]),
        ("adaptive", 25, ("outs",), ["outs_when_up"]),
        ("conditional", 5, (), []),
    ],
)
def test_baseline_surprise(league, kind, alpha, keys, columns):
    pitches = league[2024].pitches
    his = pitches.filter(pitcher=pitches["pitcher"].min()).sort(ORDER)
    day = his["game_date"].unique().sort()[9]
    past = his.filter(pl.col("game_date") < day).tail(500).to_dicts()
    assert len(past) == 500
    expected = by_hand(past, his.filter(game_date=day).to_dicts(), kind, alpha, columns)
    scores = score(his, Settings(baseline_type=kind, baseline_keys=keys)).filter(game_date=day)
    assert scores["surp_base"].to_list() == pytest.approx(list(expected), abs=1e-6)


def test_keys_that_do_not_reach_the_model_as_factors_are_named():
    features = ["count", "inning", "stand"]
    assert unnested_keys(features, ["balls", "stand", "inning", "outs"]) == ["inning", "outs"]


def test_the_choice_of_baseline_leaves_the_model_alone(april, layer):
    usual, other = (
        score(april, s, layer) for s in (Settings(), Settings(baseline_type="marginal"))
    )
    assert usual["surp_model"].equals(other["surp_model"])
    assert usual["surp_base"].mean() < other["surp_base"].mean()


def test_a_build_warns_of_an_unnested_key_by_name(folder, cli):
    (folder / "deception.toml").write_text('baseline_keys = ["inning"]')
    ran = cli("season", 2024, "--offline", "--select", "baseline_tables")
    assert ran.status == 0
    assert "The baseline knows inning" in ran.output


def test_setting_the_cells_asks_for_a_baseline_that_has_them():
    assert Settings().baseline_type == "matched"
    assert Settings(baseline_keys=["outs"]).baseline_type == "adaptive"
    for clash in ({"model": "reference"}, {"baseline_alpha": 3}):
        with pytest.raises(InputError, match="goes only with"):
            checked(Settings, "settings", clash | {"baseline_type": "matched"})
