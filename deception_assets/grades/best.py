"""The best single pitches of a season."""

import numpy as np
import polars as pl

from deception_assets.grades import scales, terms
from deception_assets.grades.parameters import Parameters
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.vocabulary import REGULAR

BEST = 25
# A run grade rises with its prediction, so that ranks the pitches on any scale.
RANKED = terms.GRADES | {model: terms.PREDICTIONS[model] for model in terms.RUN_MODELS}


def best_pitches(graded: pl.LazyFrame, fitted: Parameters) -> pl.DataFrame:
    """Find the regular season's best single pitches, for each grade and pitch group.

    A full count puts the most at stake, and would fill every list. So a grade that sees the count
    is ranked among the pitches in the same one. `GRADE_in_count` is that rank on a normal curve of
    100 ± 15. Unusual pitches are left out, since many of them are tracking errors.
    """
    from scipy.special import ndtri

    numbered = graded.with_row_index("row")
    usual = numbered.filter(pl.col("novelty").fill_null(0) <= terms.UNUSUAL, game_type=REGULAR)
    columns = ["row", *PITCH_ORDER, "pitch_group", "balls", "strikes", *RANKED.values()]
    rows = usual.select(columns).collect()
    counts = rows.partition_by("balls", "strikes") or [rows]
    peers = {model: [rows] if model in terms.SHAPE_MODELS else counts for model in RANKED}
    # Only the best of a group in some count can be the best of that group.
    leaders = pl.concat(_leaders(part, RANKED[model]) for model in RANKED for part in peers[model])
    leaders = leaders.unique("row")
    places = {f"{terms.GRADES[m]}_in_count": _places(leaders, peers[m], RANKED[m]) for m in RANKED}
    leaders = leaders.with_columns(**places)
    boards = pl.concat(
        leaders.drop_nulls([name, "pitch_group"])
        .sort(name, *PITCH_ORDER, descending=True)
        .with_columns(rank=pl.int_range(1, pl.len() + 1).over("pitch_group"))
        .filter(pl.col("rank") <= BEST)
        .select("row", "rank", *places, ranked_by=pl.lit(grade))
        for grade, name in zip(terms.GRADES.values(), places, strict=True)
    )
    chosen = numbered.filter(pl.col("row").is_in(boards["row"].implode())).collect()
    best = boards.join(chosen, on="row", maintain_order="left").drop("row")
    return best.with_columns(**fitted.run_grades()).with_columns(
        pl.Series(name, 100 + scales.PITCH_SPREAD * ndtri(best[name].to_numpy()), nan_to_null=True)
        for name in places
    )


def _leaders(rows: pl.DataFrame, name: str) -> pl.DataFrame:
    """Keep each pitch group's `BEST` highest values of `name`, and any that tie with them."""
    value = pl.col(name)
    return rows.filter(value >= value.top_k(BEST).min().over("pitch_group"))


def _places(asked: pl.DataFrame, peers: list[pl.DataFrame], name: str) -> pl.Series:
    """Give the share of its `peers` that each pitch beats, with a tie counting half."""
    values, shares = asked[name].to_numpy(), np.full(asked.height, np.nan)
    for rows in peers:
        among = asked["row"].is_in(rows["row"].implode()).to_numpy() & ~np.isnan(values)
        ranked = np.sort(rows[name].drop_nulls().to_numpy())
        below, through = (ranked.searchsorted(values[among], side) for side in ("left", "right"))
        shares[among] = (below + through) / (2 * len(ranked))
    return pl.Series(shares, nan_to_null=True)
