"""The shipped models are carried over an edit that changes no result, and over no other."""

import shutil
from functools import cache

import numpy as np
import polars as pl
import pytest

from assets_tests.operating.processes import finish, start
from deception_assets import api, catalog
from deception_assets.calibration import shipped
from deception_assets.calibration.checks import Check, moved, summarize
from deception_assets.errors import DeceptionError
from deception_assets.loading import ROOT
from deception_assets.sources.simulated import rough
from deception_assets.unpredictability.scouting import significance

SIMULATED_ONCE = {name: cache(getattr(rough, name)) for name in ("rough_leagues", "rough_lines")}


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def models(tmp_path, monkeypatch):
    """A copy of the shipped models, which stands in for them."""
    monkeypatch.setattr(shipped, "FOLDER", shutil.copytree(shipped.FOLDER, tmp_path / "shipped"))
    return shipped.FOLDER


@pytest.fixture
def outdated_tells(models, monkeypatch):
    """The quickest model alone, with the version of some earlier code."""
    monkeypatch.setattr(catalog, "fits", lambda: [catalog.find("league_tells")])
    for name, function in SIMULATED_ONCE.items():
        monkeypatch.setattr(rough, name, function)
    api.recheck_models()
    model, before = shipped.shipped_model("league_tells"), files(models)
    earlier = model.record.model_copy(update={"code_version": "earlier"})
    model.path.with_suffix(".json").write_bytes(earlier.as_json())
    shipped.shipped_models.cache_clear()
    return before


def test_every_shipped_model_has_a_record_of_its_results():
    assert all(Check.read(shipped.check_path(fit.name)).fitted for fit in catalog.fits())


@pytest.mark.thorough
def test_only_unchanged_results_are_carried_over(outdated_tells, models, cli):
    outdated = files(models)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(significance, "SMALLEST_GAP", 0.3)
        ran = cli("models", "recheck")
    assert ran.status == 1
    assert "league_tells: refused, because its results moved in tells." in ran.output
    assert files(models) == outdated

    assert api.recheck_models() == {"league_tells": "carried over"}
    assert files(models) == outdated_tells


def test_a_model_with_no_record_is_not_carried_over(outdated_tells):
    shipped.check_path("league_tells").unlink()
    with pytest.raises(DeceptionError, match="no record of what it gave"):
        api.recheck_models()


def test_rounding_error_passes_and_a_change_that_keeps_the_mean_and_spread_does_not():
    table, values = catalog.find("roster"), np.random.default_rng(0).normal(100, 10, 5000)

    def summary(values):
        return summarize(table, pl.DataFrame({"pitcher_id": range(len(values)), "x": values}))

    swapped = np.concatenate([values[:20][::-1], values[20:]])
    assert moved(summary(values), summary(values.astype(np.float32))) == []
    for changed in (swapped, values + 0.1, values[1:], [np.nan, *values[1:]]):
        assert moved(summary(values), summary(changed)) == ["roster.x"]


@pytest.mark.parametrize("harm", ["swapped", "cut short", "missing"])
def test_a_damaged_model_is_listed_and_refused(harm, models, cli):
    (path,), (other,) = models.glob("league_model-*.parquet"), models.glob("league_tells-*.parquet")
    path.write_bytes(other.read_bytes() if harm == "swapped" else path.read_bytes()[:-1])
    if harm == "missing":
        path.unlink()
    assert api.models().drop_nulls("problem")["model"].to_list() == ["league_model"]
    assert f"Not usable: {path.name} is missing, damaged or swapped" in cli("models").output
    with pytest.raises(DeceptionError, match="install Deception again"):
        api.model("league_model")


def test_exporting_one_model_leaves_the_others(folder, models, cli):
    (folder / "deception.toml").write_text("")
    before = files(models)
    assert cli("models", "export", "--out", models, "--model", "league_tells").status == 0
    after = files(models)
    changed = {name for name in before | after if before.get(name) != after.get(name)}
    assert changed == {
        f"league_tells{end}" for end in ("-2024.parquet", "-2024.json", ".check.json")
    }
    assert "no model 'tells'" in cli("models", "export", "--out", models, "--model", "tells").output


@pytest.mark.slow
def test_a_renamed_function_is_carried_over_and_a_changed_constant_is_not(tmp_path):
    copy = shutil.copytree(ROOT, tmp_path / ROOT.name)

    def run(*args, status=0):
        return finish(start(tmp_path / "data", "models", *args, cwd=tmp_path), status)

    def edit(old, new):
        for path in (copy / "grades").glob("*.py"):
            path.write_bytes(path.read_bytes().replace(old, new))

    run("recheck")
    edit(b"fit_parks", b"learn_parks")
    assert "Not usable" in run()
    assert "carried over" in run("recheck")
    assert "Not usable" not in run()

    before = files(copy / "calibration/shipped_models")
    edit(b"\nFLIGHT = ", b"\nFLIGHT = -1 + ")
    assert "grade_models: refused, because its results moved" in run("recheck", status=1)
    after = files(copy / "calibration/shipped_models")
    assert all(after[name] == before[name] for name in before if name.startswith("grade_models"))
