"""Deception from Python: polars or pandas frames in, polars out, and no Dagster.

docs/python.md has examples.
"""

from deception_assets.api.fitted import export_models, model, models, recheck_models
from deception_assets.api.frames import Analysis
from deception_assets.api.functions import (
    forecasts,
    grades,
    load,
    predict,
    study,
    study_dates,
    unpredictability,
)
from deception_assets.api.grading import grade
from deception_assets.api.lately import changes
from deception_assets.api.one_pitcher import pitcher
from deception_assets.api.pitch_design import whatif
from deception_assets.api.scouting import advance

__all__ = [
    "Analysis",
    "advance",
    "changes",
    "export_models",
    "forecasts",
    "grade",
    "grades",
    "load",
    "model",
    "models",
    "pitcher",
    "predict",
    "recheck_models",
    "study",
    "study_dates",
    "unpredictability",
    "whatif",
]
