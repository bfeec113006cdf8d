"""The run grades' networks, kernel ridge and usage term, and how they make up each prediction.

A pitch from the calibration dates is scored by the fold that never saw its pitcher, and any other
pitch by the mean of the folds.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from deception_assets.grades import command, features, network, novelty, terms, usage
from deception_assets.grades.command import Command, fit_command, predict_command
from deception_assets.grades.folds import FOLD, FOLDS, each_fold, groups_of, mean_of_folds
from deception_assets.grades.network import Network
from deception_assets.grades.stuff import SHORTFALL, Stuff, fit_stuff, predict_stuff
from deception_assets.grades.trees import Overrides
from deception_assets.grades.usage import Steps

# The share of the overall grade that comes from the network, which sees every input. The rest is
# stuff alone, which a pitcher repeats better than his locations.
NETWORK_SHARE = 0.4
MOST_MPH = 12  # a shortfall counts for less as it nears this, since a pitch can be only so bad
TREE_INPUTS = (*features.EVERYTHING, "usage")
FOLD_INPUTS = tuple(dict.fromkeys((*TREE_INPUTS, *command.FEATURES)))
PARTS = ("usage_runs", "neutral_runs", "location_runs", "usual_runs", "slow_runs")


@dataclass
class Fold:
    """The models fitted on half of the pitchers. Data without shape or location leaves some out."""

    network: Network | None = None
    command: Command | None = None
    usage: dict[str, Steps] = field(default_factory=dict)  # by pitch group


@dataclass
class Predictors:
    folds: Sequence[Fold] = field(default_factory=lambda: [Fold() for _ in FOLDS])
    stuff: Stuff | None = None
    known: dict[str, novelty.Known] = field(default_factory=dict)  # by kind of pitch


def tree_models(rows: pl.DataFrame) -> list[str]:
    """Name the trees that these training rows have the inputs for."""
    shape, place = rows["has_shape"].all(), rows["has_place"].all()
    possible = {"stuff": shape, "location": place}
    return [model for model in terms.TREE_MODELS if possible.get(model, shape and place)]


def fit_outcome_network(train: pl.DataFrame, seed: int) -> Network | None:
    """Fit the network that sees every input, unless the rows lack shape or location."""
    if "pitching" not in tree_models(train):
        return None
    return network.fit_network(
        network.EVERY_INPUT, features.derive(train), train["outcome"], train["runs_saved"], seed
    )


def tree_features(rows: pl.DataFrame, fitted: Network | None) -> pl.DataFrame:
    """Return the trees' features for imputed inputs, with the network's predictions among them."""
    derived = features.derive(rows, TREE_INPUTS)
    return network.with_predictions(fitted, derived) if fitted else derived


def tree_training_rows(rows: pl.DataFrame, fitted: Network | None) -> pl.DataFrame:
    """Return `tree_features` beside the results that trees learn to predict."""
    return tree_features(rows, fitted).hstack(rows.select("whiff", "runs_saved"))


def fit_folds(rows: pl.DataFrame, overrides: Overrides, seed: int) -> tuple[list[Fold], np.ndarray]:
    """Learn from imputed inputs. Also return the runs that each pitch saved beyond its location."""
    models = tree_models(rows)
    beyond_location = rows["runs_saved"].to_numpy(writable=True)

    def fit_fold(fold: int) -> Fold:
        train = rows.filter(fold != FOLD)
        fitted = Fold(fit_outcome_network(train, seed))
        if fitted.network:
            params = usage.TREES.params(overrides)
            for group, part in sorted(groups_of(train).items()):
                booster = usage.TREES.fit(tree_training_rows(part, fitted.network), params, seed)
                fitted.usage[group] = usage.as_steps(booster)
        if "location" in models:
            fitted.command = fit_command(train, seed)
            held_out = rows.select(fold == FOLD).to_series()
            test = features.derive(rows.filter(held_out), command.FEATURES)
            _, location = predict_command(fitted.command, test)
            beyond_location[held_out.to_numpy()] -= location
        return fitted

    return each_fold(fit_fold), beyond_location


def with_stuff(folds: list[Fold], neutral: pl.DataFrame, runs: np.ndarray, seed: int) -> Predictors:
    """Learn the `runs` beyond location from the same pitches' imputed inputs in a neutral park."""
    stuff = fit_stuff(neutral, runs, seed)
    return Predictors(folds, stuff, novelty.fit_known(neutral, stuff))


