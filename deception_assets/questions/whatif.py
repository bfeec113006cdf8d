"""Regrade a pitcher with one pitch changed or added: what `deception whatif` runs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import polars as pl

from deception_assets.errors import InputError
from deception_assets.grades import terms
from deception_assets.pitches.vocabulary import PITCH_NAMES
from deception_assets.questions.answer import Answer
from deception_assets.questions.grade import without_whiff_grades
from deception_assets.questions.staff import pitch_code
from deception_assets.questions.subject import STUFF, Subject
from deception_assets.report.charts import stuff_map
from deception_assets.report.document import Chart, Document, Grid, Section
from deception_assets.report.staff_page import GUIDE, LEAST_USAGE, OTHER_GRADES, SHAPE


class Option(NamedTuple):
    measure: str
    words: str  # for its value
    widest: float  # change
    limits: tuple[float, float]  # for a new pitch


OPTIONS = {
    "speed": Option("speed", "{} mph", 15, (55, 110)),
    "rise": Option("vertical_break", "{} in of rise", 30, (-35, 35)),
    "run": Option("arm_side_break", "{} in of run", 30, (-35, 35)),
    "extension": Option("extension", "{} ft of extension", 2.5, (3, 9)),
    "spin": Option("spin_rate", "{} rpm", 1000, (300, 4000)),
}
MOST_USAGE = 0.8  # of a new pitch
NEED_LOCATIONS = pl.col("^(run_value|command|location|pitching)_(plus.*|percentile|20_80)$")
NOTICED = 0.5  # points; a smaller move is none, though the table shows a tenth of it
BORDERLINE = 0.5  # of `novelty`; a pitch so near to unusual was not made so by the change
LIKE = 8  # real pitches listed
LIKE_SHOWN = (
    "pitcher_name", STUFF, "p_throws", "pitch_type", *SHAPE, "arm_angle", "whiff_rate", "distance",
)  # fmt: skip


class Change(NamedTuple):
    """A change that makes sense, whoever the pitcher is."""

    pitch_type: str
    is_new: bool
    values: dict[str, float]  # by measure: a new pitch's own, or else how far each moves
    usage: float | None


@dataclass(frozen=True, kw_only=True)
class WhatIf(Answer):
    """`like` and `map` are worked out only when they are read."""

    pitcher_name: str
    pitch_type: str
    change: str  # in words
    answer: str  # in one sentence
    arsenal: pl.DataFrame  # each column after the change, and as it was in `..._before`
    unusual: bool  # no major-leaguer throws this shape beside his others, so grades are guesses
    subject: Subject = field(repr=False)
    pitches: pl.DataFrame = field(repr=False)  # his, after the change

    @cached_property
    def like(self) -> pl.DataFrame:
        """Other pitchers' pitches of the same kind, nearest first."""
        from deception_assets.grades.whatif import shapes_and_slot

        shape = shapes_and_slot(self.pitches).filter(pitch_type=self.pitch_type)
        return self.subject.peers.graded(self.subject.like(shape.row(0, named=True), LIKE))

    @cached_property
    def map(self) -> pl.DataFrame:
        """The pitch's Stuff runs+ at each movement that a real one of its type might have."""
        from deception_assets.grades import whatif as design

        likely = self.subject.likely_shape(self.pitch_type)
        return design.stuff_map(self.subject.model, self.pitches, self._pitch, likely)

    @property
    def _pitch(self) -> dict[str, Any]:
        return self.arsenal.filter(pitch_type=self.pitch_type).row(0, named=True)

    def table(self) -> pl.DataFrame:
        return self.arsenal

    def summary(self) -> Document:
        """Lay out the answer and his arsenal alone, which takes no more grading."""
        is_new = self._pitch["speed_before"] is None
        grades = (STUFF, "stuff_plus") if is_new else (STUFF, *OTHER_GRADES)
        rows = self._without_strays()
        if is_new:  # an interval tells of a sample, and he has thrown none of these
            rows = rows.drop(terms.INTERVALS)
        table = Grid.of(rows, ("pitch_type", *grades, "usage", *SHAPE))
        section = Section(self.change, "with how far each figure moved", table)
        return Document(
            "What if", self.pitcher_name, self.about, self.notes, [section], self.answer, GUIDE
        )

    def document(self) -> Document:
        summary, name = self.summary(), PITCH_NAMES[self.pitch_type]
        detail = f"at {self._pitch['speed']:.1f} mph, with his delivery"
        sections = [
            *summary.sections,
            Section(f"Stuff runs+ of his {name} at other movements", detail, charts=self._charts),
        ]
        if self.like.height:
            detail = "by speed, movement, spin and arm slot, with left-handers mirrored"
            table = Grid.of(self.like, LIKE_SHOWN)
            sections.append(Section("The real pitches most like it", detail, table))
        return replace(summary, sections=sections)

    def _charts(self) -> list[Chart]:
        return [stuff_map(self.map, self._without_strays(), self.pitch_type, self.like)]

    def _without_strays(self) -> pl.DataFrame:
        from deception_assets.grades.additions import IS_STRAY

        is_type = pl.col("pitch_type") != terms.ALL
        counted = self.arsenal.with_columns(n=pl.when(is_type).then("n_thrown"))
        return counted.filter(~(is_type & IS_STRAY) | (pl.col("pitch_type") == self.pitch_type))


