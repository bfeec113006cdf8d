"""The whiff grades: boosted trees for the chance of a whiff from stuff, from location, and both.

Nothing behind the run grades names this module, so an edit here leaves their version alone.
"""

import json
from datetime import date
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Self

import numpy as np
import polars as pl

from deception_assets.grades import (
    features,
    imputation,
    network,
    predictors,
    scales,
    terms,
    training,
)
from deception_assets.grades.folds import FOLD, FOLDS, each_fold, groups_of, mean_of_folds
from deception_assets.grades.models import TABLE, GradeModel, Pitches
from deception_assets.grades.trees import Overrides, Trees

if TYPE_CHECKING:
    from xgboost import Booster

Boosters = dict[tuple[int, str, str], "Booster"]  # by fold, pitch group and model

# Whiffs are rare and say the most, so of the other pitches a sample of about this many will do.
NON_WHIFFS = 50_000


def _subsample_non_whiffs(rows: pl.DataFrame, seed: int) -> tuple[pl.DataFrame, np.ndarray]:
    whiff = rows["whiff"].to_numpy()
    chance = np.where(whiff, 1, min(1.0, NON_WHIFFS / max(1, (~whiff).sum())))
    kept = np.random.default_rng(seed).random(len(whiff)) < chance
    return rows.filter(kept), 1 / chance[kept]


_classifier = partial(
    Trees, target=pl.col("whiff"), objective="binary:logistic", subsample=_subsample_non_whiffs
)
TREES = {
    "stuff": _classifier(
        "stuff",
        features.STUFF,
        defaults={"rounds": 100, "max_depth": 4, "eta": 0.1, "min_child_weight": 200},
        # Saying that more of these is never worse helps with pitchers whom the trees never saw.
        increasing=("speed", "speed_drift", "fastball_speed", "spin_rate", "extension"),
    ),
    "location": _classifier(
        "location",
        features.LOCATION,
        defaults={"rounds": 80, "max_depth": 5, "eta": 0.12, "min_child_weight": 30},
    ),
    "pitching": _classifier(
        "pitching",
        (*features.EVERYTHING, "network_whiff_logit"),
        defaults={"rounds": 40, "max_depth": 4, "eta": 0.05, "min_child_weight": 100},
        base_margin="network_whiff_logit",
    ),
}


class WhiffModel(GradeModel):
    """A `GradeModel` with the three whiff grades added, so that `predict` gives all six grades.

    The trees share the run model's inputs and correct its network. Their table therefore holds a
    copy of that model, and they can never be paired with another.
    """

    def __init__(self, grade_params: Overrides | None = None, seed: int = 0) -> None:
        super().__init__(grade_params, seed)
        self.boosters_: Boosters = {}
        self.tree_dates_ = [date.max, date.max]  # the first and last that the trees learnt from

    def fit(self, pitches: Pitches) -> Self:
        """Fit the run model and then the trees, on `pitches` in Savant's columns."""
        return self.fit_trees(pitches, GradeModel(self.grade_params, self.seed).fit(pitches))

    def fit_trees(self, pitches: Pitches, run_model: GradeModel) -> Self:
        """Fit the trees alone, on top of a `run_model` that may have learnt from other pitches."""
        copied = GradeModel.from_table(run_model.to_table())
        self.parameters_, self.predictors_ = copied.parameters_, copied.predictors_
        self.boosters_ = {}
        whole = training.calibration_pitches(pitches)
        measured = self._measured(whole, date.min, **training.TARGETS)
        rows = self._limit_to_fitted(measured)
        usable = training.trainable(measured) & rows["graded"]
        if not usable.any():
            return self
        train = imputation.impute(self.parameters_.imputer, rows.filter(usable))
        self.tree_dates_ = train["game_date"].sort().gather([0, -1]).to_list()
        for boosters in each_fold(partial(self._fit_fold, train)):
            self.boosters_ |= boosters
        graded = self._calibrate(self._predict_whiffs, rows, usable)
        league = scales.fit_season(graded, self.parameters_.scales, None)["league"]
        for season in self.parameters_.seasons.values():
            for pitch_type, peers in league.items():
                season["league"].setdefault(pitch_type, {}).update(peers)
        return self

    def to_table(self) -> pl.DataFrame:
        """Return the run model's rows, and a row of XGBoost's binary JSON for each booster."""
        rows = [
            (f"trees/{fold}/{group}/{model}", None, bytes(booster.save_raw("ubj")))
            for (fold, group, model), booster in self.boosters_.items()
        ]
        dates = ("tree_dates", json.dumps(self.tree_dates_, default=str), None)
        trees = pl.DataFrame([*rows, dates], TABLE, orient="row")
        return pl.concat([super().to_table(), trees]).sort("part")

    @classmethod
    def from_table(cls, table: Pitches) -> Self:
        """Rebuild the model that `to_table` wrote."""
        import xgboost as xgb

        rows = table.lazy().collect()
        model = super().from_table(rows)
        for part, saved in rows["part", "booster"].drop_nulls().rows():
            _, fold, group, name = part.split("/")
            booster = xgb.Booster({"nthread": 1}, model_file=bytearray(saved))
            model.boosters_[int(fold), group, name] = booster
        for text in rows.filter(part="tree_dates")["parameters"]:
            model.tree_dates_ = [date.fromisoformat(day) for day in json.loads(text)]
        return model

    def _fit_fold(self, rows: pl.DataFrame, fold: int) -> Boosters:
        models = [TREES[name] for name in predictors.tree_models(rows) if name in TREES]
        boosters = {}
        for group, part in groups_of(rows.filter(fold != FOLD)).items():
            train = predictors.tree_training_rows(part, self.predictors_.folds[fold].network)
            for trees in models:
                params = trees.params(self.grade_params)
                boosters[fold, group, trees.name] = trees.fit(train, params, self.seed)
        return boosters

    def _predict_block(self, rows: pl.DataFrame, neutral: pl.DataFrame) -> pl.DataFrame:
        return super()._predict_block(rows, neutral).hstack(self._predict_whiffs(rows, neutral))

    def _predict_whiffs(self, rows: pl.DataFrame, neutral: pl.DataFrame) -> pl.DataFrame:
        """The trees see each pitch as it flew, whatever the park."""
        seen = pl.col("in_calibration") | pl.col("game_date").is_between(*self.tree_dates_)  # type: ignore[arg-type]
        shape, place = pl.col("has_shape"), pl.col("has_place")
        needs = {"stuff": shape, "location": place, "pitching": shape & place}
        predictions = []
        for fold, group in product(FOLDS, terms.GROUPS):
            in_group = pl.col("pitch_group").eq_missing(group)
            held_out = rows.select(in_group & (~seen | (fold == FOLD))).to_series()
            if not held_out.any():
                continue
            test = rows.filter(held_out)
            derived = predictors.tree_features(test, None)
            for name, trees in TREES.items():
                possible = test.select(needs[name]).to_series()
                if (fold, group, name) in self.boosters_ and possible.any():
                    known = derived.filter(possible)
                    if trees.base_margin and (fitted := self.predictors_.folds[fold].network):
                        known = network.with_predictions(fitted, known)  # which needs the count
                    chance = trees.predict(self.boosters_[fold, group, name], known)
                    where = rows.select(held_out & needs[name]).to_series()
                    predictions.append((terms.PREDICTIONS[name], where, chance))
        return mean_of_folds(predictions, terms.WHIFF_CHANCES, rows.height)
