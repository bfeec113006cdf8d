"""Tell which unit each outing's measurements are in, from the sizes that a pitch can have."""

from dataclasses import dataclass

import polars as pl

from deception_assets.pitches.evidence import GAME, OUTING, PITCHER, SOURCE
from deception_assets.pitches.flight import FEET_PER_SECOND, TRAJECTORY

Bounds = tuple[float | pl.Expr, float | pl.Expr]

METRE = 1 / 0.3048
LENGTHS = {"feet": 1.0, "metres": METRE, "inches": 1 / 12, "centimetres": METRE / 100}
SPEEDS = {"mph": 1.0, "km/h": 1 / 1.609344, "metres a second": METRE / FEET_PER_SECOND}
IS_METRIC = pl.col("metric")  # an earlier length of the outing was
FEW = 3  # fewer pitches than this may all be tracking errors


@dataclass(frozen=True)
class Quantity:
    """Columns that share a unit, and the sizes that an outing's median can have in Savant's."""

    name: str
    columns: tuple[str, ...]
    units: dict[str, float]  # what each is worth in Savant's, which comes first
    size: pl.Expr
    count: str
    possible: Bounds  # within these, there is no reason to doubt the unit
    usual: Bounds  # another unit is believed only if it brings the size within these

    def fits(self, unit: str, bounds: Bounds) -> pl.Expr:
        return (self.size * self.units[unit]).is_between(*bounds).fill_null(False)

    def doubted(self) -> pl.Expr:
        return ~self.size.is_between(*self.possible).fill_null(True)


def unit_of(quantity: Quantity, outings: pl.DataFrame) -> pl.Series:
    """Name the unit of each row of `outing_evidence`. It is null where no single unit fits.

    A file has the unit that explains most of it, and another only where that one fails. Where two
    of its units fit an outing, as for a position player's lobs, the rest of the game decides.
    """
    own, *others = quantity.units
    count, doubted = pl.col(quantity.count), quantity.doubted()
    possible = {unit: quantity.fits(unit, quantity.possible) for unit in quantity.units}
    usual = {unit: quantity.fits(unit, quantity.usual) for unit in quantity.units}
    support = {unit: (count * possible[unit]).sum() + (count * usual[unit]).sum() for unit in usual}
    telling = (count >= FEW) | (2 * (count * doubted).sum() > count.sum()).over(SOURCE)
    alone = doubted & telling & (pl.sum_horizontal(usual[unit] for unit in others) == 1)
    shown = {own: pl.lit(True)} | {unit: (alone & usual[unit]).any() for unit in others}
    main = _best({unit: pl.when(shown[unit]).then(support[unit]).over(SOURCE) for unit in usual})
    outings = outings.with_columns(main=main)

    def main_unit(fits: dict[str, pl.Expr]) -> pl.Expr:
        return pl.any_horizontal((pl.col("main") == unit) & fits[unit] for unit in fits)

    needed = {unit: (alone & usual[unit] & ~main_unit(possible)).any() for unit in others}
    needed[own] = (count * (usual[own] & ~main_unit(usual))).sum() > 0.05 * count.sum()
    used = {unit: (pl.col("main") == unit) | needed[unit].over(SOURCE) for unit in usual}
    chosen = _best(
        {
            unit: pl.when(used[unit] & possible[unit]).then(support[unit].over(GAME))
            for unit in usual
        }
    )
    unmeasured = pl.when(quantity.size.is_null()).then("main")
    left = pl.when(~doubted | (count < FEW)).then(pl.lit(own))
    return outings.lazy().select(unit=pl.coalesce(chosen, unmeasured, left)).collect()["unit"]


def _best(scores: dict[str, pl.Expr]) -> pl.Expr:
    """Name the unit with the highest score, the earlier winning a tie."""
    best = pl.max_horizontal(scores.values())
    return pl.coalesce(pl.when(score == best).then(pl.lit(unit)) for unit, score in scores.items())


