"""Season lines with their ERA estimators, and forecasts of next season's ERA."""

from collections.abc import Mapping

import polars as pl

from deception_assets.catalog.grades import arsenals
from deception_assets.catalog.lines import (
    imported_lines,
    line_status,
    official_lines,
    savant_leaderboards,
)
from deception_assets.catalog.pitches import season_pitches
from deception_assets.catalog.shared_columns import PITCHER_ID, PITCHER_NAME, number
from deception_assets.forecast.columns import COUNTS, FRA_BASIS
from deception_assets.forecast.lines import combine_lines
from deception_assets.forecast.pairs import MEASURES, back_to_back
from deception_assets.levels import Level
from deception_assets.report.previews import preview
from deception_assets.store.columns import Column
from deception_assets.store.declare import BuildContext, Check, artifact, earlier, optional
from deception_assets.store.folder import Store

BySeason = Mapping[int, pl.LazyFrame]


def _label(name: str, doc: str, *among: str) -> Column:
    return Column(name, pl.String, doc, nullable=True, among=among)


SUMMARY = [
    PITCHER_ID,
    PITCHER_NAME,
    Column("season", pl.Int32, "The season pitched"),
    _label("role", "Starter if he started half his games", "starter", "reliever"),
    number("age", "His age on June 30"),
    Column("ip", pl.Float64, "Innings as a decimal: 5.333 is five and a third"),
    number("era", "Earned runs per nine innings"),
    number("k_bb_pct", "Strikeouts less walks, as a share of batters faced"),
    number("avg_exit_velocity", "Of tracked balls in play, in mph"),
    number("avg_launch_angle", "Of tracked balls in play, in degrees"),
    number("fip", "ERA estimated from home runs, walks, hit batters and strikeouts"),
    number("xfip", "FIP with the league's home runs per fly ball"),
    number("siera", "ERA estimated from strikeouts, walks and ground balls"),
    number("kwera", "ERA estimated from strikeouts and walks"),
    number("xera", "Savant's expected ERA"),
    number("fra", "Forecasted Run Average, by the published formula"),
]
PROVENANCE = [
    _label("line_source", "Where the counts are from", "official", "table"),
    _label(
        "contact_source",
        "Where exit velocity and launch angle are from; only pitches include bunts",
        *("pitches", "leaderboard", "table"),
    ),
    _label("estimator_source", "Where FIP, xFIP and SIERA are from", "computed", "table"),
    _label("xera_source", "Where xERA is from", "leaderboard", "table"),
    _label("fra_basis", "The level that FRA's formula was fitted on", *FRA_BASIS.values()),
    Column("final", pl.Boolean, "False in mid-season; blank unless downloaded", nullable=True),
]


def _not_a_league(rows: pl.LazyFrame, store: Store, level: Level, season: int) -> pl.DataFrame:
    return rows.filter(~pl.col("league_wide")).select("pitcher_id", "pitcher_name").collect()


def _left_out(rows: pl.LazyFrame, store: Store, level: Level, season: int) -> pl.DataFrame:
    imported = store.read(level, imported_lines, str(season)).select("pitcher_id", "pitcher_name")
    return imported.join(rows, on="pitcher_id", how="anti").collect()


def _impossible(rows: pl.LazyFrame, store: Store, level: Level, season: int) -> pl.DataFrame:
    outcomes = pl.sum_horizontal("strikeouts", "walks", "hit_batters", "home_runs")
    wrong = (outcomes > pl.col("batters_faced")) | (pl.col("games_started") > pl.col("games"))
    return rows.filter(wrong).select("pitcher_id", "pitcher_name", *COUNTS).collect()


@artifact(
    group="forecast",
    inputs={
        "official": optional(official_lines),
        "status": optional(line_status),
        "table": optional(imported_lines),
        "boards": optional(savant_leaderboards),
        "pitches": optional(season_pitches),
    },
    columns=[
        *SUMMARY,
        *(Column(name, pl.Int32, "Season total", nullable=True) for name in COUNTS),
        number("k_pct", "Strikeouts as a share of batters faced"),
        number("bb_pct", "Walks as a share of batters faced"),
        number("fastball_speed", "Of four-seamers and sinkers, in mph"),
        *PROVENANCE,
        Column("league_wide", pl.Boolean, "The season's lines can stand for the league's"),
    ],
    key=["pitcher_id"],
    checks=[
        Check(
            "lines_cover_the_league",
            "The season's lines can stand for the league's.",
            _not_a_league,
            "The imported table is only part of a league, so it gives no league constants and "
            "the forecast learns nothing from it. Download the season, or import all of it.",
        ),
        Check(
            "imported_pitchers_have_lines",
            "Every imported pitcher has a line.",
            _left_out,
            "Imported pitchers were left out ({pitcher_id}): their rows have no IP, or the "
            "official lines lack them. Check the table's columns, level and season.",
        ),
        Check(
            "counts_add_up",
            "No line has more outcomes than chances.",
            _impossible,
            "The line of {pitcher_name} has more outcomes than chances. Check the imported table.",
        ),
    ],
)
def season_lines(
    context: BuildContext,
    official: pl.LazyFrame | None,
    status: pl.LazyFrame | None,
    table: pl.LazyFrame | None,
    boards: pl.LazyFrame | None,
    pitches: pl.LazyFrame | None,
) -> pl.DataFrame:
    """Each pitcher's regular season, with FRA and its rivals. Each row names its sources."""

    def read(frame: pl.LazyFrame | None) -> pl.DataFrame | None:
        return None if frame is None else frame.collect()

    final = None if status is None else status.collect()["final"].item()
    leaderboards = read(boards) if context.level == "mlb" else None
    rows = combine_lines(context.season, read(official), read(table), leaderboards, pitches, final)
    return rows.with_columns(fra_basis=pl.lit(FRA_BASIS[context.level]))


