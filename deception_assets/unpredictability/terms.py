"""Names and limits that the catalog and the boards need without loading the math."""

PLUS = {"unpredictability_ratio": "deception_plus", "normed_surprise": "surprise_plus"}
ESTIMATES = {"unpredictability_ratio": "estimated_ratio", "normed_surprise": "estimated_surprise"}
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
# A level is the normed surprise in its own row, and the expected ratio in the ratio's.
_LEVEL_PARTS = {
    "mean": "The mean of {}s' normed surprise, or of their expected ratio",
    "variance": "Its lasting variance among {}s",
    "noise": "A {}'s has sampling variance this / pitches",
    "drift": "The variance of its drift in one outing of a {}",
}
_CIRCUMSTANCES = {
    "batter_record": "`batter_record`",
    "bases_known": "`bases_known`",
    "start_share": "the share of his pitches that were in starts",
    "log_history": "the log of his history's size",
    "log_history_age": "the log of its age",
}
# The numbers of the priors that a season's scores are shrunk toward.
PRIOR_COLUMNS = {
    "dispersion": "How much a realised ratio varies, against the model's own reckoning",
    "intercept": "Of the line in the expected ratio that a season is shrunk toward",
    "slope": "Of that line",
    "residual_variance": "Of true ratios around that line",
    **{
        f"{role}_{part}": doc.format(role)
        for role in ("starter", "reliever")
        for part, doc in _LEVEL_PARTS.items()
    },
    **{f"usual_{name}": f"The usual value of {words}" for name, words in _CIRCUMSTANCES.items()},
    **{
        f"worth_{name}": f"How far a ratio falls as {words} rises by 1"
        for name, words in _CIRCUMSTANCES.items()
    },
}
