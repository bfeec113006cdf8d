"""Deception from Python: polars or pandas frames in, polars out, and no Dagster.

docs/python.md has examples.
"""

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
from deception_assets.api.lately import changes

__all__ = [
    "Analysis",
    "changes",
    "forecasts",
    "grades",
    "load",
    "predict",
    "study",
    "study_dates",
    "unpredictability",
]
