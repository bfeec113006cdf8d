"""Names and limits that the catalog and the boards need without loading the math."""

PLUS = {"unpredictability_ratio": "deception_plus", "normed_surprise": "surprise_plus"}
SEASON_PITCHES = 200  # scored pitches behind a season that counts toward the scale
FEWEST_PITCHERS = 30  # behind a scale
Z_95 = 1.959964
# Each kind of split, and how a sentence names it.
SPLITS = {
    "side": "the batter's side",
    "times_through_order": "time through the order",
    "leverage": "leverage",
    "catcher": "catcher",
}
