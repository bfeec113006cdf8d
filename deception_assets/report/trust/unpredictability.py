"""How far Deception+, Surprise+ and the model behind them can be trusted."""

import polars as pl

from deception_assets.report.fields import FIELDS
from deception_assets.report.trust.finding import (
    CORRELATION,
    SLIGHT,
    TRUSTWORTHY,
    Evidence,
    Finding,
    Question,
    Row,
    Verdict,
    bars_of,
    holds,
    listed,
    overall,
    same_order,
    subject_label,
)

SCORES = ("deception_plus", "surprise_plus")
FAIR_SAMPLE = 500  # pitches: half a reliever's season, or a starter's month
CLOSE, LOOSE = 0.02, 0.05  # the mean gap between a chance and how often the pitch came
FEWEST_PITCHERS, FEWEST_PITCHES = 50, 50_000  # with fewer, a link is lost in chance
NUISANCES = {
    "arsenal_size": "number of pitch types",
    "n_history": "amount of history",
    "history_age": "age of his history",
    "baseline_lag": "change in his mix",
}
RESULTS = {
    "whiff_rate": "swinging-strike rate",
    "called_strike_rate": "called-strike rate",
    "k_pct": "strikeout rate",
    "woba": "wOBA allowed",
    "siera": "SIERA",
}


def _is_deception(row: Row) -> bool:
    return row["subject"] == "deception_plus"


def _next_season(evidence: Evidence) -> Finding | None:
    rows = evidence.of_model.filter(section="next_season", group="all").sort("subject", "measure")
    if rows.filter(pl.col("n") >= FEWEST_PITCHERS, subject="deception_plus").height < 2:
        return None
    later = {"itself": "itself", "raw_metric": "the figure not shrunk"}
    bars = bars_of(rows, lambda r: f"{subject_label(r)} with {later[r['measure']]}", _is_deception)
    answer = (
        "Of two pitchers with 500 scored pitches in both seasons, the one with the higher "
        f"Deception+ has it again {same_order(bars[0].value)}. Shrinking alone can make a score "
        f"repeat, and without it he leads {same_order(bars[1].value)}. A coin would manage 50."
    )
    return Finding(holds(min(bars[:2], key=lambda bar: bar.value)), answer, bars, CORRELATION)


def _guessing(evidence: Evidence) -> Finding | None:
    rows = evidence.of_model
    baselines = rows.filter(
        pl.col("subject").str.ends_with("baseline"), group="all", measure="nats"
    )
    rows = rows.filter(
        pl.col("subject").is_in(baselines.bottom_k(1, by="value")["subject"].implode()),
        section="log_loss",
        measure="model_gain",
    )
    if (everyone := rows.filter(group="all")).is_empty():
        return None
    gain, low = everyone.select("value", "low").row(0)
    verdict: Verdict = "Yes" if (low or 0) > 0 else "Partly" if gain > 0 else "No"
    answer = (
        f"It sees only what the batter could know, and is {abs(gain):.1%} "
        f"{'less' if gain > 0 else 'more'} surprised than the best baseline, which goes only by "
        "each pitcher's mix, the count and the batter's side."
    )
    if verdict == "Partly":
        answer += " So small a lead may be chance."
    bars = bars_of(rows, lambda row: row["group"].capitalize())
    scale = "Surprise saved against that baseline."
    return Finding(verdict, answer, bars, scale, "{:.1%}", (0, 0.05))


def _chances(evidence: Evidence) -> Finding | None:
    rows = evidence.of_model.filter(section="calibration")
    if (errors := rows.filter(measure="mean_error")).is_empty():
        return None
    error = errors["value"][0]
    verdict: Verdict = "Yes" if error < CLOSE else "Partly" if error < LOOSE else "No"
    answer = f"On average its chances are off by {100 * error:.1f} points in 100."
    curve = rows.filter(measure="observed").sort("x").gather_every(3, offset=1)
    bars = bars_of(curve, lambda row: f"It said {row['x']:.0%}")
    return Finding(verdict, answer, bars, "How often the pitch then came.", "{:.0%}")


def _sample_size(evidence: Evidence) -> Finding | None:
    rows = evidence.of_model.filter(measure="trust").sort("subject", "x")
    fair = dict(rows.filter(x=FAIR_SAMPLE).select("subject", "value").rows())
    if set(fair) != set(SCORES):
        return None
    sentences, verdicts = [], list[Verdict]()
    for score in SCORES:
        trust = fair[score]
        verdicts.append("Yes" if trust >= TRUSTWORTHY else "Partly" if trust >= SLIGHT else "No")
        enough = rows.filter(pl.col("value") >= TRUSTWORTHY, subject=score)["x"]
        sentences.append(
            f"{FIELDS[score].label} is mostly skill by {enough[0]:,.0f} pitches."
            if len(enough)
            else f"At {FAIR_SAMPLE} pitches {FIELDS[score].label} still holds much luck, with a "
            f"Trust of {trust:.2f}."
        )
    bars = bars_of(rows, lambda r: f"{subject_label(r)}, {r['x']:,.0f} pitches", _is_deception)
    scale = f"The boards' Trust column, for a usual pitcher: 0 is noise, and {TRUSTWORTHY} is good."
    return Finding(overall(verdicts), " ".join(sentences), bars, scale)


