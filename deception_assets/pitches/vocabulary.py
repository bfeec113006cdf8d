"""What Savant's codes mean."""

CLASSES = (
    "FF", "SI", "FT", "FC", "FS", "CH", "SL", "CU", "KC", "ST", "SV", "CS", "KN", "FO", "OTHER",
)  # fmt: skip
# Pitchouts, intentional balls and unknown pitches: the pitcher chose no pitch.
NOT_CHOICES = ("PO", "IN", "AB", "UN")

# Classes that batters prepare for alike.
FAMILIES = {
    "four_seam": ("FF",),
    "sinker": ("SI", "FT"),
    "cutter": ("FC",),
    "slider": ("SL", "ST", "SV"),
    "curve": ("CU", "KC", "CS"),
    "change": ("CH", "FS", "FO"),
}

PITCH_NAMES = {
    "FF": "four-seamer", "SI": "sinker", "FT": "two-seamer", "FC": "cutter", "FS": "splitter",
    "CH": "changeup", "SL": "slider", "CU": "curveball", "KC": "knuckle curve", "ST": "sweeper",
    "SV": "slurve", "CS": "slow curve", "KN": "knuckleball", "FO": "forkball", "SC": "screwball",
    "EP": "eephus", "FA": "fastball", "OTHER": "other pitch",
}  # fmt: skip

REGULAR = "R"
POSTSEASON = ("F", "D", "L", "W", "C")
COMPETITIVE = (REGULAR, *POSTSEASON)

WHIFFS = ("swinging_strike", "swinging_strike_blocked")
MISSES = (*WHIFFS, "missed_bunt", "swinging_pitchout")
FOULS = ("foul", "foul_tip", "foul_bunt", "bunt_foul_tip", "foul_pitchout")
IN_PLAY = ("hit_into_play", "hit_into_play_score", "hit_into_play_no_out")
SWINGS = (*MISSES, *FOULS, *IN_PLAY)
AUTOMATIC = ("automatic_ball", "automatic_strike")

STRIKEOUTS = ("strikeout", "strikeout_double_play")
WALKS = ("walk", "intent_walk")
# Other events (truncated_pa, steals, ejections) leave the batter's turn unfinished.
PLATE_APPEARANCES = (
    *STRIKEOUTS, *WALKS, "single", "double", "triple", "home_run", "hit_by_pitch",
    "catcher_interf", "field_out", "force_out", "field_error", "fielders_choice",
    "fielders_choice_out", "grounded_into_double_play", "double_play", "triple_play", "sac_fly",
    "sac_bunt", "sac_fly_double_play", "sac_bunt_double_play",
)  # fmt: skip

BALLS = ("ball", "blocked_ball", "intent_ball", "pitchout", "hit_by_pitch", "automatic_ball")
DESCRIPTIONS = (*BALLS, *SWINGS, "called_strike", "automatic_strike")
PITCH_TYPES = (*(code for code in PITCH_NAMES if code != "OTHER"), "GY", "AS", "NP", *NOT_CHOICES)
BATTED_BALLS = ("ground_ball", "line_drive", "fly_ball", "popup")
ZONES = (*range(1, 10), *range(11, 15))
