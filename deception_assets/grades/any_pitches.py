"""Grade pitches that belong to no stored season, and sum them up as arsenals."""

from copy import copy
from dataclasses import replace

import polars as pl

from deception_assets.grades import inputs, rollups, scales, terms
from deception_assets.grades.models import GradeModel
from deception_assets.pitches.vocabulary import AUTOMATIC, REGULAR

NO_PITCHER = "no pitcher, throwing hand or date"
REPEAT = "a repeat of an earlier row"
NOT_THROWN = "an automatic ball or strike"
TOO_SLOW = f"he averages under {inputs.SLOWEST_PITCHER} mph"

WHO = ("pitcher_name", "pitcher_id", "p_throws")
MEASURES = (*rollups.SHAPE, "extension", "release_height")
PITCH_COLUMNS = (
    "file", "line", "game_date", *WHO, "team", "game_pk", "at_bat_number", "pitch_number",
    "pitch_type", "stand", "balls", "strikes",
)  # fmt: skip
GRADES = tuple(terms.GRADES.values())


def grade_pitches(model: GradeModel, pitches: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return a row for each of `pitches`, in order, and one for each pitcher, hand and type.

    `pitches` is as `sources.files_to_grade` reads them. A `WhiffModel` gives the whiff grades too.
    """
    rows = _with_arms(pitches).with_row_index("row").with_columns(set_aside=_set_aside())
    usable = rows.filter(pl.col("set_aside").is_null())
    # The folds keep MLB's own pitches from models that saw them, and no other pitch needs that.
    all_folds = copy(model)
    all_folds.parameters_ = replace(model.parameters_, dates=[])
    # A pitcher's averages start afresh with each season.
    parts = usable.group_by("in_mlb", pl.col("game_date").dt.year(), maintain_order=True)
    graded = pl.concat(
        (model if in_mlb else all_folds).predict(part).with_columns(*part["row", "arm", "device"])
        for (in_mlb, _), part in (list(parts) or [((True, None), usable)])
    )
    slow = (pl.col("reason") == terms.POSITION_PLAYER) & (pl.col("device") == "Trackman")
    graded = graded.with_columns(reason=pl.when(slow).then(pl.lit(TOO_SLOW)).otherwise("reason"))
    found = (*MEASURES, "plate_x", "plate_z", "whiff", *GRADES, *terms.OUTPUTS, "reason")
    each = (
        rows.select("row", "set_aside", *PITCH_COLUMNS)
        .join(graded.select("row", *found), on="row", how="left", maintain_order="left")
        .with_columns(reason=pl.coalesce("set_aside", "reason"))
        .drop("row", "set_aside")
    )
    return each, _arsenals(model, graded, usable)


def _with_arms(pitches: pl.DataFrame) -> pl.DataFrame:
    """Number the arms, and give the model an id for each pitcher, whether or not he has one.

    Trackman's ids can be blank, or rounded into one by a spreadsheet, so there the name counts too.
    """
    number, name = pl.col("pitcher"), pl.col("pitcher_name")
    label = pl.when(pl.col("device") == "Trackman").then(name.str.to_lowercase())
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
        NOT_THROWN: pl.col("description").is_in(AUTOMATIC),
    }
    return pl.coalesce(pl.when(fits).then(pl.lit(why)) for why, fits in first_that_fits.items())


def _arsenals(model: GradeModel, graded: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """Sum up every game type alike, with the busiest arm first and his usual pitch first."""
    arms = rows.group_by("arm").agg(
        pl.col(WHO).first(), pl.col("team").drop_nulls().last(), total=pl.len()
    )
    summed = summarise(model, graded.with_columns(pitcher_id="arm")).rename({"pitcher_id": "arm"})
    return (
        arms.join(summed, on="arm")
        .sort(
            -pl.col("total").cast(pl.Int64),
            "pitcher_name",
            "arm",
            pl.col("pitch_type") == terms.ALL,
            -pl.col("usage"),
            "pitch_type",
        )
        .drop("arm", "total")
    )


def summarise(model: GradeModel, graded: pl.DataFrame) -> pl.DataFrame:
    """Sum up `model.predict`'s rows as `arsenals` does, without the results that need a game."""
    rows = graded.lazy().with_columns(game_type=pl.lit(REGULAR))
    table = rollups.arsenals(rows.filter("graded"), rows.filter(~pl.col("graded")))
    kept = (*rollups.ARSENAL, "n_thrown", "n_pitches", "usage", *rollups.SHAPE, *GRADES)
    return scales.ranks(
        model.parameters_.league, table.select(*kept, "whiff_rate", "called_strike_rate")
    )
