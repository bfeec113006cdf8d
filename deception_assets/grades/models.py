"""Fit the models on calibration pitches, and grade pitches with them.

Pitchers are split in two, and each half gets its own models. A pitch from the calibration dates is
scored by the other half's; any other pitch by the mean of both.
"""

import json
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from typing import TypeVar

import polars as pl

from deception_assets.grades import terms, trees
from deception_assets.grades.inputs import BOTH, STUFF, model_inputs
from deception_assets.grades.run_values import runs_saved
from deception_assets.pitches import exact
from deception_assets.pitches.schema import PITCH_KEY, PITCH_ORDER
from deception_assets.pitches.vocabulary import REGULAR

T = TypeVar("T")
U = TypeVar("U")

FOLDS = (0, 1)
FOLD = pl.col("pitcher_id") % len(FOLDS)
FEWEST_PITCHES = 8000  # more than the busiest day has
FEWEST_PITCHERS = 10
FEWEST_WHIFFS = 20  # in each half of a group
SPREAD = 15

MODELS = pl.Schema(
    {
        "pitch_group": pl.String,
        "model": pl.String,
        "fold": pl.Int8,
        "n_pitches": pl.Int32,
        "first_date": pl.Date,
        "last_date": pl.Date,
        "mean": pl.Float64,
        "sd": pl.Float64,
        "usual": pl.String,
        "booster": pl.Binary,
    }
)


def training_rows(pitches: pl.LazyFrame) -> dict[str, pl.DataFrame]:
    """The pitches to learn from, for each group that has enough of them."""
    whole = pitches.filter(pl.col("game_type") == REGULAR, ~pl.col("incomplete"))
    rows = model_inputs(whole).filter(pl.col("reason").is_null())
    if rows.height < FEWEST_PITCHES or rows["pitcher_id"].n_unique() < FEWEST_PITCHERS:
        return {}
    runs = runs_saved(whole).select(*PITCH_KEY, "runs_saved")
    rows = rows.join(runs, on=PITCH_KEY, how="left", maintain_order="left")
    groups = {group: rows.filter(pitch_group=group) for group in terms.GROUPS}
    return {
        group: part
        for group, part in groups.items()
        if all(part.filter(fold == FOLD, "whiff").height >= FEWEST_WHIFFS for fold in FOLDS)
    }


def fit_models(pitches: pl.LazyFrame, overrides: trees.Params, seed: int) -> pl.DataFrame:
    """A row for each group, model and fold; none for a group with too little data."""
    fitted = [_fit_group(rows, overrides, seed) for rows in training_rows(pitches).values()]
    return pl.concat([MODELS.to_frame(), *fitted])


def _fit_group(rows: pl.DataFrame, overrides: trees.Params, seed: int) -> pl.DataFrame:
    usual = usual_values(rows)
    rows = fill_gaps(rows, usual)

    def fit_fold(fold: int) -> tuple[trees.Stack, pl.DataFrame]:
        stack = trees.fit_stack(rows.filter(fold != FOLD), overrides, seed)
        return stack, trees.scores(stack, rows.filter(fold == FOLD))

    stacks, scores = zip(*side_by_side(fit_fold, FOLDS), strict=True)
    held_out = pl.concat(scores).select(**_predictions())
    records = [
        {
            "pitch_group": rows["pitch_group"][0],
            "model": model,
            "fold": fold,
            "n_pitches": rows.height - scores[fold].height,
            "first_date": rows["game_date"].min(),
            "last_date": rows["game_date"].max(),
            "mean": held_out[name].to_numpy().mean(),
            "sd": held_out[name].to_numpy().std(),
            "usual": json.dumps(usual),
            "booster": trees.save(stacks[fold][model]),
        }
        for model, name in terms.PREDICTIONS.items()
        for fold in FOLDS
    ]
    return pl.DataFrame(records, MODELS)


