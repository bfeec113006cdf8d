"""A pitcher's own pitches with one type changed or added, and his stuff over a map of movement."""

from collections.abc import Mapping
from datetime import date
from typing import Any

import numpy as np
import polars as pl

from deception_assets.grades import imputation, inputs, likeness, terms
from deception_assets.grades.models import GradeModel
from deception_assets.grades.stuff import predict_stuff
from deception_assets.pitches import measures
from deception_assets.pitches.sides import TOWARD_ARM
from deception_assets.pitches.vocabulary import FAMILIES

Shape = Mapping[str, Any]  # by the names of `likeness.MEASURES`

CHANGEABLE = ("speed", "vertical_break", "arm_side_break", "extension", "spin_rate")
PEERS = 15  # pitchers from like arm slots, whose pitch a new one starts from
CELL = 2  # inches along the side of one square of the map
REACH = 24  # inches from the middle of the map to its edge, at least
MAP_PITCHES = 24  # of his own, which are moved to each square


def changed(pitches: pl.DataFrame, pitch_type: str, by: Shape) -> pl.DataFrame:
    """Add `by` to every pitch of one type. Its location, count and batter stay as they were."""
    mine = pl.col("pitch_type").eq_missing(pitch_type)
    moved = _columns({name: likeness.MEASURES[name] + by[name] for name in by if by[name]})
    after = pitches.with_columns(
        pl.when(mine).then(value).otherwise(name).cast(pl.Float32).alias(name)
        for name, value in moved.items()
    )
    # The spin turns with the break, or the model would take the change for the seams' work.
    direction = pl.arctan2("pfx_x", "pfx_z").degrees().round()
    turn = after.select(direction).to_series() - pitches.select(direction).to_series()
    return after.with_columns(pl.col("spin_axis") - turn.fill_null(0))


def added(pitches: pl.DataFrame, pitch_type: str, shape: Shape, usage: float) -> pl.DataFrame:
    """Append a new pitch, as `usage` of all that he throws.

    Each is a copy of one of his pitches, with its delivery, batter and scatter, around `shape`.
    Nobody knows where he would throw it, so it has no location.
    """
    whole = pitches.filter(~pl.col("incomplete"))  # the only ones that an arsenal counts
    tracked = whole.drop_nulls(["pitch_type", *inputs.SHAPE_COLUMNS])
    tracked = tracked.filter(pl.col("p_throws") == pl.col("p_throws").mode().max())
    around = {
        name: measure - measure.mean().over("pitch_type")
        for name, measure in likeness.MEASURES.items()
        if name in CHANGEABLE and shape[name] is not None
    }
    copies = _evenly(tracked.with_columns(**around), round(whole.height * usage / (1 - usage)))
    centred = {name: pl.col(name) - pl.mean(name) + shape[name] for name in around}
    unknown = ("plate_x", "plate_z", "release_pos_y", "spin_axis", "description", "events")
    copies = copies.with_columns(
        **_columns(centred), **dict.fromkeys(unknown), pitch_type=pl.lit(pitch_type)
    )
    return pl.concat([pitches, copies.select(pitches.columns).cast(pitches.schema)])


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
    model: GradeModel, pitches: pl.DataFrame, shape: Shape, grade: float, league: pl.DataFrame
) -> pl.DataFrame:
    """Give the Stuff runs+ of one pitch type at each movement, with all else as it is.

    `shape` is that pitch's row of `likeness.shapes`, and `grade` its Stuff runs+ there. A shape
    that nobody throws gets none.
    """
    fitted, stuff = model.parameters_, model.predictors_.stuff
    assert stuff
    rows = inputs.model_inputs(inputs.with_every_column(pitches), fitted.zones, fitted.parks)
    mine = rows.filter("has_shape", pitch_type=shape["pitch_type"], p_throws=shape["p_throws"])
    mine = mine.select(
        "game_date", "pitcher_id", "pitch_type", "pitch_group", "fastball_share", *inputs.INPUTS
    )
    sample = imputation.impute(fitted.imputer, _evenly(mine.collect(), MAP_PITCHES))

    squares = _squares(shape, league)
    moves = squares.filter(~pl.col("unusual")).select(
        run=(pl.col("arm_side_break") - shape["arm_side_break"]).append(0.0),
        rise=(pl.col("vertical_break") - shape["vertical_break"]).append(0.0),
    )
    # The gaps are measured from his main fastball, so they stay as far as this pitch is that one.
    gaps_move = 1 - pl.col("fastball_share").fill_null(0)
    moved = moves.join(sample, how="cross", maintain_order="left_right").with_columns(
        pl.col("arm_side_break") + pl.col("run"),
        pl.col("vertical_break") + pl.col("rise"),
        pl.col("arm_side_gap") + gaps_move * pl.col("run"),
        pl.col("vertical_gap") + gaps_move * pl.col("rise"),
    )
    first, last = map(date.fromisoformat, fitted.dates)
    seen = moved["game_date"].is_between(first, last)
    runs = predict_stuff(stuff, moved, seen).reshape(moves.height, -1).mean(1)
    _, points = fitted.scales["stuff_runs"][sample["pitch_group"][0]]
    grades = np.full(squares.height, np.nan)
    grades[~squares["unusual"].to_numpy()] = grade + points * (runs[:-1] - runs[-1])
    return squares.with_columns(pl.Series(terms.GRADES["stuff_runs"], grades, nan_to_null=True))


def _squares(shape: Shape, league: pl.DataFrame) -> pl.DataFrame:
    """Lay out the map, and flag the movements that nobody throws with the rest of `shape`."""
    widest = max(abs(shape["arm_side_break"]), abs(shape["vertical_break"]))
    reach = max(REACH, CELL * (2 + int(widest / CELL)))
    run, rise = (axis.ravel() for axis in np.meshgrid(*[np.arange(-reach, reach + 1.0, CELL)] * 2))
    # Most of the league is too far in speed or slot to be near any square.
    rest = {**shape, "arm_side_break": None, "vertical_break": None}
    near = league.filter(likeness.distances(league, rest) <= likeness.FARTHEST)
    each = {**shape, "arm_side_break": run[:, None], "vertical_break": rise[:, None]}
    unusual = likeness.is_unusual(near, each)
    return pl.DataFrame({"arm_side_break": run, "vertical_break": rise, "unusual": unusual})


def main_fastball(pitches: pl.DataFrame) -> tuple[str, ...]:
    """Give the codes of the pitch that his others are measured against, as the season ends."""
    family = measures.main_fastball(lambda name: pl.col("pitch_type").is_in(FAMILIES[name]).sum())
    return FAMILIES[pitches.select(family).item()]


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


def _evenly(rows: pl.DataFrame, count: int) -> pl.DataFrame:
    """Take `count` rows, at least one, from all through his season."""
    count = max(count, 1)
    return rows[((np.arange(count) + 0.5) * rows.height / count).astype(int)]
