"""The questions that take frames of pitches or season lines, and need no data folder."""

from typing import Any

import polars as pl

from deception_assets.questions.analysis import Analysis
from deception_assets.questions.study import Study, study_of_frames


def unpredictability(pitches: Any, season: int | None = None, **settings: Any) -> pl.DataFrame:
    """Return each pitcher's Deception+ and Surprise+. Earlier seasons give his history."""
    return Analysis(pitches, **settings).table("pitchers", season)


def grades(pitches: Any, season: int | None = None, **settings: Any) -> pl.DataFrame:
    """Return the run grades and the whiff grades, by pitcher and pitch type."""
    return Analysis(pitches, **settings).table("arsenals", season)


def forecasts(lines: Any, season: int | None = None, **settings: Any) -> pl.DataFrame:
    """Return next season's ERA, from a FanGraphs table that has a Season column."""
    return Analysis(lines, **settings).table("forecasts", season)


def study(train: Any, test: Any = None, **options: Any) -> Study:
    """Train on one frame of pitches and test on another, or on random halves of the first."""
    return study_of_frames(train, test, **options)