def check_change(
    pitch: str | None, add: str | None, measures: Mapping[str, float | None], usage: float | None
) -> Change | None:
    """Check what is asked, or return None if nothing is. `measures` is keyed as `OPTIONS` is."""
    name = pitch or add
    if not name and usage is None and all(value is None for value in measures.values()):
        return None
    if not name or (pitch and add):
        raise InputError(
            "Give either --pitch, to change one of his pitches, or --add for a new one."
        )
    if usage is not None and not (add and 0 < usage <= MOST_USAGE):
        raise InputError(f"--usage goes with --add, and is a share up to {MOST_USAGE}, as in 0.15.")
    return Change(pitch_code(name), bool(add), _checked(bool(add), measures), usage)


def whatif(subject: Subject, change: Change, quick: bool = False) -> WhatIf:
    """Regrade a loaded pitcher with one change. With `quick`, a moved pitch gets stuff alone."""
    from deception_assets.grades import additions
    from deception_assets.grades import whatif as design

    code, asked, usage, before = change.pitch_type, change.values, None, subject.arsenal
    _check_arsenal(subject, change)
    if change.is_new:
        asked, usage = _new_shape(subject, change), change.usage or additions.USAGE
        after = design.added(subject.pitches, code, asked, usage)
        before = before.filter(pl.col("pitch_type") != code)
        # A mean of his old pitches alone would pass for the whole arsenal's.
        located = pl.when(pl.col("pitch_type") != terms.ALL).then(NEED_LOCATIONS)
        now = subject.grade(after).with_columns(located)
    else:
        after = design.changed(subject.pitches, code, asked)
        now = subject.grade_quickly(code, asked) if quick else subject.grade(after)
    arsenal = _side_by_side(now, before, subject.whiff_grades)
    pitch, whole = (arsenal.filter(pitch_type=c).row(0, named=True) for c in (code, terms.ALL))
    if pitch[STUFF] is None:
        raise InputError(f"The model can't grade that {PITCH_NAMES[code]}. Try a smaller change.")
    guessed = _guessed(arsenal, before, code)
    marked = [*guessed, terms.ALL] if guessed else []
    arsenal = arsenal.with_columns(unusual=pl.col("pitch_type").is_in(marked))
    return WhatIf(
        about=subject.about,
        remarks=[*_remarks(arsenal, change, guessed), *subject.notes],
        pitcher_name=subject.name,
        pitch_type=code,
        change=_in_words(code, asked, usage),
        answer=_in_a_sentence(pitch, whole, bool(guessed)),
        arsenal=subject.about.label(arsenal.with_columns(pitcher_name=pl.lit(subject.name))),
        unusual=bool(guessed),
        subject=subject,
        pitches=after,
    )


def _checked(new: bool, given: Mapping[str, float | None]) -> dict[str, float]:
    """Name each value by its measure. A change given as a speed, or the reverse, is refused."""
    for name, value in given.items():
        widest = OPTIONS[name].widest
        least, most = OPTIONS[name].limits if new else (-widest, widest)
        if value is not None and not least <= value <= most:
            meaning = "With --add it is the pitch's own" if new else "With --pitch it is a change"
            raise InputError(f"--{name} can't be {value:g}. {meaning}, from {least} to {most}.")
    return {OPTIONS[name].measure: value for name, value in given.items() if value is not None}


def _check_arsenal(subject: Subject, change: Change) -> None:
    from deception_assets.grades.additions import IS_STRAY

    code, name, throws = change.pitch_type, subject.name, subject.shapes["pitch_type"]
    if change.is_new and code in subject.shapes.filter(~IS_STRAY)["pitch_type"]:
        raise InputError(f"{name} already throws a {PITCH_NAMES[code]}. Use --pitch {code}.")
    if not change.is_new and code not in throws:
        raise InputError(
            f"{name} has no graded {PITCH_NAMES[code]}, only {', '.join(throws)}. "
            f"Use --add {code} to give him one."
        )
    his = subject.shapes.filter(pitch_type=code)
    for flag, option in OPTIONS.items():
        if (
            not change.is_new
            and change.values.get(option.measure)
            and not his[option.measure].count()
        ):
            raise InputError(f"{name}'s {PITCH_NAMES[code]} has no measured {flag} to change.")


