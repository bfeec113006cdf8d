"""Deception+ and Surprise+, for outings and seasons."""

from typing import Any

import polars as pl

from deception_assets.catalog import score_columns as columns
from deception_assets.catalog.pitches import roster, season_pitches
from deception_assets.catalog.score_checks import HAS_SCALE, NEAR_100
from deception_assets.catalog.shared_columns import number
from deception_assets.catalog.unpredictability import (
    CALIBRATION_HISTORY,
    GROUP,
    OUTING_KEY,
    Rows,
    baseline_tables,
    history_of,
    league_model,
    outings,
    pitch_scores,
    pitcher_models,
)
from deception_assets.pitches.names import daily_teams
from deception_assets.report.sketches import preview
from deception_assets.store.columns import Column
from deception_assets.store.declare import BuildContext, Fit, artifact, calibration, own_calibration
from deception_assets.unpredictability import pooling
from deception_assets.unpredictability.terms import PLUS, PRIOR_COLUMNS

# Enough to measure what the batters' records are worth. It is odd, so that both folds have some.
ONE_PITCHER_IN = 7


@artifact(
    group=GROUP,
    inputs={
        "days": calibration(outings),
        "models": calibration(pitcher_models),
        "tables": calibration(baseline_tables),
        "layer": league_model,
        "scores": own_calibration(pitch_scores),
        **CALIBRATION_HISTORY,
    },
    columns=[
        Column("unit", pl.String, "outing or season", among=("outing", "season")),
        Column("metric", pl.String, "The raw metric", among=tuple(PLUS)),
        number("mean", "μ; blank with too few pitchers"),
        number("sd", "σ"),
        Column("n", pl.Int32, "Outings or seasons behind them"),
        Column("n_pitchers", pl.Int32, "Pitchers behind them"),
        number("noise", "A score from n pitches has sampling variance noise / n"),
        number("true_variance", "The variance among pitchers that is not sampling"),
        *(number(name, doc) for name, doc in PRIOR_COLUMNS.items()),
        Column("calibration_season", pl.Int32, "The season that they come from"),
    ],
    key=["unit", "metric"],
    checks=[HAS_SCALE],
    fit=Fit("scales", "unpredictability.scales:Scales", sets_scale=True),
)
def standardization_params(
    context: BuildContext,
    days: Rows,
    models: Rows,
    tables: Rows,
    layer: Rows,
    scores: Rows | None,
    **inputs: Any,
) -> pl.DataFrame:
    """The μ and σ behind the plus scores, and the priors that a season's scores are shrunk to.

    An earlier calibration season is scored again, with the league model that was fitted on it.
    Its own stored scores may come from an earlier season's model, which would shift the scale.
    """
    from deception_assets.unpredictability.histories import evaluated_sample
    from deception_assets.unpredictability.league import LeagueModel
    from deception_assets.unpredictability.scales import Scales
    from deception_assets.unpredictability.scoring import score_pitches, worth_of_knowing

    settings, league = context.settings, LeagueModel.from_table(layer.collect())
    history, fitted = history_of(settings.model, **inputs), models.collect()
    if scores is None:
        sample = evaluated_sample(history, days, settings.model)
        scores = score_pitches(sample, fitted, tables, league, settings).lazy()
    some = days.filter(pl.col("pitcher_id") % ONE_PITCHER_IN == 0)
    worths = worth_of_knowing(
        evaluated_sample(history, some, settings.model), fitted, tables, league, settings
    )
    scales = Scales.fit(pooling.measure(days, scores), settings.model, worths)
    return scales.to_table().with_columns(calibration_season=context.calibration.season)


@artifact(
    group=GROUP,
    inputs={
        "days": outings,
        "scores": pitch_scores,
        "params": standardization_params,
        "who": roster,
        "pitches": season_pitches,
    },
    columns=[
        *columns.SCORES,
        *columns.OUTING,
        *columns.CONTEXT,
        *columns.TO_DATE,
        *columns.INTERVALS,
    ],
    key=OUTING_KEY,
    plot=preview("surprise_plus"),
)
def scored_appearances(
    context: BuildContext, days: Rows, scores: Rows, params: Rows, who: Rows, pitches: Rows
) -> pl.DataFrame:
    """Every outing with its Deception+ and Surprise+, or the reason that it has none."""
    from deception_assets.unpredictability.scales import Scales

    scored = Scales.from_table(params.collect()).score_outings(pooling.measure(days, scores))
    scored = scored.join(daily_teams(pitches), on=OUTING_KEY, how="left")
    return scored.join(who.collect(), on="pitcher_id").with_columns(
        team=pl.coalesce("team_that_day", "team"), provisional=context.calibration.provisional
    )


@artifact(
    group=GROUP,
    inputs={"appearances": scored_appearances, "params": standardization_params, "who": roster},
    columns=columns.SEASON,
    key=["pitcher_id"],
    checks=[NEAR_100],
    plot=preview("n_pitches_test", "deception_plus"),
    for_span="rebuilt",
)
def pitcher_seasons(
    context: BuildContext, appearances: Rows, params: Rows, who: Rows
) -> pl.DataFrame:
    """Each pitcher's regular season: Deception+ and Surprise+, with 95% intervals."""
    from deception_assets.unpredictability import scales

    seasons = scales.pitcher_seasons(
        appearances.collect(), scales.Scales.from_table(params.collect())
    )
    return seasons.join(who.collect(), on="pitcher_id").with_columns(
        season=context.season, provisional=context.calibration.provisional
    )
