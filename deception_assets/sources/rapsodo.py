"""Rapsodo's exports: one player's, with his name above the header, and a team's.

Neither has a hand, a count or a batter. The sign of its plate side is unconfirmed, so locations are
not read. A column's unit is in its name, as in `RelSpeed (KMH)`, and is American if none is given.
"""

import re
from unicodedata import normalize

import polars as pl

from deception_assets.errors import InputError
from deception_assets.pitches.measures import INCHES_PER_FOOT
from deception_assets.sources import device_rows
from deception_assets.sources.cells import cast_or_blank
from deception_assets.sources.device_rows import FILE
from deception_assets.sources.tables import TITLE

# Our name for each column, then the player's export's and the team's, without their units.
MEASURES = {
    "RelSpeed": ("Velocity", "RelSpeed"),
    "InducedVertBreak": ("VB (trajectory)", "InducedVertBreak"),
    "HorzBreak": ("HB (trajectory)", "HorzBreak"),
    "VB (spin)": ("VB (spin)",),
    "HB (spin)": ("HB (spin)",),
    "SpinRate": ("Total Spin", "SpinRate"),
    "RelHeight": ("Release Height", "RelHeight"),
    "RelSide": ("Release Side", "RelSide"),
    "Extension": ("Release Extension", "Extension"),
}
TEXTS = {
    "Date": ("Date", "Pitch Created At"),
    "TaggedPitchType": ("Pitch Type",),
    "PitchUID": ("Unique ID", "Pitch ID"),
    "PitchSession": ("Intent Type",),
    "Spin Direction": ("Spin Direction",),
    "Pitcher": ("Player Name", "Pitcher Name", "Pitcher"),
    "First Name": ("Pitcher First Name",),
    "Last Name": ("Pitcher Last Name",),
}
OWN_COLUMNS = (
    "Pitch Created At", "VB (trajectory)", "VB (spin)", "True Spin (release)", "Gyro Degree (deg)",
)  # fmt: skip
_INCH, _METRE = 1 / device_rows.CENTIMETRES_AN_INCH, device_rows.FEET_A_METRE * INCHES_PER_FOOT
# Each unit, in miles an hour or in inches.
UNITS = {
    "mph": 1, "kmh": 1 / device_rows.KILOMETRES_A_MILE, "kph": 1 / device_rows.KILOMETRES_A_MILE,
    "in": 1, "inch": 1, "inches": 1, "ft": INCHES_PER_FOOT, "feet": INCHES_PER_FOOT, "cm": _INCH,
    "m": _METRE, "meters": _METRE, "metres": _METRE, "rpm": 1,
}  # fmt: skip
IN_FEET = ("RelHeight", "RelSide", "Extension")
# Inches, at the median. Seams never part the two breaks this far, so the flight was badly tracked.
WIDEST_SEAM_BREAK = 3.5
INCHES_OF_RUN_A_FOOT = 10  # that say as much of his hand as a foot of release side does


def recognises(table: pl.DataFrame) -> bool:
    return bool(device_rows.find_columns(table, OWN_COLUMNS)) and "RelSpeed" in _columns(table)


