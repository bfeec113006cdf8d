"""Tell a change of label from a change of pitch.

Savant's classifier renames pitches, splits one into two and merges two into one. In each case the
pitches that one label gained have the speed and movement of those that another lost.
"""

import polars as pl

from deception_assets.changes.terms import ALL, OUTING
from deception_assets.unpredictability.renames import NEAR_PITCH, RELATED, USUAL_SPREAD

Point = list[pl.Expr]  # speed and both movements, in usual spreads

WINDOW = [*OUTING, "n_outings"]
PITCH = [*WINDOW, "pitch_type"]
SPREADS = {
    "speed": USUAL_SPREAD["speed"],
    "arm_side_break": 12 * USUAL_SPREAD["horizontal_break"],
    "vertical_break": 12 * USUAL_SPREAD["vertical_break"],
}
SMALLEST_FLOW = 0.03  # of his pitches
MUCH = 0.3  # of a label's use, or of its gain or loss


def without_relabelling(alarms: pl.DataFrame, windows: pl.DataFrame) -> pl.DataFrame:
    """Drop the alarms that another label of the same window explains."""
    rows = windows.filter(pl.col("pitch_type") != ALL).join(alarms, on=WINDOW, how="semi")
    others = rows.select(*WINDOW, pl.exclude(WINDOW).name.prefix("other_"))
    pairs = (
        alarms.select(*PITCH, "kind", "measure")
        .join(rows, on=PITCH)
        .join(others, on=WINDOW)
        .filter(pl.col("pitch_type") != pl.col("other_pitch_type"))
    )
    kind, gain, other_gain = pl.col("kind"), _gain(""), _gain("other_")
    opposite = (gain * other_gain < 0) & (other_gain.abs() >= SMALLEST_FLOW)
    # A new pitch takes a little from every other. A new label takes much from one.
    lost = pl.max_horizontal(-_gain(x) / pl.col(f"{x}norm_usage") for x in ("", "other_"))
    near = pl.when(lost >= MUCH).then(1.25 * NEAR_PITCH).otherwise(NEAR_PITCH / 2)
    renamed = (
        opposite
        & (other_gain.abs() >= MUCH * gain.abs())
        & (_square(_gaps(_centre(""), _centre("other_"))) < near)
    )
    # A pitch is not new, or gone, if he threw or throws its twin under another label.
    twins = {
        "new_pitch": (_means(""), _means("other_norm_"), "other_norm_usage"),
        "dropped_pitch": (_means("norm_"), _means("other_"), "other_usage"),
    }
    twin = pl.any_horizontal(
        (kind == name)
        & (_square(_gaps(one, other)) < NEAR_PITCH / 3)
        & (pl.col(use) >= SMALLEST_FLOW)
        for name, (one, other, use) in twins.items()
    )
    # A tired arm slows every pitch, which would pass for the other label's taking some in.
    gave = _absorbed("", "other_") & (kind != "speed")
    relabelled = renamed | twin | gave | _absorbed("other_", "")
    explained = relabelled & _comparable() & ~((kind == "speed") & _both_changed_speed())
    return alarms.join(pairs.filter(explained), on=[*PITCH, "measure"], how="anti")


def _gain(label: str) -> pl.Expr:
    return pl.col(f"{label}usage") - pl.col(f"{label}norm_usage")


def _means(prefix: str) -> Point:
    return [pl.col(prefix + name) / spread for name, spread in SPREADS.items()]


def _centre(label: str) -> Point:
    """Where the pitches that a label gained now lie, or where those that it lost used to."""
    pairs = zip(_means(label), _means(f"{label}norm_"), strict=True)
    return [pl.when(_gain(label) > 0).then(now).otherwise(before) for now, before in pairs]


def _gaps(one: Point, other: Point) -> Point:
    return [a - b for a, b in zip(one, other, strict=True)]


def _square(gaps: Point) -> pl.Expr:
    return pl.mean_horizontal(gap**2 for gap in gaps)


def _absorbed(giver: str, taker: str) -> pl.Expr:
    """Whether the taker's centre moved as it would on taking in the pitches that the giver lost.

    A negative loss is a split: the taker's centre then moves away from the giver's.
    """
    before = _means(f"{taker}norm_")
    toward, moved = _gaps(_centre(giver), before), _gaps(_means(taker), before)
    along = pl.mean_horizontal(a * b for a, b in zip(toward, moved, strict=True))
    explained = pl.col(f"{taker}usage") * along / _square(toward) / -_gain(giver)
    return (
        (_gain(giver).abs() >= SMALLEST_FLOW)
        & (along**2 >= _square(toward) * _square(moved) * 0.75)  # within 30 degrees
        & explained.is_between(MUCH, 1 / MUCH)
    )


def _comparable() -> pl.Expr:
    """Speed alone can't tell a slider from a changeup, so without movement they must be related."""
    one, other = pl.col("pitch_type"), pl.col("other_pitch_type")
    related = pl.any_horizontal(one.is_in(codes) & other.is_in(codes) for codes in RELATED)
    return related | pl.coalesce("vertical_break", "norm_vertical_break").is_not_null()


def _both_changed_speed() -> pl.Expr:
    """Whether the two labels, taken as one pitch, show at least half of the shift in speed."""

    def together(when: str) -> pl.Expr:
        labels = (when, f"other_{when}")
        total = pl.sum_horizontal(pl.col(f"{x}usage") * pl.col(f"{x}speed") for x in labels)
        return total / pl.sum_horizontal(f"{x}usage" for x in labels)

    return (together("") - together("norm_")) / (pl.col("speed") - pl.col("norm_speed")) >= 0.5
