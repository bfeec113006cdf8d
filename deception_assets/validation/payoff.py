"""Does a surprising pitch get a better result than the same pitch would when it is expected?

Pitches are compared within one pitcher and pitch class. A result is measured against what the
pitch's stuff, location and count deserved, and both it and the surprise against the league's mean
for that class, count and platoon.
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import polars as pl

from deception_assets.numerics.threads import in_threads
from deception_assets.pitches.schema import PITCH_KEY
from deception_assets.pitches.vocabulary import REGULAR
from deception_assets.validation.figures import Figure, Linearised, linearised_ratio
from deception_assets.validation.sections import BEYOND_PLACEBO, OTHER_DATES

RESULTS = {
    "runs_saved": pl.col("runs_saved") - pl.col("expected_runs_saved"),
    "whiffs": pl.col("whiff").cast(pl.Float32) - pl.col("p_pitching"),
}
# The pitches that the cause and the result are centred on. Today's results steer his later mix, so
# his season's mean surprise has seen them. Centring on earlier and later dates avoids that.
METHODS = {OTHER_DATES: ("earlier", "later"), "centred on his season": ("season", "season")}
FEWEST_ON_EACH_SIDE = 20  # pitches of the class on his earlier dates, and on his later ones


def payoff(
    scores: pl.LazyFrame, features: pl.LazyFrame, grades: pl.LazyFrame, seed: int
) -> Iterator[Figure]:
    """Estimate what one more nat of surprise adds to each result, per 100 pitches.

    `scores` is in pitch order.
    """
    cell = 2 * pl.col("count").to_physical().cast(pl.Int32) + (
        pl.col("stand") == pl.col("p_throws")
    )
    pitch_class = pl.col("pitch_class").to_physical()
    pitches = (
        scores.filter(game_type=REGULAR)
        .select(*PITCH_KEY, "game_date", "pitcher_id", pitch_class, "surp_model", "surp_matched")
        .join(grades.select(*PITCH_KEY, **RESULTS).drop_nulls(), PITCH_KEY, maintain_order="left")
        .join(features.select(*PITCH_KEY, cell=cell), PITCH_KEY, maintain_order="left")
        .drop(PITCH_KEY)
        .collect(engine="in-memory")
        .sort("pitcher_id", "pitch_class", maintain_order=True)
    )
    if pitches.is_empty():
        return
    panel = Panel(pitches)
    surprise = panel.residual("surp_model")
    causes = {
        "surprise": surprise,
        "surprise from situation and sequence": surprise - panel.residual("surp_matched"),
        # Neither of these can cause anything, so what they show is the method's own error.
        "placebo: from his last outing": surprise[panel.in_last_outing()],
        "placebo: shuffled": surprise[panel.shuffled(seed)],
    }
    results = {name: panel.summed(panel.residual(name)) for name in RESULTS}

    def slopes(subject: str) -> Iterator[tuple[tuple[str, str, str], tuple[Linearised, int]]]:
        x = panel.summed(causes[subject])
        for group, spans in METHODS.items():
            denominator = panel.products(x, x, *spans)
            n = int(panel.sizes[denominator != 0].sum())
            for measure, y in results.items():
                numerator = panel.products(x, y, *spans)
                if slope := linearised_ratio(panel.pitchers, 100 * numerator, denominator):
                    yield (group, subject, measure), (slope, n)

    found = dict(chain(*in_threads(lambda subject: list(slopes(subject)), causes)))
    for (group, subject, measure), (slope, n) in found.items():
        yield Figure("surprise_pays", group, subject, measure, slope.estimate(n))
        real = found.get((group, "surprise", measure))
        if real and group == OTHER_DATES and subject.startswith("placebo"):
            lead = real[0].less(slope).estimate(real[1])
            yield Figure("surprise_pays", BEYOND_PLACEBO, subject, measure, lead)


class Summed(NamedTuple):
    values: np.ndarray  # for each pitch
    totals: np.ndarray  # for each run


class Panel:
    """Pitches in order of pitcher, class and time. A run is one outing's pitches of one class."""

    def __init__(self, pitches: pl.DataFrame) -> None:
        self.pitches = pitches
        pitcher, kind, day, cell = (
            pitches[name].cast(pl.Int64).to_numpy()
            for name in ("pitcher_id", "pitch_class", "game_date", "cell")
        )
        self.cell = cell * (kind.max() + 1) + kind
        new_series = _changes(pitcher) | _changes(kind)
        self.starts = np.flatnonzero(new_series | _changes(day))
        edges = np.r_[self.starts, len(day)]
        self.sizes, self.pitchers = np.diff(edges), pitcher[self.starts]
        # For each run, the first run of its pitcher and class, and the one after their last.
        self.series, run = new_series[self.starts].cumsum() - 1, np.arange(len(self.starts))
        first, stop = (self.series.searchsorted(self.series, side) for side in ("left", "right"))
        self.before = np.where(run > first, run, stop) - 1
        self.spans = {"earlier": (first, run), "later": (run + 1, stop), "season": (first, stop)}
        self.counts = {name: edges[b] - edges[a] for name, (a, b) in self.spans.items()}

    def residual(self, name: str) -> np.ndarray:
        """Return a column less the league's mean for that class, count and platoon."""
        values = self.pitches[name].cast(pl.Float64).to_numpy()
        return values - (np.bincount(self.cell, values) / np.bincount(self.cell).clip(1))[self.cell]

    def summed(self, values: np.ndarray) -> Summed:
        return Summed(values, np.add.reduceat(values, self.starts))

    def products(self, x: Summed, y: Summed, x_span: str, y_span: str) -> np.ndarray:
        """Sum x times y in each run, each less its mean over a span. It is 0 with too few."""
        a, b = self._mean(x, x_span), self._mean(y, y_span)
        plain = np.add.reduceat(x.values * y.values, self.starts)
        enough = np.minimum(self.counts[x_span], self.counts[y_span]) >= FEWEST_ON_EACH_SIDE
        return np.where(enough, plain - a * y.totals - b * x.totals + a * b * self.sizes, 0)

    def _mean(self, summed: Summed, span: str) -> np.ndarray:
        running, (start, stop) = np.r_[0, summed.totals.cumsum()], self.spans[span]
        return (running[stop] - running[start]) / self.counts[span].clip(1)

    def in_last_outing(self) -> np.ndarray:
        """Match each pitch with one of that class from his last outing, or else his final one."""
        start, size, own = (
            of_runs.repeat(self.sizes)
            for of_runs in (self.starts[self.before], self.sizes[self.before], self.starts)
        )
        return start + (np.arange(len(own)) - own) % size

    def shuffled(self, seed: int) -> np.ndarray:
        """Match each pitch with another of that pitcher and class, at random."""
        series = self.series.repeat(self.sizes)
        return np.argsort(series + np.random.default_rng(seed).random(len(series)))


def _changes(values: np.ndarray) -> np.ndarray:
    return np.r_[True, values[1:] != values[:-1]]
