"""Grade any Savant or Trackman file, with no season stored: what `deception grade` runs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from deception_assets import catalog
from deception_assets.calibration.shipped import shipped_model
from deception_assets.catalog.grades import grade_models, whiff_models
from deception_assets.errors import StaleError
from deception_assets.grades import terms
from deception_assets.questions.answer import Answer
from deception_assets.report.about import About
from deception_assets.report.charts import pitch_charts
from deception_assets.report.document import Document, Grid, Section, counted
from deception_assets.season.models import load_model
from deception_assets.season.reader import Season
from deception_assets.store.declare import Artifact, Calibration
from deception_assets.store.folder import Store

ARM = ("pitcher_name", "pitcher_id", "p_throws")
SHAPE = ("speed", "vertical_break", "arm_side_break")
GRADES = (
    "stuff_runs_plus", "command_plus", "run_value_plus", "stuff_plus", "location_plus",
    "pitching_plus",
)  # fmt: skip
SHOWN = (
    "pitch_type", "n_thrown", "usage", *SHAPE, "spin_rate", *GRADES, "stuff_runs_percentile",
    "whiff_rate",
)  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class Graded(Answer):
    arsenals: pl.DataFrame  # a row for each pitcher and pitch type, and one for `ALL`
    pitches: pl.DataFrame  # a row for each of the files', with a `reason` for any blank grade

    def table(self) -> pl.DataFrame:
        return self.pitches

    def document(self) -> Document:
        pitches = self.pitches.partition_by(ARM, as_dict=True)
        sections = []
        for arm, arsenal in self.arsenals.group_by(ARM, maintain_order=True):
            whole = arsenal.row(-1, named=True)
            details = (f"{whole['p_throws']}HP", whole["team"], counted(whole["n_thrown"]))
            sections.append(
                Section(
                    whole["pitcher_name"],
                    " · ".join(filter(None, details)),
                    Grid.of(arsenal, SHOWN),
                    charts=pitch_charts(pitches.get(arm, self.pitches.clear())),
                )
            )
        title = sections[0].title if len(sections) == 1 else f"{len(sections)} pitchers"
        files = self.pitches["file"].unique(maintain_order=True).head(5)
        lead = ", ".join(Path(name).name for name in files)
        return Document("Pitch grades", title, self.about, self.notes, sections, lead)


def grade(*files: Any, season: int | None = None, whiff_grades: bool = False) -> Graded:
    """Grade files, folders or frames with the shipped model, or with a built MLB season's."""
    from deception_assets.grades.any_pitches import grade_pitches
    from deception_assets.sources.files_to_grade import read_pitches

    remarks: list[str] = []
    given = read_pitches(files, remarks.append)
    model, calibration = _model(whiff_models if whiff_grades else grade_models, season)
    if model.record.simulated:
        calibration = replace(calibration, label=f"simulated {calibration.label}")
    days, devices = given["game_date"].drop_nulls().sort(), sorted(set(given["device"]))
    about = About(
        "mlb",
        calibration.season,
        (days[0], days[-1]) if len(days) else None,
        model="",
        calibration=calibration,
        simulated=bool(given["simulated"].any()),
        subject=f"{counted(given.height)} from {' and '.join(devices)}",
        from_statcast="Savant" in devices,
    )
    pitches, arsenals = (
        about.label(rows if whiff_grades else without_whiff_grades(rows))
        for rows in grade_pitches(model, given)
    )
    remarks += _what_is_blank(pitches)
    return Graded(about=about, remarks=remarks, arsenals=arsenals, pitches=pitches)


def _model(fit: Artifact, season: int | None) -> tuple[Any, Calibration]:
    if season is not None:
        built = Season.open(fit, season)
        model, calibration = built.model(fit), built.calibration(fit)
        assert calibration
        return model, calibration
    try:
        model = load_model(catalog.plan(Store(), "mlb"), fit.name, None)
    except StaleError as error:
        raise StaleError(f"{error} Give --season YEAR for a built season's model.") from None
    shipped = shipped_model(fit.name)
    assert shipped
    return model, shipped.calibration


def without_whiff_grades(rows: pl.DataFrame) -> pl.DataFrame:
    """Drop the columns that stay blank when the whiff grades are not asked for."""
    models = "|".join(terms.WHIFF_MODELS)
    return rows.select(pl.exclude(f"^(p_({models})|({models})_(plus|percentile|20_80).*)$"))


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
        lines = ", ".join(map(str, rows["line"].head(3)))
        where = f"line {lines}" if rows.height == 1 else f"lines {lines}"
        if rows.height > 3:
            where += " and more"
        if several:
            where += f" of {file}"
        note = f"{grades} for {counted(rows.height)} ({where}): {reason}."
        if reason == terms.OTHER_TYPE and rows["pitch_type"].has_nulls():
            note += " Fill in the blank or unknown pitch types to grade them."
        yield note
