"""Tell a change of label from a change of pitch.

Savant's classifier renames pitches, splits one into two and merges two into one. In each case the
pitches that one label gained have the speed and movement of those that another lost.
"""

import polars as pl

from deception_assets.changes.terms import ALL, OUTING
from deception_assets.pitches.measures import INCHES_PER_FOOT
from deception_assets.unpredictability.renames import RELATED, USUAL_SPREAD

Point = list[pl.Expr]  # speed and both movements, in usual spreads

WINDOW = [*OUTING, "n_outings"]
PITCH = [*WINDOW, "pitch_type"]
SPREADS = {
    "speed": USUAL_SPREAD["speed"],
    "arm_side_break": INCHES_PER_FOOT * USUAL_SPREAD["horizontal_break"],
    "vertical_break": INCHES_PER_FOOT * USUAL_SPREAD["vertical_break"],
}
# Mean square distances between two centres, in usual spreads.
NEAR, NEARER, IDENTICAL = 2.5, 0.7, 0.2
SMALLEST_FLOW = 0.03  # of his pitches
LARGE_SHARE = 0.3  # of a label's use, or of its gain or loss


def without_relabelling(alarms: pl.DataFrame, windows: pl.DataFrame) -> pl.DataFrame:
    """Drop the alarms that another label of the same window explains."""
    latest = pl.when(n_outings=1).then("usage").max().over(*OUTING, "pitch_type")
    rows = windows.filter(pl.col("pitch_type") != ALL).join(alarms, on=OUTING, how="semi")
    rows = rows.with_columns(latest_usage=latest)
    others = rows.select(*WINDOW, pl.exclude(WINDOW).name.prefix("other_"))
    pairs = (
        alarms.select(*PITCH, "kind", "measure")
        .join(rows, on=PITCH)
        .join(others, on=WINDOW)
        .filter(pl.col("pitch_type") != pl.col("other_pitch_type"))
    )
    kind = pl.col("kind")
    # A tired arm slows every pitch, which would pass for the other label's taking some in.
    merged_away = _absorbed("", "other_") & (kind != "speed")
    relabelled = (
        _renamed() | _same_pitch_under_other_label() | merged_away | _absorbed("other_", "")
    )
    explained = relabelled & _comparable() & ~((kind == "speed") & _both_changed_speed())
    return alarms.join(pairs.filter(explained), on=[*PITCH, "measure"], how="anti")


def _renamed() -> pl.Expr:
    """Flag where one label gained, near the same place, much of what the other lost."""
    gain, other_gain = _gain(""), _gain("other_")
    near = pl.when(_one_lost_much()).then(NEAR).otherwise(NEARER)
    return (
        (gain * other_gain < 0)
        & (other_gain.abs() >= pl.max_horizontal(SMALLEST_FLOW, LARGE_SHARE * gain.abs()))
        & (_mean_square(_gaps(_centre(""), _centre("other_"))) < near)
    )


def _same_pitch_under_other_label() -> pl.Expr:
    """A pitch is not new, or gone, if he threw or throws the same one under the other label."""
    # On a label's first day, the window's earlier outings hide what the old one has lost.
    stopped = pl.col("other_latest_usage") <= LARGE_SHARE * pl.col("other_norm_usage")
    near = pl.when(stopped).then(NEAR).when(_one_lost_much()).then(NEARER).otherwise(IDENTICAL)

    def twin(kind: str, own: str, other: str) -> pl.Expr:
        alike = _mean_square(_gaps(_means(own), _means(other))) < near
        return (pl.col("kind") == kind) & alike & (pl.col(f"{other}usage") >= SMALLEST_FLOW)

    return twin("new_pitch", "", "other_norm_") | twin("dropped_pitch", "norm_", "other_")


def _one_lost_much() -> pl.Expr:
    """A new pitch takes a little from every other, but a new label takes much from one."""
    lost = (-_gain(label) / pl.col(f"{label}norm_usage") for label in ("", "other_"))
    return pl.max_horizontal(lost) >= LARGE_SHARE


def _gain(label: str) -> pl.Expr:
    return pl.col(f"{label}usage") - pl.col(f"{label}norm_usage")


def _means(prefix: str) -> Point:
    return [pl.col(prefix + name) / spread for name, spread in SPREADS.items()]


def _centre(label: str) -> Point:
    """Locate a label's pitches: as they are now if it gained some, or else as they were."""
    pairs = zip(_means(label), _means(f"{label}norm_"), strict=True)
    return [pl.when(_gain(label) > 0).then(now).otherwise(before) for now, before in pairs]


def _gaps(one: Point, other: Point) -> Point:
    return [a - b for a, b in zip(one, other, strict=True)]


def _mean_square(gaps: Point) -> pl.Expr:
    return pl.mean_horizontal(gap**2 for gap in gaps)


def _absorbed(source: str, destination: str) -> pl.Expr:
    """Flag a merger: one label's centre moved as if it had taken the pitches that another lost.

    `source` and `destination` are the two labels' column prefixes. A negative loss is a split, and
    the destination's centre then moves away from the source's.
    """
    before = _means(f"{destination}norm_")
    toward, moved = _gaps(_centre(source), before), _gaps(_means(destination), before)
    along = pl.mean_horizontal(a * b for a, b in zip(toward, moved, strict=True))
    explained = pl.col(f"{destination}usage") * along / _mean_square(toward) / -_gain(source)
    # The squared cosine of 30 degrees, or of 45 where a change that is missed costs less.
    aligned = pl.when(pl.col("kind").is_in(["speed", "new_pitch"])).then(0.75).otherwise(0.5)
    return (
        (_gain(source).abs() >= SMALLEST_FLOW)
        & (along**2 >= _mean_square(toward) * _mean_square(moved) * aligned)
        & explained.is_between(LARGE_SHARE, 1 / LARGE_SHARE)
    )


def _comparable() -> pl.Expr:
    """Speed alone can't tell a slider from a changeup, so without movement they must be related."""
    one, other = pl.col("pitch_type"), pl.col("other_pitch_type")
    related = pl.any_horizontal(one.is_in(codes) & other.is_in(codes) for codes in RELATED)
    return related | pl.coalesce("vertical_break", "norm_vertical_break").is_not_null()


def _both_changed_speed() -> pl.Expr:
    """Flag where the two labels, taken as one pitch, show at least half of the shift in speed."""

    def together(when: str) -> pl.Expr:
        labels = (when, f"other_{when}")
        total = pl.sum_horizontal(pl.col(f"{x}usage") * pl.col(f"{x}speed") for x in labels)
        return total / pl.sum_horizontal(f"{x}usage" for x in labels)

    return (together("") - together("norm_")) / (pl.col("speed") - pl.col("norm_speed")) >= 0.5
