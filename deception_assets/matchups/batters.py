"""How batters do against each family of pitches, and how they have done against one pitcher."""

from typing import NamedTuple

import polars as pl

from deception_assets.numerics import exact
from deception_assets.pitches.features import HITS
from deception_assets.pitches.measures import IS_MISS, IS_SWING
from deception_assets.pitches.vocabulary import (
    FAMILIES,
    PLATE_APPEARANCES,
    STRIKEOUTS,
    WALKS,
)

FAMILY_OF = {code: family for family, codes in FAMILIES.items() for code in codes}
NOT_AT_BATS = (*WALKS, "hit_by_pitch", "catcher_interf")
MATCHUP = ["p_throws", "stand", "family"]


class Rate(NamedTuple):
    values: pl.Expr  # null on a pitch that doesn't count
    # The tries at which a batter's own record counts half: against everything, and then against
    # one family from one hand. They come from how far the halves of 2024 agreed.
    overall_prior: int
    family_prior: int


_EVENT = pl.col("events")
RATES = {
    "miss_rate": Rate(pl.when(IS_SWING).then(IS_MISS), 60, 150),
    "xwoba": Rate(
        pl.when(pl.col("woba_denom") > 0).then(
            pl.coalesce("estimated_woba_using_speedangle", "woba_value")
        ),
        120,
        650,
    ),
}


def family_sums(pitches: pl.LazyFrame, batter_ids: pl.Series) -> pl.DataFrame:
    """Sum the rates by platoon and pitch type: for each of these batters, and for all the rest."""
    return (
        pitches.filter(~pl.col("incomplete"))
        .select(
            "p_throws",
            "stand",
            "pitch_type",
            batter_id=pl.when(pl.col("batter").is_in(batter_ids.implode())).then("batter"),
            **{name: rate.values.cast(pl.Float64) for name, rate in RATES.items()},
        )
        .group_by("batter_id", "p_throws", "stand", "pitch_type")
        .agg(*map(exact.total, RATES), pl.col(*RATES).count().name.prefix("n_"))
        .sort("batter_id", "p_throws", "stand", "pitch_type")
        .collect()
        .with_columns(family=pl.col("pitch_type").replace_strict(FAMILY_OF, default=None))
        .drop_nulls("family")
    )


def against_families(sums: pl.DataFrame, lineup: pl.DataFrame, p_throws: str) -> pl.DataFrame:
    """Return each rate for each batter and family, shrunk, beside the league's and his tries.

    `lineup` has `order`, `batter_id` and `stand`. The league's rate for that family and platoon is
    moved by his record against everything, and then by his record against the family.
    """
    league = sums.group_by(MATCHUP).agg(
        (pl.sum(name) / pl.sum(f"n_{name}")).fill_nan(None).alias(f"league_{name}")
        for name in RATES
    )
    own = (
        sums.join(lineup, on="batter_id", how="semi")
        .join(league, on=MATCHUP)
        .with_columns(pl.col(n) - pl.col(f"n_{n}") * pl.col(f"league_{n}") for n in RATES)
    )
    tries = [f"n_{name}" for name in RATES]
    overall = own.group_by("batter_id").agg(
        (pl.sum(name) / (pl.sum(f"n_{name}") + rate.overall_prior)).alias(f"overall_{name}")
        for name, rate in RATES.items()
    )
    by_family = (
        own.filter(p_throws=p_throws).group_by("batter_id", "family").agg(pl.sum(*RATES, *tries))
    )

    def shrunk(name: str) -> pl.Expr:
        excess, n, general = (
            pl.col(c).fill_null(0) for c in (name, f"n_{name}", f"overall_{name}")
        )
        particular = (excess - n * general) / (n + RATES[name].family_prior)
        return (pl.col(f"league_{name}") + general + particular).clip(0).alias(name)

    return (
        lineup.join(league.filter(p_throws=p_throws), on="stand")
        .join(overall, on="batter_id", how="left")
        .join(by_family, on=["batter_id", "family"], how="left")
        .select(
            "order",
            "family",
            *map(shrunk, RATES),
            *(f"league_{name}" for name in RATES),
            n_swings=pl.col("n_miss_rate").fill_null(0),
            n_plate_appearances=pl.col("n_xwoba").fill_null(0),
        )
    )


def meetings(appearances: pl.DataFrame) -> pl.DataFrame:
    """Count each batter's results in one pitcher's plate appearances."""
    return (
        appearances.filter(_EVENT.is_in(PLATE_APPEARANCES))
        .group_by("batter_id")
        .agg(
            plate_appearances=pl.len(),
            at_bats=(~_EVENT.is_in(NOT_AT_BATS) & ~_EVENT.str.starts_with("sac_")).sum(),
            hits=_EVENT.is_in(HITS).sum(),
            home_runs=(_EVENT == "home_run").sum(),
            walks=_EVENT.is_in(WALKS).sum(),
            strikeouts=_EVENT.is_in(STRIKEOUTS).sum(),
        )
    )
