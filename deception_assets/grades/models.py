"""The fitted grade model: all that grading needs besides a pitcher's own pitches."""

import json
from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import Any, Self

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from deception_assets.grades import imputation, inputs, predictors, scales, terms, training, trees
from deception_assets.grades.folds import FOLD, FOLDS
from deception_assets.grades.parameters import Parameters
from deception_assets.grades.parks import fit_parks
from deception_assets.grades.run_values import fit_count_values, results
from deception_assets.numerics.model import Model
from deception_assets.numerics.threads import in_threads, side_by_side
from deception_assets.pitches.schema import PITCH_ORDER

Pitches = pl.DataFrame | pl.LazyFrame

TABLE = pl.Schema({"part": pl.String, "parameters": pl.String, "booster": pl.Binary})
FOLD_PARTS = ("network", "command", "usage")
LABELS = (
    *PITCH_ORDER, "game_type", "pitcher_id", "batter", "stand", "pitch_type", "pitch_group",
    "incomplete", "plate_x", "has_shape", "has_place", "reason",
)  # fmt: skip
NEUTRAL_LABELS = ("game_date", "pitcher_id", "pitch_type", "pitch_group")
BLOCK = 20_000  # pitches that one thread grades at a time
BLANKED = 24_000  # pitches of each group behind the corrections for missing inputs
SHUFFLED = 500  # and behind each feature's importance


