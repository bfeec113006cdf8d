"""The chance that a taken pitch is called a strike, by umpires alone and under challenges.

A model learns the zone of its calibration season. For a pitch thrown under the other rule, the
batter's swings stay as the model expects them, and this zone decides the pitches that he takes.
`benchmarks/grades_edges.py` fits both zones.
"""

from typing import NamedTuple

import polars as pl

CHALLENGES_BEGAN = 2026
# Under challenges a batter's `sz_top` and `sz_bot` follow from his height. These are their means.
USUAL_EDGES = {"zone_top": ("sz_top", 3.218), "zone_bottom": ("sz_bot", 1.624)}


class Zone(NamedTuple):
    # Feet at the front of the plate, where a first pitch to a usual batter is a coin flip.
    top: float
    bottom: float
    outside: float
    inside: float
    # Feet past an edge over which the odds of a strike fall by a factor of e.
    top_blur: float
    bottom_blur: float
    side_blur: float
    rounding: float  # of the corners; at 0 they are square
    batter: float  # the share of a batter's own edges that the calls follow
    per_ball: float  # what the count adds to the log odds
    per_strike: float


UMPIRES = Zone(3.525, 1.465, 0.961, 0.900, 0.076, 0.064, 0.064, 3.821, 0.334, 0.224, -0.562)
CHALLENGES = Zone(3.455, 1.549, 0.862, 0.844, 0.059, 0.053, 0.053, 3.455, 0.640, 0.143, -0.455)


def has_challenges(year: pl.Expr) -> pl.Expr:
    return year >= CHALLENGES_BEGAN


def strike_chance(zone: Zone) -> pl.Expr:
    """Give the chance of a called strike, from the inputs of `inputs.LOCATION` and `ZONE`."""
    height, away = pl.col("plate_z").cast(pl.Float64), pl.col("plate_away").cast(pl.Float64)
    top = zone.top + zone.batter * pl.col("zone_top").fill_null(0)
    bottom = zone.bottom + zone.batter * pl.col("zone_bottom").fill_null(0)
    past_each_edge = (
        (height - top) / zone.top_blur,
        (bottom - height) / zone.bottom_blur,
        (away - zone.outside) / zone.side_blur,
        (-away - zone.inside) / zone.side_blur,
    )
    smooth_max = pl.sum_horizontal(
        ((past / zone.rounding).exp() for past in past_each_edge), ignore_nulls=False
    ).log()
    count = zone.per_ball * pl.col("balls") + zone.per_strike * pl.col("strikes")
    return 1 / (1 + (zone.rounding * smooth_max - count).exp())


def under_another_rule(calibration_year: int) -> pl.Expr:
    """Give `strike_chance` for a pitch whose zone is not the calibration season's, else null."""
    challenges = has_challenges(pl.col("game_date").dt.year())
    if calibration_year >= CHALLENGES_BEGAN:
        return pl.when(~challenges).then(strike_chance(UMPIRES))
    return pl.when(challenges).then(strike_chance(CHALLENGES))


def listed_edge(edge: str) -> pl.Expr:
    """Give the feet by which a batter's listed edge is above the usual one, under challenges.

    Before them it is null, since an edge that was set by hand gives away whether he swung.
    """
    column, usual = USUAL_EDGES[edge]
    above = pl.col(column) - usual
    return pl.when(has_challenges(pl.col("game_date").dt.year()), above.abs() < 1).then(above)
