"""Whether the scores, grades and forecasts are sound."""

import polars as pl

from deception_assets.catalog.features import pitch_features
from deception_assets.catalog.forecast import season_lines
from deception_assets.catalog.grades import arsenals, grade_diagnostics, pitch_grades
from deception_assets.catalog.outlook import forecasts, midseason_replay
from deception_assets.catalog.pitches import season_pitches
from deception_assets.catalog.plus_scores import pitcher_seasons
from deception_assets.catalog.shared_columns import GAME_DATE, PITCHER_ID, number
from deception_assets.catalog.unpredictability import Rows, outings, pitch_scores
from deception_assets.store.columns import Column
from deception_assets.store.declare import BuildContext, artifact, optional, previous
from deception_assets.unpredictability.terms import ESTIMATES
from deception_assets.validation.sections import BINS, PREDICTORS, SECTIONS


@artifact(
    group="validation",
    inputs={"scores": pitch_scores},
    columns=[
        GAME_DATE,
        PITCHER_ID,
        *(number(name, f"The {who}'s summed surprise") for name, who in PREDICTORS.items()),
        Column("bin_n", pl.Array(pl.Int16, BINS), "Probabilities given, in equal bins from 0 to 1"),
        Column("bin_given", pl.Array(pl.Float32, BINS), "Their sum"),
        Column("bin_came", pl.Array(pl.Int16, BINS), "Those of the class that was thrown"),
    ],
    key=["game_date", "pitcher_id"],
    by_date=True,
)
def outing_accuracy(context: BuildContext, scores: Rows) -> pl.DataFrame:
    """How well the model predicted each regular-season outing, as sums that validation adds up."""
    from deception_assets.validation.totals import outing_totals

    return outing_totals(scores.filter(pl.col("game_date") >= context.since))


@artifact(
    group="validation",
    inputs={
        "pitches": season_pitches,
        "totals": outing_accuracy,
        "seasons": pitcher_seasons,
        "old_seasons": previous(pitcher_seasons),
        "days": outings,
        "scores": pitch_scores,
        "features": pitch_features,
        "graded": optional(pitch_grades),
        "diagnostics": optional(grade_diagnostics),
        "grades": optional(arsenals),
        "old_grades": previous(arsenals),
        "lines": optional(season_lines),
        "old_forecasts": previous(forecasts),
        "replay": optional(midseason_replay),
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
    context: BuildContext,
    pitches: Rows,
    totals: Rows,
    seasons: Rows,
    old_seasons: Rows | None,
    days: Rows,
    scores: Rows,
    features: Rows,
    graded: Rows | None,
    diagnostics: Rows | None,
    grades: Rows | None,
    old_grades: Rows | None,
    lines: Rows | None,
    old_forecasts: Rows | None,
    replay: Rows | None,
) -> pl.DataFrame:
    """The model's accuracy, reliability and links to results; how grades and forecasts fared.

    A figure with too little data behind it has no row.
    """
    from deception_assets.validation import carryover, outcomes
    from deception_assets.validation.forecasts import (
        accuracy_so_far,
        replay_accuracy,
        totals_accuracy,
    )
    from deception_assets.validation.payoff import payoff
    from deception_assets.validation.seasons import (
        median_reliability,
        next_season,
        score_distribution,
    )
    from deception_assets.validation.table import model_figures, tabulate

    now, model = seasons.collect(), context.settings.model
    parts = [tabulate(model, [*score_distribution(now), *median_reliability(now)])]
    if old_seasons is not None:
        parts.append(tabulate(model, next_season(now, old_seasons.collect())))
    results = outcomes.results(pitches, lines, grades).join(
        now.select("pitcher_id", "role", *ESTIMATES.values()), on="pitcher_id"
    )
    figures = model_figures(days, scores, totals.collect(), results, context.settings.baseline_type)
    parts.append(tabulate(model, figures))
    if graded is not None:
        parts.append(tabulate(model, payoff(scores, features, graded, context.settings.seed)))
    if diagnostics is not None:
        parts.append(tabulate("grades", carryover.grade_figures(diagnostics)))
    if grades is not None and old_grades is not None:
        parts.append(tabulate("grades", carryover.later_whiffs(grades, old_grades)))
    if lines is not None and old_forecasts is not None:
        for score in (carryover.forecast_accuracy, totals_accuracy, accuracy_so_far):
            parts.append(tabulate("forecast", score(lines, old_forecasts, context.settings.seed)))
    if replay is not None:
        parts.append(tabulate("forecast", replay_accuracy(replay, context.settings.seed)))
    return pl.concat(parts)
