"""Turn a table's values into numbers and dates, however they are spelled, and never guess."""

import math
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any, NoReturn

import polars as pl

from deception_assets.errors import InputError

LINE = "line in file"
NULLS = [
    "", "null", "NULL", "Null", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT",
    "None", "\\N", "-", "--", "–", "—", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?",
]  # fmt: skip

_TIME = re.compile(r"[ T]\d{1,2}:\d\d.*")
_PLAIN_DATES = (
    "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%d.%m.%Y", "%d.%m.%y", "%d-%b-%Y", "%d-%b-%y",
    "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%A, %B %d, %Y",
)  # fmt: skip
_MONTH_FIRST = ("%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y", "%m-%d-%y")
_DAY_FIRST = ("%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y", "%d-%m-%y")
_EXCEL_DAY_ZERO = date(1899, 12, 30)


def cast_columns(frame: pl.DataFrame, schema: Mapping[str, Any], source: object) -> pl.DataFrame:
    """Return the columns of `schema`, null where absent. Errors name `source`, line and value."""
    lines = frame[LINE] if LINE in frame else pl.int_range(1, frame.height + 1, eager=True)
    present = {name: _plain(frame[name]) for name in schema if name in frame}
    numeric = [values for name, values in present.items() if schema[name].is_numeric()]
    numbers = _numbers(numeric, lines, source)
    columns = []
    for name, dtype in schema.items():
        if name not in present:
            values = pl.Series(name, dtype=dtype).extend_constant(None, frame.height)
        elif dtype.is_numeric():
            values = numbers[name].cast(dtype, strict=False)
            if dtype.is_integer() and (wrong := values.ne_missing(numbers[name])).any():
                refuse(source, lines, present[name], wrong, "is not a whole number")
        elif dtype == pl.Date:
            values = as_dates(present[name], lines, source)
        else:
            values = _text(present[name]).cast(dtype)
        columns.append(values)
    return pl.DataFrame(columns)


def cast_or_blank(frame: pl.DataFrame, schema: Mapping[str, Any]) -> pl.DataFrame:
    """Cast as `cast_columns` does, but give null for a value that it would refuse."""
    with suppress(InputError):
        return cast_columns(frame, schema, "")
    columns = []
    for name, dtype in schema.items():
        try:
            columns.append(cast_columns(frame, {name: dtype}, "").to_series())
        except InputError:
            number = _text(_plain(frame[name])).cast(pl.Float64, strict=False)
            values = number.cast(dtype, strict=False)
            columns.append(values.set(values.ne_missing(number) | number.is_infinite(), None))
    return pl.DataFrame(columns)


def refuse(
    source: object, lines: pl.Series, values: pl.Series, wrong: pl.Series, problem: str
) -> NoReturn:
    """Raise an error that names the first of `values` that is `wrong`, and its line."""
    first = wrong.arg_true()[0]
    value = "" if values[first] is None else f" {str(values[first])[:40]!r}"
    raise InputError(f"{source}, line {lines[first]}: {values.name}{value} {problem}.")


def _plain(values: pl.Series) -> pl.Series:
    """Return numbers and dates as they are, and anything else as text."""
    if values.dtype.is_nested() or values.dtype in (pl.Object, pl.Binary):
        return pl.Series(values.name, [v if v is None else str(v) for v in values], pl.String)
    if values.dtype.is_float():
        return _without_nan(values)
    keep = values.dtype.is_numeric() or values.dtype in (pl.Date, pl.Datetime)
    return values if keep else values.cast(pl.String)


def _text(values: pl.Series) -> pl.Series:
    text = values.cast(pl.String).str.strip_chars()
    blank = text.is_in(NULLS)
    return text.set(blank.fill_null(False), None) if blank.any() else text


