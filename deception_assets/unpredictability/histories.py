"""Outings, their histories, and which of them can be scored."""

import numpy as np
import polars as pl

from deception_assets.pitches.vocabulary import AUTOMATIC
from deception_assets.unpredictability.renames import USUAL_SPREAD, follow_renames
from deception_assets.unpredictability.sample import FIT_KEY, Sample

HISTORY = 500  # pitches
MIN_HISTORY = 100
MIN_TEST = 5
STARTER_PITCHES = 50
# A class counts wholly toward the arsenal once it reaches both of these. Its first pitch counts for
# nothing, since that may be a stray label.
FULL_SHARE, FULL_PITCHES = 0.05, 10
# The features that every sample needs.
ESSENTIALS = (*FIT_KEY, "pitch_class", "is_choice", *USUAL_SPREAD)


def choices(features: pl.LazyFrame, model: str) -> pl.LazyFrame:
    """Keep the pitches that a model uses. Only `reference` keeps pitchouts and the like."""
    return features if model == "reference" else features.filter("is_choice")


def with_triple_a(majors: pl.LazyFrame, minors: pl.LazyFrame) -> pl.LazyFrame:
    """Add the Triple-A pitches that each pitcher threw while he lacked a full history in MLB.

    So a call-up has a history, and a veteran's is not changed by a rehabilitation outing.
    """
    so_far = majors.group_by(FIT_KEY).len().sort(FIT_KEY)
    full = so_far.filter(pl.col("len").cum_sum().over("pitcher_id") >= HISTORY)
    established = full.group_by("pitcher_id").agg(established=pl.min("game_date"))
    minors = (
        minors.join(so_far, on=FIT_KEY, how="anti", maintain_order="left")
        .join(established, on="pitcher_id", how="left", maintain_order="left")
        .filter((pl.col("game_date") < pl.col("established")).fill_null(True))
        .drop("established")
    )
    return pl.concat([majors.with_columns(triple_a=False), minors.with_columns(triple_a=True)])


def outing_sample(features: pl.LazyFrame, outings: pl.DataFrame, model: str) -> Sample:
    """Set up a fit for each outing, trained on the pitcher's last `HISTORY` pitches before it.

    `features` must be in pitch order.
    """
    his = pl.col("pitcher_id").is_in(outings["pitcher_id"].unique().implode())
    pitches = choices(features, model).filter(his).collect()
    day = pl.col("game_date").cast(pl.Int64)

    def sort_key(rows: pl.DataFrame, day: pl.Expr) -> np.ndarray:
        return rows.select(pl.col("pitcher_id") * 100_000 + day).to_series().to_numpy()

    keys = sort_key(pitches, day)
    order = keys.argsort(kind="stable")
    debut, test, stop = keys[order].searchsorted(
        [sort_key(outings, d) for d in (day * 0, day, day + 1)]
    )
    past = np.maximum(debut, test - HISTORY)
    # Most of last season, and on one night most of this one, is in nobody's window.
    opened, closed = (np.bincount(bound, minlength=len(order) + 1) for bound in (past, stop))
    used = np.flatnonzero((opened - closed).cumsum())
    past, test, stop = used.searchsorted([past, test, stop])
    fits = outings.with_columns(past=past, past_stop=test, test=test, test_stop=stop)
    return with_current_labels(
        Sample(pitches[order[used]], fits.sort("pitcher_id", "game_date")), model
    )


def with_current_labels(sample: Sample, model: str) -> Sample:
    """Give renamed pitches their newest label. `reference` takes the labels as they come."""
    if model == "reference":
        return Sample(sample.pitches, sample.fits.with_columns(renamed=pl.lit(None, pl.String)))
    return follow_renames(sample)


def evaluated_sample(features: pl.LazyFrame, outings: pl.LazyFrame, model: str) -> Sample:
    """Return the `outing_sample` of the outings that can be scored."""
    evaluated = outings.filter(pl.col("status") == "evaluated").select(FIT_KEY)
    return outing_sample(features, evaluated.collect(), model)


