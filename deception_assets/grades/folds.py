"""Pitchers are split in two, and each half is scored by models that learnt from the other."""

import warnings
from collections.abc import Callable
from typing import TypeVar

import polars as pl
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from deception_assets.grades import features, terms
from deception_assets.grades.first_guess import Network, guess
from deception_assets.grades.inputs import model_inputs
from deception_assets.grades.run_values import run_values
from deception_assets.pitches.schema import PITCH_KEY
from deception_assets.pitches.threads import in_threads
from deception_assets.pitches.vocabulary import REGULAR

T = TypeVar("T")

FOLDS = (0, 1)
FOLD = pl.col("pitcher_id") % len(FOLDS)
FEWEST_PITCHES = 8000  # more than the busiest day has
FEWEST_PITCHERS = 10
FEWEST_WHIFFS = 20  # in each half of a group


def training_rows(pitches: pl.LazyFrame) -> pl.DataFrame:
    """The inputs and answers to learn from, for the groups that have enough of them."""
    whole = pitches.filter(pl.col("game_type") == REGULAR, ~pl.col("incomplete"))
    rows = model_inputs(whole).filter(pl.col("reason").is_null())
    if rows.height < FEWEST_PITCHES or rows["pitcher_id"].n_unique() < FEWEST_PITCHERS:
        return rows.clear()
    whiffs = (pl.col("whiff") & (fold == FOLD) for fold in FOLDS)
    enough = (found.sum().over("pitch_group") >= FEWEST_WHIFFS for found in whiffs)
    return rows.filter(*enough).join(run_values(whole), on=PITCH_KEY, maintain_order="left")


def each_fold(work: Callable[[int], T]) -> list[T]:
    """Side by side, each on one thread, so that no sum depends on the machine's cores."""
    with (
        threadpool_limits(1, "blas"),
        # The network's epochs are fixed.
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        return in_threads(work, FOLDS)


def groups_of(rows: pl.DataFrame) -> dict[str, pl.DataFrame]:
    parts = rows.partition_by("pitch_group", as_dict=True)
    return {group: parts[group,] for group in terms.GROUPS if (group,) in parts}


def as_seen(rows: pl.DataFrame, network: Network) -> pl.DataFrame:
    """What the trees see of rows without gaps: the features and the network's guesses."""
    seen = features.derive(rows)
    return seen.hstack(guess(network, seen))
