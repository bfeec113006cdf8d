"""What a park's air, mound and cameras add to each measurement, and how to take it out again."""

import math
from typing import TypedDict

import numpy as np
import polars as pl

from deception_assets.grades import terms
from deception_assets.numerics import exact
from deception_assets.pitches.venues import HOME_VENUES, LAS_VEGAS, MEXICO_CITY, PARK, with_venues


class Effects(TypedDict):
    """A measure shows in a park as its neutral value times the factor, plus both offsets."""

    offset: dict[str, float]  # by park
    factor: dict[str, float]  # by park, for movement alone
    kind_offset: dict[str, float]  # by `_kind_in`, for movement alone


Parks = dict[str, Effects]  # by measure

MOVEMENT = ("pfx_x", "pfx_z")
MEASURES = (
    *MOVEMENT, "release_speed", "release_spin_rate", "release_pos_x", "release_pos_z",
    "release_extension", "arm_angle",
)  # fmt: skip
PITCH = ("pitcher", "p_throws", "pitch_type")
DAY = (*PITCH, "game_date", "park")
# A cell is one such pitch in one park. More pitches soon add little to it, since days differ too.
HALF_WEIGHT = 5
# An offset is halved when only this many cells of full weight show it.
SHRINKAGE, KIND_SHRINKAGE = 3.0, 10.0

# Feet above the sea, for the high parks that a calibration season may lack.
ELEVATIONS = {
    "ABQ": 5100, "RNO": 4500, "SL": 4400, "ELP": 3750, "LV": 3000, str(HOME_VENUES["COL"]): 5200,
    str(MEXICO_CITY): 7350, str(LAS_VEGAS): 3000,
}  # fmt: skip
USUAL_ELEVATION = 500
SCALE_HEIGHT = 27_000  # feet over which the air thins by a factor of e


def fit_parks(pitches: pl.LazyFrame) -> Parks:
    """Compare each pitcher's pitch of one type in a park with the same pitch in other parks."""
    cells = (
        with_venues(pitches)
        .with_columns(park=PARK)
        .drop_nulls(["park", *PITCH])
        .group_by(*PITCH, "park")
        .agg(*map(exact.mean, MEASURES), weight=pl.len() / (pl.len() + HALF_WEIGHT))
        .sort(*PITCH, "park")
        .collect()
    )
    return {
        name: _effects(cells.drop_nulls(name), name) for name in MEASURES if cells[name].count()
    }


def in_neutral_park(pitches: pl.LazyFrame, parks: Parks) -> pl.LazyFrame:
    """Give each measure as a usual park would have shown it.

    In a park that the calibration season lacked, only a known elevation is allowed for.
    """
    thin = {c: math.exp((USUAL_ELEVATION - feet) / SCALE_HEIGHT) for c, feet in ELEVATIONS.items()}

    def look_up(key: pl.Expr, values: dict[str, float], otherwise: float | pl.Expr) -> pl.Expr:
        found = key.replace_strict(values, default=None, return_dtype=pl.Float32)
        return found.fill_null(otherwise)

    def shift(name: str, effects: Effects) -> pl.Expr:
        park = pl.col("park")
        offset = look_up(park, effects["offset"], 0)
        if name not in MOVEMENT:
            return -offset
        offset += look_up(_kind_in(park), effects["kind_offset"], 0)
        air = look_up(park, effects["factor"], look_up(park, thin, 1))
        # Only his mean for the day is rescaled. The scatter around it is partly the cameras'
        # error, which thin air doesn't shrink.
        return (pl.col(name) * (1 / air - 1) - offset / air).cast(pl.Float32)

    pitches = with_venues(pitches).with_columns(park=PARK)
    days = pitches.group_by(DAY).agg(map(exact.mean, MOVEMENT))
    shifts = days.select(*DAY, **{f"shift_{name}": shift(name, e) for name, e in parks.items()})
    return (
        pitches.join(shifts.collect().lazy(), DAY, "left", nulls_equal=True, maintain_order="left")
        .with_columns(pl.col(name) + pl.col(f"shift_{name}") for name in parks)
        .drop("park", *(f"shift_{name}" for name in parks))
    )


def _effects(cells: pl.DataFrame, name: str) -> Effects:
    from sklearn.linear_model import Ridge

    venues = cells["park"].unique().sort().to_list()
    pitch = cells.select(pl.struct(PITCH).rle_id()).to_series().to_numpy()
    starts = np.flatnonzero(np.diff(pitch.astype(int), prepend=-1))
    weight = cells["weight"].to_numpy()[:, None]
    values = cells.select(name, *((pl.col("park") == c).alias(c) for c in venues)).to_numpy()
    means = (np.add.reduceat(weight * values, starts) / np.add.reduceat(weight, starts))[pitch]
    change, park = (values - means)[:, 0], (values - means)[:, 1:]

    design = np.hstack([park, park * means[:, :1]]) if name in MOVEMENT else park
    ridge = Ridge(SHRINKAGE, fit_intercept=False).fit(design, change, weight[:, 0])
    offsets, slopes = np.split(ridge.coef_, [len(venues)])
    found: Effects = {"offset": _by_key(venues, offsets), "factor": {}, "kind_offset": {}}
    if name in MOVEMENT:
        # Air acts on spin and on seams differently, so one factor doesn't suit every kind of pitch.
        left_over = pl.col("weight") * pl.col("residual")
        kinds = (
            cells.with_columns(residual=change - ridge.predict(design))
            .group_by(kind=_kind_in(pl.col("park")))
            .agg(offset=exact.total(left_over) / (exact.total("weight") + KIND_SHRINKAGE))
            .drop_nulls()
            .sort("kind")
        )
        found["factor"] = _by_key(venues, 1 + slopes)
        found["kind_offset"] = _by_key(kinds["kind"].to_list(), kinds["offset"].to_numpy())
    return found


def _kind_in(park: pl.Expr) -> pl.Expr:
    return pl.concat_str(park, "p_throws", terms.KIND, separator=" ")


def _by_key(keys: list[str], values: np.ndarray) -> dict[str, float]:
    return dict(zip(keys, values.round(4).tolist(), strict=True))
