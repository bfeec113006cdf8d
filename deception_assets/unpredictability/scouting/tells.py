"""Where a pitcher gives the next pitch away, beyond what the whole league gives away."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, TypeVar

import numpy as np
import polars as pl

from deception_assets.numerics import exact
from deception_assets.numerics.threads import in_threads
from deception_assets.unpredictability.scouting import cues
from deception_assets.unpredictability.scouting.expectation import (
    allow_for,
    expected_chances,
    totals,
)

Found = TypeVar("Found")

FALSE_DISCOVERY_RATE = 0.05  # among one pitcher's tells
FEWEST_CUES = 15
SMALLEST_GAP = 0.05  # between the rate and the expected rate
MOST_TELLS = 5
RULING_OUT = 0.5  # what a tell is worth if it only says what is not coming
N_COUNTS = 12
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


def league_leanings(features: pl.LazyFrame) -> pl.DataFrame:
    """Return how far each cue moves the usual pitcher toward each pitch, in log odds."""
    counts = _each_staff(features, lambda staff: staff.described(staff.counts()))
    if not counts:
        return LEANINGS.to_frame()
    variance = pl.col("due") * (1 - pl.col("expected_rate"))
    excess = (pl.col("n_thrown") - pl.col("due")) / (variance + HALF_WEIGHT)
    weight = variance / (variance + HALF_WEIGHT)
    return (
        pl.concat(counts)
        .group_by(*cues.NAMES)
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
    found = chain(*_each_staff(features, lambda staff: list(staff.tells(leanings))))
    worded = [tell | {"tell": cues.in_words(tell)} for tell in found]
    return pl.DataFrame(worded, SCHEMA).sort("pitcher_id", "rank")


def measure_tells(features: pl.LazyFrame, tells: pl.DataFrame) -> pl.DataFrame:
    """Add each tell's counts in other pitches, as `later_n`, `later_rate` and so on."""
    key = ["pitcher_id", *cues.NAMES]
    counts = pl.concat(_each_staff(features, lambda staff: staff.described(staff.counts())))
    later = counts.select(*key, pl.col("n", "rate", "expected_rate").name.prefix("later_"))
    return tells.join(later, on=key, how="left", nulls_equal=True, maintain_order="left")


def _each_staff(features: pl.LazyFrame, work: Callable[["Staff"], Found]) -> list[Found]:
    """Pitchers go together by their number of classes, which keeps the arrays narrow."""
    pitches = cues.with_cues(features).with_columns(
        slot=pl.col("pitch_class").to_physical().rank("dense").over("pitcher_id") - 1
    )
    pitches = pitches.with_columns(width=pl.col("slot").max().over("pitcher_id") + 1)
    staffs = pitches.filter(pl.col("width") > 1).partition_by("width")
    return in_threads(lambda rows: work(Staff(rows)), staffs)


