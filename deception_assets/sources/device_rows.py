"""What the readers of coaches' devices share: one set of columns, and its conversion to Savant's.

Each reader gives `COLUMNS`, which have Trackman's names and American units. `HorzBreak`, `RelSide`
and `PlateLocSide` are from the pitcher's view, and the trajectory from the catcher's, as Savant
gives everything. The rows may come from many files, so what is judged of a file is `over(FILE)`.
"""

from collections.abc import Iterable, Mapping
from unicodedata import normalize

import polars as pl

from deception_assets.errors import InputError
from deception_assets.pitches import spellings
from deception_assets.pitches.flight import flown_break
from deception_assets.pitches.measures import INCHES_PER_FOOT
from deception_assets.pitches.names import first_name_first
from deception_assets.sources.cells import LINE, as_dates, cast_columns, refuse
from deception_assets.sources.pitch_rows import HANDS, RANGES, SPELLINGS
from deception_assets.sources.tables import REPEATED_NAME, columns_named

FILE = "name of file"
TRAJECTORY = ("vx0", "vy0", "vz0", "ax0", "ay0", "az0")
ACCELERATIONS = {f"a{axis}": f"a{axis}0" for axis in "xyz"}  # by Savant's names
MEASURES = (
    "RelSpeed", "InducedVertBreak", "HorzBreak", "SpinRate", "SpinAxis", "RelHeight", "RelSide",
    "Extension", "PlateLocHeight", "PlateLocSide", "x0", "y0", *TRAJECTORY,
    "SpinAxis3dTransverseAngle",
)  # fmt: skip
TEXTS = (
    "Pitcher", "PitcherThrows", "PitcherTeam", "BatterSide", "PitchCall", "Level", "HomeTeam",
    "AwayTeam", "PitchUID", "GameID", "LocalDateTime", "PitchReleaseConfidence",
    "PitchMovementConfidence", "PitchLocationConfidence", "TaggedPitchType", "AutoPitchType",
    "PitchSession", "Top/Bottom",
)  # fmt: skip
STRICT = (
    dict.fromkeys(MEASURES, pl.Float64())
    | dict.fromkeys(("Balls", "Strikes"), pl.Int64())
    | dict.fromkeys(TEXTS, pl.String())
)
# No grade relies on these, so a club's own way of numbering is no error.
NUMBERING = dict.fromkeys(("PitcherId", "BatterId", "PitchNo", "Inning"), pl.Int64())
COLUMNS = STRICT | NUMBERING | {"Date": pl.Date()}

FEET_A_METRE, CENTIMETRES_AN_INCH, KILOMETRES_A_MILE = 1 / 0.3048, 2.54, 1.609344
# By their letters. Savant's own names and codes are understood too.
PITCH_TYPES = {
    "fastball": "FF", "fb": "FF", "fourseam": "FF", "fourseamfastball": "FF", "twoseam": "SI",
    "twoseamfastball": "SI", "oneseamfastball": "SI", "2fb": "SI", "cb": "CU", "ct": "FC",
    "cutfastball": "FC", "other": None, "undefined": None,
}  # fmt: skip
CALLS = {
    "ballintentional": "intent_ball", "foulballfieldable": "foul", "foulballnotfieldable": "foul",
}  # fmt: skip

# With no trajectory, Savant's break is this share of Trackman's, which runs from the hand, and a
# little higher. These fit 755 college pitches to a fifth of an inch.
SHARE, SHARE_A_FOOT, USUAL_EXTENSION, LIFT = 0.926, 0.03, 6.0, 0.73
WIDEST_DISAGREEMENT = 2.5  # inches, at the median, between the break and the trajectory
# Degrees, at the median. A spin axis this near to the break's direction was worked out from it.
# Such files have about 4, and measured axes about 15.
INFERRED_AXIS = 7
PLATE_APPEARANCE = 8  # with more pitches than this all at 0-0, nobody kept the count
COPIED_TAGS = 50  # if this many tags all equal the automatic ones, nobody chose them


