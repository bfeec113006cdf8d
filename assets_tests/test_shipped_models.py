"""Shipped models: when they are used, when they are refused, and that today's are current."""

import shutil

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from assets_tests.forecast import league as planted
from assets_tests.operating.test_math_changes import FILES
from deception_assets import api, catalog
from deception_assets.calibration import shipped
from deception_assets.catalog.lines import official_lines
from deception_assets.errors import InputError, StaleError
from deception_assets.forecast.columns import OFFICIAL, shaped
from deception_assets.sources import pitch_import
from deception_assets.store.fingerprint import Code
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node

pytestmark = pytest.mark.thorough

CLUBS = {"SIM01": "BOS", "SIM02": "NYY", "SIM03": "SD", "SIM04": "COL"}


def as_real(pitches):
    """Simulated pitches under ids and clubs that pass for MLB's."""
    return pitches.with_columns(
        pl.col("game_pk") % 2_000_000 + 700_000, pl.col("home_team", "away_team").replace(CLUBS)
    )


@pytest.fixture(scope="module")
def fortnight(league):
    return as_real(league[2025].pitches.filter(pl.col("game_date").rank("dense") <= 14))


def test_the_shipped_models_are_those_of_todays_math():
    """If this fails, run `deception models recheck`. If that refuses, export them again."""
    listed = api.models()
    assert set(listed["model"]) == {fit.name for fit in catalog.fits()}
    assert listed["problem"].drop_nulls().unique().to_list() == []
    assert sum(path.stat().st_size for path in shipped.FOLDER.iterdir()) < 5_000_000
    for model in shipped.shipped_models(shipped.FOLDER):
        assert not model.record.simulated
        assert not {"pitcher_id", "game_pk", "game_date"} & set(model.read().columns)


def test_a_few_dates_are_scored_with_the_shipped_models_and_say_so(fortnight):
    seasons = api.unpredictability(fortnight)
    scale = api.model("standardization_params").scales["season", "unpredictability_ratio"]
    scored = seasons.drop_nulls("estimated_ratio")
    expected = 100 + 10 * (scored["estimated_ratio"] - scale.mean) / scale.sd
    assert scored.height > 10
    assert scored["deception_plus"].to_numpy() == pytest.approx(expected.to_numpy())
    assert set(seasons["calibration"]) == {"shipped MLB 2024"}
    assert not seasons["provisional"].any()


def test_a_lone_seasons_rest_is_forecast_by_the_model_shipped_the_winter_before(fortnight):
    rest = api.Analysis(fortnight).show("rest_of_season").rows
    fitted = shipped.shipped_model("forecast_model", 2024).read().filter(part="training_pairs")
    assert rest.select("method", "training_pairs").unique().rows() == [
        ("model", fitted["value"].item())
    ]


def test_a_pitchers_grades_are_the_same_alone_as_with_his_league(fortnight):
    him = fortnight["pitcher"].min()
    alone, together = (api.grades(rows) for rows in (fortnight.filter(pitcher=him), fortnight))
    assert alone["run_value_plus"].null_count() == 0
    assert_frame_equal(alone, together.filter(pitcher_id=him))


def test_his_deception_is_not_flattered_by_scoring_him_alone():
    habit = api.model("standardization_params").habit
    usual = habit.circumstances.usual
    shift = habit.circumstances.worth["batter_record"] * usual["batter_record"]
    records = pl.DataFrame({"batter_record": [usual["batter_record"], 0.0], "shift": [0.0, shift]})
    rows = records.select(
        "batter_record", unpredictability_ratio=0.96 + pl.col("shift"), n_pitches_test=900,
        expected_ratio=0.97 + pl.col("shift"), mean_surp_base=1.2, expected_surp_base=1.2,
        expected_surp_model=1.16, n_evaluated=20, start_share=1, log_history=6, log_history_age=4,
        bases_known=1,
    )  # fmt: skip
    with_league, alone = rows.select(habit.predict().mean).to_series()
    assert shift > 0.001
    assert alone == pytest.approx(with_league)


def test_a_setting_or_a_full_season_chooses_stored_data(fortnight, league, monkeypatch):
    monkeypatch.setattr(pitch_import, "WHOLE_DAY_GAMES", 2)  # all that four clubs can play

    def label(analysis):
        plan = catalog.plan(analysis.store, "mlb")
        return plan.calibration(Node(catalog.find("pitcher_seasons"), 2025)).label

    full = api.Analysis(as_real(league[2024].pitches), fortnight)
    assert label(full) == "stored MLB 2024"
    (full.store.root / "deception.toml").write_text('calibrate_on = "shipped"')
    assert label(full) == "shipped MLB 2024"
    assert label(api.Analysis(fortnight, calibrate_on="stored")) == "stored MLB 2025"


