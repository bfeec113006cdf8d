"""Whether the scores, grades and forecasts are sound."""

import polars as pl

from deception_assets.catalog.features import pitch_features
from deception_assets.catalog.forecast import forecasts, season_lines
from deception_assets.catalog.grades import arsenals
from deception_assets.catalog.pitches import season_pitches
from deception_assets.catalog.plus_scores import pitcher_seasons
from deception_assets.catalog.score_columns import number
from deception_assets.catalog.unpredictability import (
    Rows,
    other_model,
    outings,
    pitch_scores,
    rival_outings,
    rival_scores,
)
from deception_assets.store.columns import Column
from deception_assets.store.declare import Job, artifact, optional, previous
from deception_assets.validation.sections import SECTIONS


@artifact(
    group="validation",
    inputs={
        "pitches": season_pitches,
        "features": pitch_features,
        "seasons": pitcher_seasons,
        "days": outings,
        "scores": pitch_scores,
        "rival_days": rival_outings,
        "rival": rival_scores,
        "grades": optional(arsenals),
        "old_grades": previous(arsenals),
        "lines": optional(season_lines),
        "old_forecasts": previous(forecasts),
    },
    columns=[
        Column("section", pl.String, "The question asked", among=tuple(SECTIONS)),
        Column("model", pl.String, "pooled, reference, grades or forecast"),
        Column("group", pl.String, "The pitchers, outings or pitches that it is about"),
        Column("subject", pl.String, "The score, predictor or grade that is judged"),
        Column("measure", pl.String, "What was measured; for outcomes, the result compared with"),
        number("x", "The place on a curve: a probability, or a number of pitches"),
        Column("value", pl.Float64, "The figure"),
        number("low", "The low end of its 95% interval"),
        number("high", "The high end of its 95% interval"),
        Column("n", pl.Int64, "Pitches, pitchers or pairs behind it"),
    ],
    key=["section", "model", "group", "subject", "measure", "x"],
)
def validation(
    job: Job,
    pitches: Rows,
    features: Rows,
    seasons: Rows,
    days: Rows,
    scores: Rows,
    rival_days: Rows,
    rival: Rows,
    grades: Rows | None,
    old_grades: Rows | None,
    lines: Rows | None,
    old_forecasts: Rows | None,
) -> pl.DataFrame:
    """Both models' accuracy, reliability and links to results; how grades and forecasts fared.

    A figure with too little data behind it has no row.
    """
    from deception_assets.validation import carryover, outcomes
    from deception_assets.validation.table import judge, tabulate

    roles = seasons.select("pitcher_id", "role").collect()
    results = outcomes.results(pitches, lines, grades).join(roles, on="pitcher_id")
    models = [
        (job.settings, days, scores, rival),
        (other_model(job.settings), rival_days, rival, scores),
    ]
    parts = [
        tabulate(
            settings.model, judge(tests, own, other, features, results, settings.baseline_type)
        )
        for settings, tests, own, other in models
    ]
    if grades is not None and old_grades is not None:
        parts.append(tabulate("grades", carryover.grade_stability(grades, old_grades)))
    if lines is not None and old_forecasts is not None:
        fared = carryover.forecast_accuracy(lines, old_forecasts, job.settings.seed)
        parts.append(tabulate("forecast", fared))
    return pl.concat(parts)
