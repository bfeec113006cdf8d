"""The functions that notebooks call."""

from datetime import date
from typing import TYPE_CHECKING, Any
from warnings import warn

import polars as pl

from deception_assets.api import guesses
from deception_assets.api.frames import Analysis, read_table
from deception_assets.api.spans import Span
from deception_assets.errors import InputError
from deception_assets.levels import Level, check_level
from deception_assets.pitches.clean import clean_pitches
from deception_assets.pitches.names import roster
from deception_assets.pitches.schema import PITCH_KEY
from deception_assets.settings import Settings, checked
from deception_assets.store.folder import Store

if TYPE_CHECKING:
    from deception_assets.unpredictability.study import Study


def unpredictability(pitches: Any, season: int | None = None, **settings: Any) -> pl.DataFrame:
    """Each pitcher's Deception+ and Surprise+. Earlier seasons give history and the scale."""
    return Analysis(pitches, **settings).table("pitchers", season)


def grades(pitches: Any, season: int | None = None, **settings: Any) -> pl.DataFrame:
    """The run grades and the whiff grades, by pitcher and pitch type."""
    return Analysis(pitches, **settings).table("arsenals", season)


def forecasts(lines: Any, season: int | None = None, **settings: Any) -> pl.DataFrame:
    """Next season's ERA, from a FanGraphs table that has a Season column."""
    return Analysis(lines, **settings).table("forecasts", season)


def study(train: Any, test: Any = None, **options: Any) -> "Study":
    """Train on one frame of pitches and test on another, or on random halves of the first."""
    from deception_assets.api import studies
    from deception_assets.sources.pitch_rows import pitches_from_frame
    from deception_assets.unpredictability.study import run_study

    design, settings = studies.split_options(options)
    if (test is None) != (design.split_method == "random"):
        raise InputError('Give either a test frame or split_method="random".')
    raw = (
        pitches_from_frame(frame).unique(PITCH_KEY) for frame in (train, test) if frame is not None
    )
    frames = [clean_pitches(rows.lazy()) for rows in raw]
    names = roster(pl.concat(frames).lazy())
    return run_study(frames[0], frames[-1], names, design, checked(Settings, "study", settings))


def study_dates(offline: bool = False, **options: Any) -> "Study":
    """`deception study` on the data folder, with its flags as keywords. Fetches missing dates."""
    from deception_assets.api import studies

    store = Store()
    plan = studies.plan_study(store, **options)
    if not offline:
        for warning in studies.fetch_windows(store, plan):
            warn(warning, stacklevel=2)
    return studies.run_stored_study(store, plan)


def load(
    table: str,
    season: int,
    level: Level = "mlb",
    first: date | None = None,
    last: date | None = None,
) -> pl.DataFrame:
    """A table from the data folder. Raises `StaleError` unless it is built and fresh.

    With `first` or `last`, only the pitches of those dates and the ones between them count.
    """
    span = Span(first, last)
    return read_table(Store(), check_level(level), table, span.season(season) or season, span)


def predict(
    pitcher: str | int,
    season: int | None = None,
    level: Level = "mlb",
    before: date | None = None,
    batter: str | int | None = None,
    **situation: Any,
) -> pl.DataFrame:
    """`deception predict` on the data folder, with its flags as keywords."""
    said = guesses.situation(**situation)
    return guesses.guess(Store(), check_level(level), pitcher, said, season, before, batter).chances
