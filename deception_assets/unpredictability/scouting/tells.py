"""Where a pitcher gives the next pitch away, beyond what the whole league gives away."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, TypeVar

import numpy as np
import polars as pl

from deception_assets.numerics import exact
from deception_assets.numerics.threads import in_threads
from deception_assets.unpredictability.sample import N_COUNTS
from deception_assets.unpredictability.scouting import cues
from deception_assets.unpredictability.scouting.expectation import (
    adjust_for_tell,
    expected_probabilities,
    sum_by_group,
)
from deception_assets.unpredictability.scouting.significance import (
    benjamini_hochberg,
    binomial_p_values,
    log_likelihood_ratio,
    null_count,
    shift_log_odds,
)

Result = TypeVar("Result")

FEWEST_CUES = 15
MOST_TELLS = 5
RULING_OUT_WEIGHT = 0.5  # what a tell is worth if it only says what is not coming
# A pitcher's leaning counts half once its variance is this, and the league's is shrunk toward none
# by this many such pitchers. So one man's habit with a rare pitch doesn't pass for the league's.
HALF_WEIGHT, PRIOR_PITCHERS = 10.0, 5.0

SCHEMA = pl.Schema(
    {"pitcher_id": pl.Int64(), "rank": pl.Int8(), "tell": pl.String()}
    | cues.NAMES
    | {"n": pl.Int32(), "n_thrown": pl.Int32()}
    | dict.fromkeys(["rate", "expected_rate", "league_rate", "q_value"], pl.Float64())
)
LEANINGS = pl.Schema(cues.NAMES | {"leaning": pl.Float64(), "n_pitchers": pl.Int32()})


def cue_counts(features: pl.LazyFrame) -> pl.DataFrame:
    """Return each pitcher's observed and expected use of each pitch after each cue."""
    counts = _for_each_group(features, lambda group: group.described(group.counts()))
    return pl.concat(counts) if counts else pl.DataFrame()


def league_leanings(features: pl.LazyFrame) -> pl.DataFrame:
    """Return how far each cue moves the typical pitcher toward each pitch, in log odds."""
    counts = cue_counts(features)
    if counts.is_empty():
        return LEANINGS.to_frame()
    variance = pl.col("expected") * (1 - pl.col("expected_rate"))
    excess = (pl.col("n_thrown") - pl.col("expected")) / (variance + HALF_WEIGHT)
    weight = variance / (variance + HALF_WEIGHT)
    return (
        counts.group_by(*cues.NAMES)
        .agg(
            leaning=exact.total(excess) / (exact.total(weight) + PRIOR_PITCHERS),
            n_pitchers=pl.len(),
        )
        .cast(LEANINGS)
    )


def find_tells(features: pl.LazyFrame, leanings: pl.DataFrame) -> pl.DataFrame:
    """Return each pitcher's tells in the regular season, the most particular to him first.

    `features` is in pitch order, and `leanings` comes from `league_leanings`.
    """
    found = chain(*_for_each_group(features, lambda group: list(group.tells(leanings))))
    worded = [tell | {"tell": cues.in_words(tell)} for tell in found]
    return pl.DataFrame(worded, SCHEMA).sort("pitcher_id", "rank")


def _for_each_group(
    features: pl.LazyFrame, work: Callable[["PitcherGroup"], Result]
) -> list[Result]:
    """Call `work` on each group of pitchers with as many classes, which keeps the arrays narrow."""
    pitches = cues.with_cues(features).with_columns(
        slot=pl.col("pitch_class").to_physical().rank("dense").over("pitcher_id") - 1
    )
    pitches = pitches.with_columns(width=pl.col("slot").max().over("pitcher_id") + 1)
    groups = pitches.filter(pl.col("width") > 1).partition_by("width")
    return in_threads(lambda rows: work(PitcherGroup(rows)), groups)


