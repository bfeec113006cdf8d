"""A study: one model for each pitcher, trained on one set of pitches and tested on another."""

from typing import NamedTuple

import numpy as np
import polars as pl

from deception_assets.errors import InputError
from deception_assets.pitches.features import pitch_features
from deception_assets.pitches.schema import PITCH_KEY, PITCH_ORDER
from deception_assets.pitches.tendencies import batter_days, tendencies
from deception_assets.settings import Settings, StudyDesign
from deception_assets.unpredictability import histories, pooling
from deception_assets.unpredictability.baselines import baseline_tables
from deception_assets.unpredictability.pitcher_logit import fit_pitchers
from deception_assets.unpredictability.sample import Sample
from deception_assets.unpredictability.scales import Scales
from deception_assets.unpredictability.scoring import fit_league, score_pitches

COLUMNS = (
    "pitcher_id", "pitcher_name", "total_pitches", "n_pitches_test", "mean_surp_model",
    "mean_surp_base", "ppi", "unpredictability_ratio", "surp_excess", "n_classes",
    "normed_surprise", "deception_plus", "surprise_plus", "arsenal_size", "n_history",
    "n_new_pitches", "status", "note",
)  # fmt: skip


class Study(NamedTuple):
    pitchers: pl.DataFrame  # least predictable first
    models: pl.DataFrame  # each pitcher's weights


def run_study(
    train: pl.DataFrame,
    test: pl.DataFrame,
    names: pl.DataFrame,
    design: StudyDesign,
    settings: Settings,
) -> Study:
    """Fit each pitcher on `train`, score him on `test`, and rank the pitchers.

    `train` and `test` are cleaned pitches, and `names` has each `pitcher_id`'s name. A random split
    holds out half of `train` and ignores `test`.
    """
    days = batter_days(train.lazy()).lazy()
    features = pitch_features(train.lazy(), tendencies(days).lazy())
    outings = histories.list_outings(train.lazy(), features.lazy(), settings.model)
    past = histories.choices(features.lazy(), settings.model).collect()
    if design.split_method == "random":
        # The whole day is replayed, so that each held-out pitch follows what it really followed.
        later = past.with_columns(is_test=_held_out(past, design.random_seed))
        past = past.filter(~later["is_test"])
    else:
        batters = tendencies(days, lagged=False).unique("batter", keep="last").drop("game_date")
        later_features = pitch_features(test.lazy(), batters.lazy()).lazy()
        later = histories.choices(later_features, settings.model).collect()
        later = later.with_columns(is_test=True)

    sample = histories.with_current_labels(_sample(past, later), settings.model)
    pitchers = _pitchers(sample, design, settings.model)
    evaluated = pitchers.filter(status="evaluated")["pitcher_id"].implode()
    if pitchers.filter(status="evaluated").is_empty():
        raise InputError(
            f"No pitcher has two kinds of pitch in the training window, {design.min_test_pitches} "
            f"test pitches and {design.min_total_pitches} in all. Widen the windows."
        )
    sample = sample.where(pl.col("pitcher_id").is_in(evaluated))
    models = fit_pitchers(sample, settings)
    league = fit_league(features.lazy(), outings.lazy(), settings)

    def scores(of: Sample) -> pl.LazyFrame:
        return score_pitches(
            of, models, baseline_tables(of, settings).lazy(), league, settings
        ).lazy()

    held_out = scores(sample).join(later.lazy().filter("is_test"), on=PITCH_KEY, how="semi")
    basis = held_out
    if design.standardize == "train":
        fits = sample.fits.with_columns(test="past", test_stop="past_stop")
        basis = scores(Sample(sample.pitches, fits))
    scales = Scales.fit(_by_date(basis, pitchers), settings.model, study=True)
    dates = held_out.group_by("pitcher_id").agg(n_evaluated=pl.n_unique("game_date"))
    tested = pitchers.lazy().join(dates, on="pitcher_id", how="left")
    ranked = (
        scales.predict(pooling.measure(tested, held_out, ["pitcher_id"]), "season")
        .join(names, on="pitcher_id")
        .sort("estimated_ratio", "pitcher_id", descending=[True, False], nulls_last=True)
    )
    return Study(ranked.select(COLUMNS), models.drop("game_date"))


def _by_date(scores: pl.LazyFrame, pitchers: pl.DataFrame) -> pl.DataFrame:
    """Measure each pitcher's dates apart, since their scatter shows how noisy his score is."""
    dates = scores.group_by(pooling.OUTING).agg(n_pitches_test=pl.len())
    return pooling.measure(
        dates.join(pitchers.lazy().drop("game_date", "n_pitches_test"), on="pitcher_id"), scores
    )


def _held_out(pitches: pl.DataFrame, seed: int) -> pl.Series:
    """Mark a random half of each pitcher's pitches."""
    drawn = pitches.with_columns(draw=np.random.default_rng(seed).permutation(pitches.height))
    return drawn.select((pl.col("draw").rank() > pl.len() / 2).over("pitcher_id")).to_series()


def _sample(past: pl.DataFrame, later: pl.DataFrame) -> Sample:
    """Set up a fit for each pitcher in the test, with his test rows after his training rows."""
    pitches = pl.concat([past.with_columns(part=0), later.drop("is_test").with_columns(part=1)])
    pitches = pitches.sort("pitcher_id", "part", *PITCH_ORDER)
    row, tested = pl.col("index"), pl.col("part") == 1
    fits = (
        pitches.with_row_index()
        .group_by("pitcher_id", maintain_order=True)
        .agg(
            pl.col("game_date").last(),
            past=row.first(),
            test=row.filter(tested).first(),
            test_stop=row.last() + 1,
        )
        .drop_nulls()
    )
    return Sample(pitches, fits.with_columns(past_stop="test"))


def _pitchers(sample: Sample, design: StudyDesign, model: str) -> pl.DataFrame:
    """Return the pitchers who have enough pitches, and whether each can be scored."""
    described = histories.describe_fits(sample, model)
    if design.split_method == "random":
        replayed = pl.col("n_history")
        described = described.with_columns(pl.col("n_pitches", "n_pitches_test") - replayed)
    counted = pl.when(pl.col("n_history") > 0).then("n_pitches_test").otherwise("n_pitches")
    status = (
        pl.when(pl.col("n_history") == 0).then(pl.lit("debut_no_history"))
        .when(pl.col("n_past_classes") == 1).then(pl.lit("single_pitch_type"))
        .otherwise(pl.lit("evaluated"))
    )  # fmt: skip
    return described.with_columns(n_pitches_test=counted, status=status).filter(
        pl.col("n_pitches_test") >= design.min_test_pitches,
        pl.col("n_pitches_test") + pl.col("n_history") >= design.min_total_pitches,
    )
