"""A board, or any stored table: what `deception show` prints and `api.load` returns."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import polars as pl
import polars.selectors as cs

from deception_assets import catalog
from deception_assets.forecast.values import METHOD
from deception_assets.grades import terms
from deception_assets.questions.answer import Answer
from deception_assets.questions.selection import Filters, Selection, check_day, find_board
from deception_assets.report.board import Board
from deception_assets.report.boards import CHANGES, DAILY, DRAFT
from deception_assets.report.document import Document, Grid, Section
from deception_assets.report.export import flat
from deception_assets.report.fields import FIELDS, INTERVALS, REASONS, Field
from deception_assets.report.noise import without_noise
from deception_assets.season.dates import WHOLE, Span, season_of
from deception_assets.season.reader import Season
from deception_assets.store.folder import Store

TOP = 25
NAMES_LISTED = 12


@dataclass(frozen=True, kw_only=True)
class BoardRows(Answer):
    board: Board
    rows: pl.DataFrame  # the first of them, with every column
    total: int  # how many rows the board has
    columns: list[str]  # those that are shown
    footnotes: list[str]
    whole: pl.LazyFrame  # with no default minimum, date or limit

    def table(self) -> pl.LazyFrame:
        return self.whole

    def section(self) -> Section:
        # On a board, a run grade's interval is drawn beside it.
        ends = [name for name in terms.INTERVALS if self.board.columns and name in self.rows]
        shown = self.rows.lazy().select(*dict.fromkeys([*self.columns, *ends]))
        values = flat(shown.with_columns(cs.binary().bin.size())).collect()
        fields = {name: self._field(name, values.schema[name]) for name in self.columns}
        return Section(table=Grid.of(values, fields), lines=self.footnotes)

    def document(self) -> Document:
        title, lead = self.board.title, self.board.about
        return Document(
            "Board", title, self.about, self.notes, [self.section()], lead, is_board=True
        )

    def _field(self, name: str, dtype: pl.DataType) -> Field:
        if self.board.columns and name in FIELDS:
            figure, _, end = name.rpartition("_")
            if _with_interval(self.columns) == [figure] and end in ("low", "high"):
                return replace(FIELDS[name], label=end.capitalize())  # a footnote says of what
            return FIELDS[name]
        return Field(name, digits=3 if dtype.is_float() else None)


def board(
    name: str,
    season: int | None = None,
    level: str = "mlb",
    span: Span = WHOLE,
    filters: Filters | None = None,
    store: Store | None = None,
) -> BoardRows:
    """Read a board or any asset, with the board's defaults wherever `filters` is silent."""
    asked = filters or Filters()
    table = catalog.find(find_board(name).asset)
    opened = Season.open(table, season_of(season, asked.day), level, span, store)
    selection = Selection(opened, name)
    selection.set_league(asked)
    whole, kind = selection.export(asked), selection.board
    for column in kind.names(wide=False):
        selection.add_detail(column, needed=False)
    filters = _with_defaults(selection, asked)
    rows, unscored = kind.rows(selection.matching(filters)), pl.DataFrame()
    if kind.columns:
        rows = without_noise(rows)
    if kind.scored_only:
        unscored = rows.filter(pl.col("status") != "evaluated").collect()
        rows = rows.filter(status="evaluated")
    rows = selection.ranked(rows, filters)
    total = rows.select(pl.len()).collect().item()
    about = opened.about(selection.table)
    shown = about.label(rows.head(filters.top or TOP)).collect()
    columns = list(filters.columns) or _columns(selection, filters)
    return BoardRows(
        about=replace(about, dates=(filters.day, filters.day)) if filters.day else about,
        remarks=[*kind.caveats(selection.rows), *selection.remarks],
        board=kind,
        rows=shown,
        total=total,
        columns=columns,
        footnotes=[
            _extent(shown.height, total, filters),
            *_interval_note(columns if kind.columns and total else []),
            *_grade_notes(shown, columns if kind.columns else []),
            *_reliability(shown),
            *(_draft_notes(shown, filters) if kind is DRAFT else _forecast_notes(shown)),
            *_unscored(unscored),
        ],
        whole=whole,
    )


def _with_defaults(selection: Selection, filters: Filters) -> Filters:
    """Add the board's own date and minimum. A search by name has neither."""
    kind, rows = selection.board, selection.board.rows(selection.rows)
    many_dates = not filters.day and (filters.name or selection.season.span != WHOLE)
    if kind is CHANGES and many_dates:  # a change is on every board until his next outing
        selection.rows = selection.rows.filter(game_date=pl.col("last_outing"))
    elif kind is CHANGES:
        filters = replace(filters, day=selection.last_game_date(filters.day))
    elif kind is DAILY:
        if filters.day:
            check_day(rows, filters.day)
        elif not many_dates:
            filters = replace(filters, day=rows.select(pl.max("game_date")).collect().item())
    if filters.name or filters.min_pitches is not None or filters.min_ip is not None:
        return filters
    minimum = kind.default_minimum(rows) or None
    if kind.size == "ip":
        return replace(filters, min_ip=minimum)
    return replace(filters, min_pitches=minimum)


