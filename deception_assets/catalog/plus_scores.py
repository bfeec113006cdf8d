"""Deception+ and Surprise+, for outings and seasons."""

import polars as pl

from deception_assets.catalog import score_columns as columns
from deception_assets.catalog.pitches import roster, season_pitches
from deception_assets.catalog.score_checks import HAS_SCALE, NEAR_100
from deception_assets.catalog.shared_columns import number
from deception_assets.catalog.unpredictability import GROUP, OUTING_KEY, Rows, outings, pitch_scores
from deception_assets.pitches.names import daily_teams
from deception_assets.report.previews import preview
from deception_assets.store.columns import Column
from deception_assets.store.declare import BuildContext, artifact, calibration
from deception_assets.unpredictability import scales


@artifact(
    group=GROUP,
    inputs={"days": calibration(outings), "scores": calibration(pitch_scores)},
    columns=[
        Column("unit", pl.String, "outing or season", among=("outing", "season")),
        Column("metric", pl.String, "The raw metric", among=tuple(scales.PLUS)),
        number("mean", "μ; blank with too few pitchers"),
        number("sd", "σ"),
        Column("n", pl.Int32, "Outings or seasons behind them"),
        Column("n_pitchers", pl.Int32, "Pitchers behind them"),
        number("noise", "A score from n pitches has sampling variance noise / n"),
        number("true_variance", "The variance among pitchers that is not sampling"),
        Column("calibration_season", pl.Int32, "The season that they come from"),
    ],
    key=["unit", "metric"],
    checks=[HAS_SCALE],
)
def standardization_params(context: BuildContext, days: Rows, scores: Rows) -> pl.DataFrame:
    """The μ and σ behind the plus scores, from the calibration season's own scores."""
    fitted = scales.fit_scales(scales.measure(days, scores), context.settings.model)
    return fitted.with_columns(calibration_season=context.calibration.season)


@artifact(
    group=GROUP,
    inputs={
        "days": outings,
        "scores": pitch_scores,
        "params": standardization_params,
        "who": roster,
        "pitches": season_pitches,
    },
    columns=[*columns.SCORES, *columns.OUTING, *columns.CONTEXT],
    key=OUTING_KEY,
    plot=preview("surprise_plus"),
)
def scored_appearances(
    context: BuildContext, days: Rows, scores: Rows, params: Rows, who: Rows, pitches: Rows
) -> pl.DataFrame:
    """Every outing with its Deception+ and Surprise+, or the reason that it has none."""
    scored = scales.on_scale(scales.measure(days, scores), params.collect(), "outing")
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
)
def pitcher_seasons(
    context: BuildContext, appearances: Rows, params: Rows, who: Rows
) -> pl.DataFrame:
    """Each pitcher's regular season: Deception+ and Surprise+, with 95% intervals."""
    seasons = scales.pitcher_seasons(appearances.collect(), params.collect())
    return seasons.join(who.collect(), on="pitcher_id").with_columns(
        season=context.season, provisional=context.calibration.provisional
    )
