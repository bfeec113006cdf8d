"""The pitch groups, the grades, and the reasons that a pitch has none."""

GROUPS = {
    "fastball": ("FF", "SI", "FT"),
    "breaking": ("CU", "ST", "SL", "FC", "SV", "KC", "CS"),
    "offspeed": ("CH", "FS", "FO", "SC"),
}
WHIFF_MODELS = ("stuff", "location", "pitching")
# What each model predicts, and the grade made from that.
PREDICTIONS = {model: f"p_{model}" for model in WHIFF_MODELS} | {"run_value": "expected_runs_saved"}
GRADES = {model: f"{model}_plus" for model in PREDICTIONS}

ALL = "ALL"
BOARD_PITCHES = 200

POSITION_PLAYER = "a position player"
OTHER_TYPE = "not a graded pitch type"
NO_TRACKING = "no tracking"
NO_MODEL = "too little calibration data"
REASONS = (POSITION_PLAYER, NO_TRACKING, OTHER_TYPE, NO_MODEL)
FILTERED = "only incomplete outings"
