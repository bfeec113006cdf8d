"""A Mac without OpenMP is told so before anything is downloaded."""

import importlib

import pytest

from deception_assets.graph import building, machine


@pytest.fixture
def downloads(monkeypatch):
    def import_module(name, *others, real=importlib.import_module):
        if name == "xgboost":
            raise ValueError("Library not loaded: @rpath/libomp.dylib")
        return real(name, *others)

    asked = []
    monkeypatch.setattr(machine.platform, "system", lambda: "Darwin")
    monkeypatch.setattr(importlib, "import_module", import_module)
    monkeypatch.setattr(building, "download", lambda request, *_: asked.append(request) or [])
    return asked


def test_a_season_says_what_to_install_first(cli, downloads):
    ran = cli("season", 2024)
    assert (ran.status, downloads) == (1, [])
    assert "brew install libomp" in ran.output


def test_work_that_needs_no_grades_goes_ahead(cli, downloads):
    assert cli("season", 2024, "--select", "raw_pitches").status == 0
    assert len(downloads) == 1
