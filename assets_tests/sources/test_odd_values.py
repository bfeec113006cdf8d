"""Whatever the reader or the settings accept can be built."""

import polars as pl
import pytest

from assets_tests.unpredictability.conftest import prepare
from assets_tests.unpredictability.test_outings import outing
from deception_assets.errors import InputError
from deception_assets.pitches.clean import KEPT, clean_pitches
from deception_assets.settings import Settings, load_settings
from deception_assets.sources.pitch_rows import pitches_from_frame


@pytest.mark.parametrize("value", [-999, 9999, 1e30, -1e300])
def test_an_impossible_measurement_counts_as_blank(value):
    measures = [name for name, dtype in KEPT.items() if dtype.is_float()]
    odd = outing(1, ["FF"]).with_columns(pl.lit(float(value)).alias(name) for name in measures)
    assert clean_pitches(odd.lazy()).equals(clean_pitches(outing(1, ["FF"]).lazy()))


def test_the_biggest_lead_that_is_read_is_a_feature():
    rows = pitches_from_frame(outing(1, ["FF"] * 6, fld_score=200, bat_score=0))
    features, _ = prepare(rows, Settings())
    assert features.collect()["score_diff"].to_list() == [200] * 6


@pytest.mark.parametrize(("left", "right"), [("Left", "RIGHT"), ("lhb", "RHP"), (" l", "rh")])
def test_hands_may_be_spelled_out(left, right):
    rows = pitches_from_frame(outing(1, ["FF"], stand=left, p_throws=right))
    assert rows.select("stand", "p_throws").row(0) == ("L", "R")


def test_a_shrinkage_too_small_to_keep_surprise_finite_is_refused(tmp_path):
    with pytest.raises(InputError, match="prob_shrinkage"):
        load_settings(tmp_path, prob_shrinkage=1e-300)
