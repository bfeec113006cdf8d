"""The forecasts: of next season and of the rest of this one, from lines, pitches and depth charts.

Only the lines lie upstream of `forecast_model`, so no change to the grades retires the shipped one.
"""

from datetime import date
from typing import TYPE_CHECKING

import polars as pl

from deception_assets.catalog import forecast_columns as columns
from deception_assets.catalog.forecast import BySeason, forecast_model, game_lines, season_lines
from deception_assets.catalog.grades import arsenals
from deception_assets.catalog.lines import depth_chart
from deception_assets.forecast.columns import FRA_BASIS
from deception_assets.grades.terms import ALL
from deception_assets.levels import Level
from deception_assets.report.sketches import preview
from deception_assets.store.declare import (
    BuildContext,
    Check,
    Input,
    Table,
    artifact,
    at_level,
    earlier,
    optional,
    previous,
)
from deception_assets.store.folder import Store

if TYPE_CHECKING:
    from deception_assets.forecast.model import ForecastModel

Rows = pl.LazyFrame
Inputs = dict[str, Table | Input]


@artifact(
    group="forecast",
    inputs={"grades": arsenals},
    columns=columns.GRADES,
    key=["pitcher_id"],
    levels=["mlb"],
)
def forecast_grades(context: BuildContext, grades: Rows) -> pl.DataFrame:
    """Each pitcher's stuff and command, with the last date that their model learnt from."""
    whole = grades.filter(pl.col("n_pitches") > 0, pitch_type=ALL)
    return whole.with_columns(learnt_through=context.calibration.through).collect()


LINES: Inputs = {"lines": season_lines, "past": earlier(season_lines)}
PITCHES = {
    "pitches": optional(game_lines),
    "grades": optional(forecast_grades),
    "old_grades": previous(forecast_grades),
}
TRIPLE_A = {
    "minors": at_level("aaa", optional(season_lines)),
    "minors_past": at_level("aaa", earlier(season_lines)),
}
LAST_WINTER: Inputs = {"models": earlier(forecast_model), "latest": forecast_model}


def _stacked(now: Rows | None, past: BySeason) -> pl.DataFrame | None:
    stored = [rows for rows in (*past.values(), now) if rows is not None]
    return pl.concat(stored).collect() if stored else None


def _grades_known_by(day: date, *seasons: Rows | None) -> pl.DataFrame | None:
    """Stack the grades, but for any whose model saw a later date, as the shipped one may have."""
    stored = [rows.filter(pl.col("learnt_through") <= day) for rows in seasons if rows is not None]
    return pl.concat(stored).collect() if stored else None


def _chart_of(season: int, chart: Rows | None) -> pl.DataFrame | None:
    return None if chart is None else chart.filter(season=season).collect()


def _last_winters(season: int, models: BySeason, latest: Rows) -> "ForecastModel":
    from deception_assets.forecast.model import ForecastModel

    # The latest model will do if it has not seen this season, as when it was shipped before it.
    model = ForecastModel.from_table(latest.collect())
    if season not in model.leagues:
        return model
    return ForecastModel.from_table(models[max(models)].collect()) if models else ForecastModel()


def _unforecast(rows: pl.LazyFrame, store: Store, level: Level, season: int) -> pl.DataFrame:
    return rows.filter(pl.col("ip") >= 20, pl.col("era_forecast").is_null()).collect()


def _implausible(rows: pl.LazyFrame, store: Store, level: Level, season: int) -> pl.DataFrame:
    return rows.filter(pl.col("ip") >= 20, ~pl.col("era_forecast").is_between(1, 9)).collect()


@artifact(
    group="forecast",
    inputs={"model": forecast_model, **LINES},
    columns=columns.FROM_LINES,
    key=["pitcher_id"],
)
def line_forecasts(context: BuildContext, model: Rows, lines: Rows, past: BySeason) -> pl.DataFrame:
    """Next season's forecast from this level's lines alone, with no grades and no depth chart."""
    from deception_assets.forecast.model import ForecastModel

    record = pl.concat([*past.values(), lines]).collect()
    return ForecastModel.from_table(model.collect()).predict(record).filter(season=context.season)


