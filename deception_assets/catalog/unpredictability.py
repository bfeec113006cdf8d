"""From outings to each pitch's surprise."""

from typing import Any

import polars as pl

from deception_assets.catalog import score_columns as columns
from deception_assets.catalog.features import both_seasons, pitch_features, to_build
from deception_assets.catalog.pitches import season_pitches
from deception_assets.catalog.score_checks import BEATS_BASELINE, NESTED, SUM_TO_ONE
from deception_assets.catalog.shared_columns import GAME_DATE, PITCHER_ID
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.settings import Settings
from deception_assets.store.columns import Column
from deception_assets.store.declare import (
    BuildContext,
    artifact,
    before_calibration,
    calibration,
    previous,
)

GROUP = "unpredictability"
OUTING_KEY = ["game_date", "pitcher_id"]
HISTORY: dict[str, Any] = {"features": pitch_features, "before": previous(pitch_features)}
CALIBRATION_HISTORY = {
    "features": calibration(pitch_features),
    "before": before_calibration(pitch_features),
}

Rows = pl.LazyFrame


@artifact(
    group=GROUP,
    inputs={"pitches": season_pitches, **HISTORY},
    columns=[PITCHER_ID, *columns.OUTING, columns.N_TEST, columns.N_CLASSES, columns.ARSENAL_SIZE],
    key=OUTING_KEY,
    by_date=True,
)
def outings(
    context: BuildContext, pitches: Rows, features: Rows, before: Rows | None
) -> pl.DataFrame:
    """Everyone who pitched on each date: his role, his history, and whether he can be scored."""
    from deception_assets.unpredictability.histories import list_outings

    return list_outings(
        to_build(context, pitches), both_seasons(features, before), context.settings.model
    )


@artifact(
    group=GROUP,
    inputs={"days": outings, **HISTORY},
    columns=[
        GAME_DATE,
        PITCHER_ID,
        Column("term", pl.String, "The intercept, a scaled number, or feature=level"),
        *columns.by_class("The term's weight for {}; blank if his history has none"),
    ],
    key=[*OUTING_KEY, "term"],
    by_date=True,
)
def pitcher_models(
    context: BuildContext, days: Rows, features: Rows, before: Rows | None
) -> pl.DataFrame:
    """A multinomial logit for each evaluated outing, fitted on his last 500 pitches before it."""
    from deception_assets.unpredictability.histories import evaluated_sample
    from deception_assets.unpredictability.pitcher_logit import fit_pitchers

    history = both_seasons(features, before)
    sample = evaluated_sample(history, to_build(context, days), context.settings.model)
    return fit_pitchers(sample, context.settings)


@artifact(
    group=GROUP,
    inputs={"days": outings, **HISTORY},
    columns=[
        GAME_DATE,
        PITCHER_ID,
        Column("kind", pl.String, "marginal, conditional, hybrid or adaptive"),
        Column("cell", pl.String, "The values of the baseline's keys"),
        Column("n_history", pl.Int32, "Pitches of his history in the cell"),
        *columns.by_class("The probability of {}"),
    ],
    key=[*OUTING_KEY, "kind", "cell"],
    by_date=True,
    checks=[NESTED],
)
def baseline_tables(
    context: BuildContext, days: Rows, features: Rows, before: Rows | None
) -> pl.DataFrame:
    """Every kind of baseline, for each evaluated outing and each cell that came up in it."""
    from deception_assets.unpredictability import baselines
    from deception_assets.unpredictability.histories import ESSENTIALS, evaluated_sample

    needed = {*ESSENTIALS, "stand", *context.settings.baseline_keys}
    history = both_seasons(features, before).select(sorted(needed))
    sample = evaluated_sample(history, to_build(context, days), context.settings.model)
    return baselines.baseline_tables(sample, context.settings)


@artifact(
    group=GROUP,
    inputs={
        "days": calibration(outings),
        "models": calibration(pitcher_models),
        **CALIBRATION_HISTORY,
    },
    columns=columns.LAYER,
    key=columns.LAYER_KEY,
)
def league_model(
    context: BuildContext, days: Rows, models: Rows, features: Rows, before: Rows | None
) -> pl.DataFrame:
    """The matched baseline and the league layer, fitted on the calibration season.

    Each half of the pitchers is scored by networks that were trained on the other. The table
    has no rows under `reference`, or with too little data.
    """
    from deception_assets.unpredictability.scoring import fit_league

    return fit_league(both_seasons(features, before), days, context.settings, models).to_table()


@artifact(
    group=GROUP,
    inputs={
        "days": outings,
        "models": pitcher_models,
        "tables": baseline_tables,
        "layer": league_model,
        **HISTORY,
    },
    columns=columns.PITCH_SCORES,
    key=PITCH_ORDER,
    by_date=True,
    checks=[SUM_TO_ONE, BEATS_BASELINE],
)
def pitch_scores(
    context: BuildContext,
    days: Rows,
    models: Rows,
    tables: Rows,
    layer: Rows,
    features: Rows,
    before: Rows | None,
) -> pl.DataFrame:
    """What the model and the baseline expected of each pitch, and how surprised they were."""
    from deception_assets.unpredictability.histories import evaluated_sample
    from deception_assets.unpredictability.league import LeagueModel
    from deception_assets.unpredictability.scoring import score_pitches

    history, new = both_seasons(features, before), pl.col("game_date") >= context.since
    sample = evaluated_sample(history, to_build(context, days), context.settings.model)
    league = LeagueModel.from_table(layer.collect())
    return score_pitches(
        sample, models.filter(new).collect(), tables.filter(new), league, context.settings
    )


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
)
def rival_outings(
    context: BuildContext, pitches: Rows, features: Rows, before: Rows | None
) -> pl.DataFrame:
    """The outings as the model that is not in use counts their pitches and classes."""
    return outings.build(context, pitches, features, before)


@artifact(
    group="validation",
    inputs={"days": calibration(rival_outings), **CALIBRATION_HISTORY},
    columns=columns.LAYER,
    key=columns.LAYER_KEY,
    view=other_model,
)
def rival_league_model(
    context: BuildContext, days: Rows, features: Rows, before: Rows | None
) -> pl.DataFrame:
    """The league layer of the model that is not in use. It has no rows if that is `reference`."""
    from deception_assets.unpredictability.scoring import fit_league

    return fit_league(both_seasons(features, before), days, context.settings).to_table()


@artifact(
    group="validation",
    inputs={"days": rival_outings, "layer": rival_league_model, **HISTORY},
    columns=columns.PITCH_SCORES,
    key=PITCH_ORDER,
    by_date=True,
    view=other_model,
)
def rival_scores(
    context: BuildContext, days: Rows, layer: Rows, features: Rows, before: Rows | None
) -> pl.DataFrame:
    """Pitch scores from the model that is not in use, at its defaults, to compare the two."""
    from deception_assets.unpredictability.histories import evaluated_sample
    from deception_assets.unpredictability.league import LeagueModel
    from deception_assets.unpredictability.scoring import fit_and_score

    history = both_seasons(features, before)
    sample = evaluated_sample(history, to_build(context, days), context.settings.model)
    return fit_and_score(sample, LeagueModel.from_table(layer.collect()), context.settings)