def describe_fits(sample: Sample, model: str) -> pl.DataFrame:
    """Return the sample's fits, with the sizes of their histories, tests and arsenals."""
    past, test = sample.counts
    n_history, known = past.sum(axis=1), sample.known_classes(model)
    full = np.maximum(FULL_SHARE * n_history, FULL_PITCHES)[:, None]
    arsenal = np.maximum(2, ((past - 1) / (full - 1)).clip(0, 1).sum(axis=1))
    return sample.fits.with_columns(
        n_history=n_history,
        n_pitches=test.sum(axis=1),
        n_pitches_test=(test * known).sum(axis=1),
        n_new_pitches=np.where(n_history > 0, (test * (past == 0)).sum(axis=1), 0),
        n_past_classes=(past > 0).sum(axis=1),
        n_classes=known.sum(axis=1),
        arsenal_size=known.sum(axis=1).astype(float) if model == "reference" else arsenal,
    )


def list_outings(pitches: pl.LazyFrame, features: pl.LazyFrame, model: str) -> pl.DataFrame:
    """List everyone who pitched on each date of `pitches`, with his role and status."""
    triple_a = pl.col("triple_a") if "triple_a" in features.collect_schema() else pl.lit(False)
    slim = features.select(*ESSENTIALS, triple_a=triple_a)
    sample = outing_sample(slim, _roles(pitches), model)
    past, stop = sample.windows[:, 0], sample.windows[:, 1]
    days = np.r_[0, sample.array("game_date").cumsum(dtype=np.int64)]
    years = np.r_[0, sample.pitches["game_date"].dt.year().to_numpy().cumsum(dtype=np.int64)]
    minors = np.r_[0, sample.array("triple_a").cumsum(dtype=np.int64)]
    n_history, today = pl.col("n_history"), pl.col("game_date")
    status = (
        pl.when("incomplete").then(pl.lit("incomplete"))
        .when(n_history == 0).then(pl.lit("debut_no_history"))
        .when(n_history < MIN_HISTORY).then(pl.lit("insufficient_history"))
        .when(pl.col("n_pitches_test") < MIN_TEST).then(pl.lit("insufficient_test_pitches"))
        .when(pl.col("n_past_classes") == 1).then(pl.lit("single_pitch_type"))
        .otherwise(pl.lit("evaluated"))
    )  # fmt: skip
    return (
        describe_fits(sample, model)
        .with_columns(
            status=status,
            n_pitches="thrown",
            n_history_aaa=minors[stop] - minors[past],
            history_age=today.cast(pl.Int64) - pl.Series(days[stop] - days[past]) / n_history,
            last_season_share=today.dt.year() - pl.Series(years[stop] - years[past]) / n_history,
        )
        .with_columns(pl.when(status="evaluated").then("n_pitches_test").otherwise(0))
        .fill_nan(None)
        .sort(FIT_KEY)
    )


def _roles(pitches: pl.LazyFrame) -> pl.DataFrame:
    # Judged by the situation, so that a reliever isn't a starter in an export of him alone.
    opening = (
        (pl.col("inning") == 1)
        & (pl.col("outs_when_up").fill_null(0) == 0)
        & pl.struct("game_pk", "inning_topbot").is_first_distinct()
    )
    return (
        pitches.filter(~pl.col("description").is_in(AUTOMATIC).fill_null(False))
        .with_columns(opening=opening)
        .group_by("game_date", "game_pk", pitcher_id="pitcher")
        .agg(
            pl.col("game_type").first(),
            pl.col("opening", "incomplete").any(),
            thrown=pl.col("pitch_type").count(),
        )
        .group_by(FIT_KEY)
        .agg(
            pl.col("game_type").min(),
            pl.col("incomplete").any(),
            pl.col("thrown").sum(),
            started=(pl.col("opening") | (pl.col("thrown") > STARTER_PITCHES)).any(),
        )
        .with_columns(role=pl.when("started").then(pl.lit("starter")).otherwise(pl.lit("reliever")))
        .collect()
    )
