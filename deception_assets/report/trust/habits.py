"""How far tells, changes, splits and catchers' effects can be trusted."""

import polars as pl

from deception_assets.report.trust.finding import (
    CORRELATION,
    MANUAL,
    MEASURED,
    Bar,
    Evidence,
    Finding,
    Question,
    holds,
    overall,
    same_order,
)

SPLITS = {
    "side": "By the batter's side",
    "times_through_order": "By time through the order",
    "leverage": "By leverage",
    "catcher": "By catcher",
}
PUBLISHED_SPLITS = {"side": 0.04, "times_through_order": 0.06, "leverage": -0.07, "catcher": 0.25}
PUBLISHED_CATCHERS = 0.52


def _tells(evidence: Evidence) -> Finding:
    answer = (
        "Of 44 tells from the first half of a season, 41 pointed the same way in the second, but "
        "their size fell from 14.4 points to 8.5. Those from a few weeks hardly lasted."
    )
    return Finding("Partly", answer, source=MANUAL)


def _changes(evidence: Evidence) -> Finding:
    answer = (
        "A drop of 1.5 mph was listed within three starts 91% of the time, and a new pitch 94%. "
        "But a regular starter also gets 0.85 false alarms a season, so look at his outings "
        "before you act."
    )
    return Finding("Partly", answer, source=MANUAL)


def _persistence(evidence: Evidence, table: str, kind: pl.Expr) -> dict[str, tuple[float, bool]]:
    """Return each kind's correlation between halves, and whether it is clear of chance."""
    if table not in evidence.tables:
        return {}
    rows = evidence.tables[table].drop_nulls("persistence")
    kinds = rows.select(kind, "persistence", pl.col("caveat").is_null()).unique().collect()
    return {name: (value, clear) for name, value, clear in kinds.iter_rows()}


def _splits(evidence: Evidence) -> Finding:
    own = _persistence(evidence, "splits", pl.col("kind"))
    found = own or {kind: (value, True) for kind, value in PUBLISHED_SPLITS.items()}
    kinds = [kind for kind in SPLITS if kind in found]
    bars = [Bar(SPLITS[kind], found[kind][0]) for kind in kinds]
    verdicts = [holds(bar) if found[k][1] else "No" for k, bar in zip(kinds, bars, strict=True)]
    answer = (
        "Of two pitchers, the one with the larger gap in half of his outings has it in the other "
        f"half {same_order(max(bar.value for bar in bars))} at best. A coin would manage 50. "
        "That is why splits are shrunk toward his season's score."
    )
    source = MEASURED if own else MANUAL
    return Finding(overall(verdicts), answer, bars, CORRELATION, source=source)


def _catchers(evidence: Evidence) -> Finding:
    own = _persistence(evidence, "catchers", pl.lit("all"))
    value, clear = own.get("all", (PUBLISHED_CATCHERS, True))
    bar = Bar("Catchers' effects", value)
    answer = (
        "Of two catchers, the one with the larger effect on half of his pitchers has it on the "
        f"other half {same_order(value)}. A coin would manage 50."
    )
    if not clear:
        answer += " With so few catchers, that may be chance."
    source = MEASURED if own else MANUAL
    return Finding(holds(bar) if clear else "No", answer, [bar], CORRELATION, source=source)


QUESTIONS = (
    Question("Does a tell last?", _tells, "rate expected_rate league_rate q_value"),
    Question("Is a listed change real?", _changes, "strength"),
    Question("Do a pitcher's Deception+ splits last?", _splits, "deception_plus_diff"),
    Question("Does a catcher's effect last?", _catchers, "effect reliability"),
)
