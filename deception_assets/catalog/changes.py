"""Each outing's speed, shape, release, mix and stuff, and what has changed in them lately."""

from datetime import date

import polars as pl

from deception_assets.catalog.features import both_seasons, to_build
from deception_assets.catalog.grade_columns import PITCH_TYPE
from deception_assets.catalog.grades import Rows, grade_models, pitch_grades
from deception_assets.catalog.pitches import season_pitches
from deception_assets.catalog.scouting import GROUP
from deception_assets.catalog.shared_columns import GAME_DATE, PITCHER_ID, number
from deception_assets.changes.terms import KINDS, MEASURES, OUTING, USAGE
from deception_assets.store.columns import Column
from deception_assets.store.declare import BuildContext, artifact, previous

WHO = [
    Column("team", pl.String, "The club that he pitched for in that outing", nullable=True),
    Column("p_throws", pl.String, "The hand that he threw with"),
]


@artifact(
    group=GROUP,
    inputs={"pitches": season_pitches, "graded": pitch_grades, "models": grade_models},
    columns=[
        GAME_DATE,
        PITCHER_ID,
        PITCH_TYPE,
        *WHO,
        Column("started", pl.Boolean, "He threw his side's first pitch"),
        Column("n", pl.Int32, "Pitches of this type"),
        Column("n_left", pl.Int32, "Those to left-handed batters"),
        *(number(name, measure.doc) for name, measure in MEASURES.items()),
    ],
    key=[*OUTING, "pitch_type"],
    by_date=True,
)
def outing_shapes(context: BuildContext, pitches: Rows, graded: Rows, models: Rows) -> pl.DataFrame:
    """Each outing's mean speed, movement, release and stuff by pitch type, in a neutral park."""
    from deception_assets.changes import outings
    from deception_assets.grades.parameters import Parameters

    parks = Parameters.from_table(models).parks
    return outings.outing_shapes(to_build(context, pitches), to_build(context, graded), parks)


CHANGE = [
    PITCHER_ID,
    Column("kind", pl.String, "What changed", among=KINDS),
    PITCH_TYPE,
    Column("change", pl.String, "In plain words"),
    Column("strength", pl.Float64, "Its size, where 1 is the least that is listed"),
    Column("z", pl.Float64, "The change in standard errors of his day-to-day noise"),
    Column("measure", pl.String, "A column of `outing_shapes`", among=(*MEASURES, USAGE)),
    Column("recent", pl.Float64, "The measure in his last outings"),
    Column("norm", pl.Float64, "The measure in the outings before those"),
    Column("n_outings", pl.Int8, "Outings behind `recent`"),
    Column("n_pitches", pl.Int32, "Pitches of this type in them"),
    Column("n_norm_pitches", pl.Int32, "Pitches of any type behind `norm`"),
    Column("first_outing", pl.Date, "The first of the recent outings"),
]
ITS_NORM = [
    Column("norm_from", pl.Date, "The first of the outings behind `norm`"),
    Column("norm_to", pl.Date, "The last of them"),
    Column("new_role", pl.Boolean, "Most of those were in the other role"),
    Column("days_away", pl.Int16, "The layoff that he is just back from", nullable=True),
    Column("role", pl.String, "His role in the recent outings", among=("starter", "reliever")),
]


@artifact(
    group=GROUP,
    inputs={"shapes": outing_shapes, "before": previous(outing_shapes), "pitches": season_pitches},
    columns=[GAME_DATE, *CHANGE, *ITS_NORM],
    key=[*OUTING, "kind", "pitch_type"],
    by_date=True,
)
def outing_changes(
    context: BuildContext, shapes: Rows, before: Rows | None, pitches: Rows
) -> pl.DataFrame:
    """The changes that stood after each outing, which `changes` lists until his next."""
    from deception_assets.changes.alarms import find_changes
    from deception_assets.changes.league import league_speeds
    from deception_assets.grades.inputs import competitive_pitches

    since = max(context.since, date(context.season, 1, 1))
    pitched = competitive_pitches(pitches).select("game_date", pitcher_id="pitcher").unique()
    both = both_seasons(shapes, before).collect()
    return find_changes(both, league_speeds(both), since, pitched.collect())


@artifact(
    group=GROUP,
    inputs={"found": outing_changes, "shapes": outing_shapes},
    columns=[
        Column("game_date", pl.Date, "The board's date: nothing later was read"),
        *CHANGE,
        Column("last_outing", pl.Date, "The last of them"),
        *ITS_NORM,
        *WHO,
    ],
    key=outing_changes.key,
    by_date=True,
)
def changes(context: BuildContext, found: Rows, shapes: Rows) -> pl.DataFrame:
    """Each date's board of new and dropped pitches, and of shifts against a pitcher's own norm."""
    from deception_assets.changes.alarms import daily_boards

    since = max(context.since, date(context.season, 1, 1))
    return daily_boards(found.collect(), shapes.collect(), since)