@artifact(
    group="forecast",
    inputs={
        "model": forecast_model,
        "chart": optional(depth_chart),
        **LINES,
        **PITCHES,
        **TRIPLE_A,
    },
    columns=columns.FORECASTS,
    key=["pitcher_id"],
    checks=[
        Check(
            "pitchers_have_forecasts",
            "Every pitcher with 20 innings has a forecast.",
            _unforecast,
            "There is no forecast for {pitcher_name} ({count} in all), because the lines of "
            "{season} lack a formula's inputs and there is no earlier season to learn from. Import "
            "a table with SO, BB, TBF, EV and LA, or download the season.",
        ),
        Check(
            "forecasts_are_plausible",
            "Every ERA forecast from 20 innings is between 1 and 9.",
            _implausible,
            "The ERA forecast of {pitcher_name} is outside 1 to 9. Check the line of {season} "
            "for a mistyped value.",
        ),
    ],
    plot=preview("era", "era_forecast"),
)
def forecasts(
    context: BuildContext,
    model: Rows,
    chart: Rows | None,
    lines: Rows,
    past: BySeason,
    pitches: Rows | None,
    grades: Rows | None,
    old_grades: Rows | None,
    minors: Rows | None,
    minors_past: BySeason,
) -> pl.DataFrame:
    """Next season's rates, totals and draft value, with 80% intervals. It sees no later season."""
    from deception_assets.forecast.model import ForecastModel
    from deception_assets.forecast.recent_use import recent_use
    from deception_assets.forecast.values import with_values

    rows = ForecastModel.from_table(model.collect()).predict(
        pl.concat([*past.values(), lines]).collect(),
        _stacked(minors, minors_past),
        grades=_grades_known_by(date(context.season, 12, 31), grades, old_grades),
        recent=None if pitches is None else recent_use(pitches, context.level),
        depth_chart=_chart_of(context.season + 1, chart),
    )
    return with_values(rows.filter(season=context.season))


@artifact(
    group="forecast",
    inputs={"chart": optional(depth_chart), **LAST_WINTER, **LINES, **PITCHES, **TRIPLE_A},
    columns=columns.REST_OF_SEASON,
    key=["pitcher_id"],
)
def rest_of_season(
    context: BuildContext,
    chart: Rows | None,
    models: BySeason,
    latest: Rows,
    lines: Rows,
    past: BySeason,
    pitches: Rows | None,
    grades: Rows | None,
    old_grades: Rows | None,
    minors: Rows | None,
    minors_past: BySeason,
) -> pl.DataFrame:
    """Rates and totals over the rest of this season, by last winter's model.

    It reads earlier seasons, this one so far and his latest pitches. It is empty once the season
    is over.
    """
    from deception_assets.forecast.recent_use import recent_use
    from deception_assets.forecast.rest_of_season import MOST_BEHIND, season_so_far

    now = season_so_far(lines.collect(), pitches, context.level)
    if now.is_empty():
        return pl.DataFrame(schema={column.name: column.dtype for column in columns.REST_OF_SEASON})
    if minors is not None:  # on a replayed night, they may be from later in the season
        minors = minors.filter(pl.col("progress") <= now["progress"][0] + MOST_BEHIND)
    last = None if pitches is None else pitches.select(pl.max("game_date")).collect().item()
    rows = _last_winters(context.season, models, latest).predict(
        pl.concat([*pl.collect_all(past.values()), now], how="diagonal_relaxed"),
        _stacked(minors, minors_past),
        rest_of_season=True,
        grades=_grades_known_by(last or date(context.season, 1, 1), grades, old_grades),
        recent=None if pitches is None else recent_use(pitches, context.level),
        depth_chart=_chart_of(context.season, chart),
    )
    return rows.with_columns(fra_basis=pl.lit(FRA_BASIS[context.level]))


@artifact(
    group="validation",
    inputs={"pitches": game_lines, **LAST_WINTER, **LINES},
    columns=columns.REPLAY,
    key=["pitcher_id"],
)
def midseason_replay(
    context: BuildContext,
    pitches: Rows,
    models: BySeason,
    latest: Rows,
    lines: Rows,
    past: BySeason,
) -> pl.DataFrame:
    """The rest-of-season forecast as it stood halfway through the stored dates, and what followed.

    It uses no grades or Triple-A, and is empty unless a league's pitches run from Opening Day.
    """
    from deception_assets.forecast.rest_of_season import replay

    model = _last_winters(context.season, models, latest)
    rows = replay(model, pl.collect_all(past.values()), lines.collect(), pitches, context.level)
    empty = pl.DataFrame(schema={column.name: column.dtype for column in columns.REPLAY})
    return empty if rows is None else rows