def _one_outing(evidence: Evidence) -> Finding | None:
    rows = evidence.of_model.filter(measure="next_outing").sort("subject", "group")
    pooled = bars_of(rows.filter(group="all"), subject_label)
    if len(pooled) < len(SCORES):
        return None
    orders = [f"{same_order(bar.value)} for {bar.label}" for bar in pooled]
    answer = (
        f"Of two pitchers, the one with the higher score has it again next time {listed(orders)}. "
        "A coin would manage 50. Read a daily board as the story of that day, and a season board "
        "as the pitcher."
    )
    rows = rows.sort("subject", pl.col("group") != "all", "group")
    bars = bars_of(rows, lambda row: f"{subject_label(row)}, {row['group']}", _is_deception)
    return Finding(overall([holds(bar) for bar in pooled]), answer, bars, CORRELATION)


def _nuisances(evidence: Evidence) -> Finding | None:
    rows = evidence.of_model.filter(
        pl.col("group").is_in(list(NUISANCES)),
        pl.col("n") >= FEWEST_PITCHERS,
        section="dependence",
        subject="deception_plus",
        measure="r",
    )
    if rows.is_empty():
        return None
    bars = bars_of(rows, lambda row: NUISANCES[row["group"]].capitalize())
    worst = max(bars, key=lambda bar: abs(bar.value))
    size = abs(worst.value)
    verdict: Verdict = "Yes" if size < SLIGHT else "Partly" if size < TRUSTWORTHY else "No"
    answer = (
        f"Of the things that it ought to ignore, the {worst.label.lower()} matters most, and "
        f"explains {size**2:.0%} of the gaps between pitchers."
    )
    if verdict != "Yes" and worst.label.lower() == NUISANCES["arsenal_size"]:
        answer += (
            f" Those with more types score {'higher' if worst.value > 0 else 'lower'} here, "
            "so compare a pitcher with others who throw about as many."
        )
    return Finding(verdict, answer, bars, CORRELATION, "{:+z.2f}", (-1, 1))


def _results(evidence: Evidence) -> Finding | None:
    rows = evidence.of_model.filter(
        pl.col("measure").is_in(list(RESULTS)),
        pl.col("n") >= FEWEST_PITCHERS,
        section="outcomes",
        subject="deception_plus",
        group="all",
    )
    if rows.is_empty():
        return None
    bars = bars_of(rows, lambda row: RESULTS[row["measure"]])
    lower_is_better = (RESULTS["woba"], RESULTS["siera"])
    clear = [bar for bar in bars if bar.is_clear]
    helps = [(bar.value < 0) == (bar.label in lower_is_better) for bar in clear]
    # The rates of whiffs and called strikes trade against each other, so runs decide.
    in_runs = [good for bar, good in zip(clear, helps, strict=True) if bar.label in lower_is_better]
    verdict: Verdict = "No" if not any(in_runs) else "Yes" if all(helps) else "Partly"
    answer = "No link is clear of chance. Deception+ describes a style, not how good he is."
    if clear:
        links = [f"a {'higher' if bar.value > 0 else 'lower'} {bar.label}" for bar in clear]
        answer = (
            f"A higher Deception+ goes with {listed(links)}. It explains at most "
            f"{max(bar.value**2 for bar in bars):.0%} of any result, and a link is not a cause."
        )
    return Finding(verdict, answer, bars, CORRELATION, "{:+z.2f}", (-1, 1))


def _payoff(evidence: Evidence) -> Finding | None:
    rows = evidence.of_model.filter(
        section="surprise_pays", group="centred on other dates", measure="runs_saved"
    )
    if rows.filter(pl.col("n") >= FEWEST_PITCHES, subject="surprise").is_empty():
        return None
    rows = rows.sort(pl.col("subject").str.starts_with("placebo"), "subject")
    bars = bars_of(
        rows, lambda r: r["subject"].capitalize(), lambda r: "placebo" not in r["subject"]
    )
    found = bars[0]
    leads = evidence.of_model.filter(group="surprise less the placebo", measure="runs_saved")
    pays = (found.low or 0) > 0 and leads.height > 0 and bool((leads["low"] > 0).all())
    answer = (
        "Against the same pitcher's same pitch, of the same quality, one that the model found "
        f"about a third as likely saved {found.value:+z.2f} runs per 100. That is "
        f"{'' if pays else 'not '}clear of both chance and the placebos, which can have no effect."
    )
    for lead, low, high in leads.bottom_k(1, by="low").select("value", "low", "high").rows():
        answer += f" Its lead over the closer one is {lead:+z.2f} ({low:+z.2f} to {high:+z.2f})."
    scale = "Runs saved per 100 pitches."
    return Finding("Yes" if pays else "No", answer, bars, scale, "{:+z.2f}", (-0.5, 0.5))


QUESTIONS = (
    Question(
        f"Are {FAIR_SAMPLE} pitches enough for these scores?",
        _sample_size,
        "deception_plus surprise_plus deception_plus_reliability surprise_plus_reliability",
    ),
    Question(
        "Does Deception+ hold from one season to the next?",
        _next_season,
        "deception_plus unpredictability_ratio",
    ),
    Question(
        "Does one outing's score say what the next will be?",
        _one_outing,
        "deception_plus surprise_plus normed_surprise",
    ),
    Question("Can the model really guess pitches?", _guessing),
    Question("When it says 70%, does the pitch come 70% of the time?", _chances),
    Question("Does Deception+ ignore what it should?", _nuisances),
    Question("Do unpredictable pitchers get better results?", _results),
    Question("Does a surprising pitch get a better result?", _payoff),
)
