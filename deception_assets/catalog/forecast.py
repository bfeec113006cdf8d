"""Season lines with their ERA estimators, the model fitted on them, and FRA's study."""

from collections.abc import Mapping

import polars as pl

from deception_assets.catalog import forecast_columns as columns
from deception_assets.catalog.features import to_build
from deception_assets.catalog.lines import (
    imported_lines,
    line_status,
    official_lines,
    savant_leaderboards,
)
from deception_assets.catalog.pitches import roster, season_pitches
from deception_assets.catalog.raw import players
from deception_assets.catalog.shared_columns import PITCHER_ID, number
from deception_assets.forecast import pitch_lines
from deception_assets.forecast.columns import COUNTS, FRA_BASIS
from deception_assets.forecast.lines import combine_lines
from deception_assets.forecast.pairs import MEASURES, back_to_back
from deception_assets.levels import Level
from deception_assets.store.columns import Column
from deception_assets.store.declare import (
    BuildContext,
    Check,
    Fit,
    artifact,
    earlier,
    optional,
)
from deception_assets.store.folder import Store

GAME_KEY = ["game_date", "game_pk", "pitcher_id"]

BySeason = Mapping[int, pl.LazyFrame]


def _not_a_league(rows: pl.LazyFrame, store: Store, level: Level, season: int) -> pl.DataFrame:
    return rows.filter(~pl.col("league_wide")).select("pitcher_id", "pitcher_name").collect()


def _left_out(rows: pl.LazyFrame, store: Store, level: Level, season: int) -> pl.DataFrame:
    name = pl.coalesce("pitcher_name", pl.format("pitcher {}", "pitcher_id"))
    imported = store.read(level, imported_lines, str(season)).select("pitcher_id", name)
    return imported.join(rows, on="pitcher_id", how="anti").collect()


def _impossible(rows: pl.LazyFrame, store: Store, level: Level, season: int) -> pl.DataFrame:
    outcomes = pl.sum_horizontal("strikeouts", "walks", "hit_batters", "home_runs")
    wrong = (outcomes > pl.col("batters_faced")) | (pl.col("games_started") > pl.col("games"))
    return rows.filter(wrong).select("pitcher_id", "pitcher_name", *COUNTS).collect()


@artifact(
    group="forecast",
    inputs={"pitches": season_pitches},
    columns=[
        Column(name, dtype, columns.GAME_LINE_DOCS.get(name, "In that game"), name not in GAME_KEY)
        for name, dtype in pitch_lines.GAME_LINES.items()
    ],
    key=GAME_KEY,
    by_date=True,
)
def game_lines(context: BuildContext, pitches: pl.LazyFrame) -> pl.DataFrame:
    """Each pitcher's line in each regular-season game, as sums that a season's line adds up.

    The counts are blank if he finished no batter's turn.
    """
    return pitch_lines.game_lines(to_build(context, pitches)).collect()


@artifact(
    group="forecast",
    inputs={
        "official": optional(official_lines),
        "status": optional(line_status),
        "table": optional(imported_lines),
        "boards": optional(savant_leaderboards),
        "pitches": optional(game_lines),
        "names": optional(roster),
        "people": optional(players),
    },
    columns=columns.LINES,
    key=["pitcher_id"],
    checks=[
        Check(
            "lines_cover_the_league",
            "The season's lines can stand for the league's.",
            _not_a_league,
            "The lines of {season} are only part of a league, so they give no "
            "league averages and the forecast learns nothing from them. Run `deception season "
            "{season} --level {level} --select forecasts`, or import the whole league's table.",
        ),
        Check(
            "imported_pitchers_have_lines",
            "Every imported pitcher has a line.",
            _left_out,
            "The table imported for {season} gave no line to {pitcher_name}: the row has no IP, or "
            "the official lines lack him. Check the table's columns, level and season.",
        ),
        Check(
            "counts_add_up",
            "Every line's counts agree with one another.",
            _impossible,
            "The {season} line of {pitcher_name} has more outcomes than batters, or more starts "
            "than games. Correct the table and import it again with --replace.",
        ),
    ],
    for_span="rebuilt",
)
def season_lines(
    context: BuildContext,
    official: pl.LazyFrame | None,
    status: pl.LazyFrame | None,
    table: pl.LazyFrame | None,
    boards: pl.LazyFrame | None,
    pitches: pl.LazyFrame | None,
    names: pl.LazyFrame | None,
    people: pl.LazyFrame | None,
) -> pl.DataFrame:
    """Each pitcher's regular season, with FRA and its rivals. Each row names its sources."""

    def read(frame: pl.LazyFrame | None) -> pl.DataFrame | None:
        return None if frame is None else frame.collect()

    final = None if status is None else status.collect()["final"].item()
    leaderboards = read(boards) if context.level == "mlb" else None
    if names is not None and people is not None:
        names = names.join(
            people.select("birth_date", pitcher_id="player_id"), "pitcher_id", "left"
        )
    sources = read(official), read(table), leaderboards, pitches
    rows = combine_lines(context.season, *sources, final, context.level, read(names))
    return rows.with_columns(fra_basis=pl.lit(FRA_BASIS[context.level]))


@artifact(
    group="forecast",
    inputs={"lines": season_lines, "past": earlier(season_lines)},
    columns=columns.PARAMETERS,
    key=["part", "subject", "term"],
    fit=Fit("forecast", "forecast.model:ForecastModel", lines=[official_lines, imported_lines]),
)
def forecast_model(context: BuildContext, lines: pl.LazyFrame, past: BySeason) -> pl.DataFrame:
    """The forecast's parameters, fitted on every stored season up to this one."""
    from deception_assets.forecast.model import ForecastModel

    return ForecastModel().fit(pl.concat([*past.values(), lines]).collect()).to_table()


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
