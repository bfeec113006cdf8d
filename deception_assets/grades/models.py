"""The run grades' fitted model: all that grading needs besides a pitcher's own pitches."""

import json
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from datetime import date
from typing import Self

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from deception_assets.errors import InputError
from deception_assets.grades import (
    called_zone,
    imputation,
    inputs,
    intervals,
    novelty,
    predictors,
    scales,
    terms,
    training,
    trees,
)
from deception_assets.grades.folds import FOLD, FOLDS
from deception_assets.grades.parameters import Parameters
from deception_assets.grades.parks import fit_parks
from deception_assets.grades.run_values import fit_count_values, results
from deception_assets.numerics import exact
from deception_assets.numerics.model import Model
from deception_assets.numerics.threads import in_threads, side_by_side
from deception_assets.pitches.schema import PITCH_ORDER

Pitches = pl.DataFrame | pl.LazyFrame
# From imputed inputs, as measured and in a neutral park, to some of `OUTPUTS`.
Predict = Callable[[pl.DataFrame, pl.DataFrame], pl.DataFrame]

TABLE = pl.Schema({"part": pl.String, "parameters": pl.String, "booster": pl.Binary})
FOLD_PARTS = ("network", "command", "usage")
LABELS = (
    *PITCH_ORDER, "game_type", "pitcher_id", "batter", "stand", "pitch_type", "pitch_group",
    "incomplete", "plate_x", "has_shape", "has_place", "reason",
)  # fmt: skip
NEUTRAL_LABELS = ("game_date", "pitcher_id", "pitch_type", "pitch_group")
BLOCK = 20_000  # pitches that one thread grades at a time
CORRECTION_SAMPLE = 24_000  # pitches of each group behind the corrections for missing inputs
IMPORTANCE_SAMPLE = 500  # and behind each feature's importance
# Points: about how much one kind of pitch differs between pitchers, which is all that is known of
# one that is far from them.
FAR_DOUBT = 12


