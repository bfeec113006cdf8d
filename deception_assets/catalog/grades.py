"""The run grades and the whiff grades, from the fitted models to each roll-up."""

import json

import polars as pl

from deception_assets.catalog import grade_columns as columns
from deception_assets.catalog.features import pitch_features, to_build
from deception_assets.catalog.grade_checks import (
    CALIBRATED,
    FITTED,
    NEAR_100,
    TRACKED,
    TREES_FITTED,
)
from deception_assets.catalog.pitches import roster, season_pitches
from deception_assets.grades import terms
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.vocabulary import REGULAR
from deception_assets.report.sketches import diagnostics, preview
from deception_assets.settings import Settings
from deception_assets.store.declare import BuildContext, Fit, artifact, calibration, previous

GROUP = "grades"

Rows = pl.LazyFrame


def _named(context: BuildContext, rows: pl.DataFrame, who: Rows) -> pl.DataFrame:
    named = rows.join(who.collect(), on="pitcher_id")
    return named.with_columns(season=context.season, provisional=context.calibration.provisional)


def scale_season(scales: Rows, season: int) -> int | None:
    """Return the season whose average is 100 by `grade_scales`, or by a grade model's table."""
    parts = scales.filter(pl.col("part").str.starts_with(terms.SEASON_PART)).select("part")
    years = [int(part.removeprefix(terms.SEASON_PART)) for part in parts.collect()["part"]]
    return terms.nearest(years, season)


def without_whiff_params(settings: Settings) -> Settings:
    """Hide the whiff trees' settings, so that they are no part of the run model's version."""
    usage = {model: given for model, given in settings.grade_params.items() if model == "run_value"}
    return settings.model_copy(update={"grade_params": usage})


@artifact(
    group=GROUP,
    inputs={"pitches": calibration(season_pitches)},
    columns=columns.MODELS,
    key=["part"],
    checks=[FITTED],
    fit=Fit(GROUP, "grades.models:GradeModel", sets_scale=True, needs=("pfx_z", "plate_z")),
    view=without_whiff_params,
)
def grade_models(context: BuildContext, pitches: Rows) -> pl.DataFrame:
    """The run grades' model, learnt on the calibration season, with its scales and park effects."""
    from deception_assets.grades.models import GradeModel

    return GradeModel(context.settings.grade_params, context.settings.seed).fit(pitches).to_table()


@artifact(
    group=GROUP,
    inputs={"pitches": calibration(season_pitches), "run_model": grade_models},
    columns=columns.MODELS,
    key=["part"],
    checks=[TREES_FITTED],
    fit=Fit(
        "whiff grades", "grades.whiffs:WhiffModel", sets_scale=True, needs=("pfx_z", "plate_z")
    ),
)
def whiff_models(context: BuildContext, pitches: Rows, run_model: Rows) -> pl.DataFrame:
    """The whiff grades' trees and scales, with a copy of the run model that they build on."""
    from deception_assets.grades.models import GradeModel
    from deception_assets.grades.whiffs import WhiffModel

    model = WhiffModel(context.settings.grade_params, context.settings.seed)
    return model.fit_trees(pitches, GradeModel.from_table(run_model)).to_table()


@artifact(
    group=GROUP,
    inputs={"pitches": season_pitches, "models": whiff_models},
    columns=columns.PITCH_GRADES,
    key=PITCH_ORDER,
    by_date=True,
)
def pitch_grades(context: BuildContext, pitches: Rows, models: Rows) -> pl.DataFrame:
    """The grades and the result of each regular-season and postseason pitch that has any grade.

    So that a new date regrades nothing, 100 is here the average of the nearest season that the
    model knows. The tables that sum these pitches up move it to the season's own.
    """
    from deception_assets.grades.inputs import competitive_pitches
    from deception_assets.grades.whiffs import WhiffModel

    model = WhiffModel.from_table(models)
    return model.predict(competitive_pitches(pitches), context.since).filter("graded")


@artifact(
    group=GROUP,
    inputs={"pitches": season_pitches, "models": grade_models},
    columns=columns.UNGRADED,
    key=PITCH_ORDER,
    by_date=True,
    checks=[TRACKED],
)
def ungraded_pitches(context: BuildContext, pitches: Rows, models: Rows) -> pl.DataFrame:
    """Each regular-season and postseason pitch that has no grade, and why."""
    from deception_assets.grades.inputs import competitive_pitches
    from deception_assets.grades.models import GradeModel

    return GradeModel.from_table(models).ungraded(competitive_pitches(pitches), context.since)


@artifact(
    group=GROUP,
    inputs={"graded": pitch_grades, "models": whiff_models},
    columns=columns.MODELS,
    key=["part"],
    for_span="whole",
)
def grade_scales(context: BuildContext, graded: Rows, models: Rows) -> pl.DataFrame:
    """What is average in this season, how its pitchers are spread, and how much a mean can vary.

    Until enough of a league is stored, it is the nearest season that the model knows.
    """
    from deception_assets.grades import scales
    from deception_assets.grades.parameters import Parameters

    fitted, regular = Parameters.from_table(models), graded.filter(game_type=REGULAR)
    kept = Parameters(scales=fitted.scales, noise=fitted.noise)
    if nearest := fitted.scale_season(context.season):
        known = fitted.seasons[nearest]
        if scales.is_a_league(regular, known):
            names = ("pitcher_id", "pitch_type", *terms.GRADES.values(), *terms.OUTPUTS)
            own = scales.fit_season(regular.select(names).collect(), fitted.scales, known)
            kept.seasons = {context.season: own}
        else:
            kept.seasons = {nearest: known}
    parts = {part: json.dumps(value) for part, value in kept.parts().items() if value}
    return pl.DataFrame({"part": list(parts), "parameters": list(parts.values())}).with_columns(
        booster=None
    )


