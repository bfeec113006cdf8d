"""A seeded search for the trees' settings, judged on pitchers that they didn't learn from."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import optuna
import polars as pl

from deception_assets.grades import features, terms, trees
from deception_assets.grades.diagnostics import log_loss
from deception_assets.grades.first_guess import fit_network
from deception_assets.grades.folds import FOLD, FOLDS, as_seen, each_fold, groups_of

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

Split = tuple[pl.DataFrame, pl.DataFrame]  # a group's pitches to learn from, and to judge on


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
    """Each model's best settings on `training_rows`. Those in use stay unless beaten."""
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    rows = features.fill_gaps(rows, features.usual_values(rows))
    splits = each_fold(lambda fold: _splits(rows, fold, seed))
    for model in models:
        best = trees.settings_of(model, overrides)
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
    taught = rows.filter(fold != FOLD)
    network = fit_network(features.derive(taught), taught, seed)

    def prepared(part: pl.DataFrame) -> pl.DataFrame:
        return as_seen(part, network).hstack(part.select("whiff", "runs_saved"))

    return [
        (prepared(part.filter(fold != FOLD)), prepared(part.filter(fold == FOLD)))
        for part in groups_of(rows).values()
    ]


def _held_out_loss(
    splits: Sequence[list[Split]], model: str, params: trees.Params, seed: int
) -> float:
    """Log loss a pitch; for run value, squared error."""

    def total(taught: pl.DataFrame, judged: pl.DataFrame) -> float:
        booster = trees.fit_trees(model, taught, taught, params, seed)
        predicted, answer = trees.predict(model, booster, judged), trees.answer(model, judged)
        if model in terms.WHIFF_MODELS:
            return log_loss(answer, predicted) * judged.height
        return float(((predicted - answer) ** 2).sum())

    losses = each_fold(lambda fold: sum(total(*split) for split in splits[fold]))
    return sum(losses) / sum(judged.height for fold in FOLDS for _, judged in splits[fold])
