"""Next season's whiff rate, from a pitcher's grades and the whiffs that he got."""

import numpy as np
import polars as pl
from sklearn.linear_model import Ridge

from deception_assets.numerics import exact
from deception_assets.pitches.vocabulary import REGULAR

RATES = ("whiff_rate", "p_stuff", "p_pitching")
# The pitches at which each term gets half its weight: the third's is chosen from these.
COMMAND_PITCHES = 150
RESULT_PITCHES = (200, 300, 450, 700, 1000, 1500, 3000)
HALF_LIFE = 90  # days: how he pitched in September says more about next year than April does
FEWEST_PITCHES = 100  # on each side of a pair that the blend learns from
FEWEST_PAIRS = 15
RIDGE = 5e-4  # pulls each weight toward 1 about as hard as five pitchers would
NO_BLEND = "too few pitchers to learn a blend from"


def forecast_whiffs(outings: pl.DataFrame, before: pl.DataFrame | None) -> pl.DataFrame:
    """Return a row for each pitcher, from `outing_grades` of this season and the one `before`."""
    now = _graded(outings)
    earlier = now.clear() if before is None else _graded(before)
    periods = {
        "last season to this": (earlier, now),
        "this season's halves": _halves(now),
        "last season's halves": _halves(earlier),
    }
    pitchers = _totals(now)
    for learnt_from, (first, second) in periods.items():
        pairs = _pairs(first, second)
        if pairs.height >= FEWEST_PAIRS:
            half_weight, weights = _fit(pairs)
            blend = pitchers["league"].to_numpy() + (_terms(pitchers, half_weight) * weights).sum(1)
            return pitchers.with_columns(
                whiff_forecast=blend.clip(0, 1), learnt_from=pl.lit(learnt_from), note=None
            )
    return pitchers.with_columns(whiff_forecast=None, learnt_from=None, note=pl.lit(NO_BLEND))


def _graded(outings: pl.DataFrame) -> pl.DataFrame:
    """A filtered export may have picked its pitches by their results, so it foretells nothing."""
    return outings.filter(game_type=REGULAR, incomplete=False).drop_nulls(RATES)


def _halves(outings: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    early = pl.col("game_date") <= pl.col("game_date").median()
    return outings.filter(early), outings.filter(~early)


def _totals(outings: pl.DataFrame) -> pl.DataFrame:
    """Return each pitcher's rates, and how far above the league's they have lately been."""
    n, day = pl.col("n_pitches"), pl.col("game_date")
    recency = n * 0.5 ** ((day.max() - day).dt.total_days() / HALF_LIFE)

    def mean(name: str, weight: pl.Expr) -> pl.Expr:
        return exact.total(weight * pl.col(name)) / exact.total(weight)

    return (
        outings.with_columns((pl.col(r) - mean(r, n)).alias(f"{r}_above") for r in RATES)
        .group_by("pitcher_id")
        .agg(
            n.sum(),
            *(mean(r, n).alias(r) for r in RATES),
            *(mean(f"{r}_above", recency).alias(f"{r}_above") for r in RATES),
        )
        .with_columns(league=mean("whiff_rate", n))
        .sort("pitcher_id")
    )


def _pairs(first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
    later = _totals(second).select(
        "pitcher_id", n_later="n_pitches", later=pl.col("whiff_rate") - pl.col("league")
    )
    pairs = _totals(first).join(later, on="pitcher_id", maintain_order="left")
    return pairs.filter(pl.min_horizontal("n_pitches", "n_later") >= FEWEST_PITCHES)


def _terms(pitchers: pl.DataFrame, half_weight: int) -> np.ndarray:
    """Return his stuff, what his locations add and what his results add, as (pitchers, 3).

    Each is measured from the league's. The last two are trusted more as pitches add up, so a blend
    learnt on halves suits seasons.
    """
    n = pl.col("n_pitches")
    observed, stuff, pitching = (pl.col(f"{rate}_above") for rate in RATES)
    return pitchers.select(
        stuff=stuff,
        command=(pitching - stuff) * n / (n + COMMAND_PITCHES),
        results=(observed - pitching) * n / (n + half_weight),
    ).to_numpy()


def _fit(pairs: pl.DataFrame) -> tuple[int, np.ndarray]:
    """Fit a weighted ridge regression for each of `RESULT_PITCHES`, and return the best."""
    later, n = pairs["later"].to_numpy(), pairs["n_later"].to_numpy()
    sample_weight = n / (n + 500)
    fits = []
    for half_weight in RESULT_PITCHES:
        x = _terms(pairs, half_weight)
        ridge = Ridge(RIDGE, fit_intercept=False).fit(x, later - x.sum(1), sample_weight)
        weights = 1 + ridge.coef_
        # Above 1, a weight that suits half a season would exaggerate a whole one's luck.
        weights = weights.clip(0, (np.inf, 1, 1))
        fits.append(
            ((sample_weight * ((x * weights).sum(1) - later) ** 2).sum(), half_weight, weights)
        )
    return min(fits, key=lambda fit: fit[0])[1:]
