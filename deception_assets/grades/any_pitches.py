"""Grade pitches that belong to no stored season, and sum them up as arsenals."""

from copy import copy
from dataclasses import replace

import polars as pl

from deception_assets.grades import inputs, pitch_types, rollups, sums, terms
from deception_assets.grades.models import GradeModel
from deception_assets.pitches.vocabulary import AUTOMATIC, REGULAR

NO_PITCHER = "no pitcher, throwing hand or date"
REPEAT = "a repeat of an earlier row"
WARM_UP = "a warm-up"
NOT_THROWN = "an automatic ball or strike"
TOO_SLOW = f"he averages under {inputs.SLOWEST_PITCHER} mph"

WHO = ("pitcher_name", "pitcher_id", "p_throws")
MEASURES = (*sums.SHAPE, "extension", "release_height")
PITCH_COLUMNS = (
    "file", "line", "game_date", "arm", *WHO, "team", "game_pk", "at_bat_number", "pitch_number",
    "pitch_type", "tagged_type", "shape_type", "contradicted", "stand", "balls", "strikes",
)  # fmt: skip
GRADES = tuple(terms.GRADES.values())
USUAL_FIRST = (pl.col("pitch_type") == terms.ALL, -pl.col("usage"), pl.col("pitch_type"))
_FROM_DEVICE, _YEAR = pl.col("device") != "Savant", pl.col("game_date").dt.year()


def prepare(pitches: pl.DataFrame, classifier: pitch_types.Classifier, retag: bool) -> pl.DataFrame:
    """Settle each row's `arm` and `pitch_type`, and say why any is `set_aside`.

    `pitches` is as `sources.files_to_grade` reads them. A device's untagged pitch gets its
    `shape_type`. With `retag` so does a `contradicted` one, and Savant's types are checked too.
    """
    rows = with_arms(pitches).with_row_index("row")
    rows = rows.with_columns(set_aside=_set_aside(), tagged_type="pitch_type")
    checked = pl.col("set_aside").is_null() & (_FROM_DEVICE | retag)
    # He may throw much harder a year on.
    typed = rows.filter(checked).with_columns(arm=pl.struct("arm", _YEAR).rank("dense"))
    typed = typed.with_columns(pitch_types.shape_types(classifier, typed)).select(
        "row", "shape_type", contradicted=pitch_types.contradicted(), filled=pitch_types.filled_in()
    )
    ours = pl.when(pl.col("contradicted") & retag).then("shape_type")
    return (
        rows.join(typed, on="row", how="left", maintain_order="left")
        .with_columns(
            pl.col("contradicted").fill_null(False),
            pitch_type=pl.coalesce(ours, "filled", "tagged_type"),
        )
        .drop("filled")
    )


def grade_pitches(model: GradeModel, rows: pl.DataFrame) -> pl.DataFrame:
    """Give `model.predict`'s row, with its `row` and `arm`, for each prepared one not set aside.

    A `WhiffModel` gives the whiff grades too.
    """
    usable = rows.filter(pl.col("set_aside").is_null())
    # A pitcher's averages start afresh with each season.
    parts = usable.group_by("in_mlb", _YEAR, maintain_order=True)
    graded = pl.concat(
        (model if in_mlb else with_all_folds(model))
        .predict(part)
        .with_columns(*part["row", "arm", "device"])
        for (in_mlb, _), part in (list(parts) or [((True, None), usable)])
    )
    slow = (pl.col("reason") == terms.POSITION_PLAYER) & _FROM_DEVICE
    return graded.with_columns(reason=pl.when(slow).then(pl.lit(TOO_SLOW)).otherwise("reason"))


def with_all_folds(model: GradeModel) -> GradeModel:
    """The folds keep MLB's own pitches from models that saw them, and no other pitch needs that."""
    whole = copy(model)
    whole.parameters_ = replace(model.parameters_, dates=[])
    return whole


def each_pitch(rows: pl.DataFrame, graded: pl.DataFrame) -> pl.DataFrame:
    """Give every prepared row, in order, with its grades or the `reason` that it lacks them."""
    found = (*MEASURES, "plate_x", "plate_z", "whiff", *GRADES, *terms.OUTPUTS, "reason")
    return (
        rows.select("row", "set_aside", *PITCH_COLUMNS)
        .join(graded.select("row", *found), on="row", how="left", maintain_order="left")
        .with_columns(reason=pl.coalesce("set_aside", "reason"))
        .drop("row", "set_aside")
    )