class PitcherGroup:
    """Pitchers who each throw `width` classes, which are numbered by `slot` in each arsenal."""

    def __init__(self, pitches: pl.DataFrame) -> None:
        self.pitches, self.width = pitches, pitches["width"][0]
        self.who = self._numbers(pl.col("pitcher_id").rle_id())
        self.slot, self.count = self._numbers(pl.col("slot")), self._numbers(pl.col("count"))
        self.starts = np.searchsorted(self.who, np.arange(self.who[-1] + 2))
        self.last = np.roll(self.slot, 1)
        side, outing = self._numbers(pl.col("stand")), self._numbers(pl.col("new_outing").cum_sum())
        self.probabilities = expected_probabilities(
            (self.slot == np.arange(self.width)[:, None]).astype(np.float64),
            cell=(self.who * N_COUNTS + self.count) * 2 + side,
            day=outing * 2 + side,
            earlier=self._numbers(pl.col("earlier")),
        )
        self.cues = {kind: self._cue_numbers(columns) for kind, columns in cues.KINDS.items()}

    def _numbers(self, values: pl.Expr) -> np.ndarray:
        return self.pitches.select(values.to_physical().cast(pl.Int64)).to_series().to_numpy()

    def _cue_numbers(self, columns: tuple[str, ...]) -> np.ndarray:
        """Number each pitch's cue of one kind, separately for each pitcher. 0 means no cue."""
        number = pl.col("pitcher_id").rle_id().cast(pl.Int64)
        for name in columns:
            level = pl.col(name).to_physical().cast(pl.Int64)
            number = number * (level.max() + 1) + level
        sparse = self._numbers((number + 1).fill_null(0))
        seen = np.bincount(sparse) > 0
        seen[0] = True
        return (seen.cumsum() - 1)[sparse]

    def counts(self) -> pl.DataFrame:
        """Count how often each target followed each cue, and how often it was expected to.

        The target is a slot, or `width` for a repeat. `row` is one pitch that had the cue.
        """
        rows, tables = np.arange(len(self.slot)), []
        for kind, cue in self.cues.items():
            n = np.bincount(cue)
            thrown = np.bincount(self.slot * len(n) + cue, minlength=self.width * len(n))
            expected = sum_by_group(self.probabilities, cue).ravel()
            if kind in cues.REPEATS:
                thrown = np.r_[thrown, np.bincount(cue, self.slot == self.last).astype(np.int64)]
                expected = np.r_[expected, np.bincount(cue, self.probabilities[self.last, rows])]
            example = np.zeros(len(n), np.int64)
            np.maximum.at(example, cue, rows)
            target, number = np.divmod(np.arange(len(expected)), len(n))
            table = {"row": example[number], "target": target, "n": n[number]}
            table |= {"who": self.who[table["row"]], "n_thrown": thrown, "expected": expected}
            tables.append(pl.DataFrame(table).filter(number > 0).with_columns(kind=pl.lit(kind)))
        return pl.concat(tables)

    def described(self, counts: pl.DataFrame) -> pl.DataFrame:
        """Add the names of the pitcher, the cue and the pitch to `counts`, and the rates."""
        names = np.full((len(self.starts), self.width + 1), cues.SAME, dtype=object)
        arsenals = self.pitches.with_columns(who=self.who).unique(["who", "slot"])
        names[arsenals["who"], arsenals["slot"]] = arsenals["pitch_class"].to_list()

        def part(name: str) -> pl.Expr:
            kinds = [kind for kind, columns in cues.KINDS.items() if name in columns]
            return pl.when(pl.col("kind").is_in(kinds)).then(pl.col(name))

        return counts.hstack(self.pitches[counts["row"]]).with_columns(
            *(part(n).cast(pl.String) for n in ("pitch_two_back", "last_pitch", "last_result")),
            part("outs"),
            runners=pl.coalesce(part("runners"), part("bases")).cast(pl.String),
            pitch=pl.Series(names.ravel().tolist())[
                counts["who"] * (self.width + 1) + counts["target"]
            ],
            rate=pl.col("n_thrown") / pl.col("n"),
            expected_rate=pl.col("expected") / pl.col("n"),
        )

    def tells(self, leanings: pl.DataFrame) -> Iterator[dict[str, Any]]:
        tests = self.described(self.counts().filter(pl.col("n") >= FEWEST_CUES))
        tests = tests.join(
            leanings, on=list(cues.NAMES), how="left", nulls_equal=True, maintain_order="left"
        ).with_columns(pl.col("leaning").fill_null(0))
        n, thrown, expected, leaning = (
            tests[k].to_numpy() for k in ("n", "n_thrown", "expected", "leaning")
        )
        tests = tests.with_columns(league_rate=shift_log_odds(expected / n, leaning))
        significant = benjamini_hochberg(
            tests, binomial_p_values(n, thrown, null_count(n, thrown, expected, leaning))
        )
        for candidates in significant.rows_by_key("who", named=True, include_key=True).values():
            for rank, tell in enumerate(self._select_stepwise(candidates), 1):
                yield tell | {"rank": rank}

    def _select_stepwise(self, candidates: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        """Yield one pitcher's tells by forward selection, retesting the rest after each."""
        who = candidates[0]["who"]
        his = slice(self.starts[who], self.starts[who + 1])
        probabilities, slot = self.probabilities[:, his], self.slot[his]
        cued = np.array(
            [self.cues[t["kind"]][his] == self.cues[t["kind"]][t["row"]] for t in candidates]
        )
        target, n, thrown, expected, leaning = (
            np.array([tell[name] for tell in candidates])
            for name in ("target", "n", "n_thrown", "expected", "leaning")
        )
        targets = np.where(target[:, None] == self.width, self.last[his], target[:, None])
        more, remaining = thrown > expected, np.ones(len(candidates), bool)
        null = null_count(n, thrown, expected, leaning)
        for _ in range(MOST_TELLS):
            strength = log_likelihood_ratio(n, thrown, null) * np.where(more, 1, RULING_OUT_WEIGHT)
            best = np.where(remaining, strength, -1).argmax()
            yield candidates[best]
            remaining[best] = False
            group = self.count[his] * 2 + cued[best]
            probabilities = adjust_for_tell(
                probabilities, targets[best], slot == targets[best], group
            )
            expected = (probabilities[targets, np.arange(len(slot))] * cued).sum(axis=1)
            null = null_count(n, thrown, expected, leaning)
            remaining &= (more == (thrown > expected)) & (
                binomial_p_values(n, thrown, null) <= candidates[0]["cutoff"]
            )
            if not remaining.any():
                return
