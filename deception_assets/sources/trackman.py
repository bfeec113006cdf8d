"""Trackman's export, put into Savant's columns and conventions.

Trackman gives `HorzBreak`, `RelSide` and `PlateLocSide` from the pitcher's view, and its trajectory
from the catcher's, as Savant gives everything. Its `pfxx` and `pfxz` cover 40 feet, and are unused.
"""

import polars as pl

from deception_assets.errors import InputError
from deception_assets.pitches import spellings
from deception_assets.pitches.names import first_name_first
from deception_assets.pitches.plate import FRONT, VELOCITY_PLANE
from deception_assets.sources.cells import LINE, as_dates, cast_columns, cast_or_blank, refuse
from deception_assets.sources.pitch_rows import HANDS, RANGES
from deception_assets.sources.tables import columns_named

NEEDED = ("Date", "Pitcher", "PitcherThrows", "RelSpeed", "InducedVertBreak", "HorzBreak")
TYPES = ("TaggedPitchType", "AutoPitchType")  # the first that names a pitch counts
TRAJECTORY = ("vx0", "vy0", "vz0", "ax0", "ay0", "az0")
_MEASURES = (
    "RelSpeed", "InducedVertBreak", "HorzBreak", "SpinRate", "SpinAxis", "RelHeight", "RelSide",
    "Extension", "PlateLocHeight", "PlateLocSide", *TRAJECTORY,
)  # fmt: skip
_TEXTS = (
    "Pitcher", "PitcherThrows", "PitcherTeam", "BatterSide", "PitchCall", "Level", "HomeTeam",
    "AwayTeam", "PitchUID", "GameID", "LocalDateTime", "PitchReleaseConfidence",
    "PitchMovementConfidence", "PitchLocationConfidence", *TYPES,
)  # fmt: skip
SCHEMA = (
    dict.fromkeys(_MEASURES, pl.Float64())
    | dict.fromkeys(("Balls", "Strikes"), pl.Int64())
    | dict.fromkeys(_TEXTS, pl.String())
)
# Nothing relies on these, so a club's own way of numbering is no error.
NUMBERING = dict.fromkeys(("PitcherId", "BatterId", "PitchNo"), pl.Int64())

# By their letters. Savant's own names and codes are understood too.
PITCH_TYPES = {
    "fastball": "FF", "fourseam": "FF", "fourseamfastball": "FF", "twoseam": "SI",
    "twoseamfastball": "SI", "oneseamfastball": "SI", "other": None, "undefined": None,
}  # fmt: skip
CALLS = {
    "ballintentional": "intent_ball", "foulballfieldable": "foul", "foulballnotfieldable": "foul",
}  # fmt: skip

GRAVITY = 32.174
# Savant's break is what the ball gains from this plane on, beyond gravity and the drag along its
# first path. That gives its `pfx_x` and `pfx_z` to a tenth of an inch.
BREAK_PLANE = 54.0
# With no trajectory, that break is this share of Trackman's, which runs from the hand, and a little
# higher. These fit 755 college pitches to a fifth of an inch.
SHARE, SHARE_A_FOOT, USUAL_EXTENSION, LIFT = 0.926, 0.03, 6.0, 0.73
WIDEST_DISAGREEMENT = 2.5  # inches, at the median, between the break and the trajectory
# Degrees, at the median. A spin axis this near to the break's direction was worked out from it.
# Such files have about 4, and measured axes about 15.
INFERRED_AXIS = 7
FASTEST_MPH, LOWEST_EXTENSION = 106, 2.8  # a median beyond either is in metric units
PLATE_APPEARANCE = 8  # with more pitches than this all at 0-0, nobody kept the count


def is_trackman(table: pl.DataFrame) -> bool:
    """Tell whether most of the columns that grading needs are there, under Trackman's names."""
    table = _with_trackman_names(table)
    return 2 * sum(name in table for name in NEEDED) > len(NEEDED)


