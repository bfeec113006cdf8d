"""The three answers side by side, and the site."""

from dataclasses import replace
from typing import cast

import polars as pl

from deception_assets.catalog.advance import batter_names
from deception_assets.catalog.changes import changes
from deception_assets.catalog.clubs import clubs
from deception_assets.catalog.features import to_build
from deception_assets.catalog.forecast import fra_study, season_lines
from deception_assets.catalog.grades import (
    arsenals,
    best_pitches,
    grade_splits,
    outing_grades,
)
from deception_assets.catalog.matchups import start_forecasts
from deception_assets.catalog.outlook import forecasts, rest_of_season
from deception_assets.catalog.pitches import season_pitches
from deception_assets.catalog.plus_scores import pitcher_seasons, scored_appearances
from deception_assets.catalog.quantiles import league_quantiles
from deception_assets.catalog.raw import players
from deception_assets.catalog.score_checks import HAS_SCORES
from deception_assets.catalog.scouting import catchers, splits, tells
from deception_assets.catalog.shared_columns import GAME_DATE, PITCHER_ID
from deception_assets.catalog.slate import slate_forecasts, slate_reports
from deception_assets.catalog.triple_a import call_ups, mlb_scale_arsenals
from deception_assets.catalog.unpredictability import Rows, pitch_scores
from deception_assets.catalog.validation import validation
from deception_assets.report import summary
from deception_assets.report.about import About, scale_season
from deception_assets.report.sketches import preview
from deception_assets.store.columns import Column
from deception_assets.store.declare import BuildContext, artifact, optional

GROUP = "report"
SUMMARY = [
    *pitcher_seasons.columns,
    *(replace(c, nullable=True) for c in arsenals.columns if c.name in summary.GRADES),
    Column("grades_note", pl.String, "Why grades are blank, if any are", nullable=True),
    *(Column(c.name, c.dtype, c.doc, True) for c in forecasts.columns if c.name in summary.LINE),
]


@artifact(
    group=GROUP,
    inputs={
        "seasons": pitcher_seasons,
        "grades": arsenals,
        "lines": season_lines,
        "outlook": optional(forecasts),
    },
    columns=SUMMARY,
    key=["pitcher_id"],
    checks=[HAS_SCORES],
    plot=preview("run_value_plus", "deception_plus"),
    for_span="rebuilt",
)
def leaderboard(
    context: BuildContext, seasons: Rows, grades: Rows, lines: Rows, outlook: Rows | None
) -> pl.DataFrame:
    """Each pitcher's unpredictability, pitch grades and ERA forecast, all from one season."""
    return summary.summarize(seasons, grades, lines, outlook)


@artifact(
    group=GROUP,
    inputs={"pitches": season_pitches, "scores": pitch_scores},
    columns=[
        GAME_DATE,
        PITCHER_ID,
        Column("batters", pl.List(pl.Int64), "The batter of each pitch that has a type"),
        Column("pitches", pl.Binary, "Those pitches, in a few bytes each"),
    ],
    key=["game_date", "pitcher_id"],
    by_date=True,
)
def packed_pitches(context: BuildContext, pitches: Rows, scores: Rows) -> pl.DataFrame:
    """Each outing's pitches in the form that the cards' charts are drawn from."""
    from deception_assets.report.packing import pack_outings

    return pack_outings(to_build(context, pitches), to_build(context, scores))


ON_A_CARD = (
    leaderboard, scored_appearances, season_pitches, packed_pitches, arsenals, outing_grades,
    tells, splits, grade_splits, league_quantiles, batter_names, forecasts, rest_of_season,
    mlb_scale_arsenals, changes,
)  # fmt: skip
TONIGHT = (clubs, start_forecasts, slate_forecasts, slate_reports)
SHOWN = (
    *ON_A_CARD, pitch_scores, pitcher_seasons, best_pitches, catchers, validation,
)  # fmt: skip


@artifact(
    group=GROUP,
    inputs={t.name: t for t in (*SHOWN, *TONIGHT)}
    | {t.name: optional(t) for t in (forecasts, rest_of_season, fra_study, players)}
    | {t.name: optional(t) for t in (call_ups, mlb_scale_arsenals)},  # each is of one level
    columns=[
        Column("path", pl.String, "The file's place in the site"),
        Column("content", pl.Binary, "Its bytes"),
    ],
    key=["path"],
    is_site=True,
)
def report(context: BuildContext, **tables: Rows | None) -> pl.DataFrame:
    """The season's static site: a front page, the boards, and a card for each pitcher."""
    from deception_assets.report.site import build_site

    about = About(
        context.level,
        context.season,
        None,
        context.settings.model,
        context.calibration,
        context.simulated,
        scale_season=scale_season(cast(Rows, tables["arsenals"])),
    )
    stored = {name: rows for name, rows in tables.items() if rows is not None}
    return build_site(stored, about.tried_on(stored["pitch_scores"]))
