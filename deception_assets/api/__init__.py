"""Deception from Python. Each command has a function here, which the command itself calls.

docs/python.md has examples.
"""

from deception_assets.api.asking import (
    advance,
    changes,
    grade,
    load,
    matchup,
    pitcher,
    predict,
    show,
    subject,
    today,
    whatif,
)
from deception_assets.api.fitted import export_models, model, models, recheck_models
from deception_assets.api.frames import forecasts, grades, study, unpredictability
from deception_assets.api.publishing import report
from deception_assets.api.research import fra_study, study_dates, tune, validate
from deception_assets.api.upkeep import demo, depth_chart, import_files, nightly, refresh, season
from deception_assets.questions.analysis import Analysis
from deception_assets.questions.health import status, verify

__all__ = [
    "Analysis", "advance", "changes", "demo", "depth_chart", "export_models", "forecasts",
    "fra_study", "grade", "grades", "import_files", "load", "matchup", "model", "models",
    "nightly", "pitcher", "predict",
    "recheck_models", "refresh", "report", "season", "show", "status", "study", "study_dates",
    "subject", "today", "tune", "unpredictability", "validate", "verify", "whatif",
]  # fmt: skip
