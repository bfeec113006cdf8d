"""The pitch groups, the grades, and the reasons that a pitch lacks one."""

from collections.abc import Collection

import polars as pl

from deception_assets.pitches.measures import FASTBALLS

GROUPS = {
    "fastball": FASTBALLS,
    "breaking": ("CU", "ST", "SL", "FC", "SV", "KC", "CS"),
    "offspeed": ("CH", "FS", "FO", "SC"),
}
GROUP_OF = {code: group for group, codes in GROUPS.items() for code in codes}
# Pitches that move alike and are aimed alike.
KINDS = {
    "four_seam": ("FF",), "sinker": ("SI", "FT"), "cutter": ("FC",), "slider": ("SL",),
    "sweeper": ("ST", "SV"), "curve": ("CU", "KC", "CS"), "change": GROUPS["offspeed"],
}  # fmt: skip
KIND = pl.col("pitch_type").replace_strict(
    {code: kind for kind, codes in KINDS.items() for code in codes}, default=None
)
RUN_MODELS = ("run_value", "stuff_runs", "command")
WHIFF_MODELS = ("stuff", "location", "pitching")
SHAPE_MODELS = ("stuff_runs", "stuff")  # those that see neither location nor count
TREE_MODELS = (*WHIFF_MODELS, "run_value")  # those that `grade_params` and `tune` can change
# What each model predicts, and the grade made from that.
PREDICTIONS = {
    "run_value": "overall_runs_saved",
    "stuff_runs": "stuff_runs_saved",
    "command": "command_runs_saved",
} | {model: f"p_{model}" for model in WHIFF_MODELS}
GRADES = {model: f"{model}_plus" for model in PREDICTIONS}
RUN_GRADES = tuple(GRADES[model] for model in RUN_MODELS)
INTERVALS = tuple(f"{grade}_{end}" for grade in RUN_GRADES for end in ("low", "high"))
SAMPLES = tuple(f"n_{model}" for model in RUN_MODELS)
FIXED = tuple(f"{grade}_fixed" for grade in RUN_GRADES)
EXPECTED_RUNS = "expected_runs_saved"
WHIFF_CHANCES = tuple(PREDICTIONS[model] for model in WHIFF_MODELS)
RUN_OUTPUTS = (*(PREDICTIONS[model] for model in RUN_MODELS), EXPECTED_RUNS, "novelty")
OUTPUTS = (*PREDICTIONS.values(), EXPECTED_RUNS, "novelty")

# Each kind of split: its column, and the name of each value.
SPLITS: dict[str, tuple[str, dict[str, str]]] = {
    "side": ("stand", {"L": "vs left", "R": "vs right"}),
    "order": ("times_through_order", {"1": "1st time", "2": "2nd time", "3": "3rd time on"}),
}

ALL = "ALL"
BOARD_PITCHES = 200
UNUSUAL = 3.0  # the `novelty` beyond which the stuff model is guessing

POSITION_PLAYER = "a position player"
NO_TRACKING = "no tracking"
NO_MODEL = "too little calibration data"
# A pitch with one of these five can still have the grades that need only the other half.
OTHER_TYPE = "not a pitch type whose stuff is graded"
NO_SHAPE = "no speed or movement"
NO_PLACE = "no location, count or batter's side"
NO_SHAPE_MODEL = "the calibration season has no speed or movement"
NO_PLACE_MODEL = "the calibration season has no locations"
REASONS = (
    POSITION_PLAYER, NO_TRACKING, OTHER_TYPE, NO_MODEL, NO_SHAPE, NO_PLACE, NO_SHAPE_MODEL,
    NO_PLACE_MODEL,
)  # fmt: skip

# Notes on a grade for stuff that is given.
LEFT_OUT = "stuff and overall leave out {}% of these pitches ({})"
NO_FASTBALL = "with no fastball to compare, a usual gap from one is assumed"
FAR = "the model learnt on no pitch like this, so any lead over its kind is cut back"

SEASON_PART = "scale/"  # and the year: in a model's table, each season's scale has a row


def nearest(known: Collection[int], season: int) -> int | None:
    """Return the known season nearest to `season`, if there is any. Of two, it is the earlier."""
    return min(sorted(known), key=lambda year: abs(year - season), default=None)