def read(table: pl.DataFrame, source: object) -> pl.DataFrame:
    """Give `device_rows.COLUMNS`. Errors name `source` and the line."""
    found = _columns(table)
    title = table[TITLE] if TITLE in table else pl.lit(None, pl.String)
    table = device_rows.named(table, [column for column, _ in found.values()], source).with_columns(
        title=title
    )
    table = table.rename({column: name for name, (column, _) in found.items()})
    by_spin = "VB (spin)" in table and "HB (spin)" in table
    needed = ("Date",) if by_spin else ("Date", "InducedVertBreak", "HorzBreak")
    if absent := [(TEXTS | MEASURES)[name][0] for name in needed if name not in table]:
        raise InputError(f"{source} lacks the columns {', '.join(absent)}. Export every column.")
    schema = dict.fromkeys(MEASURES, pl.Float64()) | dict.fromkeys([*TEXTS, "title"], pl.String())
    rows = device_rows.typed(table, schema, source).with_columns(
        pl.col(name) * factor for name, (_, factor) in found.items() if name in MEASURES
    )
    full_name = pl.concat_str("First Name", "Last Name", separator=" ", ignore_nulls=True)
    rows = rows.with_columns(
        # It writes 0 for what it didn't measure.
        pl.col("RelSpeed", "SpinRate", "RelHeight", "Extension").replace(0, None),
        Date=device_rows.american_dates(table, source),
        Pitcher=pl.coalesce(
            "Pitcher",
            full_name.replace("", None),
            _in_title("Player Name"),
            pl.col(FILE).str.extract(r"([^/\\]+?)(\.\w+)?$"),
        ),
        PitcherId=_in_title("Player ID"),
    )
    rows = rows.with_columns(*cast_or_blank(rows, {"PitcherId": pl.Int64()}), **_breaks())
    return rows.with_columns(PitcherThrows=_hand(), SpinAxis=_spin_axis())


def _columns(table: pl.DataFrame) -> dict[str, tuple[str, float]]:
    """Find each of our columns in the table, with the factor that puts it in our unit."""
    plain: dict[str, tuple[str, float | None]] = {}
    for column in table.columns:
        parts = re.fullmatch(r"(.*)\((.*)\)\W*", normalize("NFKC", column))
        unit = UNITS.get(device_rows.letters(parts[2])) if parts else None
        plain.setdefault(
            device_rows.letters(parts[1] if parts and unit else column), (column, unit)
        )
    found = {}
    for name, spellings in (MEASURES | TEXTS).items():
        if keys := [key for key in map(device_rows.letters, spellings) if key in plain]:
            column, unit = plain[keys[0]]
            ours = INCHES_PER_FOOT if name in IN_FEET else 1
            found[name] = (column, unit / ours if unit else 1)
    return found


def _in_title(label: str) -> pl.Expr:
    return pl.col("title").str.extract(rf"(?i){label}:?[ \t]+([^\t\n]*\S)")


def _breaks() -> dict[str, pl.Expr]:
    """Take the break of the flight, or else the one that Rapsodo works out from the spin."""
    tracked = pl.when(pl.col("InducedVertBreak") != 0)
    spun = pl.when(pl.col("SpinRate").is_not_null())
    apart = (tracked.then("InducedVertBreak") - spun.then("VB (spin)")).abs().median().over(FILE)
    believed = pl.when(apart.fill_null(0) <= WIDEST_SEAM_BREAK)
    return {
        flown: pl.coalesce(believed.then(tracked.then(flown)), spun.then(from_spin))
        for flown, from_spin in (("InducedVertBreak", "VB (spin)"), ("HorzBreak", "HB (spin)"))
    }


def _hand() -> pl.Expr:
    """He releases on his arm's side, and his hardest pitches run that way."""
    hardest = pl.col("RelSpeed") >= pl.col("RelSpeed").quantile(0.75)
    run = pl.col("HorzBreak").filter(hardest).median() / INCHES_OF_RUN_A_FOOT
    side = (pl.median("RelSide").fill_null(0) + run.fill_null(0)).over("Pitcher", "PitcherId")
    return pl.when(side > 0).then(pl.lit("R")).when(side < 0).then(pl.lit("L"))


def _spin_axis() -> pl.Expr:
    """Turn the clock's face, on which 12:00 is pure backspin, into degrees."""
    hours, minutes = (
        pl.col("Spin Direction").str.extract(r"^(\d\d?):(\d\d?)", part).cast(pl.Float64)
        for part in (1, 2)
    )
    return pl.when(pl.col("SpinRate").is_not_null()).then((180 + 30 * hours + minutes / 2) % 360)
