"""From a sample to each test pitch's surprise, under the model and under the baseline."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from deception_assets.numerics import exact
from deception_assets.numerics.threads import in_threads, side_by_side
from deception_assets.pitches.features import PitchClass
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.tendencies import RECORD, unseen_batter
from deception_assets.settings import Settings
from deception_assets.unpredictability.baselines import baseline_probabilities, baseline_tables
from deception_assets.unpredictability.histories import evaluated_sample
from deception_assets.unpredictability.league import LeagueModel, Probabilities
from deception_assets.unpredictability.pitcher_logit import fit_pitchers, own_probabilities
from deception_assets.unpredictability.pooling import BASES_KNOWN
from deception_assets.unpredictability.sample import CLASS_NAMES, Sample, class_columns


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
    return LeagueModel.fit(sample, own_probabilities(sample, fitted, settings), settings.seed)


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
    rows, fit = sample.test_rows
    thrown = np.arange(len(rows)) * len(CLASS_NAMES) + sample.classes[rows]  # in a flat array
    priors = sample.prior(settings.model).astype(np.float32)
    prior_part = np.where(priors > 0, settings.prob_shrinkage * priors, np.nan)[
        fit
    ]  # NaN if unknown

    def shrunk(probabilities: np.ndarray) -> np.ndarray:
        return (1 - settings.prob_shrinkage) * probabilities + prior_part

    def surprise(probabilities: np.ndarray) -> np.ndarray:
        chance = (1 - settings.prob_shrinkage) * probabilities.take(thrown) + prior_part.take(
            thrown
        )
        return -np.log(chance.astype(np.float64))

    own, adaptive = side_by_side(
        lambda: own_probabilities(sample, models, settings),
        lambda: baseline_probabilities(sample, tables, "adaptive", settings),
    )
    fitted = (
        league.predict(sample, own) if league.folds and len(own) else Probabilities(adaptive, own)
    )
    chosen = fitted.baseline
    if settings.baseline_type != "matched":
        chosen = baseline_probabilities(sample, tables, settings.baseline_type, settings)
    model, base = in_threads(shrunk, (fitted.model, chosen))
    known = np.fmax(model, 0)
    expected = in_threads(lambda predicted: _cross_entropy(known, predicted), (model, base))
    by_class = in_threads(lambda named: class_columns(*named), ((model, "p_"), (base, "base_")))
    bases = pl.col("base_state").is_not_null().cast(pl.Float32).alias(BASES_KNOWN)
    keys = sample.pitches.select(
        *PITCH_ORDER, "game_type", "pitcher_id", "pitch_class", RECORD, bases
    )
    return (
        keys[rows]
        .with_columns(
            surp_model=surprise(fitted.model),
            surp_base=surprise(chosen),
            surp_matched=surprise(fitted.baseline),
            surp_adaptive=surprise(adaptive),
            surp_own=surprise(own),
            surp_prior=surprise(priors[fit]),
            expected_surp_model=expected[0],
            expected_surp_base=expected[1],
            expected_class=pl.Series(CLASS_NAMES, dtype=PitchClass)[known.argmax(1)],
        )
        .hstack(by_class[0])
        .hstack(by_class[1])
        .filter(pl.col("surp_model").is_not_nan())
    )


def worth_of_knowing(
    sample: Sample,
    models: pl.DataFrame,
    tables: pl.LazyFrame,
    league: LeagueModel,
    settings: Settings,
) -> dict[str, float]:
    """Measure how far the expected ratio falls as each of `pooling.KNOWLEDGE` goes from 0 to 1.

    The sample is scored as it is, as if no batter had ever been seen, and without its runners.
    """
    if not league.folds:
        return {}

    def changed(columns: Mapping[str, float | None]) -> Sample:
        types = sample.pitches.schema
        values = (pl.lit(value, types[name]).alias(name) for name, value in columns.items())
        return Sample(sample.pitches.with_columns(values), sample.fits)

    ratio = exact.total("expected_surp_model") / exact.total("expected_surp_base")
    scores = score_pitches(sample, models, tables, league, settings)
    without = {
        RECORD: score_pitches(changed(unseen_batter()), models, tables, league, settings),
        # His own logit has terms for the runners, so it is fitted again.
        BASES_KNOWN: fit_and_score(
            changed({"base_state": None, "is_risp": None}), league, settings
        ),
    }
    return {
        name: (rescored.select(ratio).item() - scores.select(ratio).item()) / known
        for name, rescored in without.items()
        if (known := scores.select(exact.mean(name)).item())
    }


def _cross_entropy(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Return the mean surprise of `predicted` if classes came with the probabilities in `truth`."""
    return -np.einsum("ij,ij->i", truth, np.log(np.fmin(predicted, 1)))  # a NaN becomes 1