def trackman_rows(table: pl.DataFrame, source: object) -> pl.DataFrame:
    """Convert a table from `sources.tables`, row for row. Errors name `source` and the line."""
    table = _with_trackman_names(table)
    absent = [name for name in NEEDED if name not in table]
    if not any(name in table for name in TYPES):
        absent.append(" or ".join(TYPES))
    if absent:
        raise InputError(f"{source} lacks the columns {', '.join(absent)}. Export every column.")
    for name in (name for name in SCHEMA if name in table):
        if len(columns_named(table.rename({name: name.lower()}), name.lower(), exact=[name])) > 1:
            raise InputError(f"{source} has two {name} columns that differ. Delete one of them.")
    rows = cast_columns(table, SCHEMA, source).hstack(cast_or_blank(table, NUMBERING))
    _check(rows, table[LINE], source)
    rows = rows.with_columns(
        *(_as_codes(rows[name], "pitch_type", PITCH_TYPES) for name in TYPES),
        _as_codes(rows["PitchCall"], "description", CALLS),
        Date=_dates(table, rows, source),
    )
    in_mlb = pl.col("Level").str.to_uppercase().eq_missing("MLB")
    session = ("Date", "Pitcher", "PitcherId")
    counted = (pl.col("Balls") + pl.col("Strikes") > 0).any() | (pl.len() <= PLATE_APPEARANCE)
    kept_count = pl.when(counted.over(session))
    run, rise = (
        pl.coalesce(flown, reported) / 12
        for flown, reported in zip(_break_of_trajectory(), _break_as_reported(), strict=True)
    )
    released, moved, located = (
        pl.when(pl.col(f"Pitch{part}Confidence").str.to_lowercase().ne_missing("low"))
        for part in ("Release", "Movement", "Location")
    )
    return rows.select(
        table[LINE],
        game_date="Date",
        pitcher="PitcherId",
        pitcher_name=first_name_first(pl.col("Pitcher").str.replace_all(r"\s+", " ")),
        team="PitcherTeam",
        p_throws=_throwing_hand(),
        pitch_type=pl.coalesce(TYPES),
        pitch_number="PitchNo",
        pitch_id="PitchUID",
        description="PitchCall",
        stand=_hand("BatterSide"),
        balls=kept_count.then("Balls"),
        strikes=kept_count.then("Strikes"),
        release_speed=released.then("RelSpeed"),
        release_spin_rate="SpinRate",
        release_extension="Extension",
        release_pos_x=-pl.col("RelSide"),
        release_pos_z="RelHeight",
        pfx_x=moved.then(run),
        pfx_z=moved.then(rise),
        spin_axis=pl.when(_axis_is_measured()).then("SpinAxis"),
        plate_x=located.then(-pl.col("PlateLocSide")),
        plate_z=located.then("PlateLocHeight"),
        # Anywhere else, an id or a club's code that is also one of MLB's is a coincidence.
        in_mlb=in_mlb,
        batter=pl.when(in_mlb).then("BatterId"),
        home_team=pl.when(in_mlb).then("HomeTeam"),
        away_team=pl.when(in_mlb).then("AwayTeam"),
    )


def _with_trackman_names(table: pl.DataFrame) -> pl.DataFrame:
    usual = {name.lower(): name for name in (*SCHEMA, *NUMBERING, *NEEDED)}
    found = {usual[key]: c for c in table.columns[::-1] if (key := _letters(c)) in usual}
    return table.rename({column: name for name, column in found.items()})


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _as_codes(values: pl.Series, column: str, own: dict) -> pl.Series:
    codes = spellings.CODES[column] | own
    return spellings.respelled(values, lambda text: codes.get(_letters(text)))


def _dates(table: pl.DataFrame, rows: pl.DataFrame, source: object) -> pl.Series:
    """Parse `Date`. A spreadsheet rewrites it as 4/9/26, and two other columns then settle it."""
    stamps = pl.concat([rows["GameID"], rows["LocalDateTime"]]).str.replace_all("-", "")
    known = set(stamps.str.head(8).drop_nulls())
    return as_dates(
        table["Date"],
        table[LINE],
        source,
        possible=lambda days: set(days.drop_nulls().dt.strftime("%Y%m%d")) <= known,
    )