def usual_values(rows: pl.DataFrame) -> dict[str, dict[str, float | None]]:
    """Each input's median for each pitch type, and for the whole group."""
    medians = pl.col(*STUFF, *BOTH).median()
    by_type = rows.group_by("pitch_type").agg(medians).sort("pitch_type")
    usual = by_type.rows_by_key("pitch_type", named=True, unique=True)
    return usual | {terms.ALL: rows.select(medians).row(0, named=True)}


def fill_gaps(rows: pl.DataFrame, usual: dict[str, dict[str, float | None]]) -> pl.DataFrame:
    """What wasn't measured counts as usual. Trees would learn which parks and years lack it."""

    def typical(name: str) -> pl.Expr:
        by_type = {code: values[name] for code, values in usual.items()}
        return pl.col("pitch_type").replace_strict(
            by_type, default=by_type[terms.ALL], return_dtype=pl.Float32
        )

    gappy = [name for name in usual[terms.ALL] if rows[name].has_nulls()]
    return rows.with_columns(pl.col(name).fill_null(typical(name)) for name in gappy)


def side_by_side(work: Callable[[T], U], items: Iterable[T]) -> list[U]:
    """Each model runs on one thread, so that its sums don't depend on the machine's cores."""
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        return list(pool.map(work, items))


def _predictions() -> dict[str, pl.Expr]:
    scores = {model: pl.col(model).cast(pl.Float64) for model in terms.PREDICTIONS}
    return {
        name: 1 / (1 + (-scores[model]).exp()) if model in terms.WHIFF_MODELS else scores[model]
        for model, name in terms.PREDICTIONS.items()
    }


def gradable(pitches: pl.LazyFrame, models: pl.DataFrame, since: date = date.min) -> pl.DataFrame:
    """The models' inputs, with a `reason` on each pitch that gets no grade."""
    unfitted = ~pl.col("pitch_group").is_in(models["pitch_group"].to_list())
    no_model = pl.when(unfitted).then(pl.lit(terms.NO_MODEL))
    return model_inputs(pitches, since).with_columns(pl.col("reason").fill_null(no_model))


def grade(rows: pl.DataFrame, models: pl.DataFrame) -> pl.DataFrame:
    """Those of `gradable`'s rows that have no `reason`, with their predictions and grades."""
    rows = rows.filter(pl.col("reason").is_null())
    added = [*terms.PREDICTIONS.values(), *terms.GRADES.values()]
    empty = rows.clear().with_columns(pl.lit(None, pl.Float64).alias(name) for name in added)
    graded = [
        _grade_group(part, models.filter(pitch_group=group))
        for (group,), part in rows.partition_by("pitch_group", as_dict=True).items()
    ]
    return pl.concat([empty, *graded], how="diagonal").sort(PITCH_ORDER)


def _grade_group(rows: pl.DataFrame, models: pl.DataFrame) -> pl.DataFrame:
    fit = models.row(0, named=True)
    filled = fill_gaps(rows, json.loads(fit["usual"])).with_row_index()
    inside = pl.col("game_date").is_between(fit["first_date"], fit["last_date"])

    def score_fold(fold: int) -> pl.DataFrame:
        saved = models.filter(fold=fold).select("model", "booster")
        stack = {model: trees.load(booster) for model, booster in saved.iter_rows()}
        allowed = filled.filter(~inside | (fold == FOLD))
        return trees.scores(stack, allowed).with_columns(allowed["index"])

    scores = pl.concat(side_by_side(score_fold, FOLDS))
    mean = scores.group_by("index").agg(exact.mean(m) for m in terms.PREDICTIONS).sort("index")
    scales = models.filter(fold=FOLDS[0]).select("model", "mean", "sd")
    return rows.hstack(mean.select(**_predictions())).with_columns(
        (100 + SPREAD * (pl.col(terms.PREDICTIONS[model]) - mu) / (sd or 1)).alias(
            terms.GRADES[model]
        )
        for model, mu, sd in scales.iter_rows()
    )
