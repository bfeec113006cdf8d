"""The pitch groups, the grades, and the reasons that a pitch lacks one."""

from deception_assets.pitches.measures import FASTBALLS

GROUPS = {
    "fastball": FASTBALLS,
    "breaking": ("CU", "ST", "SL", "FC", "SV", "KC", "CS"),
    "offspeed": ("CH", "FS", "FO", "SC"),
}
# Pitches that move alike and are aimed alike.
KINDS = {
    "four_seam": ("FF",), "sinker": ("SI", "FT"), "cutter": ("FC",), "slider": ("SL",),
    "sweeper": ("ST", "SV"), "curve": ("CU", "KC", "CS"), "change": GROUPS["offspeed"],
}  # fmt: skip
RUN_MODELS = ("run_value", "stuff_runs", "command")
WHIFF_MODELS = ("stuff", "location", "pitching")
TREE_MODELS = (*WHIFF_MODELS, "run_value")  # those that `grade_params` and `tune` can change
# What each model predicts, and the grade made from that.
PREDICTIONS = {
    "run_value": "overall_runs_saved",
    "stuff_runs": "stuff_runs_saved",
    "command": "command_runs_saved",
} | {model: f"p_{model}" for model in WHIFF_MODELS}
GRADES = {model: f"{model}_plus" for model in PREDICTIONS}
EXPECTED_RUNS = "expected_runs_saved"
WHIFF_CHANCES = tuple(PREDICTIONS[model] for model in WHIFF_MODELS)
RUN_OUTPUTS = (*(PREDICTIONS[model] for model in RUN_MODELS), EXPECTED_RUNS)
OUTPUTS = (*PREDICTIONS.values(), EXPECTED_RUNS)

ALL = "ALL"
BOARD_PITCHES = 200

POSITION_PLAYER = "a position player"
OTHER_TYPE = "not a graded pitch type"
NO_TRACKING = "no tracking"
NO_MODEL = "too little calibration data"
# A pitch with one of these four can still have the grades that need only the other half.
NO_SHAPE = "no speed or movement"
NO_PLACE = "no location, count or batter's side"
NO_SHAPE_MODEL = "the calibration season has no speed or movement"
NO_PLACE_MODEL = "the calibration season has no locations"
REASONS = (
    POSITION_PLAYER, NO_TRACKING, OTHER_TYPE, NO_MODEL, NO_SHAPE, NO_PLACE, NO_SHAPE_MODEL,
    NO_PLACE_MODEL,
)  # fmt: skip
FILTERED = "only incomplete outings"
