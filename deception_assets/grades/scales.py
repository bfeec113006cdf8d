"""From predictions to plus grades, and from grades to places among the calibration league."""

from typing import TypedDict

import numpy as np
import polars as pl

from deception_assets.grades import terms
from deception_assets.grades.folds import groups_of
from deception_assets.grades.network import rounded
from deception_assets.numerics import exact

PITCH_SPREAD = 15  # of a whiff grade, among the pitches of a group
PITCHER_SPREAD = 10  # of a run grade, among pitchers
FEWEST_PITCHERS = 30  # behind a run grade's scale; if fewer qualify, the busiest stand in
FEWEST_PEERS = 10
PERCENTILES = np.arange(101)

# By model and pitch group: the prediction that is a grade of 100, and the points for each unit.
Scales = dict[str, dict[str, list[float]]]


class Peers(TypedDict):
    mean: float
    sd: float
    quantiles: list[float]  # at each of `PERCENTILES`


# By pitch type (or `ALL`) and model: the grades of the pitchers who threw it often enough.
League = dict[str, dict[str, Peers]]


def fit_scales(predicted: pl.DataFrame) -> Scales:
    """Learn the scales from the calibration pitches' held-out predictions."""
    pitchers = _means(predicted, ["pitcher_id"], [terms.PREDICTIONS[m] for m in terms.RUN_MODELS])
    enough = pl.min_horizontal(terms.BOARD_PITCHES, pl.col("n").top_k(FEWEST_PITCHERS).min())
    pitchers = pitchers.filter(pl.col("n") >= enough)
    groups = groups_of(predicted)
    scales: Scales = {}
    for model, name in terms.PREDICTIONS.items():
        for group, pitches in groups.items():
            in_runs = model in terms.RUN_MODELS
            values = (pitchers if in_runs else pitches)[name].drop_nulls().to_numpy()
            if len(values):
                points = (PITCHER_SPREAD if in_runs else PITCH_SPREAD) / max(values.std(), 1e-6)
                scales.setdefault(model, {})[group] = [float(values.mean()), float(points)]
    return scales


def plus_grades(scales: Scales) -> dict[str, pl.Expr]:
    """Give each grade from its prediction, for `with_columns`."""

    def grade(model: str) -> pl.Expr:
        mean, points = (
            pl.col("pitch_group").replace_strict(
                {group: scale[at] for group, scale in scales.get(model, {}).items()},
                default=None,
                return_dtype=pl.Float64,
            )
            for at in (0, 1)
        )
        return 100 + points * (pl.col(terms.PREDICTIONS[model]) - mean)

    return {name: grade(model) for model, name in terms.GRADES.items()}


def fit_league(graded: pl.DataFrame) -> League:
    """Learn the spread of pitchers' grades for each pitch type that enough of them throw."""
    names = list(terms.GRADES.values())
    whole = _means(graded, ["pitcher_id"], names).with_columns(pitch_type=pl.lit(terms.ALL))
    rows = pl.concat([whole, _means(graded, ["pitch_type", "pitcher_id"], names)], how="diagonal")
    qualified = rows.filter(pl.col("n") >= terms.BOARD_PITCHES)
    league: League = {}
    for (pitch_type,), peers in qualified.group_by("pitch_type", maintain_order=True):
        for model, name in terms.GRADES.items():
            if len(values := peers[name].drop_nulls().to_numpy()) >= FEWEST_PEERS:
                league.setdefault(str(pitch_type), {})[model] = {
                    "mean": float(values.mean()),
                    "sd": float(values.std()),
                    "quantiles": rounded(np.percentile(values, PERCENTILES, method="hazen"), 3),
                }
    return league


def ranks(league: League, arsenals: pl.DataFrame) -> pl.DataFrame:
    """Add each grade's percentile and 20-80 grade among the league's pitches of that type."""
    types, added = arsenals["pitch_type"].to_numpy(), {}
    for model, name in terms.GRADES.items():
        percentile, z = np.full((2, arsenals.height), np.nan)
        for pitch_type, by_model in league.items():
            if peers := by_model.get(model):
                at = types == pitch_type
                grades = arsenals[name].to_numpy()[at]
                percentile[at] = np.interp(grades, peers["quantiles"], PERCENTILES)
                z[at] = (grades - peers["mean"]) / (peers["sd"] or 1)
        added[f"{model}_percentile"] = pl.Series(percentile, nan_to_null=True)
        added[f"{model}_20_80"] = pl.Series((50 + 5 * (2 * z).round()).clip(20, 80)).fill_nan(None)
    return arsenals.with_columns(**added)


def _means(rows: pl.DataFrame, key: list[str], names: list[str]) -> pl.DataFrame:
    return rows.group_by(key).agg(*map(exact.mean, names), n=pl.len()).sort(key)