GRADED = {"graded": pitch_grades, "ungraded": ungraded_pitches}


@artifact(
    group=GROUP,
    inputs=GRADED,
    columns=columns.GRADE_SUMS,
    key=["game_date", "pitcher_id", "pitch_type", "game_type", "incomplete", "reason"],
    by_date=True,
)
def grade_sums(context: BuildContext, graded: Rows, ungraded: Rows) -> pl.DataFrame:
    """Each outing's predictions and results by pitch type, as sums that arsenals add up."""
    from deception_assets.grades import rollups

    return rollups.daily_sums(to_build(context, graded), to_build(context, ungraded))


@artifact(
    group=GROUP,
    inputs={**GRADED, "situations": pitch_features},
    columns=columns.SPLIT_SUMS,
    key=["game_date", "pitcher_id", "pitch_type", "kind", "split", "reason"],
    by_date=True,
    monthly=True,
    for_span="rebuilt",
)
def grade_split_sums(
    context: BuildContext, graded: Rows, ungraded: Rows, situations: Rows
) -> pl.DataFrame:
    """Each month's predictions and results by split, as sums that `grade_splits` adds up."""
    from deception_assets.grades import rollups

    return rollups.split_sums(*(to_build(context, rows) for rows in (graded, ungraded, situations)))


@artifact(
    group=GROUP,
    inputs={"sums": grade_sums, "scales": grade_scales, "who": roster},
    columns=columns.ARSENALS,
    key=["pitcher_id", "pitch_type"],
    plot=preview("stuff_runs_plus", "command_plus"),
    for_span="rebuilt",
)
def arsenals(context: BuildContext, sums: Rows, scales: Rows, who: Rows) -> pl.DataFrame:
    """Each pitcher's regular-season grades and results, by pitch type and for `ALL` his pitches."""
    from deception_assets.grades import rollups
    from deception_assets.grades.parameters import Parameters

    return _named(context, rollups.arsenals_from(sums, Parameters.from_table(scales)), who)


@artifact(
    group=GROUP,
    inputs={"sums": grade_split_sums, "scales": grade_scales, "who": roster},
    columns=columns.SPLITS,
    key=["pitcher_id", "pitch_type", "kind", "split"],
    for_span="rebuilt",
)
def grade_splits(context: BuildContext, sums: Rows, scales: Rows, who: Rows) -> pl.DataFrame:
    """Each arsenal's grades and results, by the batter's side and the time through the order."""
    from deception_assets.grades import rollups
    from deception_assets.grades.parameters import Parameters

    return _named(context, rollups.splits(sums, Parameters.from_table(scales)), who)


@artifact(
    group=GROUP,
    inputs={"sums": grade_sums, "scales": grade_scales},
    columns=columns.OUTINGS,
    key=["game_date", "pitcher_id"],
)
def outing_grades(context: BuildContext, sums: Rows, scales: Rows) -> pl.DataFrame:
    """Each pitcher's mean grades on each date, with 100 at the season's average."""
    from deception_assets.grades import rollups
    from deception_assets.grades.parameters import Parameters

    return rollups.outings(sums, Parameters.from_table(scales))


@artifact(
    group=GROUP,
    inputs={"graded": pitch_grades, "scales": grade_scales, "who": roster},
    columns=columns.BEST_PITCHES,
    key=["ranked_by", "pitch_group", "rank"],
    for_span="rebuilt",
)
def best_pitches(context: BuildContext, graded: Rows, scales: Rows, who: Rows) -> pl.DataFrame:
    """The regular season's 25 best single pitches for their count, by grade and pitch group."""
    from deception_assets.grades import best
    from deception_assets.grades.parameters import Parameters

    found = best.best_pitches(graded, Parameters.from_table(scales))
    return found.join(who.collect(), on="pitcher_id")


@artifact(
    group=GROUP,
    inputs={"outings": outing_grades, "before": previous(outing_grades), "who": roster},
    columns=columns.WHIFF_FORECASTS,
    key=["pitcher_id"],
)
def whiff_forecasts(
    context: BuildContext, outings: Rows, before: Rows | None, who: Rows
) -> pl.DataFrame:
    """Each pitcher's whiff rate next season: a blend of his grades and the whiffs that he got."""
    from deception_assets.grades.whiff_forecast import forecast_whiffs

    blend = forecast_whiffs(outings.collect(), None if before is None else before.collect())
    return _named(context, blend, who)


@artifact(
    group=GROUP,
    inputs={
        "graded": pitch_grades,
        "models": whiff_models,
        "now": arsenals,
        "before": previous(arsenals),
    },
    columns=columns.DIAGNOSTICS,
    key=["pitch_group", "model", "metric", "point"],
    checks=[NEAR_100, CALIBRATED],
    plot=diagnostics,
)
def grade_diagnostics(
    context: BuildContext, graded: Rows, models: Rows, now: Rows, before: Rows | None
) -> pl.DataFrame:
    """Each model's log loss, ROC, calibration curve, feature importance and stability.

    No pitch is scored by a model that learnt from it.
    """
    from deception_assets.grades.diagnostics import diagnose
    from deception_assets.grades.parameters import Parameters

    return diagnose(graded, Parameters.from_table(models), now, before)
