"""A question about trust, the figures that it is asked of, and its answer."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import polars as pl

from deception_assets.report.fields import FIELDS

Verdict = Literal["Yes", "Partly", "No"]
Row = dict[str, Any]

MEASURED = "Measured on the stored seasons."
MANUAL = "From the published measurements, on real seasons: see “Accuracy” in the manual."
CORRELATION = "Correlation: 0 is no link, and 1 or −1 a perfect one."
TRUSTWORTHY = 0.7  # the usual bar for reliability
SLIGHT = 0.3  # a correlation that explains under a tenth of the spread


class Evidence(NamedTuple):
    figures: pl.DataFrame  # a `validation` table
    model: str  # of the next pitch
    tables: Mapping[str, pl.LazyFrame]  # the season's, by asset name; empty for a published one

    @property
    def of_model(self) -> pl.DataFrame:
        """The figures about the model of the next pitch."""
        return self.figures.filter(model=self.model)


class Bar(NamedTuple):
    label: str
    value: float
    low: float | None = None
    high: float | None = None
    ours: bool = True  # what the question is about, as against a comparison

    @property
    def is_clear(self) -> bool:
        """Whether its interval lies on one side of 0."""
        return (self.low or 0) * (self.high or 0) > 0


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    answer: str
    bars: Sequence[Bar] = ()
    scale: str = ""
    style: str = "{:z.2f}"
    ends: tuple[float, float] = (0, 1)  # the least that the axis covers
    origin: float = 0  # where the bars start
    source: str = MEASURED

    def span(self, start: float, end: float) -> str:
        """Return CSS that places a stretch of the axis."""
        known = [x for bar in self.bars for x in (bar.value, bar.low, bar.high) if x is not None]
        least, most = min(*self.ends, *known), max(*self.ends, *known)
        left, width = (min(start, end) - least) / (most - least), abs(end - start) / (most - least)
        return f"left:{left:.1%};width:{width:.1%}"


class Question(NamedTuple):
    text: str  # put so that yes is the answer that earns trust
    ask: Callable[[Evidence], Finding | None]  # None where the evidence is too little
    covers: str = ""  # the columns that it vouches for or warns of, with spaces between

    @property
    def anchor(self) -> str:
        return self.ask.__name__.strip("_").replace("_", "-")

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(FIELDS[name].label for name in self.covers.split()))


def bars_of(
    rows: pl.DataFrame, label: Callable[[Row], str], ours: Callable[[Row], bool] = lambda row: True
) -> list[Bar]:
    return [Bar(label(r), r["value"], r["low"], r["high"], ours(r)) for r in rows.to_dicts()]


def subject_label(row: Row) -> str:
    return FIELDS[row["subject"]].label


def holds(bar: Bar) -> Verdict:
    """Judge a correlation between two measurements of the same thing."""
    if bar.value < SLIGHT or (bar.low is not None and bar.low <= 0):
        return "No"
    return "Yes" if bar.value >= TRUSTWORTHY else "Partly"


def overall(verdicts: Sequence[Verdict]) -> Verdict:
    """Say yes or no only where every part does."""
    return verdicts[0] if len(set(verdicts)) == 1 else "Partly"


def same_order(correlation: float) -> str:
    """Say how often two pitchers keep their order: Sheppard's formula for normal scores."""
    return f"{50 + 100 * math.asin(max(-1, min(1, correlation))) / math.pi:.0f} times in 100"


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
