"""What each batter of a lineup is likely to see, and the pitch most likely to strike him out."""

import polars as pl

from deception_assets.matchups.pitcher import PITCH, USUAL_PUT_AWAY
from deception_assets.matchups.terms import SITUATION, TWO_STRIKES, WITHIN_80
from deception_assets.unpredictability.predict import Predictor, Situation, weighted_mean

PRIOR_TRIES = 5  # what his other pitches are worth in one situation


def chances_by_count(
    predictor: Predictor, lineup: pl.DataFrame, tendencies: list[Situation]
) -> pl.DataFrame:
    """Return a row for each batter, count and pitch. `lineup` has `order`, from 1, and `stand`."""
    return (
        predictor.by_count(tendencies)
        .with_columns(pl.col("stand").cast(pl.String), order=pl.col("situation").cast(pl.Int64) + 1)
        .join(lineup, on=["order", "stand"], how="semi")
        .sort("order", "count", "probability", descending=[False, False, True])
        .select(
            "order",
            "stand",
            pl.col("count").cast(pl.String),
            "pitch_class",
            "probability",
            "weight",
        )
    )


def chances_by_situation(by_count: pl.DataFrame) -> pl.DataFrame:
    """Average each situation's counts, by how often he has been in them.

    `doubt` is the half-width of a chance's 80% interval, from how few pitches he threw there.
    """
    chance = pl.col("probability")
    return (
        by_count.group_by("order", SITUATION, *PITCH)
        .agg(weighted_mean("probability"), tries=pl.sum("weight") + PRIOR_TRIES)
        .with_columns(doubt=WITHIN_80 * (chance * (1 - chance) / pl.col("tries")).sqrt())
        .drop("tries")
        .sort("order", "situation", "probability", descending=[False, False, True])
    )


def put_away_pitches(chances: pl.DataFrame, rates: pl.DataFrame) -> pl.DataFrame:
    """For each batter, return the pitch that should end the largest `share` of his strikeouts."""
    strikeouts = pl.col("probability") * pl.col("put_away_rate").fill_null(USUAL_PUT_AWAY)
    return (
        chances.filter(situation=TWO_STRIKES)
        .join(rates, on=PITCH, how="left")
        .with_columns(share=strikeouts / strikeouts.sum().over("order"))
        .sort("order", "share")
        .unique("order", keep="last", maintain_order=True)
        .select(
            "order", put_away="pitch_class", put_away_location="location", put_away_share="share"
        )
    )
