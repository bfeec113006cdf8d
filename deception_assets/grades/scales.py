"""From predictions to plus grades, and from grades to places among a season's pitchers.

A run is always worth the points that it was in the calibration season. Which prediction is a
grade of 100 is a matter for each season, and one that isn't known borrows the nearest that is.
"""

from itertools import pairwise
from typing import TypedDict

import numpy as np
import polars as pl

from deception_assets.grades import terms
from deception_assets.grades.folds import groups_of
from deception_assets.numerics import exact
from deception_assets.numerics.rounding import rounded

PITCH_SPREAD = 15  # of a whiff grade, among the pitches of a group
PITCHER_SPREAD = 10  # of a run grade, among pitchers
FEWEST_PITCHERS = 30  # behind a run grade's scale; if fewer qualify, the busiest stand in
FEWEST_PEERS = 10
# A season sets its own scale once this share of a league's pitchers have thrown so many pitches.
LEAGUE_SHARE, LEAGUE_PITCHES = 0.5, 100
FEWEST_OF_TYPE = 50  # pitches, for a pitcher to be a peer early in a season
PERCENTILES = np.arange(101)

# By model and pitch group: the prediction that is a grade of 100 in the calibration season, and
# the points for each unit. A run grade's are the same for every group.
Scales = dict[str, dict[str, list[float]]]


class Peers(TypedDict):
    n: int
    mean: float
    sd: float
    quantiles: list[float]  # at each of `PERCENTILES`


# By pitch type (or `ALL`) and model: the grades of the pitchers who threw it often enough.
League = dict[str, dict[str, Peers]]


class SeasonScale(TypedDict):
    n_pitchers: int  # whose mean is 100
    above: dict[str, float]  # by run model: that mean less 100, on the calibration season's scale
    league: League


Seasons = dict[int, SeasonScale]


def fit_scales(predicted: pl.DataFrame) -> Scales:
    """Learn the scales from the calibration pitches' held-out predictions."""
    pitchers = _means(predicted, ["pitcher_id"], [terms.PREDICTIONS[m] for m in terms.RUN_MODELS])
    pitchers = _busiest(pitchers, FEWEST_PITCHERS)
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


def fixed_grades(scales: Scales) -> dict[str, pl.Expr]:
    """Give each run grade on the calibration season's scale, from its prediction."""
    grades = {}
    for model in terms.RUN_MODELS:
        mean, points = next(iter(scales.get(model, {}).values()), (np.nan, np.nan))
        runs = pl.col(terms.PREDICTIONS[model]).cast(pl.Float64)
        grades[terms.GRADES[model]] = (100 + points * (runs - mean)).fill_nan(None)
    return grades


def run_grades(scales: Scales, seasons: Seasons) -> dict[str, pl.Expr]:
    """Give each pitch's run grades, with 100 at the average of the known season nearest its own."""
    years, year = sorted(seasons), pl.col("game_date").dt.year()

    def above(model: str) -> pl.Expr:
        earlier = (
            pl.when(year <= (known + later) / 2).then(seasons[known]["above"].get(model, 0.0))
            for known, later in pairwise(years)
        )
        last = seasons[years[-1]]["above"].get(model, 0.0) if years else 0.0
        return pl.coalesce(*earlier, pl.lit(last, pl.Float64))

    fixed = fixed_grades(scales)
    return {terms.GRADES[m]: fixed[terms.GRADES[m]] - above(m) for m in terms.RUN_MODELS}


def plus_grades(scales: Scales, seasons: Seasons) -> dict[str, pl.Expr]:
    """Give all six grades from their predictions, for `with_columns`."""

    def whiff_grade(model: str) -> pl.Expr:
        mean, points = (
            pl.col("pitch_group").replace_strict(
                {group: scale[at] for group, scale in scales.get(model, {}).items()},
                default=None,
                return_dtype=pl.Float64,
            )
            for at in (0, 1)
        )
        return 100 + points * (pl.col(terms.PREDICTIONS[model]) - mean)

    whiff_grades = {terms.GRADES[model]: whiff_grade(model) for model in terms.WHIFF_MODELS}
    return run_grades(scales, seasons) | whiff_grades


def is_a_league(graded: pl.LazyFrame, known: SeasonScale) -> bool:
    """Tell whether these pitches are enough of a league like `known` to say what is average.

    Only whole outings count, so that a filtered export is never taken for a league.
    """
    thrown = graded.filter(~pl.col("incomplete")).group_by("pitcher_id").len().collect()["len"]
    enough = max(FEWEST_PEERS, LEAGUE_SHARE * known["n_pitchers"])
    return bool((thrown >= LEAGUE_PITCHES).sum() >= enough)


def fit_season(graded: pl.DataFrame, scales: Scales, known: SeasonScale | None) -> SeasonScale:
    """Learn what is average in one season, and how its pitchers' grades are spread.

    Early in a season only starters have thrown `BOARD_PITCHES`, so the minimum falls until it
    admits `LEAGUE_SHARE` as many pitchers as the `known` season has. A pitch type that too few
    have thrown keeps that season's peers.
    """
    names, league = list(terms.GRADES.values()), dict(known["league"]) if known else {}
    graded = graded.with_columns(**fixed_grades(scales))
    wanted = max(FEWEST_PITCHERS, round(LEAGUE_SHARE * known["n_pitchers"]) if known else 0)
    pitchers = _busiest(_means(graded, ["pitcher_id"], names), wanted)
    above = {
        model: float(values.mean()) - 100
        for model in terms.RUN_MODELS
        if len(values := pitchers[terms.GRADES[model]].drop_nulls().to_numpy())
    }
    throwers = {terms.ALL: pitchers}
    by_type = _means(graded.drop_nulls("pitch_type"), ["pitch_type", "pitcher_id"], names)
    for (pitch_type,), rows in by_type.group_by("pitch_type", maintain_order=True):
        usual = max((peers["n"] for peers in league.get(str(pitch_type), {}).values()), default=0)
        rows = _busiest(rows, round(LEAGUE_SHARE * usual))
        throwers[str(pitch_type)] = rows.filter(pl.col("n") >= FEWEST_OF_TYPE)
    for name, rows in throwers.items():
        for model, grade in terms.GRADES.items():
            values = rows[grade].drop_nulls().to_numpy() - above.get(model, 0.0)
            if len(values) >= FEWEST_PEERS:
                league[name] = league.get(name, {}) | {model: _peers(values)}
    return {"n_pitchers": pitchers.height, "above": above, "league": league}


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


def _peers(grades: np.ndarray) -> Peers:
    return {
        "n": len(grades),
        "mean": float(grades.mean()),
        "sd": float(grades.std()),
        "quantiles": rounded(np.percentile(grades, PERCENTILES, method="hazen"), 3),
    }


def _busiest(pitchers: pl.DataFrame, fewest: int) -> pl.DataFrame:
    """Keep those with `BOARD_PITCHES`, or the `fewest` busiest if they are more."""
    enough = pl.min_horizontal(terms.BOARD_PITCHES, pl.col("n").top_k(fewest).min())
    return pitchers.filter(pl.col("n") >= enough)


def _means(rows: pl.DataFrame, key: list[str], names: list[str]) -> pl.DataFrame:
    return rows.group_by(key).agg(*map(exact.mean, names), n=pl.len()).sort(key)
