"""From a sample to each test pitch's surprise, under the model and under the baseline."""

import numpy as np
import polars as pl

from deception_assets.pitches.features import PitchClass
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.settings import Settings
from deception_assets.unpredictability import league
from deception_assets.unpredictability.baselines import baseline_chances, baseline_tables
from deception_assets.unpredictability.histories import evaluated_sample
from deception_assets.unpredictability.pitcher_logit import fit_pitchers, own_chances
from deception_assets.unpredictability.sample import CLASS_NAMES, Sample, class_columns

# The layer's departure from the `adaptive` baseline is cut to this share, in log odds. That costs
# a thirtieth of the gain and makes season scores more reliable. Chosen on 2024.
BOLDNESS = 0.8
ANCHOR = ("adaptive", ("count", "stand"), 25.0)


def fit_league(
    features: pl.LazyFrame,
    outings: pl.LazyFrame,
    settings: Settings,
    models: pl.LazyFrame | None = None,
) -> pl.DataFrame:
    """The league layer, from these outings and, if they are fitted already, their models."""
    if settings.model == "reference":
        return pl.DataFrame(schema=league.SCHEMA)
    sample = evaluated_sample(features, outings, settings.model)
    fitted = fit_pitchers(sample, settings) if models is None else models.collect()
    return league.fit_layer(sample, own_chances(sample, fitted, settings), settings.seed)


def fit_and_score(sample: Sample, layer: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """`score_pitches`, for those who don't keep the models and tables."""
    models, tables = fit_pitchers(sample, settings), baseline_tables(sample, settings)
    return score_pitches(sample, models, tables.lazy(), layer, settings)


def score_pitches(
    sample: Sample,
    models: pl.DataFrame,
    tables: pl.LazyFrame,
    layer: pl.DataFrame,
    settings: Settings,
) -> pl.DataFrame:
    """A row for each test pitch of a known class, with the probabilities that were given."""
    rows, fit = sample.tested
    thrown, pitch = sample.classes[rows], np.arange(len(rows))
    prior = sample.prior(settings.model).astype(np.float32)[fit]

    def shrunk(chances: np.ndarray) -> np.ndarray:
        blend = (1 - settings.prob_shrinkage) * chances + settings.prob_shrinkage * prior
        return np.where(prior > 0, blend, np.nan)

    def surprise(chances: np.ndarray) -> np.ndarray:
        return -np.log(chances[pitch, thrown].astype(np.float64))

    own = own_chances(sample, models, settings)
    model, base = own, baseline_chances(sample, tables, settings)
    if not layer.is_empty():
        model = _tempered(league.apply_layer(sample, own, layer), _anchor(sample, base, settings))
    model, base = shrunk(model), shrunk(base)
    scores = sample.pitches.select(*PITCH_ORDER, "game_type", "pitcher_id", "pitch_class")[rows]
    return (
        scores.with_columns(
            surp_model=surprise(model),
            surp_base=surprise(base),
            surp_own=surprise(shrunk(own)),
            surp_prior=surprise(shrunk(prior)),
            expected_class=pl.Series(CLASS_NAMES, dtype=PitchClass)[np.nan_to_num(model).argmax(1)],
        )
        .hstack(class_columns(model, "p_"))
        .hstack(class_columns(base, "base_"))
        .filter(pl.col("surp_model").is_not_nan())
    )


def _tempered(chances: np.ndarray, anchor: np.ndarray) -> np.ndarray:
    odds = chances**BOLDNESS * anchor ** (1 - BOLDNESS)
    return odds / odds.sum(axis=1, keepdims=True)


def _anchor(sample: Sample, base: np.ndarray, settings: Settings) -> np.ndarray:
    """Always the same baseline, so that choosing another to compare with leaves the model alone."""
    if (settings.baseline_type, settings.baseline_keys, settings.baseline_alpha) == ANCHOR:
        return base
    names = ("baseline_type", "baseline_keys", "baseline_alpha")
    fixed = Settings.model_validate(dict(zip(names, ANCHOR, strict=True)))
    return baseline_chances(sample, baseline_tables(sample, fixed).lazy(), fixed)
