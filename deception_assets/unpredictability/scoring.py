"""From a sample to each test pitch's surprise, under the model and under the baseline."""

import numpy as np
import polars as pl

from deception_assets.numerics import exact
from deception_assets.pitches.features import PitchClass
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.tendencies import RECORD, unseen_batter
from deception_assets.settings import Settings
from deception_assets.unpredictability.baselines import baseline_chances, baseline_tables
from deception_assets.unpredictability.histories import evaluated_sample
from deception_assets.unpredictability.league import Chances, LeagueModel
from deception_assets.unpredictability.pitcher_logit import fit_pitchers, own_chances
from deception_assets.unpredictability.sample import CLASS_NAMES, Sample, class_columns

ONE_OUTING_IN = 8  # is enough to measure what the batters' records are worth


def fit_league(
    features: pl.LazyFrame,
    outings: pl.LazyFrame,
    settings: Settings,
    models: pl.LazyFrame | None = None,
) -> LeagueModel:
    """Fit the league model on these outings, reusing the pitchers' own `models` if given."""
    if settings.model == "reference":
        return LeagueModel()
    sample = evaluated_sample(features, outings, settings.model)
    fitted = fit_pitchers(sample, settings) if models is None else models.collect()
    return LeagueModel.fit(sample, own_chances(sample, fitted, settings), settings.seed)


def fit_and_score(sample: Sample, league: LeagueModel, settings: Settings) -> pl.DataFrame:
    """Fit each pitcher's logit and baselines, and return `score_pitches` without keeping them."""
    models, tables = fit_pitchers(sample, settings), baseline_tables(sample, settings)
    return score_pitches(sample, models, tables.lazy(), league, settings)


def score_pitches(
    sample: Sample,
    models: pl.DataFrame,
    tables: pl.LazyFrame,
    league: LeagueModel,
    settings: Settings,
) -> pl.DataFrame:
    """Return a row for each test pitch of a known class, with its probabilities and surprises.

    `models` comes from `fit_pitchers` and `tables` from `baseline_tables`. Without a fitted league
    model, his own logit stands in for the model and `adaptive` for the matched baseline.
    """
    rows, fit = sample.tested
    thrown, pitch = sample.classes[rows], np.arange(len(rows))
    prior = sample.prior(settings.model).astype(np.float32)[fit]

    def shrunk(chances: np.ndarray) -> np.ndarray:
        blend = (1 - settings.prob_shrinkage) * chances + settings.prob_shrinkage * prior
        return np.where(prior > 0, blend, np.nan)

    def surprise(chances: np.ndarray) -> np.ndarray:
        return -np.log(chances[pitch, thrown].astype(np.float64))

    own = own_chances(sample, models, settings)
    adaptive = baseline_chances(sample, tables, "adaptive", settings)
    fitted = league.predict(sample, own) if league.folds and len(own) else Chances(adaptive, own)
    matched, model = map(shrunk, fitted)
    base = matched
    if settings.baseline_type != "matched":
        base = shrunk(baseline_chances(sample, tables, settings.baseline_type, settings))
    scores = sample.pitches.select(*PITCH_ORDER, "game_type", "pitcher_id", "pitch_class", RECORD)[
        rows
    ]
    return (
        scores.with_columns(
            surp_model=surprise(model),
            surp_base=surprise(base),
            surp_matched=surprise(matched),
            surp_adaptive=surprise(shrunk(adaptive)),
            surp_own=surprise(shrunk(own)),
            surp_prior=surprise(shrunk(prior)),
            expected_surp_model=_cross_entropy(model, model),
            expected_surp_base=_cross_entropy(model, base),
            expected_class=pl.Series(CLASS_NAMES, dtype=PitchClass)[np.nan_to_num(model).argmax(1)],
        )
        .hstack(class_columns(model, "p_"))
        .hstack(class_columns(base, "base_"))
        .filter(pl.col("surp_model").is_not_nan())
    )


def worth_of_batters(
    sample: Sample,
    models: pl.DataFrame,
    tables: pl.LazyFrame,
    league: LeagueModel,
    settings: Settings,
) -> float:
    """Measure how far the expected ratio falls as `batter_record` goes from 0 to 1.

    Some outings are scored as they are, and again as if no batter had ever been seen.
    """
    if not league.folds:
        return 0.0
    some = sample.where(pl.int_range(pl.len()) % ONE_OUTING_IN == 0)
    unseen = (pl.lit(v, pl.Float32).alias(name) for name, v in unseen_batter().items())
    ratio = exact.total("expected_surp_model") / exact.total("expected_surp_base")
    (known, record), (unknown, _) = (
        score_pitches(of, models, tables, league, settings).select(ratio, exact.mean(RECORD)).row(0)
        for of in (some, Sample(some.pitches.with_columns(unseen), some.fits))
    )
    return (unknown - known) / record if record else 0.0


def _cross_entropy(truth: np.ndarray, guess: np.ndarray) -> np.ndarray:
    """Return the mean surprise of `guess` if classes came with the probabilities in `truth`."""
    return -np.nansum(truth * np.log(guess), axis=1)
