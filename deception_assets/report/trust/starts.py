"""This season's record of the forecasts of single starts."""

from deception_assets.matchups import record
from deception_assets.report.trust.finding import MANUAL, Bar, Evidence, Finding, Question, Verdict

CLEAR = 1.96  # standard errors
NEAR, FAR = 0.03, 0.06  # how far a chance may be from what happened, beyond luck
PUBLISHED = (
    "Too few starts are stored to tell. In 2024 the forecasts typically missed by 2.17 strikeouts "
    "and 2.02 runs, a little less than each pitcher's own average did. One start is mostly luck."
)


def _start_forecasts(evidence: Evidence) -> Finding:
    if "start_forecasts" not in evidence.tables:
        return Finding("Partly", PUBLISHED, source=MANUAL)
    starts = evidence.tables["start_forecasts"].collect()
    if (count := starts["strikeouts"].count()) < record.FEWEST_STARTS:
        return Finding("Partly", PUBLISHED, source=MANUAL)
    misses = {row["total"]: row for row in record.misses(starts).to_dicts()}
    chances = record.calibration(starts)
    gap = max((chances["forecast"] - chances["observed"]).abs())
    beyond_luck = gap - 0.5 / count**0.5
    verdict: Verdict = "Partly"
    if (misses["strikeouts"]["z"] or 0) > CLEAR and beyond_luck <= NEAR:
        verdict = "Yes"
    elif (misses["strikeouts"]["z"] or 0) < 0 or beyond_luck > FAR:
        verdict = "No"
    bars = [
        Bar(f"{name.capitalize()}: {label}", misses[name][by], ours=by == "forecast")
        for name in ("strikeouts", "outs", "runs")
        if name in misses
        for by, label in (("forecast", "the forecast"), ("average", "his average"))
    ]
    answer = (
        f"In this season's {count:,} starts, each forecast from earlier dates alone, it typically "
        f"missed by {bars[0].value:.2f} strikeouts, and his own average by {bars[1].value:.2f}. "
        f"Its chances of 3 or more, up to 9 or more, were within {100 * gap:.1f} points of what "
        "happened. Any one start is still mostly luck."
    )
    return Finding(verdict, answer, bars, "The typical miss of one start. Shorter is better.")


QUESTIONS = (
    Question(
        "Does the forecast of a start beat the pitcher's own average?",
        _start_forecasts,
        "game_score innings_forecast strikeouts_forecast many_strikeouts walks_forecast "
        "runs_forecast k_chance bb_chance hr_chance woba_forecast hbp_chance",
    ),
)
