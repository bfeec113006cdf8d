"""A process runs the code as it was at its start, whatever happens to the files after that."""

import os
import shutil
import subprocess
import sys

import pytest

from deception_assets.loading import ROOT
from deception_assets.sources.simulated import simulate

KERNEL = "from numba import njit\nK = 1\n@njit(cache=True)\ndef k(): return K\n"
CALL_KERNEL = "from deception_assets.kernel import k; print(k())"
EDIT = """
import pathlib, deception_assets
def edit(file, old, new):
    path = pathlib.Path("deception_assets", file)
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
"""


@pytest.fixture
def python(tmp_path):
    """Run a script on a copy of the package, which has one more module with a compiled function."""
    (shutil.copytree(ROOT, tmp_path / ROOT.name) / "kernel.py").write_text(KERNEL)

    def run(script, **env):
        command = [sys.executable, "-c", EDIT + script]
        inherited = {name: value for name, value in os.environ.items() if "CACHE" not in name}
        return subprocess.check_output(
            command, cwd=tmp_path, env=inherited | env, text=True
        ).strip()

    return run


@pytest.mark.thorough
def test_an_edit_to_math_that_is_not_yet_imported_changes_no_grade(python, tmp_path):
    from deception_assets import api

    simulate(2024, teams=2, dates=1).pitches.write_parquet(tmp_path / "game.parquet")
    said = python("""
edit("grades/features.py", "\\nFLIGHT = ", "\\nFLIGHT = -3 + ")
from deception_assets import api
print(api.grade("game.parquet").pitches["stuff_runs_plus"].to_list())
""")
    assert said == str(api.grade(tmp_path / "game.parquet").pitches["stuff_runs_plus"].to_list())


def test_old_and_new_code_never_share_a_compiled_function(python):
    newer = f"subprocess.run([sys.executable, '-c', {CALL_KERNEL!r}])"
    script = f"import subprocess, sys; edit('kernel.py', 'K = 1', 'K = 2'); {newer}; {CALL_KERNEL}"
    assert python(script).split() == ["2", "1"]
    assert python(CALL_KERNEL) == "2"


def test_a_template_is_the_one_from_the_start(python):
    said = python("""
edit("report/templates/icon.svg", "<svg", "edited <svg")
from deception_assets.report.rendering import render
print(render("icon.svg"))
""")
    assert "<svg" in said
    assert "edited" not in said


def test_functions_compile_with_nowhere_to_cache_them(python, tmp_path):
    """Nobody, not even root, can make a folder where a file is."""
    shutil.rmtree(tmp_path / ROOT.name / "__pycache__", ignore_errors=True)
    for path in (tmp_path / ROOT.name / "__pycache__", tmp_path / "home"):
        path.touch()
    assert python(CALL_KERNEL, HOME=str(tmp_path / "home")) == "1"
