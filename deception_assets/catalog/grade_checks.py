"""Oddities in the pitch-grade tables. Each function returns the odd rows."""

import polars as pl

from deception_assets.grades import terms
from deception_assets.store.declare import Check

ENOUGH = 2000  # pitches, below which a group's figures are mostly luck


def _unfitted(models: pl.LazyFrame, *_: object) -> pl.DataFrame:
    from deception_assets.grades.parameters import Parameters

    fitted = Parameters.from_table(models).n_pitches
    return pl.DataFrame({"pitch_group": [group for group in terms.GROUPS if group not in fitted]})


def _without_trees(models: pl.LazyFrame, *_: object) -> pl.DataFrame:
    """List the groups that have run grades but no whiff grades."""
    parts = models.select("part").collect()["part"]
    unfitted = _unfitted(models)["pitch_group"]
    lacking = [g for g in terms.GROUPS if g not in unfitted and not parts.str.contains(g).any()]
    return pl.DataFrame({"pitch_group": lacking})


def _untracked_dates(ungraded: pl.LazyFrame, *_: object) -> pl.DataFrame:
    """One game at a neutral site is usual, and has about 300."""
    dates = ungraded.filter(reason=terms.NO_TRACKING).group_by("game_date").len("pitches")
    return dates.filter(pl.col("pitches") >= 500).sort("game_date").collect()


def _side_by_side(figures: pl.LazyFrame, *metrics: str) -> pl.LazyFrame:
    values = {name: pl.col("value").filter(metric=name).first() for name in metrics}
    enough = figures.filter(pl.col("metric").is_in(metrics), pl.col("n") >= ENOUGH)
    return enough.group_by("pitch_group", "model", "n", maintain_order=True).agg(**values)


def _scales_off(figures: pl.LazyFrame, *_: object) -> pl.DataFrame:
    near = pl.col("grade_mean").is_between(95, 105) & pl.col("grade_sd").is_between(11, 19)
    whiffs = figures.filter(pl.col("model").is_in(terms.WHIFF_MODELS))
    return _side_by_side(whiffs, "grade_mean", "grade_sd").filter(~near).collect()


def _rates_off(figures: pl.LazyFrame, *_: object) -> pl.DataFrame:
    predicted, observed = pl.col("predicted_rate"), pl.col("observed_rate")
    luck = 3 * (observed * (1 - observed) / pl.col("n")).sqrt()
    rates = _side_by_side(figures, "predicted_rate", "observed_rate")
    return rates.filter((predicted - observed).abs() > 0.005 + luck).collect()


FITTED = Check(
    "every_group_fitted",
    "Each pitch group has enough calibration data.",
    _unfitted,
    "There are too few {pitch_group} pitches to learn from, so those have no grades. Download or "
    "import more dates, or a full earlier season.",
)
TREES_FITTED = Check(
    "every_group_has_trees",
    "Each pitch group that has run grades has whiff grades too.",
    _without_trees,
    "There are too few {pitch_group} pitches to fit the whiff trees on, so those have run grades "
    "alone. Download or import more dates, or remove the whiff models' `grade_params`.",
)
TRACKED = Check(
    "dates_tracked",
    "No date has 500 pitches without tracking.",
    _untracked_dates,
    "At least 500 pitches have no tracking on {game_date}, so they have no grades. If Savant has "
    "it by now, run `deception season {season} --level {level} --refetch`.",
)
NEAR_100 = Check(
    "scale_near_100",
    "Each group's whiff grades are near 100 ± 15.",
    _scales_off,
    "The {model} whiff grades of {pitch_group} pitches have drifted from 100 ± 15. Compare "
    "pitchers only within the season, or set `calibration_season` to a closer one.",
)
CALIBRATED = Check(
    "whiff_rate_as_predicted",
    "Each model's mean is within half a point of the whiff rate, beyond sampling noise.",
    _rates_off,
    "For {pitch_group} pitches, the whiff rate that the {model} model predicts is over half a "
    "point from the real one. Set `calibration_season` to a closer season, if one is stored.",
)
