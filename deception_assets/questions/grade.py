"""Grade any file of pitches, with no season stored: what `deception grade` runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from deception_assets.calibration.lab import lab_parameters
from deception_assets.calibration.shipped import shipped_model
from deception_assets.catalog.grades import grade_models
from deception_assets.errors import InputError
from deception_assets.grades import terms
from deception_assets.questions.answer import Answer
from deception_assets.questions.files import Files, read_files, what_was_lacking
from deception_assets.questions.staff import Choice, own_team, staff_changes, staff_table
from deception_assets.report.document import Document, counted
from deception_assets.report.staff_page import Staff, staff_document

PEERS = ("college", "mlb")


@dataclass(frozen=True, kw_only=True)
class Graded(Answer):
    """The tables share `arm`, a number for each pitcher and hand."""

    staff: pl.DataFrame  # a row for each arm
    arsenals: pl.DataFrame  # a row for each arm and pitch type, and one for `ALL`
    sessions: pl.DataFrame  # the same for each date
    changes: pl.DataFrame  # those that stood after each arm's last session
    pitches: pl.DataFrame  # a row for each of the files', with a `reason` for any blank grade
    own_team: str | None  # the club that is shown, where the others are only its opponents

    def table(self) -> pl.DataFrame:
        return self.pitches

    def document(self) -> Document:
        staff = self.staff.filter(team=self.own_team) if self.own_team else self.staff
        tables = Staff(staff, self.arsenals, self.sessions, self.changes, self.pitches)
        return staff_document(tables, self.about, self.notes)


def grade(
    files: Sequence[Any],
    choice: Choice,
    season: int | None = None,
    whiff_grades: bool = False,
    retag: bool = False,
    peers: str | None = None,
) -> Graded:
    """Grade files, folders or frames with the shipped model, or with a built MLB season's."""
    from deception_assets.grades import any_pitches

    if peers is not None and (peers := peers.lower()) not in PEERS:
        raise InputError(f"--peers is {' or '.join(PEERS)}, not {peers!r}.")
    read = read_files(files, season, whiff_grades, retag)
    history = choice.of_pitchers(read.rows)
    rows = choice.of_pitches(history)
    model, about = read.model, read.about(rows)
    all_graded = any_pitches.grade_pitches(model, history)
    graded = all_graded.join(rows, on="row", how="semi", maintain_order="left")
    who, pitches = any_pitches.arms(rows), any_pitches.each_pitch(rows, graded)
    remarks = [*read.notes, *_what_is_blank(pitches), *what_was_lacking(rows, retag)]

    arsenals, sessions = (
        sum_up(model, graded, who) for sum_up in (any_pitches.arsenals, any_pitches.sessions)
    )
    if peers == "college" or (peers is None and not rows["in_mlb"].all()):
        arsenals = _among_college_pitchers(read, arsenals, remarks)
    if choice.pitch_type:  # one type is not his whole arsenal
        arsenals, sessions = (
            table.filter(pl.col("pitch_type") != terms.ALL).with_columns(usage=None)
            for table in (arsenals, sessions)
        )
    if team := None if choice.team or choice.pitcher else own_team(rows):
        remarks.append(f"{team} is in every game, so its staff is shown. --team picks another.")
    tables = {
        "staff": staff_table(arsenals, sessions),
        "arsenals": arsenals,
        "sessions": sessions,
        "changes": staff_changes(model, history, all_graded, who, choice),
        "pitches": pitches,
    }
    labelled = {
        name: about.label(table if whiff_grades else without_whiff_grades(table))
        for name, table in tables.items()
    }
    return Graded(about=about, remarks=remarks, own_team=team, **labelled)


def without_whiff_grades(rows: pl.DataFrame) -> pl.DataFrame:
    """Drop the columns that stay blank when the whiff grades are not asked for."""
    models = "|".join(terms.WHIFF_MODELS)
    return rows.select(pl.exclude(f"^(p_({models})|({models})_(plus|percentile|20_80).*)$"))


def _among_college_pitchers(read: Files, arsenals: pl.DataFrame, notes: list[str]) -> pl.DataFrame:
    from deception_assets.grades import college

    fitted, shipped = lab_parameters("college_grades"), shipped_model(grade_models.name)
    if (
        shipped
        and fitted["model"] == shipped.record.sha256
        and read.calibration.label == shipped.calibration.label
    ):
        return college.with_percentiles(fitted["quantiles"], arsenals)
    notes.append("There are no college percentiles, since those were fitted with another model.")
    return arsenals


def _what_is_blank(pitches: pl.DataFrame) -> Iterator[str]:
    """Give a sentence for each reason, with the first lines to look at."""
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
    for (grades, reason), rows in blank.group_by("got", "reason", maintain_order=True):
        lines = rows.filter(file=rows["file"][0])["line"].head(3)
        where = f"{'line' if len(lines) == 1 else 'lines'} {', '.join(map(str, lines))}"
        if several:
            where += f" of {rows['file'][0]}"
        if rows.height > len(lines):
            where += " and more"
        note = f"{grades} for {counted(rows.height)} ({where}): {reason}."
        if reason == terms.OTHER_TYPE and rows["pitch_type"].has_nulls():
            note += " Fill in the blank or unknown pitch types to grade them."
        yield note
