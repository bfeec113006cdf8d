"""What the models see of each pitch. Left-handers are mirrored, so no input tells the hand."""

from datetime import date

import polars as pl

from deception_assets.grades import terms
from deception_assets.pitches import exact
from deception_assets.pitches.plate import approach_angle, plate_location
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.vocabulary import AUTOMATIC, COMPETITIVE, WHIFFS

STUFF = (
    "speed", "arm_side_break", "vertical_break", "spin_rate", "release_side", "release_height",
    "extension", "speed_gap", "arm_side_gap", "vertical_gap", "axis_shift", "flatness",
)  # fmt: skip
LOCATION = (
    "plate_away", "plate_z", "balls", "strikes", "from_middle", "low_and_away", "high_and_away",
)  # fmt: skip
BOTH = ("same_side", "vertical_approach", "horizontal_approach")

HIS_DAY = ["pitcher_id", "p_throws", "game_date"]  # a switch pitcher has a fastball for each arm
FASTBALLS = {"four_seam": ("FF",), "sinker": ("SI", "FT"), "cutter": ("FC",)}
# Each gap, and what it compares with his fastball.
GAPS = {"speed_gap": "speed", "arm_side_gap": "arm_side_break", "vertical_gap": "vertical_break"}
LOBS = ("EP", "FA")  # what Statcast calls most of a position player's pitches
SLOWEST_PITCHER = 68  # mph, over all his pitches
GRAVITY = 32.174
FEET_A_SECOND = 5280 / 3600


def model_inputs(pitches: pl.LazyFrame, since: date = date.min) -> pl.DataFrame:
    """Each regular-season and postseason pitch from `since` on, in the order given.

    `reason` says why it can't be graded. Earlier dates only feed his fastball averages.
    """
    thrown = pitches.filter(
        pl.col("game_type").is_in(COMPETITIVE), ~pl.col("description").is_in(AUTOMATIC)
    ).with_columns(**_shape(), pitcher_id="pitcher")
    group_of = {code: group for group, codes in terms.GROUPS.items() for code in codes}
    return (
        thrown.filter(pl.col("game_date") >= since)
        .join(_so_far(thrown).lazy(), on=HIS_DAY, how="left", maintain_order="left")
        .with_columns(
            **plate_location(),
            **{gap: pl.col(of) - pl.col(f"fastball_{of}") for gap, of in GAPS.items()},
            pitch_group=pl.col("pitch_type").replace_strict(group_of, default=None),
            whiff=pl.col("description").is_in(WHIFFS),
        )
        .with_columns(**_delivery(), **_arrival(), reason=_reason())
        .select(
            *PITCH_ORDER,
            *("game_type", "pitcher_id", "batter", "stand", "pitch_type", "pitch_group"),
            *("whiff", "incomplete", "reason"),
            pl.col("plate_x", *STUFF, *LOCATION, *BOTH).cast(pl.Float32).fill_nan(None),
        )
        .collect(engine="in-memory")
    )


def _toward_arm(x: pl.Expr) -> pl.Expr:
    return pl.when(pl.col("p_throws") == "L").then(x).otherwise(-x)


def _shape() -> dict[str, pl.Expr]:
    return {
        "speed": pl.col("release_speed"),
        "arm_side_break": 12 * _toward_arm(pl.col("pfx_x")),
        "vertical_break": 12 * pl.col("pfx_z"),
    }


def _delivery() -> dict[str, pl.Expr]:
    """The rest of stuff. None of it depends on where the pitch was aimed."""
    tilt = _toward_arm(180 - pl.col("spin_axis"))
    moved = pl.arctan2("arm_side_break", "vertical_break").degrees()
    # The slope at which it would reach the middle of the zone, from a usual release point.
    distance = 53.0
    seconds = distance / (0.96 * FEET_A_SECOND * pl.col("speed"))
    fall = GRAVITY * seconds**2 / 2 - pl.col("pfx_z")
    return {
        "spin_rate": pl.col("release_spin_rate"),
        "release_side": _toward_arm(pl.col("release_pos_x")),
        "release_height": pl.col("release_pos_z"),
        "extension": pl.col("release_extension"),
        "axis_shift": (moved - tilt + 180) % 360 - 180,
        "flatness": (2.5 - pl.col("release_pos_z") - fall) / distance,
    }


def _arrival() -> dict[str, pl.Expr]:
    sign = pl.when(pl.col("stand") == "R").then(1).otherwise(-1)
    away, up = sign * pl.col("plate_x"), pl.col("plate_z") - 2.5
    return {
        "plate_away": away,
        "balls": pl.col("balls").clip(0, 3),
        "strikes": pl.col("strikes").clip(0, 2),
        "from_middle": (away**2 + up**2).sqrt(),
        "low_and_away": away - up,
        "high_and_away": away + up,
        "same_side": pl.col("stand") == pl.col("p_throws"),
        "vertical_approach": approach_angle("z"),
        "horizontal_approach": sign * approach_angle("x"),
    }


def _reason() -> pl.Expr:
    needed = pl.col(*GAPS.values(), "plate_x", "plate_z")
    tracked = pl.all_horizontal(needed.is_finite().fill_null(False))
    return (
        pl.when("position_player")
        .then(pl.lit(terms.POSITION_PLAYER))
        .when(~tracked)
        .then(pl.lit(terms.NO_TRACKING))
        .when(pl.col("pitch_group").is_null())
        .then(pl.lit(terms.OTHER_TYPE))
    )


def _so_far(thrown: pl.LazyFrame) -> pl.DataFrame:
    """His main fastball's averages through each date, and whether he is a position player."""
    measures = list(GAPS.values())
    days = (
        thrown.filter(pl.all_horizontal(pl.col(measures).is_finite()))
        .group_by(*HIS_DAY, "pitch_type")
        .agg(*(exact.total(name) for name in measures), n=pl.len())
        .collect()
    )
    kinds = FASTBALLS | {"lob": LOBS}
    # These sums lie on a binary grid, so they are exact in any order.
    sums = [
        pl.col(name).filter(pl.col("pitch_type").is_in(codes)).sum().alias(f"{kind}_{name}")
        for kind, codes in kinds.items()
        for name in ("n", *measures)
    ]
    four_seams, sinkers = pl.col("four_seam_n"), pl.col("sinker_n")

    def main_fastball(name: str) -> pl.Expr:
        four_seam, sinker, cutter = (pl.col(f"{k}_{name}") / pl.col(f"{k}_n") for k in FASTBALLS)
        main = pl.when(sinkers > four_seams).then(sinker).when(four_seams > 0).then(four_seam)
        return main.otherwise(cutter).fill_nan(None).alias(f"fastball_{name}")

    return (
        days.group_by(HIS_DAY)
        .agg(*sums, pl.col("n", "speed").sum())
        .sort(HIS_DAY)
        .with_columns(pl.exclude(HIS_DAY).cum_sum().over("pitcher_id", "p_throws"))
        .select(
            *HIS_DAY,
            *map(main_fastball, measures),
            position_player=(pl.col("lob_n") > pl.col("n") / 2)
            | (pl.col("speed") < SLOWEST_PITCHER * pl.col("n")),
        )
    )
