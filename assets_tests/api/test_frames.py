import polars as pl
import pytest
from polars.testing import assert_frame_equal

from deception_assets import api
from deception_assets.errors import InputError, StaleError


def as_pybaseball_gives_it(pitches):
    """Newest first, with dates as text and pandas' nullable types."""
    frame = pitches.reverse().with_columns(pl.col("game_date").cast(pl.String)).to_pandas()
    return frame.convert_dtypes()


@pytest.mark.thorough
def test_a_pandas_frame_gives_the_data_folders_scores(folder, league):
    analysis = api.Analysis(as_pybaseball_gives_it(league[2024].pitches))
    for name in ("pitchers", "pitch_scores"):
        assert_frame_equal(analysis.table(name), api.load(name, 2024), check_exact=True)
    assert analysis.table("pitchers")["simulated"].all()


def test_settings_are_keywords(league):
    pitches = league[2025].pitches.filter(pl.col("game_date").dt.month() < 5)
    table = api.unpredictability(pitches, model="reference").filter(status="evaluated")
    assert (table["arsenal_size"] <= table["n_classes"]).all()
    assert table["provisional"].all()
    with pytest.raises(InputError, match="unknown key 'modle'"):
        api.unpredictability(pitches, modle="reference")


def test_forecasts_from_a_table_of_lines():
    lines = pl.DataFrame(
        {"Season": 2019, "MLBAMID": [1, 2], "Name": ["A", "B"], "IP": 150.1, "TBF": 600}
    ).with_columns(ERA=4.0, SO=180, BB=30, HR=20, HBP=5, EV=88.0, LA=12.0)
    expected = -3.44548 - 8.33919 * 0.25 + 0.01894 * 12 + 0.0984 * 88
    assert api.forecasts(lines)["fra"].to_list() == pytest.approx([expected] * 2)
    with pytest.raises(InputError, match="lack the data for arsenals"):
        api.grades(lines)


def test_what_is_not_a_frame_of_pitches_is_refused():
    with pytest.raises(InputError, match="polars or pandas"):
        api.unpredictability("pitches.csv")
    with pytest.raises(InputError, match="game_pk"):
        api.unpredictability(pl.DataFrame({"pitch_number": [1]}))


def test_load_refuses_stale_scores(folder):
    (folder / "deception.toml").write_text("decay = 0.02")
    with pytest.raises(StaleError, match="deception refresh"):
        api.load("pitchers", 2024)