def predict(predictors: Predictors, rows: pl.DataFrame, neutral: pl.DataFrame) -> pl.DataFrame:
    """Return `RUN_OUTPUTS` for imputed inputs, blank where inputs are lacking.

    The expected runs are for the pitch as it flew, in `rows`. The grades are for the same pitch as
    it would have flown in a `neutral` park. A pitcher who is slower than any in the majors is
    graded as if he were not, less what each mile an hour is worth there.
    """
    names = (*terms.RUN_OUTPUTS, *PARTS)
    means = mean_of_folds(_each_prediction(predictors, rows, neutral), names, rows.height)
    distance, usual, lost = pl.col("novelty"), pl.col("usual_runs"), pl.col("slow_runs")
    stuff = novelty.fall_back(pl.col("stuff_runs_saved"), usual, distance)
    both = novelty.fall_back(pl.col("neutral_runs"), usual + pl.col("location_runs"), distance)
    overall = NETWORK_SHARE * both + (1 - NETWORK_SHARE) * stuff + pl.col("usage_runs")
    means = means.with_columns(overall_runs_saved=overall - lost, stuff_runs_saved=stuff - lost)
    return means.select(terms.RUN_OUTPUTS)


def _each_prediction(
    predictors: Predictors, rows: pl.DataFrame, neutral: pl.DataFrame
) -> Iterator[tuple[str, pl.Series, np.ndarray]]:
    called = rows["strike_chance"].cast(pl.Float32)
    measured = features.derive(rows, FOLD_INPUTS).with_columns(called)
    if predictors.stuff and (shape := rows["has_shape"]).any():
        distance, usual, per_mph = novelty.novelty(predictors.known, neutral.filter(shape))
        shortfall = neutral.select(SHORTFALL).to_series()
        if (shortfall > 0).any():
            neutral = neutral.with_columns(pl.col("speed") + shortfall)
        seen = rows["in_calibration"].filter(shape)
        runs = predict_stuff(predictors.stuff, neutral.filter(shape), seen)
        yield "stuff_runs_saved", shape, runs
        yield "novelty", shape, distance
        yield "usual_runs", shape, usual
        counted = MOST_MPH * (shortfall.filter(shape) / MOST_MPH).tanh()
        yield "slow_runs", shape, per_mph * counted.to_numpy()
    for number, fold in zip(FOLDS, predictors.folds, strict=True):
        held_out = rows.select(~pl.col("in_calibration") | (number == FOLD)).to_series()
        located = held_out & rows["has_place"]
        if fold.command and located.any():
            runs, in_full = predict_command(fold.command, measured.filter(located))
            yield "command_runs_saved", located, runs
            yield "location_runs", located, in_full
        if fold.network and (both := located & rows["has_shape"]).any():
            test = network.with_predictions(fold.network, measured.filter(both))
            for group in rows["pitch_group"].filter(both).unique():
                its = both & rows["pitch_group"].eq_missing(group)
                runs = usage.predict_smoothly(fold.usage[group], rows["usage"].filter(its))
                yield "usage_runs", its, runs
            yield terms.EXPECTED_RUNS, both, test["network_runs"].to_numpy()
            if neutral is not rows:
                derived = features.derive(neutral.filter(both), TREE_INPUTS)
                derived = derived.with_columns(test["strike_chance"])
                test = network.with_predictions(fold.network, derived)
            yield "neutral_runs", both, test["network_runs"].to_numpy()


def importance(
    outputs: Callable[[pl.DataFrame], pl.DataFrame], sample: pl.DataFrame, names: Sequence[str]
) -> dict[str, dict[str, float]]:
    """Measure permutation importance: how far shuffling each input moves a model's predictions.

    `outputs` predicts for rows like `sample`. The result has shares of 1, by model and by input.
    """
    shuffled = (sample.with_columns(pl.col(name).reverse()) for name in names)
    predicted = outputs(pl.concat([sample, *shuffled]))
    shares = {}
    for model, name in terms.PREDICTIONS.items():
        if name not in predicted.columns:
            continue
        values = predicted[name].to_numpy().reshape(-1, sample.height)
        moved = np.abs(values[1:] - values[0]).mean(1)
        ranked = (at for at in np.argsort(-moved, kind="stable") if moved[at] > 0)
        shares[model] = {names[at]: float(moved[at] / moved.sum()) for at in ranked}
    return shares
