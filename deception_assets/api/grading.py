"""Grade any Savant or Trackman file, with no season stored: what `deception grade` runs."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from deception_assets import catalog
from deception_assets.calibration.shipped import shipped_model
from deception_assets.catalog.grades import grade_models
from deception_assets.errors import InputError, StaleError
from deception_assets.grades import terms
from deception_assets.levels import check_season
from deception_assets.report import arsenal_tables, export
from deception_assets.report.about import SIMULATED
from deception_assets.season.models import load_model
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node

Targets = Path | str | Sequence[Path | str]
PAGE = ".html"


class Graded(NamedTuple):
    arsenals: pl.DataFrame  # a row for each pitcher and pitch type, and one for `ALL`
    pitches: pl.DataFrame  # a row for each of the files', with a `reason` for any blank grade
    about: str  # what was graded, and by which model
    notes: list[str]  # what was left out, and what to do about it


def grade(
    *files: Any, season: int | None = None, whiff_grades: bool = False, out: Targets = ()
) -> Graded:
    """Grade files, folders or frames on MLB's scale, and store nothing.

    The model is the shipped one, or the one that a built MLB `season` uses. Each of `out` gets
    every pitch if it ends in .csv or .parquet, and the card if it ends in .html.
    """
    from deception_assets.grades.any_pitches import grade_pitches
    from deception_assets.grades.models import GradeModel
    from deception_assets.sources.files_to_grade import read_pitches

    targets = checked_targets(out)
    for target in targets:
        if target.exists() and any(_same_file(target, file) for file in files):
            raise InputError(f"{target} is one of the files to grade. Give --out another name.")
    notes: list[str] = []
    given = read_pitches(files, notes.append)

    plan = catalog.plan(Store(), "mlb")
    if season is None:
        try:
            model = load_model(plan, grade_models.name, None)
        except StaleError as error:
            raise StaleError(f"{error} Give --season YEAR for a built season's model.") from None
        fitted = shipped.calibration if (shipped := shipped_model(grade_models.name)) else None
    else:
        check_season("mlb", season)
        model = load_model(plan, grade_models.name, season)
        fitted = plan.calibration(Node(grade_models, season))
    assert isinstance(model, GradeModel) and model.record and fitted
    label = f"{'simulated ' * model.record.simulated}{fitted.label}"

    simulated = bool(given["simulated"].any())
    pitches, arsenals = (
        rows.with_columns(calibration=pl.lit(label), **({"simulated": True} if simulated else {}))
        for rows in grade_pitches(model, given, whiff_grades)
    )
    if not whiff_grades:
        pitches, arsenals = map(without_whiff_grades, (pitches, arsenals))
    notes = [*[SIMULATED] * simulated, *notes, *_what_is_blank(pitches)]
    graded = Graded(arsenals, pitches, _about(given, label), notes)
    for target in targets:
        if target.suffix.lower() == PAGE:
            from deception_assets.report.lab_pages import write_grade_card

            write_grade_card(target, *graded, from_savant="Savant" in given["device"])
        else:
            export.write_table(pitches.lazy(), target, simulated)
    return graded


def checked_targets(out: Targets) -> list[Path]:
    """Refuse a file that can't be written before any work is done."""
    targets = [Path(path) for path in ([out] if isinstance(out, Path | str) else out)]
    for target in targets:
        if target.suffix.lower() not in (".csv", ".parquet", PAGE) or target.is_dir():
            raise InputError(
                f"The output must be a file that ends in .csv, .parquet or {PAGE}, "
                f"and {target} is not."
            )
    return targets


def without_whiff_grades(rows: pl.DataFrame) -> pl.DataFrame:
    """Drop the columns that stay blank when the whiff grades are not asked for."""
    models = "|".join(terms.WHIFF_MODELS)
    return rows.select(pl.exclude(f"^(p_({models})|({models})_(plus|percentile|20_80).*)$"))


def _same_file(target: Path, file: Any) -> bool:
    """Tell whether `target` is that file, or a table that grading that folder would read."""
    if not isinstance(file, Path | str) or not Path(file).exists():
        return False
    inside = target.suffix.lower() != PAGE and Path(file).resolve() in target.resolve().parents
    return inside or target.samefile(file)


def _about(given: pl.DataFrame, label: str) -> str:
    days = given["game_date"].drop_nulls().sort().cast(pl.String).to_list()
    parts = (
        f"{arsenal_tables.pitches(given.height)} from {' and '.join(sorted(set(given['device'])))}",
        " to ".join(dict.fromkeys([*days[:1], *days[-1:]])),
        f"calibrated on {label}",
    )
    return " · ".join(filter(None, parts))


def _what_is_blank(pitches: pl.DataFrame) -> Iterator[str]:
    """Give a sentence for each reason, with the lines to look at."""
    stuff, command = (pl.col(terms.GRADES[m]).is_not_null() for m in ("stuff_runs", "command"))
    got = (
        pl.when(stuff)
        .then(pl.lit("Stuff alone"))
        .when(command)
        .then(pl.lit("Command alone"))
        .otherwise(pl.lit("No grade"))
    )
    several = pitches["file"].n_unique() > 1
    blank = pitches.drop_nulls("reason").with_columns(got=got)
    for (file, grades, reason), rows in blank.group_by(
        "file", "got", "reason", maintain_order=True
    ):
        lines = ", ".join(map(str, rows["line"].head(3))) + " and more" * (rows.height > 3)
        where = f"line{'s' * (rows.height > 1)} {lines}{f' of {file}' * several}"
        untagged = reason == terms.OTHER_TYPE and rows["pitch_type"].has_nulls()
        advice = " Fill in the blank or unknown pitch types to grade them." * untagged
        yield f"{grades} for {arsenal_tables.pitches(rows.height)} ({where}): {reason}.{advice}"
