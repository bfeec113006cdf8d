"""Yakkertech's export, which borrows Trackman's column names but not all of their meanings."""

import polars as pl

from deception_assets.pitches.plate import FRONT, VELOCITY_PLANE
from deception_assets.sources import device_rows, trackman
from deception_assets.sources.device_rows import COLUMNS, FILE

OWN_COLUMNS = ("PitchUUID", "yt_RelSpeed")
STAND_IN_EXTENSION = 6.0  # feet, which it writes where it measures none


def recognises(table: pl.DataFrame) -> bool:
    return bool(device_rows.find_columns(table, OWN_COLUMNS)) and trackman.recognises(table)


def read(table: pl.DataFrame, source: object) -> pl.DataFrame:
    """Give `device_rows.COLUMNS`. Errors name `source` and the line."""
    table = device_rows.named(table, [*COLUMNS, "PitchUUID"], source)
    if "PitchUUID" in table:
        table = table.with_columns(PitchUID="PitchUUID")
    unmeasured = ((pl.col("Extension") - STAND_IN_EXTENSION).abs() < 1e-3).all().over(FILE)
    return trackman.measures(table, source).with_columns(
        Date=device_rows.american_dates(table, source),
        Extension=pl.when(~unmeasured).then("Extension"),
        PlateLocSide=pl.when(_from_catchers_view()).then(-1).otherwise(1) * pl.col("PlateLocSide"),
        SpinAxis3dTransverseAngle="SpinAxis",  # its cameras see the spin
    )


def _from_catchers_view() -> pl.Expr:
    """Its `PlateLocSide` is from the catcher's view, unless a file's trajectories say otherwise."""
    ay, vy, distance = pl.col("ay0"), pl.col("vy0"), VELOCITY_PLANE - FRONT
    seconds = 2 * distance / ((vy**2 - 2 * ay * distance).sqrt() - vy)
    flown = pl.col("x0") + pl.col("vx0") * seconds + pl.col("ax0") * seconds**2 / 2
    return (flown * pl.col("PlateLocSide")).fill_nan(None).sum().over(FILE) >= 0
