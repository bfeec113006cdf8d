"""What the stored sums of graded pitches hold."""

from collections.abc import Sequence

from deception_assets.grades import terms

RESULTS = ("whiff", "called_strike", "xwoba", "contact_tracked", "runs_saved")
# By model: the square of its prediction, in runs per 100 pitches.
SQUARES = {model: f"{model}_square" for model in terms.RUN_MODELS}
DOUBTS = ("stuff_doubt", "fastball_assumed")
WHIFF_GRADES = tuple(terms.GRADES[model] for model in terms.WHIFF_MODELS)
MEANS = (*WHIFF_GRADES, *terms.OUTPUTS, *RESULTS, *SQUARES.values(), *DOUBTS)
SHAPE = ("speed", "arm_side_break", "vertical_break", "spin_rate")
# Each is summed over the graded pitches.
DATE_TOTALS = {
    "that_day": "the number of such pitches on its date",
    "days": "its date, in days",
    "day_squares": "the square of that",
}


def totals_of(names: Sequence[str]) -> list[str]:
    """List the columns from which the means of `names` are worked out."""
    return ["n_thrown", "n_pitches", *names, *(f"n_{name}" for name in names)]
