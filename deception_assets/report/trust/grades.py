"""How far the pitch grades can be trusted."""

import polars as pl

from deception_assets.grades.terms import FIXED
from deception_assets.report.boards import IN_COUNT, RUN_GRADES, WHIFF_GRADES
from deception_assets.report.trust.finding import (
    CORRELATION,
    MANUAL,
    Bar,
    Evidence,
    Finding,
    Question,
    Verdict,
    bars_of,
    holds,
    listed,
    overall,
    same_order,
    subject_label,
)

COIN, GOOD_PICKER = 0.55, 0.7  # shares of pairs in which a grade prefers the whiff


def _grades_last(evidence: Evidence) -> Finding | None:
    rows = evidence.figures.filter(section="grade_stability", group="ALL", measure="itself")
    rows = rows.sort("value", descending=True)
    bars = bars_of(rows, subject_label, lambda row: row["subject"] in RUN_GRADES.split())
    if not (ours := [bar for bar in bars if bar.ours]):
        return None
    orders = [f"{same_order(bar.value)} in {bar.label}" for bar in ours]
    answer = (
        f"Of two pitchers, last season's leader leads again {listed(orders)}. A coin would manage "
        "50. The longer the bar, the more a grade is about the pitcher and the less about luck."
    )
    return Finding(overall([holds(bar) for bar in ours]), answer, bars, CORRELATION)


def _grades_foretell(evidence: Evidence) -> Finding:
    bars = [
        Bar("Overall+ and SIERA", -0.55),
        Bar("Overall+ and ERA", -0.36),
        Bar("Stuff runs+ and SIERA", -0.53),
        Bar("Stuff runs+ and ERA", -0.37),
        Bar("Command+ and BB%", -0.55),
    ]
    answer = (
        "Of two pitchers, the one with the higher Overall+ has the lower SIERA next season "
        f"{same_order(-bars[0].value)}, and the lower ERA {same_order(-bars[1].value)}. That is "
        "about as good as FanGraphs' grades and PitchingBot's."
    )
    scale = f"{CORRELATION} Negative is right here: a higher grade, and fewer runs or walks."
    return Finding("Partly", answer, bars, scale, "{:+z.2f}", (-1, 0), source=MANUAL)


def _whiffs(evidence: Evidence) -> Finding | None:
    rows = evidence.figures.filter(section="grades", measure="auc").sort("subject", "group")
    if rows.is_empty():
        return None
    # Whiff Pitching+, unless the season lacks the tracking for it.
    best = rows.top_k(1, by=[pl.col("subject") == "pitching_plus", "value"]).row(0, named=True)
    bars = bars_of(
        rows,
        lambda row: f"{subject_label(row)}, {row['group']}",
        lambda row: row["subject"] == best["subject"],
    )
    least, most = (end(bar.value for bar in bars if bar.ours) for end in (min, max))
    verdict: Verdict = "Yes" if least >= GOOD_PICKER else "Partly" if most > COIN else "No"
    answer = (
        f"Given one pitch that was swung through and one that was not, {subject_label(best)} "
        f"prefers the whiff {least:.0%} to {most:.0%} of the time. A coin would manage 50%."
    )
    scale = "How often each grade picks the whiff. The bars start at 50%."
    return Finding(verdict, answer, bars, scale, "{:.0%}", (0.5, 1), origin=0.5)


def _grade_intervals(evidence: Evidence) -> Finding:
    answer = (
        "From 10, 50 or 200 pitches, the 80% interval held the grade of his other pitches that "
        "season 76-84% of the time. For one pitch type it held 67-84%, so some are too narrow."
    )
    return Finding("Partly", answer, source=MANUAL)


def _one_pitch(evidence: Evidence) -> Finding:
    answer = (
        "It says how good that pitch was for its count, and it is the best of very many. Go by a "
        "season's grades for the pitcher."
    )
    return Finding("No", answer, source="This follows from how the board is made.")


def _triple_a(evidence: Evidence) -> Finding:
    bars = [Bar("Stuff runs+", 0.72), Bar("Overall+", 0.57), Bar("Command+", 0.32)]
    answer = (
        f"Of two pitchers, the better in Triple-A is the better in MLB {same_order(bars[0].value)} "
        f"in Stuff runs+, but only {same_order(bars[2].value)} in Command+."
    )
    return Finding("Partly", answer, bars, CORRELATION, source=MANUAL)


QUESTIONS = (
    Question(
        "Do pitch grades hold from one season to the next?",
        _grades_last,
        f"{RUN_GRADES} {' '.join(FIXED)} run_value_percentile stuff_runs_percentile "
        "command_percentile rotation_plus bullpen_plus",
    ),
    Question("Do better grades mean better results next season?", _grades_foretell, RUN_GRADES),
    Question("Do the grades' intervals hold four times in five?", _grade_intervals),
    Question("Does one of the best pitches say how good its pitcher is?", _one_pitch, IN_COUNT),
    Question("Do the whiff grades know a whiff when they see one?", _whiffs, WHIFF_GRADES),
    Question(
        "Do Triple-A grades hold in MLB?",
        _triple_a,
        "aaa_run_value_plus aaa_stuff_runs_plus aaa_command_plus",
    ),
)
