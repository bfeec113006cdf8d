"""The questions about pitchers. Each function checks its `out`, asks, and saves the answer."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from deception_assets.errors import InputError
from deception_assets.questions import advance as advance_question
from deception_assets.questions import grade as grade_question
from deception_assets.questions import matchup as matchup_question
from deception_assets.questions import pitcher as pitcher_question
from deception_assets.questions import predict as predict_question
from deception_assets.questions import today as today_question
from deception_assets.questions import whatif as whatif_question
from deception_assets.questions.board import BoardRows, board
from deception_assets.questions.new_pitches import NewPitches, new_pitches
from deception_assets.questions.selection import MOST_ROWS, Filters
from deception_assets.questions.staff import Choice
from deception_assets.questions.subject import Subject, stored_subject, subject_in_files
from deception_assets.report.export import PAGES, Targets, check_folder, check_targets
from deception_assets.season.dates import Day, Span, as_date

if TYPE_CHECKING:
    from deception_assets.sources.one_pitcher import Namesake


def show(
    table: str,
    season: int | None = None,
    level: str = "mlb",
    *,
    date: Day | None = None,
    first: Day | None = None,
    last: Day | None = None,
    role: str | None = None,
    hand: str | None = None,
    team: str | None = None,
    pitch_type: str | None = None,
    kind: str | None = None,
    name: str | None = None,
    min_pitches: int | None = None,
    min_ip: float | None = None,
    sort: str | None = None,
    ascending: bool | None = None,
    top: int | None = None,
    columns: str | Sequence[str] = (),
    teams: int | None = None,
    budget: float | None = None,
    out: Targets = None,
) -> BoardRows:
    """Return a board's first `.rows`, best first. `out` gets every row that isn't ruled out."""
    check_targets(out)
    names = columns.replace(",", " ").split() if isinstance(columns, str) else columns
    filters = Filters(
        as_date(date), role, hand, team, pitch_type, kind, name, min_pitches, min_ip, sort,
        ascending, top, tuple(dict.fromkeys(names)), teams, budget,
    )  # fmt: skip
    return board(table, season, level, Span(as_date(first), as_date(last)), filters).save(out)


def load(
    table: str,
    season: int | None = None,
    level: str = "mlb",
    first: Day | None = None,
    last: Day | None = None,
) -> pl.DataFrame:
    """Return all of a stored table, as `show` writes it. A stale one raises `StaleError`."""
    return show(table, season, level, first=first, last=last).as_frame()


def changes(day: Day | None = None, season: int | None = None, level: str = "mlb") -> pl.DataFrame:
    """Return what had changed lately as `day` ended, or else the latest date, strongest first."""
    found = show("changes", season, level, date=day, top=MOST_ROWS)
    return found.as_frame(found.rows)


def pitcher(
    name: str | int,
    season: int,
    out: Path | str | None = None,
    level: str = "mlb",
    choose: Callable[[Sequence["Namesake"]], int] = pitcher_question.refuse_namesakes,
) -> pitcher_question.Pitcher:
    """Score one pitcher's season, and add his card to `out`.

    Unless the data folder has all of it, he is downloaded and scored with the shipped models, and
    nothing is stored. `choose` picks an id when several pitchers have the name.
    """
    if out is None:
        return pitcher_question.pitcher(name, season, level, choose)
    check_folder(Path(out))
    found = pitcher_question.pitcher(name, season, level, choose)
    card = found.place_in(Path(out))
    return replace(found.save(card), card=card)


def grade(
    *files: Any,
    season: int | None = None,
    whiff_grades: bool = False,
    team: str | None = None,
    pitcher: str | int | None = None,
    first: Day | None = None,
    last: Day | None = None,
    pitch_type: str | None = None,
    min_pitches: int | None = None,
    retag: bool = False,
    peers: str | None = None,
    out: Targets = None,
) -> grade_question.Graded:
    """Grade files, folders or frames on MLB's scale, and store nothing.

    The model is the shipped one, or the one that a built MLB `season` uses. `retag` replaces the
    tags that a pitch's shape contradicts, and `peers` is "college" or "mlb". Each of `out` gets
    every chosen pitch if it ends in .csv or .parquet, and the staff's page if it ends in .html.
    """
    _check_not_read(out, files)
    choice = Choice(team, pitcher, Span(as_date(first), as_date(last)), pitch_type, min_pitches)
    return grade_question.grade(files, choice, season, whiff_grades, retag, peers).save(out)


def _check_not_read(out: Targets, files: Sequence[Any]) -> None:
    for target in check_targets(out):
        if target.exists() and any(_would_be_read(target, file) for file in files):
            raise InputError(f"{target} is one of the files to grade. Give --out another name.")


def _would_be_read(target: Path, file: Any) -> bool:
    """Tell whether `target` is that file, or a table inside that folder."""
    if not isinstance(file, Path | str) or not Path(file).exists():
        return False
    inside = target.suffix.lower() not in PAGES and Path(file).resolve() in target.resolve().parents
    return inside or target.samefile(file)


def whatif(
    pitcher: str | int | Subject,
    pitch: str | None = None,
    *,
    add: str | None = None,
    speed: float | None = None,
    rise: float | None = None,
    run: float | None = None,
    extension: float | None = None,
    spin: float | None = None,
    usage: float | None = None,
    quick: bool = False,
    file: Any = None,
    retag: bool = False,
    season: int | None = None,
    level: str = "mlb",
    whiff_grades: bool = False,
    out: Targets = None,
) -> whatif_question.WhatIf | NewPitches:
    """Regrade a pitcher with `pitch` changed by these amounts, or with the new pitch `add`.

    With no change, rank the pitches that he could add. He is loaded as `subject` loads him, unless
    `pitcher` is already what that returns. `quick` regrades a changed pitch for stuff alone, on a
    sample, which is fast enough to follow a pointer.
    """
    _check_not_read(out, _as_files(file))
    measures = {"speed": speed, "rise": rise, "run": run, "extension": extension, "spin": spin}
    change = whatif_question.check_change(pitch, add, measures, usage)
    if not isinstance(pitcher, Subject):
        pitcher = subject(
            pitcher, file=file, retag=retag, season=season, level=level, whiff_grades=whiff_grades
        )
    return (
        whatif_question.whatif(pitcher, change, quick) if change else new_pitches(pitcher)
    ).save(out)


def subject(
    pitcher: str | int,
    *,
    file: Any = None,
    retag: bool = False,
    season: int | None = None,
    level: str = "mlb",
    whiff_grades: bool = False,
) -> Subject:
    """Load a pitcher for many calls of `whatif`, from a built season or from `file`.

    `file` is a path or a frame, or a list of them, and is read as `grade` reads it.
    """
    files = _as_files(file)
    if files and level != "mlb":
        raise InputError("--file is graded on MLB's scale, so it takes no --level.")
    if files:
        return subject_in_files(pitcher, files, season, whiff_grades, retag)
    if retag:
        raise InputError("--retag goes with --file.")
    return stored_subject(pitcher, season, level, whiff_grades)


def _as_files(file: Any) -> Sequence[Any]:
    if file is None:
        return ()
    return file if isinstance(file, list | tuple) else [file]


def advance(
    pitcher: str | int,
    lineup: str | Sequence[str | int] | None = None,
    season: int | None = None,
    level: str = "mlb",
    before: Day | None = None,
    out: Targets = None,
) -> advance_question.AdvanceReport:
    """Scout a pitcher for a game on the date `before`, or else for his next one.

    `lineup` has batters' names or ids, or is a club's code, or "both" for the two sides. Without
    it, the lineup is the one that he is to face, or both sides if no start of his is listed.
    """
    check_targets(out)
    return advance_question.advance(pitcher, lineup, season, level, before).save(out)


def today(
    date: Day | None = None, days: int = 1, level: str = "mlb", out: Targets = None
) -> today_question.Slate:
    """Forecast the probable starters of `days` dates, from `date` or else today in New York."""
    check_targets(out)
    return today_question.today(date, days, level).save(out)


def matchup(
    *pitchers: str | int,
    batters: str | Sequence[str | int] | None = None,
    team: str | None = None,
    park: str | None = None,
    faced: int = 1,
    season: int | None = None,
    level: str = "mlb",
    before: Day | None = None,
    out: Targets = None,
) -> matchup_question.Matchups:
    """Rank these pitchers, and the relievers of `team`, against some batters or a club's nine.

    `park` is the home club's code, and `faced` the batters that he has already faced in the game.
    """
    check_targets(out)
    asked = (pitchers, batters, team, park, faced, season, level, before)
    return matchup_question.matchup(*asked).save(out)


def predict(
    pitcher: str | int,
    season: int | None = None,
    level: str = "mlb",
    before: Day | None = None,
    batter: str | int | None = None,
    **situation: Any,
) -> pl.DataFrame:
    """Return the chance of each next pitch, in a situation such as `count="1-2", stand="L"`."""
    return predict_question.predict(pitcher, season, level, before, batter, **situation).as_frame()