def _new_shape(subject: Subject, change: Change) -> dict[str, Any]:
    """Fill in what the user left out with the shape that he would likely get."""
    from deception_assets.grades import inputs, new_pitches
    from deception_assets.grades.whatif import usual_shape

    code = change.pitch_type
    if code not in new_pitches.NEAREST:
        mean, _ = subject.likely_shape(code)
        return dict(zip(inputs.SHAPE, mean.tolist(), strict=True)) | change.values
    shape = usual_shape(subject.peers.shapes, subject.shapes, code) | change.values
    if any(shape[measure] is None for measure in inputs.SHAPE):
        raise InputError(
            f"No {PITCH_NAMES[code]} is at hand to copy, so give its --speed, --rise and --run."
        )
    return shape


def _side_by_side(now: pl.DataFrame, old: pl.DataFrame, whiff_grades: bool) -> pl.DataFrame:
    from deception_assets.grades.any_pitches import USUAL_FIRST

    compared = ("usage", *SHAPE, "spin_rate", *terms.GRADES.values())
    before = old.select("pitch_type", pl.col(compared).name.suffix("_before"))
    both = now.drop("whiff_rate", "called_strike_rate").join(before, on="pitch_type", how="left")
    return (both if whiff_grades else without_whiff_grades(both)).sort(USUAL_FIRST)


def _in_words(code: str, asked: Mapping[str, Any], usage: float | None) -> str:
    sign, digits = ("", 1) if usage else ("+", 2)
    values = [
        option.words.format(f"{round(value, 0 if name == 'spin' else digits):{sign}zg}")
        for name, option in OPTIONS.items()
        if (value := asked.get(option.measure)) is not None
    ]
    if usage:
        return f"A new {PITCH_NAMES[code]}, thrown {usage:.0%} of the time: {', '.join(values)}"
    return f"His {PITCH_NAMES[code]}: {', '.join(values) or 'as it is'}"


def _guessed(arsenal: pl.DataFrame, before: pl.DataFrame, pitch_type: str) -> list[str]:
    """List the pitch if it is unusual, and any other that the change has made so."""
    used = before.filter(pl.col("usage") >= LEAST_USAGE)
    usual = used.filter(pl.col("novelty") < terms.UNUSUAL - BORDERLINE)["pitch_type"].to_list()
    found = arsenal.filter("unusual", pl.col("pitch_type").is_in([pitch_type, *usual]))
    return [code for code in found["pitch_type"] if code != terms.ALL]


def _in_a_sentence(pitch: dict[str, Any], whole: dict[str, Any], is_guess: bool) -> str:
    name = PITCH_NAMES[pitch["pitch_type"]]
    guess = "At a guess, his" if is_guess else "His"
    if pitch[f"{STUFF}_before"] is None:
        start = f"{guess} new {name} would grade {pitch[STUFF]:.0f} in Stuff runs+"
    else:
        start = f"{guess} {name}'s Stuff runs+ would {_movement(pitch)}"
    return f"{start}, and his whole arsenal's would {_movement(whole)}."


def _movement(row: dict[str, Any]) -> str:
    before, now = row[f"{STUFF}_before"], row[STUFF]
    if abs(now - before) < NOTICED or round(now) == round(before):
        return f"stay at about {before:.0f}"
    return f"{'rise' if now > before else 'fall'} from {before:.0f} to {now:.0f}"


def _remarks(arsenal: pl.DataFrame, change: Change, guessed: list[str]) -> Iterator[str]:
    if change.pitch_type in guessed:
        yield (
            f"Nobody throws this shape as a {PITCH_NAMES[change.pitch_type]} in MLB, from a like "
            "slot and beside a like fastball. The grades marked ? are guesses."
        )
    elif guessed:
        names = " or ".join(PITCH_NAMES[code] for code in guessed)
        yield f"Nobody throws his {names} beside such a fastball. The grades marked ? are guesses."
    if change.is_new:
        yield "A new pitch has no locations, so it and the whole arsenal get stuff alone."
    others = arsenal.filter(~pl.col("pitch_type").is_in([change.pitch_type, terms.ALL]))
    if ((others[STUFF] - others[f"{STUFF}_before"]).abs() >= NOTICED / 10).any():
        yield "His other pitches move too, since each is graded by its gap from his fastball."
