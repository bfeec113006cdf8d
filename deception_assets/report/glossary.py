"""The glossary of the site and the manual. Its columns' meanings come from `fields.py`.

python -m deception_assets.report.glossary docs/glossary.md      (writes the manual's page)
"""

import sys
from pathlib import Path

from deception_assets.report.fields import FIELDS


def _columns(names: str) -> dict[str, str]:
    return {FIELDS[name].label: FIELDS[name].about for name in names.split()}


SECTIONS = {
    "Reading a score": {
        "Plus score": "A name that ends in + is on a scale where 100 is average and higher is "
        "better for the pitcher. Ten points is one standard deviation among pitchers, except for "
        "the whiff grades.",
        "Percentile": "The share of comparable pitchers that he beats. Higher is always better "
        "for him, so a low ERA has a high percentile.",
        "Interval": "The range in which the true figure probably lies. A grade's or a forecast's "
        "should hold 4 times in 5, and any other 19 times in 20.",
        "Shrunk": "Pulled toward the average, and further when the sample is small, because a few "
        "pitches show mostly luck.",
        "Outing": "All of one pitcher's pitches on one date.",
        "Calibration": "The season that the models and the scales were fitted on. Every page and "
        "board names it.",
        "Provisional": "The calibration is an unfinished season, so the scores will still move.",
        "MLB's scale": "Triple-A pitches graded by MLB's model, so that levels can be compared.",
    },
    "Can I trust it?": {
        "Yes, partly, no": "Yes: go by it. Partly: it tells you something, and holds much luck or "
        "is not fully tested. No: nothing clear of chance, or of a placebo, was found.",
        "Correlation": "How closely two figures move together. At 0 they don't, and at 1 or −1 "
        "one gives the other. A figure that repeats at 0.7 gets a yes, and at 0.3 a partly.",
        "Typical miss": "The root of the mean squared error (RMSE). About two misses in three are "
        "smaller.",
        "Placebo": "The same test on something that can have no effect. Whatever it shows is the "
        "test's own error.",
        "wOBA": "What batters made of their plate appearances, with each result at its worth in "
        "runs.",
        "Published measurements": "Figures from real seasons that come with Deception. They stand "
        "in where the stored seasons are too few or too short.",
    },
    "How good a pitch is": _columns(
        "run_value_plus stuff_runs_plus command_plus stuff_plus location_plus pitching_plus "
        "vertical_break arm_side_break usage whiff_rate called_strike_rate xwoba runs_saved_per_100"
    ),
    "How hard he is to guess": {
        "Surprise": "How unlikely the model found the pitch that came. The model knows only what "
        "the batter could know.",
        "Baseline": "A simpler guess, from his mix, the count and the batter's side. The further "
        "the model beats it, the more his habits give away.",
        **_columns(
            "deception_plus surprise_plus n_pitches_test deception_plus_reliability "
            "unpredictability_ratio normed_surprise arsenal_size n_new_pitches"
        ),
        "Tell": "A situation in which he throws one pitch far more or less often than usual, "
        "beyond both chance and the league's habit.",
        **_columns("q_value"),
        "Ahead, behind": "He is ahead when the count has more strikes than balls, and behind when "
        "it has more balls than strikes.",
    },
    "Results and forecasts": {
        "Line": "A pitcher's season totals, such as innings and earned runs. It may cover more "
        "dates than the stored pitches.",
        **_columns(
            "ip era whip k_pct bb_pct k_bb_pct avg_exit_velocity avg_launch_angle fip xfip siera "
            "xera fra era_forecast era_forecast_neutral era_forecast_rmse era_implied luck "
            "ra9 ip_forecast dollars draft_value"
        ),
    },
    "Tonight's games": {
        "Game Score": "One number for a start, by Tom Tango's formula: outs and strikeouts add to "
        "it, and baserunners, runs and home runs take away.",
        "Usual nine": "The batters whom a club has started most against that hand lately. They "
        "stand in until its lineup is posted.",
        **_columns("strikeout_range rotation_plus bullpen_plus"),
    },
    "The data": {
        "Statcast": "MLB's tracking of every pitch, which Baseball Savant publishes.",
        "Level": "MLB or Triple-A. Commands call them mlb and aaa.",
        "Asset": "A table that Deception builds and stores for each level and season.",
        "Stale": "Built from data, code or settings that have changed since. Deception refuses to "
        "show a stale table until it is rebuilt.",
    },
}


def markdown() -> str:
    lines = ["# Glossary", "", "<!-- Written by deception_assets/report/glossary.py. -->"]
    for title, terms in SECTIONS.items():
        lines += ["", f"## {title}", "", "| Term | Meaning |", "|---|---|"]
        lines += [f"| {term} | {meaning} |" for term, meaning in terms.items()]
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(markdown(), encoding="utf-8")
