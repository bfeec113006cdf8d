"""What is watched for change, how noisy it is, and how large a change must be to matter."""

from typing import NamedTuple

ALL = "ALL"
OUTING = ["game_date", "pitcher_id"]
STUFF, USAGE = "stuff_runs_plus", "usage"
KINDS = ("new_pitch", "dropped_pitch", "speed", "shape", "release", "mix", "stuff")
DAYS_LISTED = 10  # a change stays on the board this long after his last outing


class Measure(NamedTuple):
    kind: str
    doc: str
    day_sd: float  # of his true level, from one outing to the next
    pitch_sd: float  # of one pitch around that level
    smallest: float  # change that is worth a reader's time


# The standard deviations are those of MLB's 2024 season.
MEASURES = {
    "speed": Measure("speed", "Miles an hour at release", 0.53, 0.9, 0.5),
    "vertical_break": Measure("shape", "Inches up, without gravity", 0.75, 2.1, 2.0),
    "arm_side_break": Measure("shape", "Inches toward his arm side", 0.85, 2.1, 2.5),
    "spin_rate": Measure("shape", "Revolutions a minute", 40, 100, 150),
    "release_height": Measure("release", "Inches above the ground", 0.52, 1.5, 2.0),
    "release_side": Measure("release", "Inches toward his arm side", 1.0, 2.8, 5.0),
    "extension": Measure("release", "Inches in front of the rubber", 1.1, 1.3, 3.0),
    "arm_angle": Measure("release", "Degrees above the horizontal", 1.1, 3.4, 4.0),
    STUFF: Measure("stuff", "The run grade of its speed, movement and release", 3.5, 11, 8.0),
}
# The noise of a share is that of the arcsine of its root, which is the same at any share.
MIX = Measure("mix", "The share of his pitches", 0.067, 0.46, 0.12)