def _columns(selection: Selection, filters: Filters) -> list[str]:
    kind = selection.board
    names = [n for n in kind.names_for(selection.rows, wide=False) if selection.has(n)]
    names = names or selection.stored
    if selection.season.span != WHOLE:
        names = kind.span_columns.split() or names
    if kind in (DAILY, CHANGES) and not filters.day:
        names = ["game_date", *names]
    if filters.sort and filters.sort not in names:
        names = [names[0], filters.sort, *names[1:]]
    return names


def _extent(shown: int, total: int, filters: Filters) -> str:
    floors = (("pitches", filters.min_pitches), ("innings", filters.min_ip))
    minimum = "".join(f" with {n:g}+ {unit}" for unit, n in floors if n)
    if not total:
        return f"No row{minimum} matches."
    more = " --top N prints more, and --out FILE writes them all." if shown < total else ""
    return f"{shown:,} of {total:,} rows{minimum}.{more}"


def _with_interval(columns: list[str]) -> list[str]:
    return [name for name in INTERVALS if {f"{name}_low", f"{name}_high"} & set(columns)]


def _interval_note(columns: list[str]) -> Iterator[str]:
    """Say what Low and High are the ends of. With several intervals, their headings say it."""
    if len(names := _with_interval(columns)) == 1:
        share, label = INTERVALS[names[0]], FIELDS[names[0]].label
        yield f"Low and High are the ends of the {share:.0%} interval of {label}."


def _grade_notes(rows: pl.DataFrame, columns: list[str]) -> Iterator[str]:
    """Say what a run grade's ± is, and whose stuff leaves something out or assumes it."""
    if not any(name in columns and f"{name}_low" in rows for name in terms.RUN_GRADES):
        return
    if rows.height:
        yield "A grade's ± is its 80% interval. One that would be all noise is blank."
    if "stuff_note" in rows and "pitcher_name" in rows:
        noted = rows.drop_nulls("stuff_note").group_by("stuff_note", maintain_order=True)
        for (note,), group in noted:
            yield f"{_some(group['pitcher_name'].unique(maintain_order=True).to_list())}: {note}."


def _reliability(rows: pl.DataFrame) -> Iterator[str]:
    """Say how far the scores can be trusted at these sample sizes."""
    if "deception_plus_reliability" not in rows.columns:
        return
    rated = rows.drop_nulls("deception_plus_reliability").sort("n_pitches_test")
    if rated.height:
        middle = rated.row(rated.height // 2, named=True)
        which = ", the median here" if rated.height > 1 else ""
        yield (
            f"Reliability at {middle['n_pitches_test']:,} pitches{which}: "
            f"Deception+ {middle['deception_plus_reliability']:.2f}, "
            f"Surprise+ {middle['surprise_plus_reliability']:.2f} (0 is noise, 1 is exact)."
        )


def _forecast_notes(rows: pl.DataFrame) -> Iterator[str]:
    """Say how far these pitchers' forecasts miss, and why any of them has none."""
    if "era_forecast_rmse" not in rows.columns:
        return
    if misses := rows["era_forecast_rmse"].drop_nulls().sort().to_list():
        span = " to ".join(dict.fromkeys(f"{miss:.2f}" for miss in (misses[0], misses[-1])))
        yield f"For pitchers like these, the ERA forecast typically misses by {span}."
    blank = rows.filter(pl.col("era_forecast").is_null())
    for (method,), group in blank.group_by("method", maintain_order=True):
        reason = str(method).removeprefix("none: ")
        yield f"No forecast, {reason}: {_some(group['pitcher_name'].to_list())}."


def _draft_notes(rows: pl.DataFrame, filters: Filters) -> Iterator[str]:
    teams, budget = filters.league
    if rows.height:
        yield f"For {rows['season'][0] + 1}, in a league of {teams} teams with ${budget:,g} each."
        yield METHOD


def _unscored(rows: pl.DataFrame) -> Iterator[str]:
    for status, reason in REASONS.items():
        if rows.height and (names := rows.filter(status=status)["pitcher_name"].to_list()):
            yield f"Not scored, {reason}: {_some(list(dict.fromkeys(names)))}."


def _some(names: list[str]) -> str:
    listed, rest = ", ".join(names[:NAMES_LISTED]), len(names) - NAMES_LISTED
    return f"{listed} and {rest} more" if rest > 0 else listed