def _hand(name: str) -> pl.Expr:
    hands = HANDS | {"L": "L", "R": "R"}
    return pl.col(name).str.to_uppercase().replace_strict(hands, default=None)


def _throwing_hand() -> pl.Expr:
    """Take the hand as given, or else from his usual release side, or each pitch's for "Both"."""
    him, said, side = ("Pitcher", "PitcherId"), _hand("PitcherThrows"), pl.col("RelSide")
    both = pl.col("PitcherThrows").str.to_lowercase().is_in(["both", "switch"])
    side = pl.when(both).then(side).otherwise(side.median().over(him))
    seen = pl.when(side > 0).then(pl.lit("R")).when(side < 0).then(pl.lit("L"))
    return pl.coalesce(said, pl.when(said.min() == said.max()).then(said.max()).over(him), seen)


def _break_of_trajectory() -> tuple[pl.Expr, pl.Expr]:
    """Give Savant's break in inches: to the catcher's right, and up."""
    ay, vy = pl.col("ay0"), pl.col("vy0")

    def time_at(y: float) -> pl.Expr:
        distance = VELOCITY_PLANE - y
        return 2 * distance / ((vy**2 - 2 * ay * distance).sqrt() - vy)

    start = time_at(BREAK_PLANE)

    def inches(axis: str, gravity: float) -> pl.Expr:
        a = pl.col(f"a{axis}0")
        drag = ay * (pl.col(f"v{axis}0") + a * start) / (vy + ay * start)
        found = 12 * (a + gravity - drag) * (time_at(FRONT) - start) ** 2 / 2
        return pl.when(found.is_finite() & (vy < 0)).then(found)

    return inches("x", 0), inches("z", GRAVITY)


def _break_as_reported() -> tuple[pl.Expr, pl.Expr]:
    longer = (pl.col("Extension") - USUAL_EXTENSION).clip(-2, 2).fill_null(0)
    share = SHARE + SHARE_A_FOOT * longer
    return -share * pl.col("HorzBreak"), share * pl.col("InducedVertBreak") + LIFT


def _axis_is_measured() -> pl.Expr:
    """Say whether the spin axis was measured. One inferred from the break adds nothing."""
    of_break = 180 + pl.arctan2("HorzBreak", "InducedVertBreak").degrees()
    return ((pl.col("SpinAxis") - of_break + 180) % 360 - 180).abs().median() > INFERRED_AXIS


def _check(rows: pl.DataFrame, lines: pl.Series, source: object) -> None:
    """Refuse impossible counts, and units or signs that are not Trackman's usual ones."""
    for name in ("Balls", "Strikes"):
        if (wrong := ~rows[name].is_between(*RANGES[name.lower()]).fill_null(True)).any():
            refuse(source, lines, rows[name], wrong, "is in no count. Mend or delete that line")
    metric = (pl.median("RelSpeed") > FASTEST_MPH) | pl.median("Extension").is_between(
        0, LOWEST_EXTENSION, closed="none"
    )
    if rows.select(metric).item():
        raise InputError(
            f"{source} seems to be in metric units, by its RelSpeed or Extension. "
            "Export it in miles an hour, feet and inches."
        )
    pairs = zip(_break_of_trajectory(), _break_as_reported(), strict=True)
    for name, (flown, reported) in zip(("HorzBreak", "InducedVertBreak"), pairs, strict=True):
        if (
            gap := rows.select((flown - reported).abs().median()).item() or 0
        ) > WIDEST_DISAGREEMENT:
            raise InputError(
                f"{source}: {name} is about {gap:.0f} inches from what the trajectory columns "
                "give, so its sign or unit has been changed. Use the file as Trackman wrote it."
            )
