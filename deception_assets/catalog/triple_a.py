"""Where Triple-A meets MLB: its pitchers' grades on MLB's scale, and the call-ups."""

from collections.abc import Mapping

import polars as pl

from deception_assets.catalog import grades
from deception_assets.catalog.forecast import season_lines
from deception_assets.catalog.grade_columns import INTERVALS
from deception_assets.catalog.pitches import roster, season_pitches
from deception_assets.catalog.plus_scores import scored_appearances
from deception_assets.catalog.shared_columns import number
from deception_assets.catalog.unpredictability import OUTING_KEY, Rows
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.report import call_ups as arrivals
from deception_assets.store.columns import Column
from deception_assets.store.declare import (
    BuildContext,
    artifact,
    at_level,
    earlier,
    optional,
    previous,
)

MLB_RUN_MODEL = at_level("mlb", grades.grade_models)
# Without MLB's data, a setting can rule out the shipped whiff model. The run grades remain.
MLB_MODELS = {"runs": MLB_RUN_MODEL, "whiffs": at_level("mlb", optional(grades.whiff_models))}


@artifact(
    group=grades.GROUP,
    levels=["aaa"],
    inputs={"pitches": season_pitches, **MLB_MODELS},
    columns=grades.pitch_grades.columns,
    key=PITCH_ORDER,
    by_date=True,
)
def mlb_scale_pitch_grades(
    context: BuildContext, pitches: Rows, runs: Rows, whiffs: Rows | None
) -> pl.DataFrame:
    """Each Triple-A pitch as MLB's model of that season grades it, or else the shipped one."""
    return grades.pitch_grades.build(context, pitches, runs if whiffs is None else whiffs)


@artifact(
    group=grades.GROUP,
    levels=["aaa"],
    inputs={"pitches": season_pitches, "models": MLB_RUN_MODEL},
    columns=grades.ungraded_pitches.columns,
    key=PITCH_ORDER,
    by_date=True,
)
def mlb_scale_ungraded_pitches(context: BuildContext, pitches: Rows, models: Rows) -> pl.DataFrame:
    """Each Triple-A pitch that MLB's model can't grade, and why."""
    return grades.ungraded_pitches.build(context, pitches, models)


@artifact(
    group=grades.GROUP,
    levels=["aaa"],
    inputs={"graded": mlb_scale_pitch_grades, "ungraded": mlb_scale_ungraded_pitches},
    columns=grades.grade_sums.columns,
    key=grades.grade_sums.key,
    by_date=True,
)
def mlb_scale_grade_sums(context: BuildContext, **tables: Rows) -> pl.DataFrame:
    """Each Triple-A outing's sums by pitch type, as MLB's model grades it."""
    return grades.grade_sums.build(context, **tables)


@artifact(
    group=grades.GROUP,
    levels=["aaa"],
    inputs={"sums": mlb_scale_grade_sums, **MLB_MODELS, "who": roster},
    columns=grades.arsenals.columns,
    key=grades.arsenals.key,
    for_span="rebuilt",
)
def mlb_scale_arsenals(
    context: BuildContext, runs: Rows, whiffs: Rows | None, **tables: Rows
) -> pl.DataFrame:
    """Each Triple-A pitcher's grades and percentiles as if he had thrown those pitches in MLB."""
    return grades.arsenals.build(context, scales=runs if whiffs is None else whiffs, **tables)


@artifact(
    group="report",
    levels=["mlb"],
    inputs={
        "outings": scored_appearances,
        "graded": grades.outing_grades,
        "ungraded": grades.ungraded_pitches,
        "scales": grades.grade_scales,
        "minors": at_level("aaa", optional(mlb_scale_pitch_grades)),
        "minors_before": at_level("aaa", previous(mlb_scale_pitch_grades)),
        "lines": optional(season_lines),
        "past": earlier(season_lines),
    },
    columns=[
        *(column for column in scored_appearances.columns if column.name in arrivals.OUTING),
        Column("kind", pl.String, "Why he is listed", among=arrivals.KINDS),
        *(number(name, "In this outing") for name in arrivals.GRADES),
        *INTERVALS,
        Column("aaa_pitches", pl.Int32, "His graded Triple-A pitches since last season began"),
        *(number(f"aaa_{name}", "Of those, on MLB's scale") for name in arrivals.GRADES),
    ],
    key=OUTING_KEY,
)
def call_ups(
    context: BuildContext,
    outings: Rows,
    graded: Rows,
    ungraded: Rows,
    scales: Rows,
    minors: Rows | None,
    minors_before: Rows | None,
    lines: Rows | None,
    past: Mapping[int, Rows],
) -> pl.DataFrame:
    """Each debut, and each first outing back from Triple-A, beside the pitcher's grades there."""
    from deception_assets.grades.parameters import Parameters

    if minors is not None:
        minors = minors.with_columns(**Parameters.from_table(scales).run_grades())
    stored = [rows for rows in (minors_before, minors) if rows is not None]
    pitchers = arrivals.without_fielders(outings, ungraded, lines)
    return arrivals.call_ups(context.season, pitchers, graded, stored, past)