def quantities() -> list[Quantity]:
    """List them in the order to judge them in, since the later ones lean on the earlier."""
    return [
        _speed(),
        Quantity(
            "the trajectory",
            TRAJECTORY,
            {"feet a second": 1.0, "metres a second": METRE},
            pl.col("pace") / FEET_PER_SECOND / pl.col("speed"),
            "n_pace",
            (0.7, 1.3),
            (0.9, 1.1),
        ),
        _plain("exit speed", ("launch_speed",), "exit_speed", (1, 123), (70, 110), SPEEDS),
        _plain("extension", ("release_extension",), "extension", (2.7, 10), (4, 8)),
        _plain("the release point", ("release_pos_x", "release_pos_z"), "reach", (2.5, 10), (4, 8)),
        _plain("release distance", ("release_pos_y",), "release_depth", (40, 65), (49, 58)),
        _plain("the strike zone", ("sz_top", "sz_bot"), "zone_top", (2, 6), (2.8, 4.2)),
        _location(),
        _movement(),
    ]


def _plain(
    name: str,
    columns: tuple[str, ...],
    size: str,
    possible: Bounds,
    usual: Bounds,
    units: dict[str, float] = LENGTHS,
) -> Quantity:
    return Quantity(name, columns, units, pl.col(size), f"n_{size}", possible, usual)


def _speed() -> Quantity:
    """A lob may go 35 mph, but not with a fastball's spin or a fastball's trajectory."""
    flown = pl.when(pl.col("flown_speed") > 55).then("flown_speed")  # so it is not in metres
    hard = (pl.col("n_fastball_movement") >= 5) & (pl.col("spin") > 1700).fill_null(True)
    slowest = pl.coalesce(0.6 * flown, pl.when(hard).then(48).otherwise(20))
    usual = pl.coalesce(0.96 * flown, 62), pl.coalesce(1.04 * flown, 104)
    return _plain("speed", ("release_speed",), "speed", (slowest, 107), usual, SPEEDS)


def _location() -> Quantity:
    """An export may hold only pitches in the dirt, so low ones alone don't mean metres."""
    called, flown = pl.col("n_strike_height") >= FEW, pl.col("flown_height")
    size = pl.when(called & flown.is_null()).then("strike_height").otherwise("height")
    lowest = pl.when(called | IS_METRIC).then(1.2).otherwise(-3)
    possible = pl.coalesce((flown - 0.8).clip(upper_bound=1.2), lowest), 8
    usual = pl.coalesce(flown - 0.4, 1.4), pl.coalesce(flown + 0.4, 3.5)
    return Quantity("location", ("plate_x", "plate_z"), LENGTHS, size, "n_height", possible, usual)


def _movement() -> Quantity:
    """Any slider may barely move, so without a trajectory the fastballs decide."""
    flown, fastballs = pl.col("flown_movement"), pl.col("n_fastball_movement")
    by_fastballs = flown.is_null() & (fastballs > 0)
    size = pl.when(by_fastballs).then("fastball_movement").otherwise("movement")
    # No pitch breaks 0.8 metres, and among eight fastballs some pitch breaks 0.8 feet.
    many = pl.col("n_movement").sum() >= 20
    enough = (fastballs.sum() >= 8) | (IS_METRIC.any() & ((fastballs.sum() > 0) | many))
    small = enough & (pl.col("widest").max() < 0.8)
    small = (by_fastballs | IS_METRIC) & (small.over(OUTING) | small.over(PITCHER))
    least = pl.when(small).then(0.7).when(by_fastballs & (fastballs >= FEW)).then(0.18).otherwise(0)
    possible = pl.coalesce(0.7 * flown - 0.1, least), pl.coalesce(1.4 * flown + 0.1, 3.2)
    least_usual = pl.when(by_fastballs).then(0.87).otherwise(0.15)
    most_usual = (3.2 * size / pl.col("widest")).clip(upper_bound=2.2)  # his widest must fit too
    usual = pl.coalesce(0.85 * flown, least_usual), pl.coalesce(1.15 * flown, most_usual)
    return Quantity("movement", ("pfx_x", "pfx_z"), LENGTHS, size, "n_movement", possible, usual)
