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
FEWEST_ON_EACH_SIDE = 20  # pitches of the class on his earlier dates, and on his later ones


def payoff(
    scores: pl.LazyFrame, features: pl.LazyFrame, grades: pl.LazyFrame, seed: int
) -> Iterator[Figure]:
    """Estimate what one more nat of surprise adds to each result, per 100 pitches."""
    platoon = pl.col("stand") == pl.col("p_throws")
    pitches = (
        scores.filter(game_type=REGULAR)
        .select(*PITCH_KEY, "game_date", "pitcher_id", "pitch_class", "surp_model", "surp_matched")
        .join(grades.select(*PITCH_KEY, **RESULTS).drop_nulls(), on=PITCH_KEY)
        .join(features.select(*PITCH_KEY, "count", platoon=platoon), on=PITCH_KEY)
        .sort("pitcher_id", "pitch_class", "game_date", *PITCH_KEY)
        .collect()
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
    results = {name: panel.centred(panel.residual(name)) for name in RESULTS}

    def slopes(subject: str) -> Iterator[tuple[tuple[str, str, str], tuple[Linearised, int]]]:
        x = panel.centred(causes[subject])
        for measure, y in results.items():
            # Today's results steer his later mix, so his season's mean surprise has seen them.
            # Centring the cause on earlier dates and the result on later ones avoids that.
            methods = {
                OTHER_DATES: (x.earlier * y.later, x.earlier * x.later),
                "centred on his season": (x.season * y.season, x.season**2),
            }
            for group, (numerator, denominator) in methods.items():
                if slope := linearised_ratio(panel.pitchers, 100 * numerator, denominator):
                    yield (group, subject, measure), (slope, int((denominator != 0).sum()))

    found = dict(chain(*in_threads(lambda subject: list(slopes(subject)), causes)))
    for (group, subject, measure), (slope, n) in found.items():
        yield Figure("surprise_pays", group, subject, measure, slope.estimate(n))
        real = found.get((group, "surprise", measure))
        if real and group == OTHER_DATES and subject.startswith("placebo"):
            lead = real[0].less(slope).estimate(real[1])
            yield Figure("surprise_pays", BEYOND_PLACEBO, subject, measure, lead)


class Centred(NamedTuple):
    """A value less its mean over some of his pitches of that class. It is 0 with too few."""

    earlier: np.ndarray
    later: np.ndarray
    season: np.ndarray


class Panel:
    """Pitches in order of pitcher, class and time."""

    def __init__(self, pitches: pl.DataFrame) -> None:
        self.pitches, self.pitchers = pitches, pitches["pitcher_id"].to_numpy()
        self.series = self._numbered(pl.struct("pitcher_id", "pitch_class").rle_id())
        self.outing = self._numbered(pl.struct("pitcher_id", "pitch_class", "game_date").rle_id())
        self.cell = self._numbered(pl.struct("pitch_class", "count", "platoon").rank("dense") - 1)
        # For each pitch, the rows at which its series and its outing start and stop.
        self.first, self.stop = _bounds(self.series)
        self.outing_start, self.outing_stop = _bounds(self.outing)

    def _numbered(self, groups: pl.Expr) -> np.ndarray:
        return self.pitches.select(groups.cast(pl.Int64)).to_series().to_numpy()

    def residual(self, name: str) -> np.ndarray:
        """Return a column less the league's mean for that class, count and platoon."""
        values = self.pitches[name].cast(pl.Float64).to_numpy()
        return values - (np.bincount(self.cell, values) / np.bincount(self.cell).clip(1))[self.cell]

    def centred(self, values: np.ndarray) -> Centred:
        sums = np.r_[0, values.cumsum()]

        def less_mean(start: np.ndarray, stop: np.ndarray) -> np.ndarray:
            mean = (sums[stop] - sums[start]) / (stop - start).clip(1)
            return np.where(stop - start >= FEWEST_ON_EACH_SIDE, values - mean, 0)

        spans = (
            (self.first, self.outing_start),
            (self.outing_stop, self.stop),
            (self.first, self.stop),
        )
        return Centred(*(less_mean(*span) for span in spans))

    def in_last_outing(self) -> np.ndarray:
        """Match each pitch with one of that class from his last outing, or else his final one."""
        last = np.where(self.outing_start > self.first, self.outing_start, self.stop) - 1
        place = np.arange(len(last)) - self.outing_start
        return self.outing_start[last] + place % (self.outing_stop - self.outing_start)[last]

    def shuffled(self, seed: int) -> np.ndarray:
        """Match each pitch with another of that pitcher and class, at random."""
        return np.argsort(self.series + np.random.default_rng(seed).random(len(self.series)))


def _bounds(runs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    sizes = np.bincount(runs)
    return (sizes.cumsum() - sizes)[runs], sizes.cumsum()[runs]