class Staff:
    """Pitchers with the same number of classes. A class goes by its slot in his own arsenal."""

    def __init__(self, pitches: pl.DataFrame) -> None:
        self.pitches, self.width = pitches, pitches["width"][0]
        self.who = self._numbers(pl.col("pitcher_id").rle_id())
        self.slot, self.count = self._numbers(pl.col("slot")), self._numbers(pl.col("count"))
        self.starts = np.searchsorted(self.who, np.arange(self.who[-1] + 2))
        self.last = np.roll(self.slot, 1)
        side, outing = self._numbers(pl.col("stand")), self._numbers(pl.col("new_outing").cum_sum())
        self.chances = expected_chances(
            (self.slot == np.arange(self.width)[:, None]).astype(np.float64),
            cell=(self.who * N_COUNTS + self.count) * 2 + side,
            day=outing * 2 + side,
            earlier=self._numbers(pl.col("earlier")),
        )
        self.cues = {kind: self._cue_numbers(columns) for kind, columns in cues.KINDS.items()}

    def _numbers(self, values: pl.Expr) -> np.ndarray:
        return self.pitches.select(values.to_physical().cast(pl.Int64)).to_series().to_numpy()

    def _cue_numbers(self, columns: tuple[str, ...]) -> np.ndarray:
        """Each pitch's cue of one kind, as a number that is the pitcher's own. 0 is no cue."""
        number = pl.col("pitcher_id").rle_id().cast(pl.Int64)
        for name in columns:
            level = pl.col(name).to_physical().cast(pl.Int64)
            number = number * (level.max() + 1) + level
        sparse = self._numbers((number + 1).fill_null(0))
        seen = np.bincount(sparse) > 0
        seen[0] = True
        return (seen.cumsum() - 1)[sparse]

    def counts(self) -> pl.DataFrame:
        """For every cue and target, how often he threw it and how often he was expected to.

        The target is a slot, or `width` for a repeat. `row` is one pitch that had the cue.
        """
        rows, tables = np.arange(len(self.slot)), []
        for kind, cue in self.cues.items():
            n = np.bincount(cue)
            thrown = np.bincount(self.slot * len(n) + cue, minlength=self.width * len(n))
            due = totals(self.chances, cue).ravel()
            if kind in cues.REPEATS:
                thrown = np.r_[thrown, np.bincount(cue, self.slot == self.last).astype(np.int64)]
                due = np.r_[due, np.bincount(cue, self.chances[self.last, rows])]
            example = np.zeros(len(n), np.int64)
            np.maximum.at(example, cue, rows)
            target, number = np.divmod(np.arange(len(due)), len(n))
            table = {"row": example[number], "target": target, "n": n[number]}
            table |= {"who": self.who[table["row"]], "n_thrown": thrown, "due": due}
            tables.append(pl.DataFrame(table).filter(number > 0).with_columns(kind=pl.lit(kind)))
        return pl.concat(tables)

    def described(self, counts: pl.DataFrame) -> pl.DataFrame:
        """`counts` with the pitcher, the cue and the pitch by name."""
        names = np.full((len(self.starts), self.width + 1), cues.SAME, dtype=object)
        arsenals = self.pitches.with_columns(who=self.who).unique(["who", "slot"])
        names[arsenals["who"], arsenals["slot"]] = arsenals["pitch_class"].to_list()

        def part(name: str) -> pl.Expr:
            kinds = [kind for kind, columns in cues.KINDS.items() if name in columns]
            return pl.when(pl.col("kind").is_in(kinds)).then(pl.col(name))

        return counts.hstack(self.pitches[counts["row"]]).with_columns(
            *(
                part(name).cast(pl.String)
                for name in ("pitch_two_back", "last_pitch", "last_result")
            ),
            part("outs"),
            runners=pl.coalesce(part("runners"), part("bases")).cast(pl.String),
            pitch=pl.Series(names.ravel().tolist())[
                counts["who"] * (self.width + 1) + counts["target"]
            ],
            rate=pl.col("n_thrown") / pl.col("n"),
            expected_rate=pl.col("due") / pl.col("n"),
        )

    def tells(self, leanings: pl.DataFrame) -> Iterator[dict[str, Any]]:
        tests = self.described(self.counts().filter(pl.col("n") >= FEWEST_CUES))
        tests = tests.join(
            leanings, on=list(cues.NAMES), how="left", nulls_equal=True, maintain_order="left"
        ).with_columns(pl.col("leaning").fill_null(0))
        n, thrown, due, leaning = (tests[k].to_numpy() for k in ("n", "n_thrown", "due", "leaning"))
        tests = tests.with_columns(league_rate=_lean(due / n, leaning))
        candidates = _discoveries(tests, _p_values(n, thrown, _nearest(n, thrown, due, leaning)))
        for own in candidates.rows_by_key("who", named=True, include_key=True).values():
            for rank, tell in enumerate(self._distinct(own), 1):
                yield tell | {"rank": rank}

    def _distinct(self, own: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        """One pitcher's tells, each the strongest that stands once those before are allowed for."""
        who = own[0]["who"]
        his = slice(self.starts[who], self.starts[who + 1])
        chances, slot = self.chances[:, his], self.slot[his]
        cued = np.array([self.cues[t["kind"]][his] == self.cues[t["kind"]][t["row"]] for t in own])
        target, n, thrown, due, leaning = (
            np.array([tell[name] for tell in own])
            for name in ("target", "n", "n_thrown", "due", "leaning")
        )
        targets = np.where(target[:, None] == self.width, self.last[his], target[:, None])
        more, standing = thrown > due, np.ones(len(own), bool)
        usual = _nearest(n, thrown, due, leaning)
        for _ in range(MOST_TELLS):
            worth = _evidence(n, thrown, usual) * np.where(more, 1, RULING_OUT)
            best = np.where(standing, worth, -1).argmax()
            yield own[best]
            standing[best] = False
            group = self.count[his] * 2 + cued[best]
            chances = allow_for(chances, targets[best], slot == targets[best], group)
            due = (chances[targets, np.arange(len(slot))] * cued).sum(axis=1)
            usual = _nearest(n, thrown, due, leaning)
            standing &= (more == (thrown > due)) & (_p_values(n, thrown, usual) <= own[0]["cutoff"])
            if not standing.any():
                return


def _lean(rate: np.ndarray, leaning: np.ndarray) -> np.ndarray:
    """Move rates by some log odds."""
    moved = rate * np.exp(leaning)
    return moved / (moved + 1 - rate)


def _nearest(n: np.ndarray, thrown: np.ndarray, due: np.ndarray, leaning: np.ndarray) -> np.ndarray:
    """Return the count nearest to his among those from no habit to the league's habit."""
    league = n * _lean(due / n, leaning)
    return np.clip(thrown, np.minimum(due, league), np.maximum(due, league))


def _discoveries(tests: pl.DataFrame, p_values: np.ndarray) -> pl.DataFrame:
    """Keep the rows that pass Benjamini and Hochberg's test, among each pitcher's own."""
    step_up = (pl.col("p") * pl.len() / pl.int_range(1, pl.len() + 1)).cum_min(reverse=True)
    return (
        tests.with_columns(p=p_values, n_tests=pl.len().over("who"))
        .sort("who", "p", maintain_order=True)
        .with_columns(q_value=step_up.over("who"))
        .filter(pl.col("q_value") <= FALSE_DISCOVERY_RATE)
        # A later tell is tested again, at Bonferroni's level.
        .with_columns(cutoff=FALSE_DISCOVERY_RATE / pl.col("n_tests"))
    )


def _p_values(n: np.ndarray, thrown: np.ndarray, due: np.ndarray) -> np.ndarray:
    """Two-sided and exact for a binomial; 1 for a gap too small to matter.

    Unequal chances vary less than a binomial with their mean, so this errs on the safe side.
    """
    from scipy.special import bdtr

    wide, p_values = np.abs(thrown - due) >= SMALLEST_GAP * n, np.ones(len(n))
    n, thrown, rate = n[wide], thrown[wide], (due / n)[wide].clip(0, 1)
    tail = np.where(thrown < n * rate, bdtr(thrown, n, rate), bdtr(n - thrown, n, 1 - rate))
    p_values[wide] = (2 * tail).clip(max=1)
    return p_values


def _evidence(n: np.ndarray, thrown: np.ndarray, due: np.ndarray) -> np.ndarray:
    """The nats that a batter gains by knowing the rate. Unlike a p-value, it never underflows."""
    from scipy.special import rel_entr

    return rel_entr(thrown, due) + rel_entr(n - thrown, (n - due).clip(0))