class GradeModel(Model):
    """The three run grades, with their scales, park effects and percentiles.

    `grade_params` is as the setting of that name. A model that is unfitted, or that had too little
    to learn from, grades nothing and gives each pitch that reason. `WhiffModel` adds whiff grades.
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
        rows, usable = self._calibration_inputs(pitches)
        if not usable.any():
            self.predictors_ = predictors.Predictors()
            return self
        fitted = self.parameters_

        def imputed(given: pl.DataFrame) -> pl.DataFrame:
            return imputation.impute(fitted.imputer, given.filter(usable))

        with threadpool_limits(1, "blas"):
            folds, runs = predictors.fit_folds(imputed(rows), self.grade_params, self.seed)
            self.predictors_ = predictors.Predictors(folds)
            # Not before now, since the folds take more memory than anything else in a build.
            neutral = self._neutral(training.calibration_pitches(pitches), date.min)
            if rows["has_shape"].filter(usable).all():
                self.predictors_ = predictors.with_stuff(folds, imputed(neutral), runs, self.seed)
        # The grades are those of a neutral park, so their scales need no other.
        rows = self._limit_to_fitted(rows).with_columns(neutral.select(inputs.INPUTS))
        graded = self._calibrate(self._predict_block, rows, usable)
        fitted.seasons = {fitted.year: scales.fit_season(graded, fitted.scales, None)}
        fitted.noise = intervals.fit_noise(graded)
        fitted.without_fastball = self._miss_without_fastball(rows)
        return self

    def predict(self, pitches: Pitches, since: date = date.min) -> pl.DataFrame:
        """Grade each pitch from `since` on, in the order given. Earlier ones feed his averages.

        `pitches` has Savant's columns, and may lack all but the pitcher, his hand, the date, the
        pitch type, and either speed and movement or location, count and the batter's side. The
        result has what `describe` gives, and each model's prediction and grade. The whiff grades
        are blank unless this is a `WhiffModel`. A run grade of 100 is the average of the nearest
        season that the model knows. `novelty` is how far the pitch is from those that it learnt
        on, and `stuff_doubt` the points by which that, or an assumed fastball, may put it out.
        """
        rows, neutral = side_by_side(
            lambda: self.describe(pitches, since),
            lambda: self._neutral(inputs.with_every_column(pitches), since),
        )
        fitted = self.parameters_
        grades = scales.plus_grades(fitted.scales, fitted.seasons)
        assumed = pl.when("has_shape").then(pl.col("speed_gap").is_null())
        missed = pl.col("pitch_group").replace_strict(
            fitted.without_fastball, default=0.0, return_dtype=pl.Float64
        )
        far = FAR_DOUBT * (1 - novelty.kept_share(pl.col("novelty")))
        doubt = (far**2 + pl.when(assumed).then(missed**2).otherwise(0)).sqrt()
        outputs = self._outputs(self._predict_block, rows, neutral)
        return rows.hstack(outputs).with_columns(
            **grades, fastball_assumed=assumed, stuff_doubt=doubt
        )

    def with_scales(self, table: Pitches) -> Self:
        """Return a copy that also knows what is average in the season of a `grade_scales` table."""
        model, seasons = copy(self), Parameters.from_table(table).seasons
        model.parameters_ = replace(self.parameters_, seasons=self.parameters_.seasons | seasons)
        return model

    def describe(self, pitches: Pitches, since: date = date.min) -> pl.DataFrame:
        """Give each pitch's inputs and results, whether it is `graded`, and any `reason`."""
        return self._limit_to_fitted(self._measured(inputs.with_every_column(pitches), since))

    def ungraded(self, pitches: Pitches, since: date = date.min) -> pl.DataFrame:
        """Give the pitches that get no grade, each with its shape, results and `reason`."""
        rows = inputs.own_inputs(inputs.with_every_column(pitches), since)
        found = results(self.parameters_.count_values)
        shapes = rows.select(*LABELS, *inputs.SHAPE, "spin_rate", **found)
        return self._limit_to_fitted(shapes.collect()).filter(graded=False)

    @classmethod
    def training_rows(cls, pitches: Pitches) -> pl.DataFrame:
        """Return the imputed inputs and targets that `fit` would train the trees on."""
        scratch = cls()
        rows, usable = scratch._calibration_inputs(pitches)
        return imputation.impute(scratch.parameters_.imputer, rows.filter(usable))

    def to_table(self) -> pl.DataFrame:
        """Return the fitted parameters as JSON, with a row for each part. No pitch is in it."""
        parts = self.parameters_.parts()
        parts |= {"stuff": self.predictors_.stuff, "known": self.predictors_.known}
        for number, fold in zip(FOLDS, self.predictors_.folds, strict=True):
            parts |= {f"{part}/{number}": vars(fold)[part] for part in FOLD_PARTS}
        written = [(part, json.dumps(value), None) for part, value in parts.items()]
        return pl.DataFrame(written, TABLE, orient="row").sort("part")

    @classmethod
    def from_table(cls, table: Pitches) -> Self:
        """Rebuild the model that `to_table` wrote."""
        model, rows = cls(), table.lazy().collect()
        texts = dict(rows["part", "parameters"].rows())
        if "known" not in texts:
            raise InputError(
                "This grade model was saved by an earlier release, whose math was different. Fit "
                "or save it again."
            )
        folds = [
            predictors.Fold(**{part: json.loads(texts[f"{part}/{n}"]) for part in FOLD_PARTS})
            for n in FOLDS
        ]
        stuff, known = (json.loads(texts[part]) for part in ("stuff", "known"))
        model.predictors_ = predictors.Predictors(folds, stuff, known)
        model.parameters_ = Parameters.from_table(rows)
        return model

    def _calibration_inputs(self, pitches: Pitches) -> tuple[pl.DataFrame, pl.Series]:
        """Fit the count values, zones, parks and imputer.

        Return the inputs as measured, and a mask of the training rows.
        """
        whole = training.calibration_pitches(pitches)
        self.parameters_ = fitted = Parameters(
            count_values=fit_count_values(whole), zones=inputs.fit_zones(whole)
        )
        rows = self._measured(whole, date.min, **training.TARGETS)
        usable = training.trainable(rows)
        if not usable.any():
            return rows, usable
        train = rows.filter(usable)
        fitted.n_pitches = dict(train["pitch_group"].value_counts().sort("pitch_group").rows())
        fitted.dates = [str(train["game_date"].min()), str(train["game_date"].max())]
        with threadpool_limits(1, "blas"):
            fitted.parks, fitted.imputer = side_by_side(
                lambda: fit_parks(whole), lambda: imputation.fit_imputer(train)
            )
        fitted.year = int(fitted.dates[-1][:4])
        shape, place = train["has_shape"].all(), train["has_place"].all()
        lacked = {*inputs.STUFF, "same_side"} - set(fitted.imputer["features"])
        lacked |= set() if shape else {*inputs.STUFF, "left_handed", "usage"}
        lacked |= set() if place else {*inputs.LOCATION, *inputs.ZONE, "usage"}
        lacked |= {edge for edge, by_batter in fitted.zones.items() if not by_batter}
        fitted.features = [name for name in inputs.INPUTS if name not in lacked]
        return rows, usable

    def _measured(self, pitches: pl.LazyFrame, since: date, **more: pl.Expr) -> pl.DataFrame:
        """Give the inputs as they were measured, with each pitch's labels and results."""
        rows = inputs.model_inputs(pitches, self.parameters_.zones, None, since)
        more |= results(self.parameters_.count_values)
        return rows.select(*LABELS, *inputs.INPUTS, **more).collect(engine="in-memory")

    def _neutral(self, pitches: pl.LazyFrame, since: date) -> pl.DataFrame:
        """Give the inputs as a neutral park would have shown them."""
        rows = inputs.model_inputs(pitches, self.parameters_.zones, self.parameters_.parks, since)
        return rows.select(*NEUTRAL_LABELS, *inputs.INPUTS).collect(engine="in-memory")

    def _limit_to_fitted(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Narrow each pitch's grades to those that the model learnt, and say why."""
        fitted, shape, place = self.parameters_, pl.col("has_shape"), pl.col("has_place")
        # A pitch of no group gets command from whatever the model has learnt.
        known = pl.col("pitch_group").is_in(list(fitted.n_pitches))
        known = known.fill_null(bool(fitted.n_pitches))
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

    def _predict_block(self, rows: pl.DataFrame, neutral: pl.DataFrame) -> pl.DataFrame:
        chance = called_zone.under_another_rule(self.parameters_.year)
        called = rows.with_columns(strike_chance=chance)
        return predictors.predict(self.predictors_, called, called if neutral is rows else neutral)

    def _outputs(self, predict: Predict, rows: pl.DataFrame, neutral: pl.DataFrame) -> pl.DataFrame:
        """Impute, predict and correct in blocks. The outputs that `predict` lacks are blank."""
        imputer = self.parameters_.imputer

        def score(block: pl.DataFrame) -> pl.DataFrame:
            measured = rows[block["index"]]
            imputed = in_neutral_park = imputation.impute(imputer, measured)
            if neutral is not rows:
                in_neutral_park = imputation.impute(imputer, neutral[block["index"]])
            outputs = predict(imputed, in_neutral_park)
            corrections = self.parameters_.corrections
            return block.hstack(imputation.correct(imputer, corrections, measured, outputs))

        fold = pl.when("in_calibration").then(FOLD)
        places = rows.select("pitch_group", "graded", fold=fold).with_row_index()
        # In this order, most blocks need the models of only one fold and one group.
        blocks = places.filter("graded").sort("fold", "pitch_group", "index").iter_slices(BLOCK)
        with threadpool_limits(1, "blas"):
            scored = in_threads(score, blocks)
        blank = places.filter(~pl.col("graded")).with_columns(
            pl.lit(None, pl.Float64).alias(name) for name in terms.OUTPUTS
        )
        return pl.concat([blank, *scored], how="diagonal").sort("index").select(terms.OUTPUTS)

    def _calibrate(self, predict: Predict, rows: pl.DataFrame, usable: pl.Series) -> pl.DataFrame:
        """Add the corrections, importances and scales of `predict`, and return its grades."""
        fitted = self.parameters_

        def outputs(imputed: pl.DataFrame) -> pl.DataFrame:
            return predict(imputed, imputed)

        def study(group: str) -> tuple[dict[str, list[float]], dict[str, dict[str, float]]]:
            random = np.random.default_rng(self.seed)
            in_group = (usable & (rows["pitch_group"] == group)).arg_true().to_numpy()
            chosen = random.permutation(in_group)[:CORRECTION_SAMPLE]
            sample = imputation.impute(fitted.imputer, rows[chosen])
            return (
                imputation.fit_corrections(fitted.imputer, sample, outputs, random),
                predictors.importance(outputs, sample.head(IMPORTANCE_SAMPLE), self.feature_names),
            )

        groups = rows["pitch_group"].filter(usable).unique().sort().to_list()
        with threadpool_limits(1, "blas"):
            studied = in_threads(study, groups)
        for group, (corrections, importance) in zip(groups, studied, strict=True):
            fitted.corrections.setdefault(group, {}).update(corrections)
            fitted.importance.setdefault(group, {}).update(importance)
        who = rows.select("game_date", "pitcher_id", "pitch_type", "pitch_group")
        predicted = who.hstack(self._outputs(predict, rows, rows)).filter(rows["graded"])
        fitted.scales |= scales.fit_scales(predicted)
        return predicted.with_columns(**scales.plus_grades(fitted.scales, {}))

    def _miss_without_fastball(self, rows: pl.DataFrame) -> dict[str, float]:
        """Measure by group how far a pitch type's stuff moves once his fastball is hidden."""
        fitted = self.parameters_
        sample = rows.filter("has_shape", pl.col("speed_gap").is_not_null())
        sample = sample.gather_every(sample.height // CORRECTION_SAMPLE + 1)
        hidden = sample.with_columns(pl.lit(None, pl.Float32).alias(gap) for gap in inputs.GAPS)
        grade = scales.fixed_grades(fitted.scales)[terms.GRADES["stuff_runs"]]
        known, assumed = (
            self._outputs(self._predict_block, given, given).select(grade).to_series()
            for given in (sample, hidden)
        )
        misses = (
            sample.with_columns(miss=assumed - known)
            .with_columns(exact.mean("miss").over("pitcher_id", "pitch_type"))
            .group_by("pitch_group")
            .agg(exact.mean(pl.col("miss") ** 2).sqrt())
        )
        return dict(misses.sort("pitch_group").rows())