def letters(text: str) -> str:
    """Keep the letters and digits, in lower case. Asian keyboards' wide ones become plain."""
    return "".join(filter(str.isalnum, normalize("NFKC", text).lower()))


def find_columns(table: pl.DataFrame, names: Iterable[str]) -> dict[str, str]:
    """Map each of `names` that the table has, whatever its case and spacing, to its column."""
    usual = {letters(name): name for name in names}
    return {usual[key]: c for c in table.columns[::-1] if (key := letters(c)) in usual}


def named(table: pl.DataFrame, names: Iterable[str], source: object) -> pl.DataFrame:
    """Keep the columns that `names` lists, under those names, with each row's file and line."""
    found = find_columns(table, names)
    repeated = {twin[1].lower() for twin in map(REPEATED_NAME.fullmatch, table.columns) if twin}
    for name, column in found.items():
        if column in repeated and len(columns_named(table, column, exact=[name])) > 1:
            raise InputError(f"{source} has two {name} columns that differ. Delete one of them.")
    return table.select(FILE, LINE, **found)


def require(table: pl.DataFrame, needed: Iterable[str], source: object) -> None:
    if absent := [name for name in needed if name not in table]:
        raise InputError(f"{source} lacks the columns {', '.join(absent)}. Export every column.")


def typed(table: pl.DataFrame, schema: Mapping[str, pl.DataType], source: object) -> pl.DataFrame:
    """Cast the columns of `schema`, and keep each row's file and line."""
    return table.select(FILE, LINE).hstack(cast_columns(table, schema, source))


def american_dates(table: pl.DataFrame, source: object) -> pl.Series:
    """Parse `Date` for a device that writes the month first, or as in "Wed Jan 22 2025"."""
    days = table["Date"]
    if days.dtype == pl.String:
        days = days.str.replace(r"^\s*[A-Za-z]{3} ([A-Za-z]{3} \d\d?) (\d{4})", "${1}, ${2}")
    return as_dates(days, table[LINE], source, month_first_if_unsure=True)


def savant_rows(rows: pl.DataFrame, source: object) -> pl.DataFrame:
    """Convert a reader's rows to Savant's columns, row for row. Errors name `source`.

    `pitch_type` is the tag that a person gave, and is blank where there is none.
    """
    rows = rows.with_columns(
        pl.lit(None, dtype).alias(name) for name, dtype in COLUMNS.items() if name not in rows
    ).with_columns(**ACCELERATIONS)
    _check(rows, source)
    rows = rows.with_columns(
        _as_codes(rows["TaggedPitchType"], "pitch_type", PITCH_TYPES),
        _as_codes(rows["AutoPitchType"], "pitch_type", PITCH_TYPES),
        _as_codes(rows["PitchCall"], "description", CALLS),
    )
    in_mlb = pl.col("Level").str.to_uppercase().eq_missing("MLB")
    session = (FILE, "Date", "Pitcher", "PitcherId")
    counted = (pl.col("Balls") + pl.col("Strikes") > 0).any() | (pl.len() <= PLATE_APPEARANCE)
    kept_count = pl.when(counted.over(session))
    run, rise = (
        pl.coalesce(flown, reported) / INCHES_PER_FOOT
        for flown, reported in zip(_break_of_trajectory(), _break_as_reported(), strict=True)
    )
    released, moved, located = (
        pl.when(pl.col(f"Pitch{part}Confidence").str.to_lowercase().ne_missing("low"))
        for part in ("Release", "Movement", "Location")
    )
    tag, automatic = pl.col("TaggedPitchType"), pl.col("AutoPitchType")
    agree = tag == automatic
    copied = (agree.all() & (agree.count() >= COPIED_TAGS)).over(FILE)
    half = pl.col("Top/Bottom").str.to_uppercase()
    return rows.select(
        FILE,
        LINE,
        game_date="Date",
        pitcher="PitcherId",
        pitcher_name=first_name_first(pl.col("Pitcher").str.replace_all(r"\s+", " ")),
        team="PitcherTeam",
        p_throws=_throwing_hand(),
        pitch_type=pl.when(~copied).then(tag),
        pitch_number="PitchNo",
        pitch_id="PitchUID",
        game_id="GameID",
        warm_up=pl.col("PitchSession").str.contains("(?i)warm"),
        inning="Inning",
        inning_topbot=half.replace_strict(SPELLINGS["inning_topbot"], default=None),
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
        spin_axis=pl.coalesce(
            "SpinAxis3dTransverseAngle", pl.when(_axis_is_measured()).then("SpinAxis")
        ),
        plate_x=located.then(-pl.col("PlateLocSide")),
        plate_z=located.then("PlateLocHeight"),
        # Anywhere else, an id or a club's code that is also one of MLB's is a coincidence.
        in_mlb=in_mlb,
        batter=pl.when(in_mlb).then("BatterId"),
        home_team=pl.when(in_mlb).then("HomeTeam"),
        away_team=pl.when(in_mlb).then("AwayTeam"),
    )