def _unforecast(rows: pl.LazyFrame, store: Store, level: Level, season: int) -> pl.DataFrame:
    plausible = pl.col("era_forecast").is_between(1, 9).fill_null(False)
    return rows.filter(pl.col("ip") >= 20, ~plausible).collect()


@artifact(
    group="forecast",
    inputs={
        "lines": season_lines,
        "past": earlier(season_lines),
        "grades": optional(arsenals),
        "past_grades": earlier(arsenals),
    },
    columns=[
        *SUMMARY,
        number("era_forecast", "Next season's ERA at this level, forecast from seasons so far"),
        number("era_forecast_low", "The low end of its 80% interval"),
        number("era_forecast_high", "The high end of its 80% interval"),
        number("expected_change", "era_forecast less era: positive means worse"),
        Column("method", pl.String, "The model, or the formula it fell back on and why"),
        Column("training_pairs", pl.Int32, "Pairs of seasons that the model learned from"),
        *PROVENANCE,
    ],
    key=["pitcher_id"],
    checks=[
        Check(
            "forecasts_are_plausible",
            "Every pitcher with 20 innings has a forecast from 1 to 9.",
            _unforecast,
            "The forecast is missing, or outside 1 to 9, for {pitcher_name}. Check that the season "
            "table has their strikeouts, walks and batters faced.",
        )
    ],
    plot=preview("era", "era_forecast"),
)
def forecasts(
    context: BuildContext,
    lines: pl.LazyFrame,
    past: BySeason,
    grades: pl.LazyFrame | None,
    past_grades: BySeason,
) -> pl.DataFrame:
    """Next season's ERA with an 80% interval, beside FRA and its rivals. Sees no later season."""
    from deception_assets.forecast.model import forecast_season

    # Grades that were calibrated on a later season have seen the future.
    leaks = context.settings.calibration_season.get(context.level, context.season) > context.season
    graded = None
    if grades is not None and not leaks:
        graded = pl.concat([*past_grades.values(), grades]).filter(pitch_type="ALL").collect()
    return forecast_season(pl.concat([*past.values(), lines]).collect(), context.season, graded)


@artifact(
    group="forecast",
    inputs={"lines": season_lines, "past": earlier(season_lines)},
    columns=[
        PITCHER_ID,
        Column("season", pl.Int32, "The first of the two seasons"),
        *(number(name, "In the first season") for name in MEASURES),
        *(number(f"next_{name}", "In the second season") for name in MEASURES),
    ],
    key=["season", "pitcher_id"],
)
def season_pairs(context: BuildContext, lines: pl.LazyFrame, past: BySeason) -> pl.DataFrame:
    """Back-to-back 100-inning seasons. One in progress is left out, so nights skip the study."""
    return back_to_back(pl.concat([*past.values(), lines]).collect())


@artifact(
    group="forecast",
    inputs={"pairs": season_pairs},
    columns=[
        Column("section", pl.String, "accuracy, stickiness, inputs, refit or validation"),
        Column("subject", pl.String, "The estimator, input or split"),
        Column("statistic", pl.String, "What was measured"),
        number("value", "Its value"),
        number("low", "The low end of its 95% bootstrap interval"),
        number("high", "The high end of its 95% bootstrap interval"),
        Column("n_pairs", pl.Int32, "Pairs of seasons behind it"),
    ],
    key=["section", "subject", "statistic"],
)
def fra_study(context: BuildContext, pairs: pl.LazyFrame) -> pl.DataFrame:
    """The FRA article's study, on every stored season up to this one. Empty under 30 pairs."""
    from deception_assets.forecast.study import run_study

    return run_study(pairs.collect(), context.settings.seed)