def _numbers(columns: list[pl.Series], lines: pl.Series, source: object) -> dict[str, pl.Series]:
    numbers = {c.name: c.cast(pl.Float64, strict=False) for c in columns}
    if any(numbers[c.name].null_count() > c.null_count() for c in columns):
        texts = [_text(c) for c in columns if c.dtype == pl.String]
        marks = {text.name: _decimal_mark(text) for text in texts}
        used = set(filter(None, marks.values()))
        for text in texts:
            # 1,234 and 1.234 say nothing, so the rest of the column decides, or else the table.
            mark = marks[text.name] or (min(used) if len(used) == 1 else None)
            doubtful = r"^\D?\d+[,.]\d{3}$" if used else r"^\D?\d+,\d{3}$"
            if not mark and (wrong := text.str.contains(doubtful)).any():
                problem = "may be thousands or a decimal. Use decimal points and no separators"
                refuse(source, lines, text, wrong, problem)
            numbers[text.name] = parsed = _spelled_numbers(text, decimal_comma=mark == ",")
            if (wrong := parsed.is_null() & text.is_not_null()).any():
                refuse(source, lines, text, wrong, "is not a number like the others")
    for values in numbers.values():
        if not _all_finite(values) and (wrong := values.is_infinite()).any():
            refuse(source, lines, values, wrong, "is not a number")
    return {name: _without_nan(values) for name, values in numbers.items()}


def _without_nan(values: pl.Series) -> pl.Series:
    return values if _all_finite(values) else values.fill_nan(None)


def _all_finite(values: pl.Series) -> bool:
    return math.isfinite(values.sum())  # one quick pass, and any NaN or infinity shows in it


def _decimal_mark(text: pl.Series) -> str | None:
    """Return the decimal mark of most of the column's unmistakable decimals."""

    def decimals(mark: str) -> int:
        fraction = rf"[{mark}](\d{{1,2}}|\d{{4,}})([eE].*| ?%)?$|(^\D?0?|\d{{4}})[{mark}]\d"
        return int(text.str.contains(fraction).sum())

    counts = {mark: decimals(mark) for mark in ".,"}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else None


def _spelled_numbers(text: pl.Series, decimal_comma: bool) -> pl.Series:
    group, point = (".", ",") if decimal_comma else (",", ".")
    separator = f"[{group}'’ \u00a0\u202f]"
    value = pl.first().str.replace("−", "-").str.strip_suffix("%").str.strip_chars()
    grouped = value.str.contains(rf"^[-+]?[1-9]\d{{0,2}}({separator}\d{{3}})+([{point}]\d*)?$")
    digits = (
        pl.when(grouped)
        .then(value.str.replace_all(separator, ""))
        .when(~value.str.contains(group, literal=True))
        .then(value)
    )
    number = digits.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    percent = pl.first().str.ends_with("%")
    return text.to_frame().select(pl.when(percent).then(number / 100).otherwise(number)).to_series()


def as_dates(
    values: pl.Series,
    lines: pl.Series,
    source: object,
    possible: Callable[[pl.Series], bool] = lambda _: True,
    month_first_if_unsure: bool = False,
) -> pl.Series:
    """Parse dates. If day and month could be swapped, take the one order that is `possible`."""
    if values.dtype in (pl.Date, pl.Datetime):
        return values.dt.date()
    text = _text(values)
    spellings = text.drop_nulls().unique().to_list()
    month_first, day_first = (
        text.replace_strict(
            {s: _date(s, order) for s in spellings}, default=None, return_dtype=pl.Date
        )
        for order in (_MONTH_FIRST, _DAY_FIRST)
    )
    best = min(month_first, day_first, key=pl.Series.null_count)
    if (wrong := best.is_null() & text.is_not_null()).any():
        refuse(source, lines, text, wrong, "is not a date like the others. Use YYYY-MM-DD")
    if month_first.null_count() != day_first.null_count() or month_first.equals(day_first):
        return best
    if month_first_if_unsure:
        return month_first
    readings = [dates for dates in (month_first, day_first) if possible(dates)]
    if len(readings) != 1:
        problem = "may be day or month first. Save dates as YYYY-MM-DD"
        refuse(source, lines, text, month_first.ne_missing(day_first), problem)
    return readings[0]


def _date(spelling: str, ordered: tuple[str, ...]) -> date | None:
    text = _TIME.sub("", spelling).removesuffix(".0")
    if re.fullmatch(r"[2-6]\d{4}", text):
        return _EXCEL_DAY_ZERO + timedelta(int(text))
    for pattern in (*_PLAIN_DATES, *ordered):
        with suppress(ValueError):
            return datetime.strptime(text, pattern).date()
    return None
