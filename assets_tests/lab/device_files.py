"""A made-up staff in Trackman's columns, and Trackman's rows as the other devices write them."""

from datetime import date, timedelta

import numpy as np
import polars as pl

# A right-hander's pitches: miles an hour below his fastball, rise, run, spin and share.
ARSENAL = {
    "Fastball": (0, 17, 9, 2200, 0.55),
    "Slider": (9, 1, -5, 2350, 0.25),
    "ChangeUp": (9, 7, 15, 1650, 0.2),
}
FIRST_DAY = date(2026, 3, 1)
METRES = ("RelHeight", "RelSide", "Extension", "PlateLocHeight", "PlateLocSide")
TRAJECTORY = ("x0", "y0", "vx0", "vy0", "vz0", "ax0", "ay0", "az0")
RAPSODO_TAGS = {"Fastball": "FB", "Slider": "SL", "ChangeUp": "CH", "Curveball": "CB"}


def session(name="Doe, Jo", mph=88, week=0, team="OWLS", hand="Right", arsenal=ARSENAL, count=60):
    """One pitcher's day, with the scatter of real pitches."""
    random = np.random.default_rng([week, *name.encode()])
    tags = [tag for tag, (*_, share) in arsenal.items() for _ in range(round(share * count))]
    slower, rise, run, spin, _ = np.array([arsenal[tag] for tag in tags], float).T
    side, day = (1 if hand == "Right" else -1), FIRST_DAY + timedelta(7 * week)

    def around(middle, spread):
        return random.normal(middle, spread, len(tags)).round(3)

    return pl.DataFrame(
        {
            "Date": str(day), "Pitcher": name, "PitcherTeam": team, "PitcherThrows": hand,
            "TaggedPitchType": tags, "RelSpeed": around(mph - slower, 0.9),
            "InducedVertBreak": around(rise, 2), "HorzBreak": side * around(run, 2),
            "SpinRate": around(spin, 80), "RelHeight": around(5.8, 0.1),
            "RelSide": side * around(1.8, 0.1), "Extension": around(6.1, 0.1),
            "PlateLocHeight": around(2.4, 0.7), "PlateLocSide": around(0, 0.6),
            "Balls": random.integers(4, size=len(tags)),
            "Strikes": random.integers(3, size=len(tags)),
            "BatterSide": random.choice(["Left", "Right"], len(tags)),
            "PitchUID": [f"{name} {day} {number}" for number in range(len(tags))],
        }
    )  # fmt: skip


def in_metric(trackman):
    lengths = [name for name in (*METRES, *TRAJECTORY) if name in trackman]
    return trackman.with_columns(
        pl.col("RelSpeed") * 1.609344,
        pl.col("InducedVertBreak", "HorzBreak") * 2.54,
        pl.col(lengths) * 0.3048,
    )


def as_yakkertech(trackman):
    """It has no extension or id, writes the month first, and sees the plate from behind it."""
    return trackman.rename({"PitchUID": "PitchUUID"}).with_columns(
        _day("%m/%d/%Y").alias("Date"),
        Pitcher=_first_name_first(),
        PitcherId=None,
        Extension=6.000000192,
        PlateLocSide=-pl.col("PlateLocSide"),
        yt_RelSpeed="RelSpeed",
    )


def as_rapsodo_team(trackman, metric=True):
    units = {
        "RelSpeed": ("KMH", "MPH"), "InducedVertBreak": ("CM", "in"), "HorzBreak": ("CM", "in"),
        "RelHeight": ("Meters", "ft"), "RelSide": ("Meters", "ft"),
    }  # fmt: skip
    return (in_metric(trackman) if metric else trackman).select(
        _day("%m-%d-%Y 03:59:11").alias("Pitch Created At"),
        pl.col("TaggedPitchType").replace(RAPSODO_TAGS).alias("Pitch Type"),
        *(pl.col(name).alias(f"{name} ({both[not metric]})") for name, both in units.items()),
        "SpinRate",
        _first_name_first().alias("Pitcher First Name"),
    )


def as_rapsodo_player(his):
    """Return the text of one pitcher's export, whose name is above the header."""
    names = {
        "TaggedPitchType": "Pitch Type", "RelSpeed": "Velocity", "SpinRate": "Total Spin",
        "InducedVertBreak": "VB (trajectory)", "HorzBreak": "HB (trajectory)",
        "RelHeight": "Release Height", "RelSide": "Release Side",
    }  # fmt: skip
    rows = his.select(
        _day("%a %b %d %Y 4:10:30 PM"),
        *(pl.col(old).alias(new) for old, new in names.items()),
        pl.lit("-").alias("Release Extension (ft)"),
    )
    name = his.select(_first_name_first())[0, 0]
    return f'\n"Player ID:",900001\n"Player Name:",{name}\n\n{rows.write_csv()}'


def _day(pattern):
    return pl.col("Date").str.to_date().dt.strftime(pattern)


def _first_name_first():
    return pl.col("Pitcher").str.replace(r"(.*), (.*)", "$2 $1")
