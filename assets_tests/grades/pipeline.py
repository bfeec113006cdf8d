"""The grades' functions in a row, with no data folder."""

from typing import NamedTuple

import polars as pl

from deception_assets.grades import rollups
from deception_assets.grades.inputs import gradable
from deception_assets.grades.models import fit_models, grade
from deception_assets.pitches.names import roster
from deception_assets.settings import Settings


class Graded(NamedTuple):
    pitches: pl.DataFrame
    arsenals: pl.DataFrame
    ungraded: pl.DataFrame  # each with its `reason`


def grade_pitches(
    pitches: pl.DataFrame, calibration: pl.DataFrame | None = None, settings: Settings | None = None
) -> Graded:
    """Grade a season of `clean_pitches` with models fitted on `calibration`, or else on itself."""
    settings = settings or Settings.model_validate({})
    taught = pitches if calibration is None else calibration
    models = fit_models(taught.lazy(), settings.grade_params, settings.seed)
    rows = gradable(pitches.lazy(), models)
    graded, ungraded = grade(rows, models), rows.drop_nulls("reason")
    arsenals = roster(pitches.lazy()).join(
        rollups.arsenals(graded.lazy(), ungraded.lazy()), on="pitcher_id", maintain_order="right"
    )
    return Graded(graded.drop("reason"), arsenals, ungraded)