def _as_codes(values: pl.Series, column: str, own: dict) -> pl.Series:
    codes = spellings.CODES[column] | own
    return spellings.respelled(values, lambda text: codes.get(letters(text)))


def _hand(name: str) -> pl.Expr:
    hands = HANDS | {"L": "L", "R": "R"}
    return pl.col(name).str.to_uppercase().replace_strict(hands, default=None)


def _throwing_hand() -> pl.Expr:
    """Take the hand as given, or else from his usual release side, or each pitch's for "Both"."""
    him, said, side = (FILE, "Pitcher", "PitcherId"), _hand("PitcherThrows"), pl.col("RelSide")
    both = pl.col("PitcherThrows").str.to_lowercase().is_in(["both", "switch"])
    side = pl.when(both).then(side).otherwise(side.median().over(him))
    seen = pl.when(side > 0).then(pl.lit("R")).when(side < 0).then(pl.lit("L"))
    return pl.coalesce(said, pl.when(said.min() == said.max()).then(said.max()).over(him), seen)


def _break_of_trajectory() -> list[pl.Expr]:
    """Give Savant's break in inches: to the catcher's right, and up."""
    breaks = (INCHES_PER_FOOT * flown_break(axis) for axis in "xz")
    return [pl.when(found.is_finite() & (pl.col("vy0") < 0)).then(found) for found in breaks]


def _break_as_reported() -> tuple[pl.Expr, pl.Expr]:
    longer = (pl.col("Extension") - USUAL_EXTENSION).clip(-2, 2).fill_null(0)
    share = SHARE + SHARE_A_FOOT * longer
    return -share * pl.col("HorzBreak"), share * pl.col("InducedVertBreak") + LIFT


def _axis_is_measured() -> pl.Expr:
    """Say whether a file's spin axes were measured. One inferred from the break adds nothing."""
    of_break = 180 + pl.arctan2("HorzBreak", "InducedVertBreak").degrees()
    apart = ((pl.col("SpinAxis") - of_break + 180) % 360 - 180).abs()
    return apart.median().over(FILE) > INFERRED_AXIS


def _check(rows: pl.DataFrame, source: object) -> None:
    """Refuse impossible counts, and breaks that the file's own trajectories contradict."""
    for name in ("Balls", "Strikes"):
        if (wrong := ~rows[name].is_between(*RANGES[name.lower()]).fill_null(True)).any():
            problem = "is in no count. Mend or delete that line"
            refuse(source, rows[LINE], rows[name], wrong, problem)
    pairs = zip(_break_of_trajectory(), _break_as_reported(), strict=True)
    for name, (flown, reported) in zip(("HorzBreak", "InducedVertBreak"), pairs, strict=True):
        gap = rows.select((flown - reported).abs().median().over(FILE).max()).item() or 0
        if gap > WIDEST_DISAGREEMENT:
            raise InputError(
                f"{source}: {name} is about {gap:.0f} inches from what the trajectory columns "
                "give, so its sign or unit has been changed. Use the file as the device wrote it."
            )
