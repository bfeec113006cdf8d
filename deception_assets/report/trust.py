"""The validation table, as questions that a fan would ask and their answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import polars as pl

from deception_assets.forecast.pairs import ESTIMATORS
from deception_assets.grades.terms import GRADES
from deception_assets.report.fields import FIELDS

SCORES = ("deception_plus", "surprise_plus")
TOO_LITTLE = "There is too little data to say yet."
NEEDS_TWO_SEASONS = "This takes two stored seasons in a row, with enough pitchers in both."
CORRELATION = "Correlation: 0 is no link, and 1 or −1 a perfect one."
TRUSTWORTHY = 0.7  # the usual bar for reliability
SLIGHT = 0.3  # a correlation that explains under a tenth of the spread
NUISANCES = {
    "arsenal_size": "number of pitch types",
    "n_history": "amount of history",
    "history_age": "age of history",
    "baseline_lag": "change in his mix",
}
RESULTS = {
    "whiff_rate": "whiff rate",
    "called_strike_rate": "called-strike rate",
    "k_pct": "strikeout rate",
    "woba": "wOBA allowed",
    "siera": "SIERA",
}


class Bar(NamedTuple):
    label: str
    value: float
    low: float | None
    high: float | None
    ours: bool  # what the question is about, as against a comparison


@dataclass(frozen=True)
class Finding:
    question: str
    answer: str
    bars: Sequence[Bar] = ()
    scale: str = ""
    style: str = "{:z.2f}"
    ends: tuple[float, float] = (0, 1)  # the least that the axis covers
    origin: float = 0  # where the bars start

    def span(self, start: float, end: float) -> str:
        """CSS that places a stretch of the axis."""
        known = [x for bar in self.bars for x in (bar.value, bar.low, bar.high) if x is not None]
        least, most = min(*self.ends, *known), max(*self.ends, *known)
        left, width = (min(start, end) - least) / (most - least), abs(end - start) / (most - least)
        return f"left:{left:.1%};width:{width:.1%}"


def findings(tables: Mapping[str, pl.LazyFrame], model: str) -> list[Finding]:
    """`tables` is by asset name. The FRA study stands in where last season is not stored."""
    rows = tables["validation"].collect()
    own = rows.filter(model=model)
    return [
        _next_season(own),
        _accuracy(own),
        _honesty(own),
        _sample_size(own),
        _one_outing(own),
        _nuisances(own),
        _results(own),
        _payoff(own),
        _whiffs(tables["grade_diagnostics"].collect()),
        _grades(rows),
        _forecasts(rows, tables.get("fra_study")),
    ]


def _bars(
    rows: pl.DataFrame,
    label: Callable[[dict[str, Any]], str],
    ours: Callable[[dict[str, Any]], bool] = lambda row: True,
) -> list[Bar]:
    return [Bar(label(r), r["value"], r["low"], r["high"], ours(r)) for r in rows.to_dicts()]


def _score(row: dict[str, Any]) -> str:
    return FIELDS[row["subject"]].label


def _is_deception(row: dict[str, Any]) -> bool:
    return row["subject"] == "deception_plus"


def _next_season(rows: pl.DataFrame) -> Finding:
    question = "Does Deception+ hold from one season to the next?"
    rows = rows.filter(section="next_season", group="all").sort("subject", "measure")
    if rows.filter(subject="deception_plus").height < 2:
        return Finding(question, NEEDS_TWO_SEASONS)
    later = {"itself": "itself", "raw_metric": "the raw figure"}
    bars = _bars(rows, lambda row: f"{_score(row)} with {later[row['measure']]}", _is_deception)
    answer = (
        f"Among pitchers with 500 scored pitches in both, last season's Deception+ correlates "
        f"{bars[0].value:.2f} with this season's, and {bars[1].value:.2f} with this season's "
        "ratio before any shrinking. The second is the sterner test."
    )
    return Finding(question, answer, bars, CORRELATION)


def _accuracy(rows: pl.DataFrame) -> Finding:
    question = "Can the model really guess pitches?"
    baselines = rows.filter(
        pl.col("subject").str.ends_with("baseline"), group="all", measure="nats"
    )
    rows = rows.filter(
        pl.col("subject").is_in(baselines.bottom_k(1, by="value")["subject"].implode()),
        section="log_loss",
        measure="model_gain",
    )
    if (overall := rows.filter(group="all")).is_empty():
        return Finding(question, TOO_LITTLE)
    gain, low = overall.select("value", "low").row(0)
    verdict = "Yes." if (low or 0) > 0 else "Not clearly." if gain > 0 else "No."
    answer = (
        f"{verdict} It sees only what the batter could know, and is {abs(gain):.1%} "
        f"{'less' if gain > 0 else 'more'} surprised than the best scout who goes only by each "
        "pitcher's mix, the count and the batter's side."
    )
    bars = _bars(rows, lambda row: row["group"].capitalize())
    return Finding(
        question, answer, bars, "Surprise saved against that scout.", "{:.1%}", (0, 0.05)
    )


def _honesty(rows: pl.DataFrame) -> Finding:
    question = "When it says 70%, does the pitch come 70% of the time?"
    rows = rows.filter(section="calibration")
    if (error := rows.filter(measure="mean_error")).is_empty():
        return Finding(question, TOO_LITTLE)
    answer = f"On average its chances are off by {100 * error['value'][0]:.1f} points in 100."
    curve = rows.filter(measure="observed").sort("x").gather_every(3, offset=1)
    bars = _bars(curve, lambda row: f"It said {row['x']:.0%}")
    return Finding(question, answer, bars, "How often the pitch then came.", "{:.0%}")


def _sample_size(rows: pl.DataFrame) -> Finding:
    question = "How many pitches before a season score means something?"
    rows = rows.filter(measure="trust").sort("subject", "x")
    if rows.is_empty():
        return Finding(question, TOO_LITTLE)
    sentences = []
    for score in SCORES:
        enough = rows.filter(pl.col("value") >= TRUSTWORTHY, subject=score)["x"]
        sentences.append(
            f"{FIELDS[score].label} is mostly skill by {enough[0]:,.0f} pitches."
            if len(enough)
            else f"{FIELDS[score].label} holds much luck at every sample size measured."
        )
    bars = _bars(rows, lambda row: f"{_score(row)}, {row['x']:,.0f} pitches", _is_deception)
    scale = f"The boards' Trust column, for a usual pitcher: 0 is noise, and {TRUSTWORTHY} is good."
    return Finding(question, " ".join(sentences), bars, scale)


def _one_outing(rows: pl.DataFrame) -> Finding:
    question = "Does one outing say what the next will be?"
    rows = rows.filter(pl.col("group") != "all", measure="next_outing").sort("subject", "group")
    if rows.is_empty():
        return Finding(question, TOO_LITTLE)
    best = max(rows["value"])
    verdict = "Only loosely" if best < TRUSTWORTHY else "Fairly well"
    answer = (
        f"{verdict}: at best one outing explains {max(best, 0) ** 2:.0%} of the next. Read a daily "
        "board as the story of that day, and a season board as the pitcher."
    )
    bars = _bars(rows, lambda row: f"{_score(row)}, {row['group']}", _is_deception)
    return Finding(question, answer, bars, CORRELATION)


def _nuisances(rows: pl.DataFrame) -> Finding:
    question = "Does Deception+ measure something that it shouldn't?"
    rows = rows.filter(
        pl.col("group").is_in(list(NUISANCES)),
        section="dependence",
        subject="deception_plus",
        measure="r",
    )
    if rows.is_empty():
        return Finding(question, TOO_LITTLE)
    bars = _bars(rows, lambda row: NUISANCES[row["group"]].capitalize())
    worst = max(bars, key=lambda bar: abs(bar.value))
    answer = (
        f"{'Hardly' if abs(worst.value) < SLIGHT else 'Yes'}. Of the things that it ought to "
        f"ignore, the {worst.label.lower()} matters most, and explains {worst.value**2:.0%} of the "
        "gaps between pitchers."
    )
    return Finding(question, answer, bars, CORRELATION, "{:+z.2f}", (-1, 1))


def _results(rows: pl.DataFrame) -> Finding:
    question = "Do unpredictable pitchers get better results?"
    rows = rows.filter(
        pl.col("measure").is_in(list(RESULTS)),
        section="outcomes",
        subject="deception_plus",
        group="all",
    )
    if rows.is_empty():
        return Finding(question, TOO_LITTLE)
    bars = _bars(rows, lambda row: RESULTS[row["measure"]])
    clear = [
        f"a {'higher' if bar.value > 0 else 'lower'} {bar.label}"
        for bar in bars
        if (bar.low or 0) * (bar.high or 0) > 0
    ]
    answer = "No link is clear of chance. Deception+ describes a style, not how good he is."
    if clear:
        most = max(bar.value**2 for bar in bars)
        answer = (
            f"A higher Deception+ goes with {', '.join(clear)}. It explains at most {most:.0%} of "
            "any result, and a link is not a cause."
        )
    return Finding(question, answer, bars, CORRELATION, "{:+z.2f}", (-1, 1))


def _payoff(rows: pl.DataFrame) -> Finding:
    question = "Does a surprising pitch get a better result?"
    rows = rows.filter(
        section="surprise_pays", group="centred on other dates", measure="runs_saved"
    )
    if rows.filter(subject="surprise").is_empty():
        return Finding(question, TOO_LITTLE)
    rows = rows.sort(pl.col("subject").str.starts_with("placebo"), "subject")
    bars = _bars(rows, lambda r: r["subject"].capitalize(), lambda r: "placebo" not in r["subject"])
    found = bars[0]
    verdict = "Yes" if (found.low or 0) > 0 else "No" if (found.high or 0) < 0 else "Not clearly"
    answer = (
        f"{verdict}. Against the same pitcher's same pitch, of the same quality, one that the "
        f"model found about a third as likely saved {found.value:z.2f} more runs per 100. The "
        "placebos can have no effect, so they should be near 0."
    )
    return Finding(question, answer, bars, "Runs saved per 100 pitches.", "{:+z.2f}", (-0.5, 0.5))


def _whiffs(rows: pl.DataFrame) -> Finding:
    question = "Do the pitch grades know a whiff when they see one?"
    rows = rows.filter(metric="auc").sort("model", "pitch_group")
    if rows.is_empty():
        return Finding(question, TOO_LITTLE)
    rows = rows.with_columns(subject=pl.col("model").replace(GRADES), low=None, high=None)
    # Whiff Pitching+, unless the season lacks the tracking for it.
    best = rows.top_k(1, by=[pl.col("model") == "pitching", "value"]).row(0, named=True)
    bars = _bars(
        rows, lambda r: f"{_score(r)}, {r['pitch_group']}", lambda r: r["model"] == best["model"]
    )
    least, most = (end(bar.value for bar in bars if bar.ours) for end in (min, max))
    answer = (
        f"Given one pitch that was swung through and one that was not, {_score(best)} prefers the "
        f"whiff {least:.0%} to {most:.0%} of the time. A coin would manage 50%."
    )
    scale = "How often each grade picks the whiff. The bars start at 50%."
    return Finding(question, answer, bars, scale, "{:.0%}", (0.5, 1), origin=0.5)


def _grades(rows: pl.DataFrame) -> Finding:
    question = "Do pitch grades carry over to the next season?"
    rows = rows.filter(section="grade_stability", group="ALL", measure="itself")
    if rows.is_empty():
        return Finding(question, NEEDS_TWO_SEASONS)
    bars = _bars(
        rows.sort("value", descending=True), _score, lambda r: r["subject"] != "whiff_rate"
    )
    answer = (
        f"{bars[0].label} holds best from one season to the next, and {bars[-1].label} least. "
        "The higher the bar, the more a number is about the pitcher and the less about luck."
    )
    return Finding(question, answer, bars, CORRELATION)


def _forecasts(rows: pl.DataFrame, study: pl.LazyFrame | None) -> Finding:
    question = "How close do ERA forecasts come?"
    usual = rows.filter(section="forecasts", group="40+ innings")
    covered = usual.filter(subject="era_forecast", measure="in_80_interval")["value"]
    rows = usual.filter(pl.col("subject").is_in(["era_forecast", *ESTIMATORS]), measure="rmse")
    if rows.height:
        who = "pitchers with 40 innings in both last season and this one"
    elif study is not None:
        who = "back-to-back seasons of 100 innings"
        rows = study.filter(section="accuracy", statistic="rmse").collect()
    if rows.is_empty():
        return Finding(question, NEEDS_TWO_SEASONS)
    bars = _bars(rows.sort("value"), _score, lambda row: row["subject"] in ("era_forecast", "fra"))
    answer = (
        f"Not very, whoever makes them: the best here, {bars[0].label}, typically misses by "
        f"{bars[0].value:.2f} runs. Where the thin lines overlap, the order may be chance."
    )
    answer += "".join(f" The forecast's 80% intervals held {share:.0%}." for share in covered)
    answer += " Each pitcher's card says how far his own forecast may miss."
    return Finding(question, answer, bars, f"The typical miss (RMSE), for {who}. Lower is better.")
