"""The model that is not in use, which is fitted only to be compared with the one that is."""

from typing import Any

import polars as pl

from deception_assets.catalog import score_columns as columns
from deception_assets.catalog.features import to_build
from deception_assets.catalog.forecast import season_lines
from deception_assets.catalog.grades import arsenals
from deception_assets.catalog.pitches import season_pitches
from deception_assets.catalog.plus_scores import pitcher_seasons
from deception_assets.catalog.unpredictability import (
    CALIBRATION_HISTORY,
    HISTORY,
    OUTING_KEY,
    Rows,
    history_of,
    outings,
    pitch_scores,
)
from deception_assets.catalog.validation import validation
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.settings import Settings
from deception_assets.store.declare import BuildContext, artifact, calibration, optional


def other_model(settings: Settings) -> Settings:
    """The model that is not in use, with its own defaults."""
    other = "reference" if settings.model == "pooled" else "pooled"
    return Settings.model_validate({"model": other, "seed": settings.seed})


@artifact(
    group="validation",
    inputs=outings.inputs,
    columns=outings.columns,
    key=OUTING_KEY,
    by_date=True,
    view=other_model,
    on_request=True,
)
def rival_outings(context: BuildContext, pitches: Rows, **history: Any) -> pl.DataFrame:
    """The outings as the model that is not in use counts their pitches and classes."""
    return outings.build(context, pitches, **history)


@artifact(
    group="validation",
    inputs={"days": calibration(rival_outings), **CALIBRATION_HISTORY},
    columns=columns.LAYER,
    key=columns.LAYER_KEY,
    view=other_model,
    on_request=True,
)
def rival_league_model(context: BuildContext, days: Rows, **history: Any) -> pl.DataFrame:
    """The league model of the model that is not in use. It has no rows if that is `reference`."""
    from deception_assets.unpredictability.scoring import fit_league

    pitches = history_of(context.settings.model, **history)
    return fit_league(pitches, days, context.settings).to_table()


@artifact(
    group="validation",
    inputs={"days": rival_outings, "layer": rival_league_model, **HISTORY},
    columns=columns.PITCH_SCORES,
    key=PITCH_ORDER,
    by_date=True,
    view=other_model,
    on_request=True,
)
def rival_scores(context: BuildContext, days: Rows, layer: Rows, **history: Any) -> pl.DataFrame:
    """Pitch scores from the model that is not in use, at its defaults, to compare the two."""
    from deception_assets.unpredictability.histories import evaluated_sample
    from deception_assets.unpredictability.league import LeagueModel
    from deception_assets.unpredictability.scoring import fit_and_score

    model = context.settings.model
    sample = evaluated_sample(history_of(model, **history), to_build(context, days), model)
    return fit_and_score(sample, LeagueModel.from_table(layer.collect()), context.settings)


@artifact(
    group="validation",
    inputs={
        "pitches": season_pitches,
        "seasons": pitcher_seasons,
        "scores": pitch_scores,
        "rival_days": rival_outings,
        "rival": rival_scores,
        "grades": optional(arsenals),
        "lines": optional(season_lines),
    },
    columns=validation.columns,
    key=validation.key,
    on_request=True,
)
def model_comparison(
    context: BuildContext,
    pitches: Rows,
    seasons: Rows,
    scores: Rows,
    rival_days: Rows,
    rival: Rows,
    grades: Rows | None,
    lines: Rows | None,
) -> pl.DataFrame:
    """The other model's rows of `validation`, and both models' on the pitches that both scored."""
    from deception_assets.validation import outcomes
    from deception_assets.validation.table import model_figures, scored_by_both, tabulate
    from deception_assets.validation.totals import outing_totals

    own, other = context.settings, other_model(context.settings)
    roles = seasons.select("pitcher_id", "role").collect()
    results = outcomes.results(pitches, lines, grades).join(roles, on="pitcher_id")
    figures = model_figures(rival_days, rival, outing_totals(rival), results, other.baseline_type)
    return pl.concat(
        [
            tabulate(other.model, figures),
            tabulate(other.model, scored_by_both(rival, scores, other.baseline_type)),
            tabulate(own.model, scored_by_both(scores, rival, own.baseline_type)),
        ]
    )
