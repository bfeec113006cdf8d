"""Regrade a stored pitcher with one pitch changed or added: what `deception whatif` runs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import polars as pl

from deception_assets.catalog import grades as tables
from deception_assets.catalog.pitches import roster, season_pitches
from deception_assets.errors import InputError
from deception_assets.grades import rollups, terms
from deception_assets.pitches.names import find_player
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.spellings import as_codes
from deception_assets.pitches.vocabulary import PITCH_NAMES, REGULAR
from deception_assets.questions.answer import Answer
from deception_assets.questions.grade import without_whiff_grades
from deception_assets.report.charts import stuff_map
from deception_assets.report.document import Document, Grid, Section
from deception_assets.report.staff_page import OTHER_GRADES, SHAPE, STUFF
from deception_assets.season.players import check_name
from deception_assets.season.reader import Season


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
USAGE, MOST_USAGE = 0.15, 0.8  # of a new pitch
NEED_LOCATIONS = pl.col("^(run_value|command|location|pitching)_(plus|percentile|20_80)$")
LIKE = 8  # real pitches listed
LIKE_SHOWN = (
    "pitcher_name", "p_throws", "pitch_type", *SHAPE, "arm_angle", "stuff_runs_plus", "whiff_rate",
    "distance",
)  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class WhatIf(Answer):
    pitcher_name: str
    pitch_type: str
    change: str  # in words
    arsenal: pl.DataFrame  # each column after the change, and as it was in `..._before`
    like: pl.DataFrame  # other pitchers' pitches, nearest first
    map: pl.DataFrame  # the pitch's Stuff runs+ at each movement that somebody throws
    unusual: bool  # nobody throws this shape, so its grades are a guess

    def table(self) -> pl.DataFrame:
        return self.arsenal

    def document(self) -> Document:
        speed = self.arsenal.filter(pitch_type=self.pitch_type)["speed"].item()
        sections = [
            Section(
                "His arsenal",
                "after the change, and by how much each figure moved",
                Grid.of(self.arsenal, ("pitch_type", "usage", *SHAPE, STUFF, *OTHER_GRADES)),
            ),
            Section(
                f"Stuff runs+ of his {PITCH_NAMES[self.pitch_type]} at any movement",
                f"at {speed:.1f} mph, with his delivery",
                charts=[stuff_map(self.map, self.arsenal, self.pitch_type, self.like)],
            ),
        ]
        if self.like.height:
            detail = "by speed, movement, spin and arm slot, with left-handers mirrored"
            table = Grid.of(self.like, LIKE_SHOWN)
            sections.append(Section("The real pitches most like it", detail, table))
        return Document("What if", self.pitcher_name, self.about, self.notes, sections, self.change)


def whatif(
    pitcher: str | int,
    pitch: str | None,
    add: str | None,
    measures: Mapping[str, float | None],
    usage: float | None,
    season: int | None,
    level: str,
    whiff_grades: bool,
) -> WhatIf:
    """Regrade his regular season with `pitch` changed, or with the new pitch `add`.

    `measures` has a value or None for each of `OPTIONS`.
    """
    from deception_assets.grades import inputs, likeness
    from deception_assets.grades import whatif as design
    from deception_assets.grades.any_pitches import summarise

    code, asked = _pitch_code(pitch, add, usage), _checked(bool(add), measures)
    # The stored arsenals have whiff grades, and so go stale with settings that this doesn't need.
    fit = tables.whiff_models if whiff_grades else tables.grade_models
    built = Season.open(tables.ungraded_pitches, season, level)
    thrown = inputs.competitive_pitches(built.read(season_pitches)).filter(game_type=REGULAR)
    everyone = built.read(roster).select("pitcher_id", "pitcher_name")
    names = everyone.join(thrown, left_on="pitcher_id", right_on="pitcher", how="semi").collect()
    him = find_player(names, check_name(pitcher), f"pitcher of {built.year}'s regular season")
    name, number = him["pitcher_name"], him["pitcher_id"]
    model, about = built.model(fit), built.about(fit)

    def arsenals(pitchers: list[int]) -> pl.DataFrame:
        rows = thrown.filter(pl.col("pitcher").is_in(pitchers)).collect()
        return summarise(model, model.predict(rows))

    pitches, before = thrown.filter(pitcher=number).collect(), arsenals([number])
    graded = thrown.join(built.read(tables.ungraded_pitches), on=PITCH_ORDER, how="anti")
    real = likeness.shapes(graded.filter(~pl.col("incomplete"))).join(
        names, on="pitcher_id", maintain_order="left"
    )
    with_stuff = before.drop_nulls("stuff_runs_plus")
    his = real.join(with_stuff, on=rollups.ARSENAL, how="semi", maintain_order="left")
    league = real.filter(pl.col("n") >= likeness.FEWEST_PITCHES)
    _check_arsenal(name, his, code, bool(add), built.year)

    if add:
        asked, usage = design.usual_shape(league, his, code) | asked, usage or USAGE
        if any(asked[measure] is None for measure in inputs.SHAPE):
            raise InputError(
                f"No {PITCH_NAMES[code]} is stored, so give its --speed, --rise and --run."
            )
        after = design.added(pitches, code, asked, usage)
        remarks = ["A new pitch has no locations, so it and the whole arsenal get stuff alone."]
    else:
        after = design.changed(pitches, code, asked)
        remarks = list(_other_fastball(code, design.main_fastball(pitches)))
    now = summarise(model, model.predict(after))
    if add:  # a mean of his old pitches alone would pass for the whole arsenal's
        now = now.with_columns(pl.when(pl.col("pitch_type") != terms.ALL).then(NEED_LOCATIONS))
    arsenal = _side_by_side(now, before, whiff_grades)

    mine = after.lazy().filter(~pl.col("incomplete"), pitch_type=code)
    shape = likeness.shapes(mine).sort("n").row(-1, named=True)
    if unusual := bool(likeness.is_unusual(league, shape)):
        remarks.insert(0, _nobody_throws(about.league, league.height))
    grade = arsenal.filter(pitch_type=code)["stuff_runs_plus"].item()
    if grade is None:
        raise InputError(f"The model can't grade that {PITCH_NAMES[code]}. Try a smaller change.")
    like = likeness.nearest(league.filter(pl.col("pitcher_id") != number), shape, LIKE)
    theirs = arsenals(like["pitcher_id"].to_list()).select(
        *rollups.ARSENAL, "stuff_runs_plus", "whiff_rate"
    )
    flagged = (pl.col("pitch_type") == code) & unusual
    return WhatIf(
        about=about,
        remarks=remarks,
        pitcher_name=name,
        pitch_type=code,
        change=_in_words(code, asked, usage),
        arsenal=about.label(arsenal.with_columns(pitcher_name=pl.lit(name), unusual=flagged)),
        like=like.join(theirs, on=rollups.ARSENAL, how="left", maintain_order="left"),
        map=design.stuff_map(model, after, shape, grade, league),
        unusual=unusual,
    )


def _pitch_code(pitch: str | None, add: str | None, usage: float | None) -> str:
    if bool(pitch) == bool(add):
        raise InputError(
            "Give either --pitch, to change one of his pitches, or --add for a new one."
        )
    if usage is not None and not (add and 0 < usage <= MOST_USAGE):
        raise InputError(f"--usage goes with --add, and is a share up to {MOST_USAGE}, as in 0.15.")
    code = as_codes(pl.Series("pitch_type", [pitch or add])).item()
    code = "FF" if (pitch or add or "").lower() == "fastball" else code
    graded = [code for codes in terms.GROUPS.values() for code in codes]
    if code not in graded:
        raise InputError(f"{pitch or add!r} is not a graded pitch. Those are {', '.join(graded)}.")
    return code


def _checked(new: bool, given: Mapping[str, float | None]) -> dict[str, float]:
    """Name each value by its measure. A change given as a speed, or the reverse, is refused."""
    for name, value in given.items():
        widest = OPTIONS[name].widest
        least, most = OPTIONS[name].limits if new else (-widest, widest)
        if value is not None and not least <= value <= most:
            meaning = "With --add it is the pitch's own" if new else "With --pitch it is a change"
            raise InputError(f"--{name} can't be {value:g}. {meaning}, from {least} to {most}.")
    return {OPTIONS[name].measure: value for name, value in given.items() if value is not None}


def _check_arsenal(name: str, his: pl.DataFrame, code: str, new: bool, season: int) -> None:
    throws = his.sort("n", descending=True)["pitch_type"].unique(maintain_order=True).to_list()
    if not throws:
        raise InputError(
            f"{name} has no pitch graded for stuff in {season}. `deception show arsenals` says why."
        )
    if new and code in throws:
        raise InputError(f"{name} already throws a {PITCH_NAMES[code]}. Use --pitch {code}.")
    if not new and code not in throws:
        raise InputError(
            f"{name} has no graded {PITCH_NAMES[code]} in {season}, only {', '.join(throws)}. "
            f"Use --add {code} to give him one."
        )


def _side_by_side(now: pl.DataFrame, old: pl.DataFrame, whiff_grades: bool) -> pl.DataFrame:
    compared = ("usage", *rollups.SHAPE, *terms.GRADES.values())
    before = old.select("pitch_type", pl.col(compared).name.suffix("_before"))
    both = (
        now.drop("whiff_rate", "called_strike_rate")
        .join(before, on="pitch_type", how="left")
        .sort(pl.col("pitch_type") == terms.ALL, -pl.col("usage"), "pitch_type")
    )
    return both if whiff_grades else without_whiff_grades(both)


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


def _other_fastball(code: str, main: tuple[str, ...]) -> Iterator[str]:
    if code in terms.GROUPS["fastball"] and code not in main:
        name = PITCH_NAMES[main[0]]
        yield f"His other pitches are measured against his main fastball, which is the {name}."


def _nobody_throws(league_name: str, count: int) -> str:
    return (
        f"Nobody throws this shape: none of the {count:,} pitch types stored for {league_name} is "
        "near it from a like arm slot. The grades marked ? are guesses."
    )