def with_arms(pitches: pl.DataFrame) -> pl.DataFrame:
    """Number the arms, and give the model an id for each pitcher, whether or not he has one.

    A device's ids can be blank, or rounded into one by a spreadsheet, so there the name counts too.
    """
    number, name = pl.col("pitcher"), pl.col("pitcher_name")
    label = pl.when(_FROM_DEVICE).then(name.str.to_lowercase())
    only_number = pl.when(number.min() == number.max()).then(number.max())
    only_label = pl.when(pl.col("label").min() == pl.col("label").max()).then(pl.max("label"))
    return (
        pitches.with_columns(label=label)
        .with_columns(
            number.fill_null(pl.when(label.is_not_null()).then(only_number.over("label"))),
            pl.col("label").fill_null(
                pl.when(number.is_not_null()).then(only_label.over("pitcher", "in_mlb"))
            ),
        )
        .with_columns(person=pl.struct("pitcher", "label", "in_mlb").rank("dense").cast(pl.Int64))
        .with_columns(
            pitcher_id=number,
            pitcher=pl.when(pl.col("in_mlb") & number.is_not_null())
            .then(number)
            .when(number.is_not_null() | name.is_not_null())
            .then(-pl.col("person")),
            pitcher_name=pl.coalesce(
                name.sort_by(
                    name.str.contains(r"^Pitcher \d+$"), nulls_last=True, maintain_order=True
                )
                .first()
                .over("person"),
                pl.format("Pitcher {}", number),
            ),
            arm=pl.struct("person", "p_throws").rank("dense").cast(pl.Int64),
        )
    )


def _set_aside() -> pl.Expr:
    """Say why a row is not shown to the model at all."""
    pitch_id = pl.col("pitch_id")
    # A filled-down or made-up id is not enough to call two pitches one.
    same = pl.struct("pitch_id", "release_speed", "plate_x")
    first_that_fits = {
        NO_PITCHER: pl.any_horizontal(pl.col("pitcher", "p_throws", "game_date").is_null()),
        REPEAT: pitch_id.is_not_null() & ~same.is_first_distinct(),
        WARM_UP: pl.col("warm_up"),
        NOT_THROWN: pl.col("description").is_in(AUTOMATIC),
    }
    return pl.coalesce(pl.when(fits).then(pl.lit(why)) for why, fits in first_that_fits.items())


def arms(rows: pl.DataFrame) -> pl.DataFrame:
    """Say who each arm is, with the busiest club first and its busiest arm first."""
    return (
        rows.filter(pl.col("set_aside").is_null())
        .group_by("arm")
        .agg(
            pl.col(WHO).first(),
            pl.col("team").sort_by("game_date", "row").drop_nulls().last(),
            total=pl.len().cast(pl.Int64),
        )
        .sort(-pl.sum("total").over("team"), "team", -pl.col("total"), "pitcher_name", "arm")
        .drop("total")
    )


def arsenals(model: GradeModel, graded: pl.DataFrame, who: pl.DataFrame) -> pl.DataFrame:
    """Sum up every game type alike, in the order of `arms`, with his usual pitch first."""
    summed = summarise(model, graded.with_columns(pitcher_id="arm")).rename({"pitcher_id": "arm"})
    return who.join(summed.sort(USUAL_FIRST), on="arm", maintain_order="left_right")


def sessions(model: GradeModel, graded: pl.DataFrame, who: pl.DataFrame) -> pl.DataFrame:
    """Sum up as `arsenals` does, for each date on which each arm pitched."""
    numbered = graded.with_columns(pitcher_id=pl.struct("arm", "game_date").rank("dense"))
    dates = numbered.select("pitcher_id", "arm", "game_date").unique()
    summed = dates.join(summarise(model, numbered), on="pitcher_id").drop("pitcher_id")
    return who.join(summed.sort("game_date", *USUAL_FIRST), on="arm", maintain_order="left_right")


def summarise(model: GradeModel, graded: pl.DataFrame) -> pl.DataFrame:
    """Sum up `model.predict`'s rows as `arsenals` does, without the results that need a game."""
    rows = graded.lazy().with_columns(game_type=pl.lit(REGULAR))
    both = rows.filter("graded"), rows.filter(~pl.col("graded"))
    ranks = (f"{name}_{rank}" for name in terms.GRADES for rank in ("percentile", "20_80"))
    return rollups.arsenals(*both, model.parameters_).select(
        *(*rollups.ARSENAL, "n_thrown", "n_pitches", "usage", *sums.SHAPE, *GRADES),
        *("whiff_rate", "called_strike_rate", *ranks, *terms.INTERVALS, *terms.SAMPLES),
        *(*terms.FIXED, "scale_season", "novelty", "unusual", "stuff_note"),
    )
