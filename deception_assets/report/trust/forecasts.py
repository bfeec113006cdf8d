"""How far the forecasts, the ERA estimators and the plain results can be trusted."""

import polars as pl

from deception_assets.forecast.pairs import ESTIMATORS
from deception_assets.report.fields import FIELDS
from deception_assets.report.trust.finding import (
    MANUAL,
    Evidence,
    Finding,
    Question,
    Verdict,
    bars_of,
    listed,
    overall,
    subject_label,
)

RATES = ("k_pct", "bb_pct", "whip")
USUAL = "pitchers with 40 innings in both seasons"
MOSTLY, SOME = 0.5, 0.1  # shares of the gaps between pitchers that a forecast foresees
NOMINAL, NEAR, FAR = 0.8, 0.06, 0.15  # an interval's promise, and how far it may be from it


def _usual(evidence: Evidence, measure: str) -> pl.DataFrame:
    return evidence.figures.filter(section="forecasts", group="40+ innings", measure=measure)


def _by_subject(evidence: Evidence, measure: str) -> dict[str, float]:
    return dict(_usual(evidence, measure).select("subject", "value").rows())


def _foresees(share: float) -> Verdict:
    return "Yes" if share >= MOSTLY else "Partly" if share >= SOME else "No"


def _era_forecast(evidence: Evidence) -> Finding | None:
    misses, shares = _by_subject(evidence, "rmse"), _by_subject(evidence, "r2")
    if "era_forecast" not in misses or "era_forecast" not in shares:
        return None
    rows = _usual(evidence, "rmse").filter(pl.col("subject").is_in(["era_forecast", "fra", "era"]))
    bars = bars_of(rows.sort("value"), subject_label, lambda r: r["subject"] == "era_forecast")
    answer = (
        f"The Forecast typically misses by {misses['era_forecast']:.2f} runs, and foresees "
        f"{shares['era_forecast']:.0%} of the gaps between pitchers. ERA holds much luck, whoever "
        "forecasts it. Each card says how far that pitcher's forecast may miss."
    )
    scale = f"The typical miss of next season's ERA, for {USUAL}. Shorter is better."
    verdict = _foresees(shares["era_forecast"])
    if verdict == "No" and misses["era_forecast"] < misses.get("era", 0):
        verdict = "Partly"  # it is still a better guide than his ERA
    return Finding(verdict, answer, bars, scale)


def _rate_forecasts(evidence: Evidence) -> Finding | None:
    misses, shares = _by_subject(evidence, "rmse"), _by_subject(evidence, "r2")
    if not all(f"{name}_forecast" in misses.keys() & shares.keys() for name in RATES):
        return None
    rows = _usual(evidence, "r2").filter(pl.col("subject").is_in([f"{n}_forecast" for n in RATES]))
    bars = bars_of(rows.sort("value", descending=True), subject_label)
    sizes = [f"{FIELDS[n].label} by {FIELDS[n].text(misses[f'{n}_forecast'])}" for n in RATES]
    answer = f"They typically miss {listed(sizes)}."
    scale = f"The share of the gaps between pitchers that each foresees, for {USUAL}."
    return Finding(overall([_foresees(bar.value) for bar in bars]), answer, bars, scale, "{:.0%}")


def _forecast_intervals(evidence: Evidence) -> Finding | None:
    rows = _usual(evidence, "in_80_interval")
    rows = rows.filter(pl.col("subject").is_in([f"{n}_forecast" for n in ("era", *RATES)]))
    if rows.is_empty():
        return None
    bars = bars_of(rows.sort("subject"), subject_label)
    least, most = (end(bar.value for bar in bars) for end in (min, max))
    gap = max(NOMINAL - least, most - NOMINAL)
    verdict: Verdict = "Yes" if gap <= NEAR else "Partly" if gap <= FAR else "No"
    answer = f"They should hold {NOMINAL:.0%} of the time, and held {least:.0%} to {most:.0%}."
    return Finding(verdict, answer, bars, f"How often each held, for {USUAL}.", "{:.0%}")


def _rest_of_season(evidence: Evidence) -> Finding:
    answer = (
        "From July 1, the forecast of K-BB% missed by 15%, 8% and 10% less than Steamer's "
        "preseason one, in three seasons. The forecast of ERA for the rest of a season is "
        "untested, and so is every forecast in Triple-A."
    )
    return Finding("Partly", answer, source=MANUAL)


def _luck(evidence: Evidence) -> Finding:
    answer = (
        "Among pitchers with like ERAs, the unluckiest fifth's next ERA was 1.14 runs better than "
        "the luckiest fifth's. That holds for the group: one pitcher's ERA can still go either way."
    )
    return Finding("Yes", answer, source=MANUAL)


def _estimators(evidence: Evidence) -> Finding | None:
    rows, who = _usual(evidence, "rmse").filter(pl.col("subject").is_in(ESTIMATORS)), USUAL
    if rows.is_empty() and "fra_study" in evidence.tables:
        rows = evidence.tables["fra_study"].filter(section="accuracy", statistic="rmse").collect()
        who = "back-to-back seasons of 100 innings"
    bars = bars_of(rows.sort("value"), subject_label, lambda row: row["subject"] != "era")
    era, others = [bar for bar in bars if not bar.ours], [bar for bar in bars if bar.ours]
    if not era or not others:
        return None
    verdicts: list[Verdict] = ["Yes" if bar.value < era[0].value else "No" for bar in others]
    answer = (
        f"Taken as next season's ERA, his own ERA typically misses by {era[0].value:.2f} runs, and "
        f"the best of the others, {others[0].label}, by {others[0].value:.2f}. Where the thin "
        "lines overlap, the order may be chance."
    )
    scale = f"The typical miss, for {who}. Shorter is better."
    return Finding(overall(verdicts), answer, bars, scale)


def _counted(evidence: Evidence) -> Finding:
    answer = (
        "They are counted from the pitches or taken from his line, so they say what happened. "
        "Results hold much luck, so go by the forecasts for what comes next. Worked out from "
        "pitches, FIP equals FanGraphs', and xFIP and SIERA differ by 0.05 and 0.07."
    )
    return Finding("Yes", answer, source=MANUAL)


QUESTIONS = (
    Question(
        "Does the Forecast come close to next season's ERA?",
        _era_forecast,
        "era_forecast era_forecast_neutral era_forecast_rmse expected_change",
    ),
    Question(
        "Do the forecasts of strikeouts, walks and WHIP come close?",
        _rate_forecasts,
        "k_pct_forecast bb_pct_forecast whip_forecast",
    ),
    Question("Do the forecasts' intervals hold four times in five?", _forecast_intervals),
    Question("Can I go by the forecast for the rest of the season?", _rest_of_season),
    Question("Do “Buy low” pitchers do better than “Sell high” ones?", _luck, "luck era_implied"),
    Question(
        "Do FRA, FIP and the like say more of next season than ERA does?",
        _estimators,
        "fra fip xfip siera xera",
    ),
    Question(
        "Are the plain measurements and results right?",
        _counted,
        "speed spin_rate vertical_break arm_side_break usage arsenal_size whiff_rate "
        "called_strike_rate xwoba runs_saved_per_100 era whip k_pct bb_pct k_bb_pct "
        "avg_exit_velocity avg_launch_angle k_pct_vs_left k_pct_vs_right bb_pct_vs_left "
        "bb_pct_vs_right contact_vs_left contact_vs_right",
    ),
)
