"""The fitted networks, trees and kernel ridge, and how their outputs make up each prediction.

A pitch from the calibration dates is scored by the fold that never saw its pitcher, and any other
pitch by the mean of the folds.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from deception_assets.grades import command, features, network, terms, trees
from deception_assets.grades.command import Command, fit_command, predict_command
from deception_assets.grades.folds import FOLD, FOLDS, each_fold
from deception_assets.grades.network import Network
from deception_assets.grades.stuff import Stuff, fit_stuff, predict_stuff

if TYPE_CHECKING:
    from xgboost import Booster

# In the overall grade, the share of the network's guess from everything. The rest is stuff alone,
# which a pitcher repeats better than his locations.
NETWORK_SHARE = 0.4
TREE_INPUTS = (*features.EVERYTHING, "usage")
FOLD_INPUTS = tuple(dict.fromkeys((*TREE_INPUTS, *command.FEATURES)))
TREE_TARGETS = ("whiff", "runs_saved")


@dataclass
class Fold:
    """What learnt from one half of the pitchers. Data without shape or place leaves parts out."""

    network: Network | None = None
    command: Command | None = None
    usage: dict[str, trees.Steps] = field(default_factory=dict)  # by group
    saved_trees: dict[tuple[str, str], bytes] = field(default_factory=dict)  # by group and model

    @cached_property
    def boosters(self) -> dict[tuple[str, str], "Booster"]:
        return {key: trees.load(saved) for key, saved in self.saved_trees.items()}


@dataclass
class Predictors:
    folds: Sequence[Fold] = field(default_factory=lambda: [Fold() for _ in FOLDS])
    stuff: Stuff | None = None


def tree_models(rows: pl.DataFrame) -> list[str]:
    """Name the trees that these training rows have the inputs for."""
    shape, place = rows["has_shape"].all(), rows["has_place"].all()
    possible = {"stuff": shape, "location": place}
    return [model for model in terms.TREE_MODELS if possible.get(model, shape and place)]


def fit_first_guess(train: pl.DataFrame, seed: int) -> Network | None:
    if "pitching" not in tree_models(train):
        return None
    return network.fit_network(
        network.EVERY_INPUT, features.derive(train), train["outcome"], train["runs_saved"], seed
    )


def tree_rows(rows: pl.DataFrame, fitted: Network | None) -> pl.DataFrame:
    """Give the trees' features for rows whose gaps are filled."""
    derived = features.derive(rows, TREE_INPUTS)
    return network.first_guess(fitted, derived) if fitted else derived


def fit_predictors(
    rows: pl.DataFrame, neutral: pl.DataFrame, overrides: trees.Overrides, seed: int
) -> Predictors:
    """Learn from filled inputs: `rows` as measured, and the same pitches in a `neutral` park."""
    models = tree_models(rows)
    beyond_location = rows["runs_saved"].to_numpy(writable=True)

    def fit_fold(fold: int) -> Fold:
        train = rows.filter(fold != FOLD)
        fitted = Fold(fit_first_guess(train, seed))
        for group in train["pitch_group"].unique().sort():
            part = train.filter(pitch_group=group)
            part = tree_rows(part, fitted.network).hstack(part.select(TREE_TARGETS))
            for model in models:
                params = trees.settings_of(model, overrides)
                booster = trees.fit_trees(model, part, params, seed)
                if model in terms.WHIFF_MODELS:
                    fitted.saved_trees[group, model] = trees.save(booster)
                else:
                    fitted.usage[group] = trees.as_steps(booster)
        if "location" in models:
            fitted.command = fit_command(train, seed)
            held_out = rows.select(fold == FOLD).to_series()
            test = features.derive(rows, command.FEATURES).filter(held_out)
            _, location = predict_command(fitted.command, test)
            beyond_location[held_out.to_numpy()] -= location
        return fitted

    folds = each_fold(fit_fold)
    stuff = fit_stuff(neutral, beyond_location, seed) if "stuff" in models else None
    return Predictors(folds, stuff)


def predict(
    predictors: Predictors, rows: pl.DataFrame, neutral: pl.DataFrame, whiff_grades: bool = True
) -> pl.DataFrame:
    """Give `OUTPUTS` for filled inputs of one pitch group, with blanks where inputs are lacking.

    The whiff models and the expected runs see the pitch as it flew, in `rows`. The run grades see
    it as it would have flown in a `neutral` park.
    """
    sums = {name: np.zeros(rows.height) for name in (*terms.OUTPUTS, "usage", "neutral_guess")}
    times = {name: np.zeros(rows.height) for name in sums}

    def add(name: str, where: pl.Series, values: np.ndarray) -> None:
        sums[name][where.to_numpy()] += values
        times[name][where.to_numpy()] += 1

    group, measured = rows["pitch_group"][0], features.derive(rows, FOLD_INPUTS)
    if predictors.stuff and (shape := rows["has_shape"]).any():
        inside = rows["in_calibration"].filter(shape)
        add(
            "stuff_runs_saved",
            shape,
            predict_stuff(predictors.stuff, neutral.filter(shape), inside),
        )
    for number, fold in zip(FOLDS, predictors.folds, strict=True):
        allowed = rows.select(~pl.col("in_calibration") | (number == FOLD)).to_series()
        shape, place = allowed & rows["has_shape"], allowed & rows["has_place"]
        for model, where in (("stuff", shape), ("location", place)):
            if whiff_grades and where.any():
                test = measured.filter(where)
                add(f"p_{model}", where, trees.predict(model, fold.boosters[group, model], test))
        if fold.command and place.any():
            runs, _ = predict_command(fold.command, measured.filter(place))
            add("command_runs_saved", place, runs)
        if fold.network and (both := shape & place).any():
            test = network.first_guess(fold.network, measured.filter(both))
            if whiff_grades:
                booster = fold.boosters[group, "pitching"]
                add("p_pitching", both, trees.predict("pitching", booster, test))
            add("usage", both, trees.predict_steps(fold.usage[group], test["usage"]))
            add(terms.EXPECTED_RUNS, both, test["runs_guess"].to_numpy())
            if neutral is not rows:
                test = tree_rows(neutral.filter(both), fold.network)
            add("neutral_guess", both, test["runs_guess"].to_numpy())

    means = pl.DataFrame({name: pl.Series(sums[name]) / pl.Series(times[name]) for name in sums})
    overall = (
        NETWORK_SHARE * pl.col("neutral_guess")
        + (1 - NETWORK_SHARE) * pl.col("stuff_runs_saved")
        + pl.col("usage")
    )
    return means.with_columns(overall_runs_saved=overall).select(terms.OUTPUTS).fill_nan(None)


def importance(
    outputs: Callable[[pl.DataFrame], pl.DataFrame], sample: pl.DataFrame, names: Sequence[str]
) -> dict[str, dict[str, float]]:
    """Measure for each model how far shuffling each input moves it, as shares of 1."""
    shuffled = (sample.with_columns(pl.col(name).reverse()) for name in names)
    predicted = outputs(pl.concat([sample, *shuffled]))
    shares = {}
    for model, name in terms.PREDICTIONS.items():
        values = predicted[name].to_numpy().reshape(-1, sample.height)
        moved = np.abs(values[1:] - values[0]).mean(1)
        ranked = (at for at in np.argsort(-moved, kind="stable") if moved[at] > 0)
        shares[model] = {names[at]: float(moved[at] / moved.sum()) for at in ranked}
    return shares
