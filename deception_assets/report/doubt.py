"""How the site shows doubt: each figure goes with its interval, wherever one is stored."""

from collections.abc import Collection, Iterable

import polars as pl

from deception_assets.report.fields import FIELDS, INTERVALS


def graded(rows: pl.LazyFrame) -> pl.LazyFrame:
    """Name a table of grades' sample as pages do, where it stands beside other counts."""
    return rows.rename({"n_pitches": "n_graded"})


def with_ends(names: Iterable[str], stored: Collection[str]) -> list[str]:
    """Return the columns, each followed by the ends of its interval if those are `stored`."""
    ends = ("", "_low", "_high")
    wanted = (name + end for name in names for end in ends if not end or name + end in stored)
    return list(dict.fromkeys(wanted))


def doubt_key(columns: Collection[str]) -> str:
    """Say how to read the intervals among these columns, if there are any."""
    labels: dict[float, list[str]] = {}
    for name in (name for name in INTERVALS if f"{name}_low" in columns):
        labels.setdefault(INTERVALS[name], []).append(FIELDS[name].label)
    if not labels:
        return ""
    shares = "; ".join(f"{share:.0%} for {', '.join(names)}" for share, names in labels.items())
    key = f"The small figures are intervals: {shares}."
    if any(FIELDS[name].spread for name in INTERVALS if f"{name}_low" in columns):
        key += " A hollow score can't be told from average."
    return key
