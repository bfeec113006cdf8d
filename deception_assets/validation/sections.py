"""The parts of the validation table, in reading order, with what each one shows."""

BINS = 20  # of the calibration curve
# Each has a column surp_NAME in the pitch scores.
PREDICTORS = {
    "prior": "prior",
    "base": "baseline",
    "adaptive": "adaptive baseline",
    "matched": "matched baseline",
    "own": "pitcher's logit",
    "model": "model",
}
# Two groups of `surprise_pays`: the sound method, and surprise's lead by it over each placebo.
OTHER_DATES, BEYOND_PLACEBO = "centred on other dates", "surprise less the placebo"

SECTIONS = {
    "next_season": "Correlation of last season's scores with this season's, at 500 pitches in both",
    "scale": "The season's scores, at 200 pitches",
    "log_loss": "Mean surprise in nats, and the share of it that the model saves",
    "calibration": "How often a class came when the model gave it probability x",
    "gain": "Where the model's gain over the adaptive baseline comes from",
    "history": "The model's gain over the baseline, by the pitcher's history and the month",
    "reliability": "The Trust column, odd against even outings, and one outing against the next",
    "dependence": "Correlation of season scores with what they should not measure",
    "outcomes": "Correlation of season scores with results",
    "outcomes_given_quality": "The same, with the three run grades held fixed",
    "surprise_pays": "What one more nat of surprise adds to a pitch's result, per 100 pitches",
    "grades": "The whiff models behind the grades, on this season's pitches",
    "grade_roc": "The share of whiffs caught at each false positive rate",
    "grade_calibration": "The whiff rate of tenths of the pitches, after their mean prediction",
    "grade_importance": "The inputs that move each model most, and their shares",
    "grade_stability": "Correlation of last season's grade with this season's, and with its whiffs",
    "forecasts": "Last season's forecasts against this season's results",
    "forecast_totals": "Last season's forecasts of totals, with a missed season counted as none",
    "forecasts_so_far": "Last season's forecasts against the season so far, which misses by more",
    "rest_of_season": "The forecast from halfway through the stored dates, against the later half",
}
