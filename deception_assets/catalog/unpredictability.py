"""From outings to each pitch's surprise."""

from typing import Any

import polars as pl

from deception_assets.catalog import score_columns as columns
from deception_assets.catalog.features import both_seasons, pitch_features, to_build
from deception_assets.catalog.pitches import season_pitches
from deception_assets.catalog.score_checks import BEATS_BASELINE, NESTED, SUM_TO_ONE
from deception_assets.catalog.shared_columns import GAME_DATE, PITCHER_ID
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.store.columns import Column
from deception_assets.store.declare import (
    BuildContext,
    Fit,
    Input,
    artifact,
    at_level,
    before_calibration,
    calibration,
    optional,
    previous,
)

GROUP = "unpredictability"
OUTING_KEY = ["game_date", "pitcher_id"]
HISTORY: dict[str, Any] = {
    "features": Input(pitch_features),
    "before": previous(pitch_features),
    "minors": at_level("aaa", optional(pitch_features)),
    "minors_before": at_level("aaa", previous(pitch_features)),
}
CALIBRATION_HISTORY = {
    "features": calibration(pitch_features),
    "before": before_calibration(pitch_features),
    "minors": at_level("aaa", calibration(pitch_features, required=False)),
    "minors_before": at_level("aaa", before_calibration(pitch_features)),
}

Rows = pl.LazyFrame


def history_of(
    model: str,
    features: Rows,
    before: Rows | None,
    minors: Rows | None,
    minors_before: Rows | None,
) -> Rows:
    """Join the inputs of `HISTORY` into the pitches that a model's histories are drawn from."""
    from deception_assets.unpredictability.histories import with_triple_a

    majors = both_seasons(features, before)
    stored = [rows for rows in (minors_before, minors) if rows is not None]
    return with_triple_a(majors, pl.concat(stored)) if stored and model == "pooled" else majors


@artifact(
    group=GROUP,
    inputs={"pitches": season_pitches, **HISTORY},
    columns=[PITCHER_ID, *columns.OUTING, columns.N_TEST, columns.N_CLASSES, columns.ARSENAL_SIZE],
    key=OUTING_KEY,
    by_date=True,
)
def outings(context: BuildContext, pitches: Rows, **history: Any) -> pl.DataFrame:
    """Everyone who pitched on each date: his role, his history, and whether he can be scored."""
    from deception_assets.unpredictability.histories import list_outings

    model = context.settings.model
    return list_outings(to_build(context, pitches), history_of(model, **history), model)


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
def pitcher_models(context: BuildContext, days: Rows, **history: Any) -> pl.DataFrame:
    """A multinomial logit for each evaluated outing, fitted on his last 500 pitches before it."""
    from deception_assets.unpredictability.histories import evaluated_sample
    from deception_assets.unpredictability.pitcher_logit import fit_pitchers

    model = context.settings.model
    sample = evaluated_sample(history_of(model, **history), to_build(context, days), model)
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
def baseline_tables(context: BuildContext, days: Rows, **history: Any) -> pl.DataFrame:
    """Each baseline that is a table, for each evaluated outing and each cell that came up in it."""
    from deception_assets.unpredictability import baselines
    from deception_assets.unpredictability.histories import ESSENTIALS, evaluated_sample

    settings = context.settings
    needed = sorted({*ESSENTIALS, "stand", *settings.baseline_keys})
    pitches = history_of(settings.model, **history).select(needed)
    sample = evaluated_sample(pitches, to_build(context, days), settings.model)
    return baselines.baseline_tables(sample, settings)


@artifact(
    group=GROUP,
    inputs={
        "days": calibration(outings),
        "models": calibration(pitcher_models),
        **CALIBRATION_HISTORY,
    },
    columns=columns.LAYER,
    key=columns.LAYER_KEY,
    fit=Fit("league model", "unpredictability.league:LeagueModel"),
)
def league_model(context: BuildContext, days: Rows, models: Rows, **history: Any) -> pl.DataFrame:
    """The matched baseline and the league layer, fitted on the calibration season or shipped.

    Each half of the pitchers is scored by networks that were trained on the other. The table
    has no rows under `reference`, or with too little data.
    """
    from deception_assets.unpredictability.scoring import fit_league

    pitches = history_of(context.settings.model, **history)
    return fit_league(pitches, days, context.settings, models).to_table()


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
    context: BuildContext, days: Rows, models: Rows, tables: Rows, layer: Rows, **history: Any
) -> pl.DataFrame:
    """What the model and the baseline expected of each pitch, and how surprised they were."""
    from deception_assets.unpredictability.histories import evaluated_sample
    from deception_assets.unpredictability.league import LeagueModel
    from deception_assets.unpredictability.scoring import score_pitches

    settings, new = context.settings, pl.col("game_date") >= context.since
    pitches, league = history_of(settings.model, **history), LeagueModel.from_table(layer.collect())
    sample = evaluated_sample(pitches, to_build(context, days), settings.model)
    return score_pitches(sample, models.filter(new).collect(), tables.filter(new), league, settings)
