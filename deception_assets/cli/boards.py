"""Print a board in the terminal."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl
import polars.selectors as cs
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from deception_assets.api.lately import board_date
from deception_assets.api.spans import WHOLE, Span
from deception_assets.cli.selection import Filters, Selection, check_day, describe
from deception_assets.report.boards import CHANGES, DAILY
from deception_assets.report.export import flat
from deception_assets.report.fields import FIELDS, REASONS, Field, printable
from deception_assets.report.summary import LINE
from deception_assets.store.staleness import Plan

TOP = 25
WIDTH = 100
WIDEST_CELL = 24  # longer text wraps
LONGEST_TEXT = 200
NAMES_LISTED = 12


def print_board(
    plan: Plan,
    name: str,
    season: int | None = None,
    filters: Filters | None = None,
    span: Span = WHOLE,
) -> None:
    """Print a board or any asset, with its defaults wherever `filters` is silent."""
    selection = Selection(plan, name, season, span)
    board = selection.board
    for column in board.names(wide=False):
        selection.add_detail(column, needed=False)
    filters = _with_defaults(selection, filters or Filters())
    rows = board.rows(selection.matching(filters))
    unscored = pl.DataFrame()
    if board.scored_only:
        unscored = rows.filter(pl.col("status") != "evaluated").collect()
        rows = rows.filter(status="evaluated")
    rows = selection.ranked(rows, filters)
    total = rows.select(pl.len()).collect().item()
    shown = rows.head(filters.top or TOP).collect()

    console = Console(highlight=False)
    console.width = min(console.width, WIDTH) if console.is_terminal else WIDTH
    about = describe(plan, selection.node, not selection.has("game_date"), span)
    about = replace(about, dates=(filters.day, filters.day)) if filters.day else about
    console.print(_text(board.title, "bold"), _text(about.line), sep="\n")
    for warning in (*about.warnings, *board.caveats(selection.rows)):
        console.print(_text(warning, "bold yellow"))
    wanted = list(filters.columns) or _columns(selection, filters)
    fields = {n: _field(n, shown.schema[n], plain=not board.columns) for n in wanted}
    printed = _print_table(console, shown, fields) if total else []
    notes = [
        _extent(shown.height, total, filters),
        *_left_out(wanted, printed),
        *_trust(shown),
        *_forecast_notes(shown),
        *_unscored(unscored),
    ]
    for note in notes:
        console.print(_text(note))
    for field in (fields[n] for n in printed if fields[n].about):
        console.print(_text(f"{field.label}: {field.about}", "dim"))


def _with_defaults(selection: Selection, filters: Filters) -> Filters:
    """A search looks at every date and sample size."""
    board, rows = selection.board, selection.board.rows(selection.rows)
    many_dates = not filters.day and (filters.name or selection.span != WHOLE)
    if board is CHANGES and many_dates:  # a change is on every board until his next outing
        selection.rows = selection.rows.filter(game_date=pl.col("last_outing"))
    elif board is CHANGES:
        filters = replace(filters, day=board_date(selection.plan, selection.season, filters.day))
    elif board is DAILY:
        if filters.day:
            check_day(rows, filters.day)
        elif not many_dates:
            filters = replace(filters, day=rows.select(pl.max("game_date")).collect().item())
    if filters.name or filters.min_pitches is not None or filters.min_ip is not None:
        return filters
    minimum = board.default_minimum(rows) or None
    if board.size == "ip":
        return replace(filters, min_ip=minimum)
    return replace(filters, min_pitches=minimum)


def _columns(selection: Selection, filters: Filters) -> list[str]:
    board = selection.board
    names = [n for n in board.names(wide=False) if selection.has(n)] or selection.stored
    if selection.span != WHOLE:  # a season's line and forecast can't be cut to some dates
        names = [name for name in names if name not in LINE]
    if board in (DAILY, CHANGES) and not filters.day:
        names = ["game_date", *names]
    if filters.sort and filters.sort not in names:
        names = [names[0], filters.sort, *names[1:]]
    return names


def _field(name: str, dtype: pl.DataType, plain: bool) -> Field:
    known = None if plain else FIELDS.get(name)
    return known or Field(name, digits=3 if dtype.is_float() else None)


def _print_table(console: Console, rows: pl.DataFrame, fields: dict[str, Field]) -> list[str]:
    """Print as many of the columns as fit, and return their names."""
    values = flat(rows.lazy().select(*fields).with_columns(cs.binary().bin.size())).collect()
    table = Table(box=box.SIMPLE_HEAD, padding=0, show_edge=False)
    room = console.width + 1
    cells: dict[str, list[Text]] = {}
    for name, field in fields.items():
        texts = [_text(field.text(value)[:LONGEST_TEXT]) for value in values[name]]
        widest = max(cell_len(text.plain) for text in texts)
        width = max(len(field.label), min(WIDEST_CELL, widest))
        if cells and width + 1 > room:
            break
        room -= width + 1
        cells[name] = texts
        table.add_column(
            Text(field.label),
            justify="right" if values.schema[name].is_numeric() else "left",
            no_wrap=widest <= WIDEST_CELL,
            overflow="fold",
        )
    for row in zip(*cells.values(), strict=True):
        table.add_row(*row)
    console.print("", table, "")
    return list(cells)


def _text(value: str, style: str = "") -> Text:
    """`Text` is never read as markup."""
    return Text(printable(value), style)


def _extent(shown: int, total: int, filters: Filters) -> str:
    floors = (("pitches", filters.min_pitches), ("innings", filters.min_ip))
    minimum = "".join(f" with {n:g}+ {unit}" for unit, n in floors if n)
    if not total:
        return f"No row{minimum} matches."
    more = " --top N prints more, and --out FILE writes them all." * (shown < total)
    return f"{shown:,} of {total:,} rows{minimum}.{more}"


def _left_out(wanted: list[str], printed: list[str]) -> Iterator[str]:
    if printed and (rest := wanted[len(printed) :]):
        yield f"No room for {_some(rest)}. Choose with --columns, or use --out."


def _trust(rows: pl.DataFrame) -> Iterator[str]:
    """How far the scores can be trusted at these sample sizes."""
    if "deception_plus_reliability" not in rows.columns:
        return
    rated = rows.drop_nulls("deception_plus_reliability").sort("n_pitches_test")
    if rated.height:
        middle = rated.row(rated.height // 2, named=True)
        yield (
            f"Reliability at {middle['n_pitches_test']:,} pitches, the median here: "
            f"Deception+ {middle['deception_plus_reliability']:.2f}, "
            f"Surprise+ {middle['surprise_plus_reliability']:.2f} (0 is noise, 1 is exact)."
        )


def _forecast_notes(rows: pl.DataFrame) -> Iterator[str]:
    """How far these pitchers' forecasts miss, and why any of them has none."""
    if "era_forecast_rmse" not in rows.columns:
        return
    if misses := rows["era_forecast_rmse"].drop_nulls().sort().to_list():
        span = " to ".join(dict.fromkeys(f"{miss:.2f}" for miss in (misses[0], misses[-1])))
        yield f"For pitchers like these, the ERA forecast typically misses by {span}."
    blank = rows.filter(pl.col("era_forecast").is_null())
    for (method,), group in blank.group_by("method", maintain_order=True):
        reason = str(method).removeprefix("none: ")
        yield f"No forecast, {reason}: {_some(group['pitcher_name'].to_list())}."


def _unscored(rows: pl.DataFrame) -> Iterator[str]:
    for status, reason in REASONS.items():
        if rows.height and (names := rows.filter(status=status)["pitcher_name"].to_list()):
            yield f"Not scored, {reason}: {_some(list(dict.fromkeys(names)))}."


def _some(names: list[str]) -> str:
    rest = len(names) - NAMES_LISTED
    return ", ".join(names[:NAMES_LISTED]) + f" and {rest} more" * (rest > 0)
