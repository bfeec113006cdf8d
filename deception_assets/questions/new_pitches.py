"""Rank the pitches that a pitcher could add: `deception whatif` with no change given."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from deception_assets.calibration.lab import lab_parameters
from deception_assets.grades import terms
from deception_assets.pitches.vocabulary import PITCH_NAMES
from deception_assets.questions.answer import Answer
from deception_assets.questions.subject import STUFF, Subject
from deception_assets.report.document import Document, Grid, Section
from deception_assets.report.staff_page import SCALE, SHAPE

HELPS, HELPS_ONE_SIDE = 3, 6  # points by which a new pitch must beat his arsenal
BATTERS = {"stuff_vs_left": "left-handed batters", "stuff_vs_right": "right-handed batters"}
MOST_LIKE = 2
SCHEMA = pl.Schema(
    {"pitch_type": pl.String()}
    | dict.fromkeys((STUFF, f"{STUFF}_low", f"{STUFF}_high", *BATTERS), pl.Float64())
    | dict.fromkeys((*SHAPE, "novelty"), pl.Float64())
    | {"thrown_by": pl.String()}
)


@dataclass(frozen=True, kw_only=True)
class NewPitches(Answer):
    pitcher_name: str
    answer: str  # in one sentence
    # Best first. Each `NAME_gain` is how far the grade is above that of his whole arsenal now.
    pitches: pl.DataFrame
    arsenal: pl.DataFrame  # as it is

    def table(self) -> pl.DataFrame:
        return self.pitches

    def document(self) -> Document:
        from deception_assets.grades.additions import IS_STRAY

        ends = (pl.col(f"{STUFF}_{end}").round().cast(pl.Int64) for end in ("low", "high"))
        rows = self.pitches.with_columns(
            *((pl.col(name) - pl.col(f"{name}_gain")).alias(f"{name}_before") for name in BATTERS),
            likely_range=pl.format("{} to {}", *ends),
        ).drop(f"{STUFF}_low", f"{STUFF}_high")
        columns = ("pitch_type", STUFF, "likely_range", *BATTERS, *SHAPE, "thrown_by")
        detail = "at the shape that he would likely get, and by side against his arsenal now"
        types = self.arsenal.filter(pl.col("pitch_type") != terms.ALL).with_columns(n="n_thrown")
        now = self.arsenal.join(types.filter(IS_STRAY), on="pitch_type", how="anti")
        sections = [
            Section("Pitches that he could add", detail, Grid.of(rows, columns)),
            Section("His arsenal now", table=Grid.of(now, ("pitch_type", STUFF, "usage", *SHAPE))),
        ]
        guide = f"{SCALE} This grades shapes, and not whether he can throw or command them."
        return Document(
            "What to add", self.pitcher_name, self.about, self.notes, sections, self.answer, guide
        )


def new_pitches(subject: Subject) -> NewPitches:
    """Grade each type that he lacks, at the shape that his slot and other pitches suggest."""
    from deception_assets.grades import additions
    from deception_assets.grades.any_pitches import USUAL_FIRST

    fitted, model, remarks = lab_parameters("new_pitches"), subject.model, list(subject.notes)
    found = []
    for code, twin in additions.candidates(fitted, subject.shapes).items():
        if twin:
            remarks.append(
                f"A {PITCH_NAMES[code]} is left out, since it would be much like his "
                f"{PITCH_NAMES[twin]}."
            )
            continue
        pitch = additions.new_pitch(model, fitted, subject.pitches, code)
        like = subject.like({name: pitch[name] for name in ("pitch_type", *SHAPE)}, MOST_LIKE)
        found.append(pitch | {"thrown_by": ", ".join(like["pitcher_name"]) or None})
    now = subject.mover.by_side()
    pitches = (
        pl.DataFrame(found, SCHEMA)
        .with_columns(
            *((pl.col(name) - now[name]).alias(f"{name}_gain") for name in (STUFF, *BATTERS)),
            unusual=pl.col("novelty") > terms.UNUSUAL,
            pitcher_name=pl.lit(subject.name),
        )
        .sort(STUFF, "pitch_type", descending=True)
    )
    if pitches["unusual"].any():
        remarks.append("No major-leaguer throws the shapes marked ?, so their grades are guesses.")
    if pitches.height and not pitches["thrown_by"].count() and subject.about.subject:
        remarks.append("Nobody in the files throws these. --season YEAR looks in a built MLB one.")
    return NewPitches(
        about=subject.about,
        remarks=remarks,
        pitcher_name=subject.name,
        answer=in_a_sentence(pitches, now),
        pitches=subject.about.label(pitches),
        arsenal=subject.about.label(subject.arsenal.sort(USUAL_FIRST)),
    )


def in_a_sentence(pitches: pl.DataFrame, now: dict[str, Any]) -> str:
    if pitches.is_empty():
        return "He already throws every usual kind of pitch, so there is nothing to add."
    best = pitches.row(0, named=True)
    name = PITCH_NAMES[best["pitch_type"]]
    graded = (
        f"about {best[STUFF]:.0f} ({best[f'{STUFF}_low']:.0f} to {best[f'{STUFF}_high']:.0f}), "
        f"against {now[STUFF]:.0f} for his arsenal now"
    )
    if best[f"{STUFF}_gain"] >= HELPS:
        return f"The best pitch that he could add is a {name}, which would grade {graded}."
    gain, side, code = max(
        (row[f"{side}_gain"], side, row["pitch_type"])
        for row in pitches.iter_rows(named=True)
        for side in BATTERS
    )
    if gain >= HELPS_ONE_SIDE:
        return (
            f"No new pitch is likely to beat his arsenal as a whole, but a {PITCH_NAMES[code]} "
            f"would against {BATTERS[side]}, by about {gain:.0f} points."
        )
    return f"No new pitch is likely to help: the best, a {name}, would grade {graded}."
