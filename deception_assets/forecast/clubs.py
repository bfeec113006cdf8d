"""What pitching for each club adds to a measure: its park, its defence and its coaching."""

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.linear_model import Ridge

# All three were chosen on 2015-21. The penalties are in batters faced: a club's effect starts as
# that many batters of no effect, and a pitcher's as that many average ones.
CLUB_PENALTY, PITCHER_PENALTY = 16_000, 400
DECAY = 0.9  # what a season counts for a year later
ROUNDS = 8  # of reweighting; more move no club's ERA by 0.01


def club_effects(seasons: pl.DataFrame, measure: str) -> dict[str, float]:
    """Each club's effect on a league-centred measure, apart from who pitched for it.

    Every season is the sum of a pitcher's effect and a club's, so those who moved tell the two
    apart. Most clubs are near zero and a few are far from it, so the clubs' prior is a Cauchy
    distribution: a ridge is refitted, each time shrinking less the clubs that stood out.
    """
    rows = seasons.filter(pl.col("n_teams").fill_null(1) == 1).drop_nulls(["team", measure])
    if rows["team"].n_unique() < 2:
        return {}
    values, batters = rows[measure].to_numpy(), rows["batters"].to_numpy()
    years = rows["season"].to_numpy()
    weights = batters * DECAY ** (years.max() - years)
    names, clubs = _one_hot(rows["team"])
    pitchers = _one_hot(rows["pitcher_id"])[1] / np.sqrt(PITCHER_PENALTY)
    batter_variance = np.mean(batters * values**2)
    if not batter_variance:
        return {}
    scale = np.full(len(names), 1 / np.sqrt(CLUB_PENALTY))
    for _ in range(ROUNDS):
        design = sparse.hstack([clubs @ sparse.diags(scale), pitchers], format="csr")
        ridge = Ridge(alpha=1, fit_intercept=False, solver="sparse_cg")
        effects = ridge.fit(design, values, weights).coef_[: len(names)] * scale
        scale = np.sqrt((1 / CLUB_PENALTY + effects**2 / batter_variance) / 2)
    return dict(zip(names, (effects - effects.mean()).tolist(), strict=True))


def _one_hot(labels: pl.Series) -> tuple[list[str], sparse.csr_matrix]:
    names = labels.unique().sort()
    columns = names.search_sorted(labels).to_numpy()
    cells = (np.ones(len(labels)), (np.arange(len(labels)), columns))
    return names.to_list(), sparse.csr_matrix(cells)
