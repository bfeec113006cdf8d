"""`reference` against R's nnet, on the real 2024 season."""

import polars as pl

from assets_tests.unpredictability.conftest import UNFITTED, prepare
from deception_assets.settings import Settings
from deception_assets.unpredictability import histories, pooling
from deception_assets.unpredictability.scoring import fit_and_score


def test_reference_agrees_with_nnet(shared):
    settings, key = Settings(model="reference"), ["pitcher_id", "game_date"]
    raw = pl.scan_parquet(shared / "data/pitches/mlb-2024-*.parquet").filter(game_type="R")
    features, outings = prepare(raw, settings)
    assert outings.filter(status="evaluated").height == 16_960

    nnet = pl.read_csv(shared / "data/reference/nnet-2024.csv", try_parse_dates=True)
    wanted = outings.join(nnet, on=key, how="semi").lazy()
    sample = histories.evaluated_sample(features, wanted, settings.model)
    scores = fit_and_score(sample, UNFITTED, settings)
    both = pooling.measure(wanted, scores.lazy()).join(nnet, on=key, suffix="_r")
    assert both.height == 556
    limits = {"mean_surp_model": 1e-3, "mean_surp_base": 1e-6}
    for name, limit in (limits | {"n_classes": 0, "n_history": 0, "n_pitches_test": 0}).items():
        assert (both[name] - both[f"{name}_r"]).abs().max() <= limit, name
