"""The run grades and the whiff grades have code versions of their own."""

import pytest

from deception_assets.catalog.grades import grade_models, whiff_models
from deception_assets.store.fingerprint import Code


@pytest.mark.parametrize(
    ("fit", "runs_whiff_code"), [(grade_models, False), (whiff_models, True)], ids=["run", "whiff"]
)
def test_only_the_whiff_model_covers_the_whiff_trees_code(fit, runs_whiff_code):
    modules = Code.on_disk().trace(fit.build.__module__, fit.build.__qualname__).hashes
    assert "grades.stuff" in modules
    assert ("grades.whiffs" in modules) == runs_whiff_code
