"""A rookie's Triple-A seasons, as evidence about what he will do in MLB."""

import polars as pl

from deception_assets.forecast.features import KEY, SEASONS, with_rates

# What to add to a Triple-A rate to get the same pitcher's in MLB: the mean difference among those
# who pitched at both levels in 2025, from 48 Triple-A dates (493 pitchers for strikeouts and walks,
# about 320 for the rest). Those who are called up were partly lucky, and the shifts include that.
SHIFTS = {
    "k_pct": -0.045, "bb_pct": 0.005, "whiff_rate": -0.018, "strike_rate": 0.002,
    "fastball_speed": 0.4,
}  # fmt: skip
WEIGHT = 0.5  # of a Triple-A batter against an MLB one: a judgement, not a measurement
ROOKIE_OUTS = 150  # MLB's rule: a rookie has at most 50 innings in earlier seasons


def translated(triple_a: pl.DataFrame, seasons: pl.DataFrame) -> pl.DataFrame:
    """Translate the Triple-A lines of this season's rookies to centred, down-weighted MLB ones.

    `seasons` has the centred MLB seasons. No Triple-A line later than the last of them is used.
    """
    latest = pl.col("season") == pl.col("season").max()
    earlier_outs = pl.col("outs").filter(~pl.col("latest")).sum().over("pitcher_id")
    rookies = seasons.with_columns(latest=latest).filter("latest", earlier_outs <= ROOKIE_OUTS)
    leagues = rookies.select("pitcher_id", *(f"league_{n}" for n in SHIFTS), until="season")
    return (
        with_rates(triple_a)
        .join(leagues, on="pitcher_id")
        .filter((pl.col("until") - pl.col("season")).is_between(0, SEASONS - 1))
        .select(
            *KEY,
            pl.col("batters") * WEIGHT,
            *(pl.col(name) + shift - pl.col(f"league_{name}") for name, shift in SHIFTS.items()),
        )
        .with_columns(k_bb_pct=pl.col("k_pct") - pl.col("bb_pct"))
    )
