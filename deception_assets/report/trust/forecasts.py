"""How far the forecasts, the ERA estimators and the plain results can be trusted."""

from collections.abc import Sequence

import polars as pl

from deception_assets.forecast.pairs import ESTIMATORS
from deception_assets.report.boards import BOARDS
from deception_assets.report.fields import FIELDS
from deception_assets.report.trust.finding import (
    MANUAL,
    MEASURED,
    Bar,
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
# The totals' published misses, for a folder that can't measure its own.
TOTALS = {"ip_forecast": 45, "gs_forecast": 8, "so_forecast": 44, "w_forecast": 3, "sv_forecast": 5}
USUAL = "pitchers with 40 innings in both seasons"
MOSTLY, SOME = 0.5, 0.1  # shares of the gaps between pitchers that a forecast foresees
NOMINAL, NEAR, FAR = 0.8, 0.06, 0.15  # an interval's promise, and how far it may be from it
LATE_TOTALS = (
    "In the published measurements, the totals' 80% intervals held 78% to 85% of the time from "
    "July 1, and 72% to 78% from September 1, so late in a season they are a little narrow."
)
UNFITTED = (
    "That was measured with a fitted forecast. This site's is only a formula, for want of an "
    "earlier season."
)


def _usual(evidence: Evidence, measure: str) -> pl.DataFrame:
    return evidence.figures.filter(section="forecasts", group="40+ innings", measure=measure)


def _by_subject(evidence: Evidence, measure: str) -> dict[str, float]:
    return dict(_usual(evidence, measure).select("subject", "value").rows())


def _foresees(share: float) -> Verdict:
    return "Yes" if share >= MOSTLY else "Partly" if share >= SOME else "No"


def _gap(name: str, size: float) -> str:
    """Word a gap between two figures, which for percentages is in points."""
    return FIELDS[name].text(size).replace("%", " points")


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
    sizes = [f"{FIELDS[n].label} by {_gap(n, misses[f'{n}_forecast'])}" for n in RATES]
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


def _beats(evidence: Evidence, section: str, names: Sequence[str]) -> list[Bar]:
    """Give each forecast's miss as a share of that of repeating his own figure."""
    rows = evidence.figures.filter(section=section, measure="rmse")
    misses = dict(rows.select("subject", "value").rows())
    known = [name for name in names if misses.get(name) and f"{name}_forecast" in misses]
    return [Bar(FIELDS[f"{n}_forecast"].label, misses[f"{n}_forecast"] / misses[n]) for n in known]


def _totals(evidence: Evidence) -> Finding:
    rows = evidence.figures.filter(section="forecast_totals", measure="rmse")
    own = dict(rows.select("subject", "value").rows())
    misses = {name: own[name] for name in TOTALS if name in own} or TOTALS
    sizes = [f"{FIELDS[n].label.split()[0]} by {miss:.0f}" for n, miss in misses.items()]
    answer = (
        f"For pitchers who had 40 innings, they typically miss {listed(sizes)}. They know nothing "
        "of the winter's injuries and moves, which a depth chart can tell them."
    )
    return Finding("Partly", answer, source=MEASURED if own else MANUAL)


def _rest_of_season(evidence: Evidence) -> Finding:
    if bars := _beats(evidence, "rest_of_season", ("era", *RATES, "ip", "so")):
        answer = (
            "Made halfway through the stored dates, it was held against the later half. ERA is "
            f"judged there by runs allowed, and wins and saves are untested. {LATE_TOTALS}"
        )
        scale = "Its miss, as a share of the miss of his season so far. Shorter is better."
        verdict = overall(["Yes" if bar.value < 1 else "No" for bar in bars])
        return Finding(verdict, answer, bars, scale, "{:.0%}")
    answer = (
        "From July 1, the forecast of K-BB% missed by 16%, 8% and 10% less than Steamer's "
        "preseason one, in three seasons. Wins and saves for the rest of a season are "
        f"untested, and so is every forecast in Triple-A. {LATE_TOTALS}"
    )
    return Finding("Partly", answer, source=MANUAL)


def _luck(evidence: Evidence) -> Finding:
    answer = (
        "Among pitchers with like ERAs, the unluckiest fifth's next ERA was 1.11 runs better than "
        "the luckiest fifth's. That holds for the group: one pitcher's ERA can still go either way."
    )
    tables = evidence.tables
    rows = tables.get(BOARDS["buy_low"].now(tables).asset)
    if rows is not None and rows.select(pl.max("training_pairs")).collect().item() == 0:
        return Finding("Partly", f"{answer} {UNFITTED}", source=MANUAL)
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


REST = Question("Can I go by the forecast for the rest of the season?", _rest_of_season)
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
    Question(
        "Do the intervals of next season's rates hold four times in five?", _forecast_intervals
    ),
    Question(
        "Do the forecasts of innings, strikeouts, wins and saves come close?",
        _totals,
        f"{' '.join(TOTALS)} dollars draft_value",
    ),
    REST,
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
        "called_strike_rate xwoba runs_saved_per_100 era ra9 age whip k_pct bb_pct k_bb_pct "
        "avg_exit_velocity avg_launch_angle k_pct_vs_left k_pct_vs_right bb_pct_vs_left "
        "bb_pct_vs_right contact_vs_left contact_vs_right",
    ),
)
