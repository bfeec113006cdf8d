"""How each batter swings, and how he is pitched to, from earlier dates only."""

from datetime import date

import polars as pl

from deception_assets.numerics import exact
from deception_assets.pitches.measures import IS_MISS, IS_SWING
from deception_assets.pitches.vocabulary import FAMILIES

# name: (hits, tries, the rate of a batter nobody has seen). The rates are round league figures.
RATES = {
    "o_swing_pct": ("chases", "outside", 0.29),
    "z_contact_pct": ("zone_contacts", "zone_swings", 0.85),
    "swing_pct": ("swings", "pitches", 0.48),
    "chase_contact_pct": ("chase_contacts", "chases", 0.58),
}
PRIOR_TRIES = 30
COUNTS = tuple(dict.fromkeys(count for *pair, _ in RATES.values() for count in pair))
# How much more of a family of pitches he sees than those pitchers throw to his side.
DIETS = tuple(f"diet_{family}" for family in FAMILIES)
PRIOR_DIET = 40
# How much of that is known of a batter, from 0 to 1. His diets count half at about these pitches.
RECORD, HALF_RECORD = "batter_record", 200
HALF_WIDTH, USUAL_HEIGHTS = 0.83, (1.5, 3.5)  # of the zone in feet, the ball's radius included


def in_zone() -> pl.Expr:
    """Whether a pitch was in the zone: by Savant's `zone`, or else by a usual batter's zone."""
    over_plate = pl.col("plate_x").abs() <= HALF_WIDTH
    located = pl.when(pl.all_horizontal(pl.col("plate_x", "plate_z").is_not_null()))
    return (pl.col("zone") <= 9).fill_null(
        located.then(over_plate & pl.col("plate_z").is_between(*USUAL_HEIGHTS))
    )


def batter_days(pitches: pl.LazyFrame) -> pl.DataFrame:
    """What each batter saw and did on each date. Dates don't affect each other."""
    swing, contact = IS_SWING, IS_SWING & ~IS_MISS
    inside, outside = in_zone(), ~in_zone()
    seen = {f"seen_{f}": pl.col("pitch_type").is_in(codes) for f, codes in FAMILIES.items()}
    to_his_side = ["game_date", "pitcher", "stand"]
    return (
        pitches.drop_nulls(["pitch_type", "description"])
        .with_columns(**seen, swing=swing, contact=contact)
        .group_by(*to_his_side, "batter")
        .agg(
            pl.col(*seen).sum(),
            pitches=pl.len(),
            swings=pl.col("swing").sum(),
            outside=outside.sum(),
            chases=(pl.col("swing") & outside).sum(),
            chase_contacts=(pl.col("contact") & outside).sum(),
            zone_swings=(pl.col("swing") & inside).sum(),
            zone_contacts=(pl.col("contact") & inside).sum(),
        )
        .with_columns(
            (
                pl.col(f"seen_{family}").sum().over(to_his_side)
                * (pl.col("pitches") / pl.col("pitches").sum().over(to_his_side))
            ).alias(f"due_{family}")
            for family in FAMILIES
        )
        .group_by("game_date", "batter")
        .agg(pl.col(*COUNTS, *seen).sum(), *(exact.total(f"due_{f}") for f in FAMILIES))
        .collect()
    )


def tendencies(days: pl.LazyFrame, since: date = date.min, lagged: bool = True) -> pl.DataFrame:
    """Each batter's rates as each of his dates began or, if not `lagged`, as it ended."""
    # The `due` columns lie on a binary grid, so their running sums are exact too.
    counts = pl.exclude("game_date", "batter")
    so_far = counts.cum_sum().over("batter")
    return (
        days.sort("batter", "game_date")
        .with_columns(so_far - counts if lagged else so_far)
        .filter(pl.col("game_date") >= since)
        .select(
            "game_date",
            "batter",
            *(
                ((pl.col(hits) + PRIOR_TRIES * usual) / (pl.col(tries) + PRIOR_TRIES)).alias(name)
                for name, (hits, tries, usual) in RATES.items()
            ),
            *(
                (
                    (pl.col(f"seen_{family}") - pl.col(f"due_{family}"))
                    / (pl.col(f"due_{family}") + PRIOR_DIET)
                ).alias(f"diet_{family}")
                for family in FAMILIES
            ),
            (pl.col("pitches") / (pl.col("pitches") + HALF_RECORD)).alias(RECORD),
        )
        .with_columns(pl.col(*RATES, *DIETS, RECORD).cast(pl.Float32))
        .collect()
    )


def unseen_batter() -> dict[str, float]:
    return {name: usual for name, (*_, usual) in RATES.items()} | dict.fromkeys(
        (*DIETS, RECORD), 0.0
    )