def test_a_full_season_without_movement_does_not_cost_the_next_its_stuff_grades(
    fortnight, league, monkeypatch
):
    monkeypatch.setattr(pitch_import, "WHOLE_DAY_GAMES", 2)
    trimmed = as_real(league[2024].pitches).drop("pfx_x", "pfx_z")
    analysis = api.Analysis(trimmed, fortnight)
    plan = catalog.plan(analysis.store, "mlb")
    nodes = (Node(catalog.find(name), 2025) for name in ("arsenals", "pitcher_seasons"))
    labels = [plan.calibration(node).label for node in nodes]
    assert labels == ["shipped MLB 2024", "stored MLB 2024"]


def test_after_an_edit_to_the_league_layer_no_table_uses_the_shipped_one(fortnight):
    analysis, file = api.Analysis(fortnight), "unpredictability/league.py"
    analysis.table("pitchers"), analysis.table("arsenals")
    edited = FILES[file].replace(b"\nMIN_PITCHES = ", b"\nMIN_PITCHES = 1 + ")
    plan = catalog.plan(analysis.store, "mlb", Code(FILES | {file: edited}))
    for artifact in catalog.artifacts("mlb"):
        used = plan.models(Node(artifact, 2025))
        assert not any("shipped" in used[n].label for n in used.keys() & {"league model", "scales"})
    stale = {node.table.name for node in plan.stale(catalog.artifacts())}
    assert {"league_model", "standardization_params", "pitcher_seasons"} <= stale
    assert "arsenals" not in stale
    why = plan.policy.why_not_shipped(Node(catalog.find("standardization_params"), 2025))
    assert "the math behind standardization_params has changed" in why


def test_other_settings_refit_on_what_is_stored_and_the_build_says_why(fortnight, cli, tmp_path):
    with pytest.warns(UserWarning, match=r"other settings \(decay\)"):
        analysis = api.Analysis(fortnight, decay=0.02)
        assert analysis.model("league_model").record.trained_on.startswith(
            "MLB pitches of 14 dates"
        )
    shutil.copytree(analysis.store.root, tmp_path / "data")
    ran = cli("season", 2025, "--offline", "--select", "standardization_params")
    assert "calibrated on what is stored, because the shipped standardization" in ran.output
    with pytest.raises(StaleError, match="other settings"):
        api.model("league_model")
    assert "Not usable" in cli("models").output


@pytest.mark.parametrize(
    ("years", "ships"), [((2024,), True), ((2022, 2024), True), ((2023, 2024), False)]
)
def test_the_forecast_ships_until_the_earlier_lines_have_a_pair_to_learn_from(years, ships):
    for year in (*years, 2025):
        Store().put("mlb", official_lines, str(year), shaped(planted.official(year), OFFICIAL))
    node = Node(catalog.find("forecast_model"), 2025)
    assert bool(catalog.plan(Store(), "mlb").shipped(node)) == ships


def test_no_shipped_forecast_has_seen_the_season_that_it_forecasts():
    policy = catalog.plan(Store(), "mlb").policy
    trained = {
        season: model and model.record.through.year
        for season in (2012, 2019, 2031)
        for model in [policy.shipped(Node(catalog.find("forecast_model"), season))]
    }
    assert trained == {2012: None, 2019: 2019, 2031: 2025}


def test_exporting_twice_gives_the_same_bytes_and_they_stand_in_for_the_fit(
    folder, cli, tmp_path, monkeypatch, league
):
    (folder / "deception.toml").write_text("")
    first, second = tmp_path / "first", tmp_path / "second"
    for out in (first, second, second):
        assert cli("models", "export", "--out", out).status == 0
    files = [{path.name: path.read_bytes() for path in out.iterdir()} for out in (first, second)]
    assert files[0] == files[1]

    monkeypatch.setattr(shipped, "FOLDER", first)
    both = league[2024].pitches, league[2025].pitches
    found = api.Analysis(*both, calibrate_on="shipped").table("pitchers")
    scores = ["pitcher_id", "deception_plus", "surprise_plus"]
    assert_frame_equal(found.select(scores), api.load("pitchers", 2025).select(scores))


def test_export_refuses_what_must_not_ship_or_be_overwritten(folder, cli, tmp_path):
    assert "simulated" in cli("models", "export").output
    assert "not fitted on a full" in cli("models", "export", "--season", 2024, "--out", "x").output
    (tmp_path / "notes.txt").write_text("mine")
    assert cli("models", "export", "--out", tmp_path).status == 2
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", [fit.name for fit in catalog.fits() if fit.fit.model])
def test_a_model_is_saved_and_loaded_with_its_record(name, tmp_path):
    model, path = api.model(name), tmp_path / "model.parquet"
    model.save(path)
    loaded = type(model).load(path)
    assert loaded.feature_names == model.feature_names != []
    assert loaded.record.code_version == model.record.code_version
    assert_frame_equal(loaded.to_table(), model.to_table())
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(InputError, match="damaged"):
        type(model).load(path)
