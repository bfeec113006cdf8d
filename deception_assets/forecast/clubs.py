"""What pitching for each club adds to a measure: its park, its defence and its coaching.

A club is known by its `park`, so one that moves starts afresh, and finds its old effect on return.
"""

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.linear_model import Ridge

# All were chosen on 2015-21. Each pair is the penalty on a club's effect and on a pitcher's, in
# batters faced: an effect starts as that many batters of none.
SKILL_PENALTIES = (8000, 150)
GAP_PENALTIES = (16_000, 600)
DECAY = 0.9  # what a season counts for a year later
ROUNDS = 6  # of reweighting under the Cauchy prior

RATES = ("k_pct", "bb_pct", "k_bb_pct", "hr_pct", "hit_pct")
RUNS = ("era", "fip", "xfip", "xera")
SKILL = pl.coalesce("xera", "kwera")

Effects = dict[str, float]  # by park


def club_effects(seasons: pl.DataFrame) -> dict[str, Effects]:
    """Estimate each club's effect on each measure, from league-centred seasons.

    A bad staff would pass for a bad park, so runs are taken in two parts. The effect on skill, as
    xERA or else kwERA has it, is small and hard to tell from talent. The gap between runs and
    skill is mostly the park and the defence, and for a few clubs it is large.
    """
    rows = seasons.filter(pl.col("n_teams").fill_null(1) == 1).drop_nulls("park")
    effects = {name: _fit(rows, pl.col(name), *SKILL_PENALTIES) for name in RATES}
    skill = _fit(rows, SKILL, *SKILL_PENALTIES)
    for name in RUNS:
        gaps = _fit(rows, pl.col(name) - SKILL, *GAP_PENALTIES, rounds=ROUNDS)
        effects[name] = {club: effect + gaps.get(club, 0) for club, effect in skill.items()}
    return effects


def _fit(
    seasons: pl.DataFrame, value: pl.Expr, club_penalty: int, pitcher_penalty: int, rounds: int = 1
) -> Effects:
    """Fit a ridge with pitcher and club effects, which pitchers who change clubs tell apart.

    Each round after the first shrinks less the clubs that stood out, as a Cauchy prior would.
    """
    rows = seasons.select("season", "pitcher_id", "park", "batters", value=value).drop_nulls()
    if rows["park"].n_unique() < 2 or not rows["value"].abs().sum():
        return {}
    years, batters, values = (rows[name].to_numpy() for name in ("season", "batters", "value"))
    weights = batters * DECAY ** (years.max() - years)
    names, clubs = _one_hot(rows["park"])
    pitchers = _one_hot(rows["pitcher_id"])[1] / np.sqrt(pitcher_penalty)
    prior_variance = np.mean(batters * values**2) / club_penalty
    scale = np.full(len(names), 1 / np.sqrt(club_penalty))
    for _ in range(rounds):
        design = sparse.hstack([clubs @ sparse.diags(scale), pitchers], format="csr")
        ridge = Ridge(alpha=1, fit_intercept=False, solver="sparse_cg")
        effects = ridge.fit(design, values, weights).coef_[: len(names)] * scale
        scale = np.sqrt((1 + effects**2 / prior_variance) / 2 / club_penalty)
    return dict(zip(names, (effects - effects.mean()).tolist(), strict=True))


def _one_hot(labels: pl.Series) -> tuple[list[str], sparse.csr_matrix]:
    names = labels.unique().sort()
    columns = names.search_sorted(labels).to_numpy()
    cells = (np.ones(len(labels)), (np.arange(len(labels)), columns))
    return names.to_list(), sparse.csr_matrix(cells)
