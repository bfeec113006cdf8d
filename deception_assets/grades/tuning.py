"""A seeded search for the trees' settings, scored on pitchers that they didn't learn from."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import optuna
import polars as pl
from sklearn.metrics import log_loss, mean_squared_error

from deception_assets.grades import predictors, terms, trees, usage, whiffs
from deception_assets.grades.folds import FOLD, FOLDS, each_fold, groups_of

# Narrower than the settings allow, to keep a season's fit quick.
SPACE = {
    "rounds": optuna.distributions.IntDistribution(20, 250, log=True),
    "max_depth": optuna.distributions.IntDistribution(2, 7),
    "eta": optuna.distributions.FloatDistribution(0.02, 0.3, log=True),
    "min_child_weight": optuna.distributions.FloatDistribution(10, 5000, log=True),
    "colsample_bynode": optuna.distributions.FloatDistribution(0.15, 1),
    "reg_lambda": optuna.distributions.FloatDistribution(1, 1000, log=True),
}
RANDOM_TRIALS = 5
TREES = whiffs.TREES | {usage.TREES.name: usage.TREES}

Split = tuple[pl.DataFrame, pl.DataFrame]  # a group's train and test pitches


class Tuned(NamedTuple):
    model: str
    params: trees.Params
    loss_before: float
    loss_after: float


def tune_trees(
    rows: pl.DataFrame,
    models: Sequence[str],
    overrides: trees.Overrides,
    trials: int,
    seed: int,
    on_trial: Callable[[], None],
) -> Iterator[Tuned]:
    """Find the best settings for each of `models`. Those in use stay unless they are beaten.

    `rows` comes from `GradeModel.training_rows`, and `overrides` is the `grade_params` setting.
    Each model gets `trials` trials, and `on_trial` is called after each.
    """
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    splits = each_fold(lambda fold: _splits(rows, fold, seed))
    for model in models:
        best = TREES[model].params(overrides)
        before = least = _held_out_loss(splits, model, best, seed)
        sampler = optuna.samplers.TPESampler(seed=seed % 2**32, n_startup_trials=RANDOM_TRIALS)
        study = optuna.create_study(sampler=sampler)
        for _ in range(trials):
            trial = study.ask(SPACE)
            params = {key: round(value, 4) for key, value in trial.params.items()}
            loss = _held_out_loss(splits, model, params, seed)
            study.tell(trial, loss)
            if loss < least:
                best, least = params, loss
            on_trial()
        yield Tuned(model, best, before, least)


def _splits(rows: pl.DataFrame, fold: int, seed: int) -> list[Split]:
    network = predictors.fit_outcome_network(rows.filter(fold != FOLD), seed)

    def prepared(part: pl.DataFrame) -> pl.DataFrame:
        return predictors.tree_training_rows(part, network)

    return [
        (prepared(part.filter(fold != FOLD)), prepared(part.filter(fold == FOLD)))
        for part in groups_of(rows).values()
    ]


def _held_out_loss(
    splits: Sequence[list[Split]], model: str, params: trees.Params, seed: int
) -> float:
    """Return the mean log loss or, for the usage term, the mean squared error."""
    loss = log_loss if model in terms.WHIFF_MODELS else mean_squared_error

    def total(train: pl.DataFrame, test: pl.DataFrame) -> float:
        predicted = TREES[model].predict(TREES[model].fit(train, params, seed), test)
        return loss(test.select(TREES[model].target).to_series(), predicted) * test.height

    losses = each_fold(lambda fold: sum(total(*split) for split in splits[fold]))
    return sum(losses) / sum(test.height for fold in FOLDS for _, test in splits[fold])
