"""A pitcher's own pitches with one type changed or added, and its stuff over a map."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from deception_assets.grades import inputs, likeness, terms
from deception_assets.grades.models import GradeModel
from deception_assets.grades.moves import STUFF, Mover, evenly
from deception_assets.pitches import measures
from deception_assets.pitches.sides import TOWARD_ARM

Shape = Mapping[str, Any]  # by the names of `likeness.MEASURES`

CHANGEABLE = ("speed", "vertical_break", "arm_side_break", "extension", "spin_rate")
MOVEMENT = ("arm_side_break", "vertical_break")
PEERS = 15  # pitchers from like arm slots, whose pitch a rare new one starts from
CELL = 2  # inches along the side of one square of the map
REACH = 24  # inches from the middle of the map to its edge, at least
# The map has the squares within so many standard deviations of the movement that pitchers like him
# get on this type, and those within so many inches of his own.
LIKELY, NEARBY = 2.5, 4.5


def changed(pitches: pl.DataFrame, pitch_type: str, by: Shape) -> pl.DataFrame:
    """Add `by` to every pitch of one type. Its location, count and batter stay as they were."""
    mine = pl.col("pitch_type").eq_missing(pitch_type)
    moved = _columns({name: likeness.MEASURES[name] + by[name] for name in by})
    after = pitches.with_columns(
        pl.when(mine).then(value).otherwise(name).cast(pl.Float32).alias(name)
        for name, value in moved.items()
    )
    # The spin turns with the break, or the model would take the change for the seams' work.
    direction = pl.arctan2("pfx_x", "pfx_z").degrees().round()
    turn = after.select(direction).to_series() - pitches.select(direction).to_series()
    return after.with_columns(pl.col("spin_axis") - turn.fill_null(0))


def added(pitches: pl.DataFrame, pitch_type: str, shape: Shape, usage: float) -> pl.DataFrame:
    """Append a new pitch, as `usage` of all that he throws, in place of any strays of its type.

    Each is a copy of one of his pitches, with its delivery, batter and scatter, around `shape`.
    Nobody knows where he would throw it, so it has no location, and no spin unless that is given.
    """
    others = pitches.filter(pl.col("pitch_type").ne_missing(pitch_type))
    tracked = _usual_hand(others.drop_nulls(["pitch_type", *inputs.SHAPE_COLUMNS]))
    around = {
        name: measure - measure.mean().over("pitch_type")
        for name, measure in likeness.MEASURES.items()
        if name in CHANGEABLE and shape.get(name) is not None
    }
    copies = evenly(tracked.with_columns(**around), round(others.height * usage / (1 - usage)))
    centred = {name: (pl.col(name) - pl.mean(name)).fill_null(0) + shape[name] for name in around}
    unknown = (
        "plate_x", "plate_z", "release_pos_y", "spin_axis", "release_spin_rate", "description",
        "events",
    )  # fmt: skip
    copies = copies.with_columns(
        **dict.fromkeys(unknown) | _columns(centred), pitch_type=pl.lit(pitch_type)
    )
    return pl.concat([others, copies.select(pitches.columns).cast(pitches.schema)])


def shapes_and_slot(pitches: pl.DataFrame) -> pl.DataFrame:
    """Average each graded type from his usual hand, as `new_pitches.arsenal_of` takes them."""
    his = _usual_hand(pitches)
    side = his.select((TOWARD_ARM * pl.col("release_pos_x")).mean().cast(pl.Float64)).item()
    return likeness.shapes(his.lazy()).with_columns(release_side=pl.lit(side, pl.Float64))


def usual_shape(league: pl.DataFrame, his: pl.DataFrame, pitch_type: str) -> dict[str, Any]:
    """Return the median shape of `pitch_type` among the pitchers nearest to his arm slot.

    Its speed is as far below his hardest pitch as theirs is. `league` and `his` both come from
    `likeness.shapes`. A measure is None where no real pitch has it.
    """
    main = his.sort("n", "pitch_type").row(-1, named=True)
    peers = league.with_columns(gap=pl.col("speed") - pl.max("speed").over("pitcher_id"))
    slot = {name: main[name] for name in likeness.SLOT}
    peers = likeness.nearest(peers.filter(pitch_type=pitch_type), slot, PEERS)
    usual = peers.select(pl.median("gap", *CHANGEABLE)).row(0, named=True)
    gap = usual.pop("gap")
    speed = None if gap is None else his["speed"].to_numpy().max() + gap
    return usual | {"speed": speed, "extension": main["extension"]}


def stuff_map(
    model: GradeModel,
    pitches: pl.DataFrame,
    pitch: Shape,
    likely: tuple[np.ndarray, np.ndarray],
) -> pl.DataFrame:
    """Give the Stuff runs+ of one pitch type at each movement, with all else as it is.

    `pitch` is its row of the arsenal, and `likely` is from `new_pitches.likely_shape`. A square is
    `unusual`, and has no grade, where that movement would no longer be a real pitch of this type.
    """
    own = np.array([pitch[name] for name in MOVEMENT])
    reach = max(REACH, CELL * (3 + int(np.abs(own).max() / CELL)))
    axes = np.meshgrid(*[np.arange(-reach, reach + 1.0, CELL)] * 2)
    squares = np.column_stack([axis.ravel() for axis in axes])
    at = [inputs.SHAPE.index(name) for name in MOVEMENT]
    gaps, precision = squares - likely[0][at], np.linalg.inv(likely[1][at][:, at])
    is_likely = ((gaps @ precision) * gaps).sum(1) <= LIKELY**2
    tried = is_likely | (np.linalg.norm(squares - own, axis=1) <= NEARBY)

    moves = pl.DataFrame(squares[tried] - own, MOVEMENT, orient="row")
    found = Mover(model, pitches).gains(pitch["pitch_type"], moves)
    # An amateur's pitch may be far from MLB's at any movement, and its likely ones are still shown.
    is_real = (found["novelty"] <= terms.UNUSUAL).to_numpy() | (pitch["unusual"] & is_likely[tried])
    grades = np.full(len(squares), np.nan)
    grades[tried] = np.where(is_real, pitch[STUFF] + found["gain"].to_numpy(), np.nan)
    return pl.DataFrame(squares, MOVEMENT, orient="row").with_columns(
        pl.Series("unusual", np.isnan(grades)), pl.Series(STUFF, grades, nan_to_null=True)
    )


def _usual_hand(pitches: pl.DataFrame) -> pl.DataFrame:
    return pitches.filter(pl.col("p_throws") == pl.col("p_throws").mode().max())


def _columns(values: Mapping[str, pl.Expr]) -> dict[str, pl.Expr]:
    """Put measures back into Savant's columns and units."""
    columns: dict[str, tuple[str, float | pl.Expr]] = {
        "speed": ("release_speed", 1),
        "vertical_break": ("pfx_z", 1 / measures.INCHES_PER_FOOT),
        "arm_side_break": ("pfx_x", TOWARD_ARM / measures.INCHES_PER_FOOT),
        "extension": ("release_extension", 1),
        "spin_rate": ("release_spin_rate", 1),
    }
    return {columns[name][0]: value * columns[name][1] for name, value in values.items()}
