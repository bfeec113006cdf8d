"""Trackman's export, in American or metric units. Its `pfxx` and `pfxz` are unused."""

import polars as pl

from deception_assets.errors import InputError
from deception_assets.sources import device_rows
from deception_assets.sources.cells import LINE, as_dates, cast_or_blank
from deception_assets.sources.device_rows import COLUMNS, FILE, NUMBERING, STRICT, TRAJECTORY

NEEDED = ("Date", "Pitcher", "PitcherThrows", "RelSpeed", "InducedVertBreak", "HorzBreak")
LENGTHS = ("RelHeight", "RelSide", "Extension", "PlateLocHeight", "PlateLocSide", "x0", "y0")
FASTEST_MPH, LOWEST_EXTENSION = 106, 2.8  # a median beyond either is in metric units
METRIC_Y0 = 15.24  # the 50 feet at which the trajectory starts


def recognises(table: pl.DataFrame) -> bool:
    """Tell whether most of the columns that grading needs are there, under Trackman's names."""
    return 2 * len(device_rows.find_columns(table, NEEDED)) > len(NEEDED)


def read(table: pl.DataFrame, source: object) -> pl.DataFrame:
    """Give `device_rows.COLUMNS`. Errors name `source` and the line."""
    table = device_rows.named(table, COLUMNS, source)
    rows = measures(table, source)
    return rows.with_columns(Date=_dates(table, rows, source))


def measures(table: pl.DataFrame, source: object) -> pl.DataFrame:
    """Cast a table that has Trackman's names, all but its dates, and undo any metric units."""
    device_rows.require(table, NEEDED, source)
    rows = device_rows.typed(table, STRICT, source).hstack(cast_or_blank(table, NUMBERING))
    in_kilometres = (pl.median("RelSpeed") > FASTEST_MPH).over(FILE)
    in_metres = pl.coalesce(
        (pl.median("y0") - METRIC_Y0).abs() < 1,
        pl.col("Extension").filter(pl.col("Extension") > 0).median() < LOWEST_EXTENSION,
    ).over(FILE)
    if rows.select((in_kilometres != in_metres).any()).item():
        raise InputError(
            f"{source} mixes metric and American units, by its RelSpeed against its y0 or "
            "Extension. Use the file as the device wrote it."
        )
    factors = (
        {"RelSpeed": 1 / device_rows.KILOMETRES_A_MILE}
        | dict.fromkeys(("InducedVertBreak", "HorzBreak"), 1 / device_rows.CENTIMETRES_AN_INCH)
        | dict.fromkeys((*LENGTHS, *TRAJECTORY), device_rows.FEET_A_METRE)
    )
    metric = pl.when(rows.select(pl.coalesce(in_metres, in_kilometres)).to_series())
    return rows.with_columns(
        metric.then(pl.col(name) * factor).otherwise(name) for name, factor in factors.items()
    )


def _dates(table: pl.DataFrame, rows: pl.DataFrame, source: object) -> pl.Series:
    """Parse `Date`. A spreadsheet rewrites it as 4/9/26, and two other columns then settle it."""
    stamps = pl.concat([rows["GameID"].unique(), rows["LocalDateTime"].str.head(10).unique()])
    known = set(stamps.str.replace_all("-", "").str.head(8).drop_nulls())
    return as_dates(
        table["Date"],
        table[LINE],
        source,
        possible=lambda days: set(days.drop_nulls().unique().dt.strftime("%Y%m%d")) <= known,
    )
