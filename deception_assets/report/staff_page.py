"""Lay out graded files: the staff's table, and then a sheet for each pitcher."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from deception_assets.grades import terms
from deception_assets.pitches.vocabulary import PITCH_NAMES
from deception_assets.report.about import About
from deception_assets.report.charts import pitch_charts, trend_charts
from deception_assets.report.document import Document, Grid, Section, counted

SHAPE = ("speed", "vertical_break", "arm_side_break")
STUFF, COLLEGE = "stuff_runs_plus", "stuff_runs_college_percentile"
OTHER_GRADES = ("command_plus", "run_value_plus", "stuff_plus", "location_plus", "pitching_plus")
SCALE = "100 is an average major-leaguer, and most of them are between 90 and 110."
GUIDE = (
    f"{SCALE} Go by Stuff runs+, which shows in a few pitches. Command+ and Overall+ take "
    "hundreds, and are left blank where they would be all noise. ± is an 80% interval."
)
MOST_PITCHERS = 40  # that are laid out; the frames and an exported table have everyone
MOST_IN_TERMINAL = 2  # pitchers whose arsenals are printed
FEWEST_RANKED = 10  # pitches
MOST_SESSIONS, MOST_FILES = 8, 3
LEAST_USAGE, LEAST_NAMED = 0.05, 0.15  # shares: of a pitch in the staff's table, and of a name


class Staff(NamedTuple):
    """The tables of `questions.grade.Graded`. Only the arms in `staff` are laid out."""

    staff: pl.DataFrame
    arsenals: pl.DataFrame
    sessions: pl.DataFrame
    changes: pl.DataFrame
    pitches: pl.DataFrame

    def of(self, arms: Sequence[int]) -> "Staff":
        return Staff(*(table.filter(pl.col("arm").is_in(arms)) for table in self))


def staff_document(tables: Staff, about: About, notes: Sequence[str]) -> Document:
    everyone = tables.staff
    shown = tables.of(everyone["arm"].head(MOST_PITCHERS).to_list())
    # A pitcher with a handful of pitches is not put at the head of his staff.
    order = (pl.col("club"), pl.col("n_thrown") < FEWEST_RANKED, -pl.col(STUFF), pl.col("arm"))
    clubs = shown.staff.with_columns(club=pl.col("team").rle_id())
    shown = shown._replace(staff=clubs.sort(order, nulls_last=True))
    sheets = [
        replace(_sheet(shown.of([arm]), about), in_terminal=everyone.height <= MOST_IN_TERMINAL)
        for arm in shown.staff["arm"]
    ]
    summary = list(_summary(shown, everyone.height)) if everyone.height > 1 else []
    title = sheets[0].title if len(sheets) == 1 else counted(everyone.height, "pitcher", "pitchers")
    if len(sheets) > 1 and everyone["team"].n_unique() == 1 and everyone["team"][0]:
        title = f"{everyone['team'][0]}: {title}"
    files = tables.pitches["file"].unique(maintain_order=True)
    lead = ", ".join(Path(name).name for name in files.head(MOST_FILES))
    if len(files) > MOST_FILES:
        lead += f" and {len(files) - MOST_FILES:,} more"
    return Document("Pitch grades", title, about, notes, [*summary, *sheets], lead, GUIDE)


def _grades(rows: pl.DataFrame) -> tuple[str, ...]:
    """The grades come first, so that a phone shows them beside the name."""
    return STUFF, COLLEGE if COLLEGE in rows else "stuff_runs_percentile", *OTHER_GRADES


def _summary(tables: Staff, count: int) -> Iterator[Section]:
    used = tables.arsenals.filter(pl.col("pitch_type") != terms.ALL, pl.col("usage") >= LEAST_USAGE)
    graded = pl.format("{} {}", "pitch_type", pl.col(STUFF).round().cast(pl.Int64))
    by_pitch = used.group_by("arm").agg(pitch_grades=graded.str.join(", ").replace("", None))
    rows = tables.staff.join(by_pitch, on="arm", how="left", maintain_order="left")
    columns = ["pitcher_name", *_grades(rows), "p_throws", "n_thrown"]
    if rows["team"].n_unique() > 1:
        columns.append("team")
    if (rows["n_sessions"] > 1).any():
        columns.append("n_sessions")
    one_type = (rows["pitch_type"] != terms.ALL).all()
    columns += SHAPE if one_type else ("fastball_speed", "pitch_grades")
    lines = []
    if count > rows.height:
        lines.append(
            f"These are {rows.height} of {count:,} pitchers, from the busiest clubs. Choose with "
            "--team, --pitcher or --min-pitches."
        )
    detail = f"each one's {PITCH_NAMES[rows['pitch_type'][0]]}" if one_type else ""
    yield Section("The staff", detail, Grid.of(rows.drop("pitch_type"), columns), lines)
    if tables.changes.height:
        table = Grid.of(
            tables.changes.drop("pitch_type"), ("pitcher_name", "change", "last_outing")
        )
        yield Section("What has changed", "as of each one's last session", table)


def _sheet(his: Staff, about: About) -> Section:
    whole = his.staff.row(0, named=True)
    dates = " to ".join(dict.fromkeys(str(whole[end]) for end in ("first_outing", "last_outing")))
    details = (f"{whole['p_throws']}HP", whole["team"], counted(whole["n_thrown"]), dates)
    pitches = his.pitches.drop_nulls("shape_type")
    retagged = (pitches["tagged_type"] != pitches["pitch_type"]).any()
    other, names = ("as_tagged", "tagged_type") if retagged else ("by_shape", "shape_type")
    arsenal = his.arsenals
    if pitches["tagged_type"].count():
        words = [
            _in_words(pitches.filter(pitch_type=code)[names]) for code in arsenal["pitch_type"]
        ]
        arsenal = arsenal.with_columns(pl.Series(other, words, pl.String))
    columns = (
        "pitch_type", *_grades(arsenal), "n_thrown", "usage", *SHAPE, "spin_rate", "whiff_rate",
        other,
    )  # fmt: skip
    return Section(
        whole["pitcher_name"],
        " · ".join(filter(None, details)),
        Grid.of(arsenal, columns),
        [*_doubted_tags(pitches), *_stuff_notes(his.arsenals)],
        partial(pitch_charts, his.pitches),
        sheet_label=" · ".join(["Deception · Pitch grades", about.method, *about.warnings]),
        parts=list(_over_time(his, whole)),
    )


def _in_words(codes: pl.Series) -> str | None:
    """Name the types that make up a pitch, as in "Slider 60%, curveball 40%"."""
    counts = codes.drop_nulls().value_counts(name="share", normalize=True)
    usual = counts.filter(pl.col("share") >= LEAST_NAMED).sort(-pl.col("share"), codes.name).rows()
    words = [
        PITCH_NAMES.get(code, code) + (f" {share:.0%}" if len(usual) > 1 else "")
        for code, share in usual
    ]
    return ", ".join(words).capitalize() or None


def _doubted_tags(pitches: pl.DataFrame) -> Iterator[str]:
    """Say which tags the shapes contradict, and put single pitches in one sentence."""
    doubted = (
        pitches.with_columns(tagged=pl.len().over("tagged_type"))
        .filter("contradicted")
        .group_by("tagged_type", "shape_type", "tagged")
        .agg(pl.col(SHAPE).mean(), n=pl.len())
        .sort(-pl.col("n").cast(pl.Int64), "tagged_type", "shape_type")
    )
    is_several = pl.col("n") > 2
    for row in doubted.filter(is_several).iter_rows(named=True):
        tag, ours = (PITCH_NAMES[row[name]] for name in ("tagged_type", "shape_type"))
        shape = ""
        if row["speed"] is not None:
            shape = (
                f": {row['speed']:.0f} mph, with {row['vertical_break']:z.0f} inches of rise and "
                f"{row['arm_side_break']:z.0f} of run"
            )
        yield f"{row['n']} of his {row['tagged']} tagged {tag}s look like {ours}s{shape}."
    if strays := int(doubted.filter(~is_several)["n"].sum()):
        yield f"{counted(strays, 'stray pitch', 'stray pitches')} may have the wrong tag."


def _stuff_notes(arsenal: pl.DataFrame) -> Iterator[str]:
    """Give each note on a pitch's stuff once, with the pitches that it is about."""
    noted = arsenal.filter(pl.col("pitch_type") != terms.ALL).drop_nulls("stuff_note")
    for (note,), rows in noted.group_by("stuff_note", maintain_order=True):
        names = ", ".join(PITCH_NAMES.get(code, code) for code in rows["pitch_type"])
        yield f"{names.capitalize()}: {note}."


def _over_time(his: Staff, whole: dict[str, Any]) -> Iterator[Section]:
    if whole["n_sessions"] < 2:
        return
    if his.changes.height:
        lines = [f"{change[0].upper()}{change[1:]}." for change in his.changes["change"]]
        yield Section("What has changed", lines=lines)
    is_fastball = pl.col("pitch_type").is_in(terms.GROUPS["fastball"])
    days = his.sessions.with_columns(
        fastball_speed=pl.col("speed").filter(is_fastball).first().over("game_date")
    ).filter(pitch_type=whole["pitch_type"])
    title = "His sessions" if days.height <= MOST_SESSIONS else f"His last {MOST_SESSIONS} sessions"
    columns = (
        "game_date",
        STUFF,
        *OTHER_GRADES,
        "n_thrown",
        "fastball_speed",
        *SHAPE,
        "whiff_rate",
    )
    table = Grid.of(days.tail(MOST_SESSIONS).drop("pitch_type"), columns)
    yield Section(title, table=table, charts=partial(trend_charts, his.sessions))