class GradeModel(Model):
    """The run grades and the whiff grades, with their scales, park effects and percentiles.

    `grade_params` overrides the trees' settings, by model. A model that is unfitted, or that had
    too little to learn from, grades nothing and gives each pitch that reason.
    """

    def __init__(self, grade_params: trees.Overrides | None = None, seed: int = 0) -> None:
        self.grade_params, self.seed = grade_params or {}, seed
        self.parameters_ = Parameters()
        self.predictors_ = predictors.Predictors()

    @property
    def feature_names(self) -> list[str]:
        """The inputs that the model reads. Any other is ignored, even where it is measured."""
        return self.parameters_.features

    def fit(self, pitches: Pitches) -> Self:
        """Learn from the regular season's whole outings among `pitches`, in Savant's columns."""
        rows, neutral, usable = self._calibration_inputs(pitches)
        if not usable.any():
            self.predictors_ = predictors.Predictors()
            return self
        fitted = self.parameters_
        with threadpool_limits(1, "blas"):
            self.predictors_ = predictors.fit_predictors(
                imputation.impute(fitted.imputer, rows.filter(usable)),
                imputation.impute(fitted.imputer, neutral.filter(usable)),
                self.grade_params,
                self.seed,
            )
            rows = self._within_reach(rows)
            groups = list(fitted.n_pitches)
            in_group = (usable & (rows["pitch_group"] == group) for group in groups)
            found = in_threads(partial(self._study_group, rows), in_group)
        for group, (corrections, importance) in zip(groups, found, strict=True):
            fitted.corrections[group], fitted.importance[group] = corrections, importance
        who = rows.select("pitcher_id", "pitch_type", "pitch_group")
        predicted = who.hstack(self._outputs(rows, neutral)).filter(rows["graded"])
        fitted.scales = scales.fit_scales(predicted)
        fitted.league = scales.fit_league(
            predicted.with_columns(**scales.plus_grades(fitted.scales))
        )
        return self

    def predict(
        self, pitches: Pitches, since: date = date.min, whiff_grades: bool = True
    ) -> pl.DataFrame:
        """Grade each pitch from `since` on, in the order given. Earlier ones feed his averages.

        `pitches` has Savant's columns, and may lack all but the pitcher, his hand, the date, the
        pitch type, and either speed and movement or location, count and the batter's side. The
        result has what `describe` gives, and each model's prediction and grade. Without
        `whiff_grades` those stay blank, and XGBoost is never imported.
        """
        rows, neutral = side_by_side(
            lambda: self.describe(pitches, since),
            lambda: self._neutral(inputs.with_every_column(pitches), since),
        )
        grades = scales.plus_grades(self.parameters_.scales)
        return rows.hstack(self._outputs(rows, neutral, whiff_grades)).with_columns(**grades)

    def describe(
        self, pitches: Pitches, since: date = date.min, wanted: Sequence[str] = inputs.INPUTS
    ) -> pl.DataFrame:
        """Give each pitch's inputs and results, whether it is `graded`, and any `reason`."""
        return self._within_reach(self._measured(inputs.with_every_column(pitches), since, wanted))

    @classmethod
    def training_rows(cls, pitches: Pitches) -> pl.DataFrame:
        """Give the filled inputs and targets that `fit` would train the trees on."""
        scratch = cls()
        rows, _, usable = scratch._calibration_inputs(pitches)
        return imputation.impute(scratch.parameters_.imputer, rows.filter(usable))

    def to_table(self) -> pl.DataFrame:
        """Give the fitted parameters, as JSON and as XGBoost's binary JSON. No pitch is in it."""
        parts: dict[str, Any] = vars(self.parameters_) | {"stuff": self.predictors_.stuff}
        boosters = []
        for number, fold in zip(FOLDS, self.predictors_.folds, strict=True):
            parts |= {f"{part}/{number}": vars(fold)[part] for part in FOLD_PARTS}
            boosters += [
                (f"trees/{number}/{group}/{model}", None, saved)
                for (group, model), saved in fold.saved_trees.items()
            ]
        written = [(part, json.dumps(value), None) for part, value in parts.items()]
        return pl.DataFrame([*written, *boosters], TABLE, orient="row").sort("part")

    @classmethod
    def from_table(cls, table: Pitches) -> Self:
        """Rebuild the model that `to_table` wrote."""
        model, rows = cls(), table.lazy().collect()
        texts = dict(rows["part", "parameters"].rows())
        folds = [
            predictors.Fold(**{part: json.loads(texts[f"{part}/{n}"]) for part in FOLD_PARTS})
            for n in FOLDS
        ]
        for part, saved in rows["part", "booster"].drop_nulls().rows():
            _, number, group, name = part.split("/")
            folds[int(number)].saved_trees[group, name] = saved
        model.predictors_ = predictors.Predictors(folds, json.loads(texts["stuff"]))
        model.parameters_ = Parameters.from_table(rows)
        return model

    def _calibration_inputs(self, pitches: Pitches) -> tuple[pl.DataFrame, pl.DataFrame, pl.Series]:
        """Fit what the inputs depend on. Give them as measured and neutral, and flag the usable."""
        whole = training.calibration_pitches(pitches)
        self.parameters_ = fitted = Parameters(
            count_values=fit_count_values(whole), zones=inputs.fit_zones(whole)
        )
        rows = self._measured(whole, date.min, inputs.INPUTS, **training.TARGETS)
        usable = training.trainable(rows)
        if not usable.any():
            return rows, rows, usable
        train = rows.filter(usable)
        fitted.n_pitches = dict(train["pitch_group"].value_counts().sort("pitch_group").rows())
        fitted.dates = [str(train["game_date"].min()), str(train["game_date"].max())]
        with threadpool_limits(1, "blas"):
            fitted.parks, fitted.imputer = fit_parks(whole), imputation.fit_imputer(train)
        shape, place = train["has_shape"].all(), train["has_place"].all()
        lacked = {*inputs.STUFF, "same_side"} - set(fitted.imputer["features"])
        lacked |= set() if shape else {*inputs.STUFF, "left_handed", "usage"}
        lacked |= set() if place else {*inputs.LOCATION, *inputs.ZONE, "usage"}
        lacked |= {edge for edge, by_batter in fitted.zones.items() if not by_batter}
        fitted.features = [name for name in inputs.INPUTS if name not in lacked]
        return rows, self._neutral(whole, date.min), usable

    def _measured(
        self, pitches: pl.LazyFrame, since: date, wanted: Sequence[str], **more: pl.Expr
    ) -> pl.DataFrame:
        """Give the inputs as they were measured, with each pitch's labels and results."""
        rows = inputs.model_inputs(pitches, self.parameters_.zones, None, since)
        more |= results(self.parameters_.count_values)
        return rows.select(*LABELS, *wanted, **more).collect(engine="in-memory")

    def _neutral(self, pitches: pl.LazyFrame, since: date) -> pl.DataFrame:
        """Give the inputs as a neutral park would have shown them."""
        rows = inputs.model_inputs(pitches, self.parameters_.zones, self.parameters_.parks, since)
        return rows.select(*NEUTRAL_LABELS, *inputs.INPUTS).collect(engine="in-memory")

    def _within_reach(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Narrow each pitch's grades to those that the model learnt, and say why."""
        fitted, shape, place = self.parameters_, pl.col("has_shape"), pl.col("has_place")
        known = pl.col("pitch_group").is_in(list(fitted.n_pitches)).fill_null(False)
        shape_model, place_model = "speed" in fitted.features, "plate_z" in fitted.features
        first, last = map(date.fromisoformat, fitted.dates) if fitted.dates else (date.max,) * 2
        reason = (
            pl.when((shape | place) & ~known)
            .then(pl.lit(terms.NO_MODEL))
            .when(shape & (not shape_model))
            .then(pl.lit(terms.NO_SHAPE_MODEL))
            .when(place & (not place_model))
            .then(pl.lit(terms.NO_PLACE_MODEL))
            .otherwise("reason")
        )
        return rows.with_columns(
            reason=reason,
            has_shape=shape & known & shape_model,
            has_place=place & known & place_model,
            in_calibration=pl.col("game_date").is_between(first, last),
        ).with_columns(graded=shape | place)

    def _outputs(
        self, rows: pl.DataFrame, neutral: pl.DataFrame, whiff_grades: bool = True
    ) -> pl.DataFrame:
        imputer = self.parameters_.imputer

        def score(block: pl.DataFrame) -> pl.DataFrame:
            measured = rows[block["index"]]
            outputs = predictors.predict(
                self.predictors_,
                imputation.impute(imputer, measured),
                imputation.impute(imputer, neutral[block["index"]]),
                whiff_grades,
            )
            corrections = self.parameters_.corrections[block["pitch_group"][0]]
            return block.hstack(imputation.correct(imputer, corrections, measured, outputs))

        fold = pl.when("in_calibration").then(FOLD)
        places = rows.select("pitch_group", "graded", fold=fold).with_row_index()
        groups = places.filter("graded").partition_by("pitch_group", "fold")
        with threadpool_limits(1, "blas"):
            scored = in_threads(score, (b for group in groups for b in group.iter_slices(BLOCK)))
        blank = places.filter(~pl.col("graded")).with_columns(
            pl.lit(None, pl.Float64).alias(name) for name in terms.OUTPUTS
        )
        return pl.concat([blank, *scored]).sort("index").select(terms.OUTPUTS)

    def _study_group(
        self, rows: pl.DataFrame, in_group: pl.Series
    ) -> tuple[dict[str, list[float]], dict[str, dict[str, float]]]:
        """Measure one group's corrections for missing inputs, and each input's importance."""
        imputer = self.parameters_.imputer

        def outputs(filled: pl.DataFrame) -> pl.DataFrame:
            return predictors.predict(self.predictors_, filled, filled)

        random = np.random.default_rng(self.seed)
        chosen = random.permutation(in_group.arg_true().to_numpy())[:BLANKED]
        sample = imputation.impute(imputer, rows[chosen])
        importance = predictors.importance(outputs, sample.head(SHUFFLED), self.feature_names)
        return imputation.fit_corrections(imputer, sample, outputs, random), importance
