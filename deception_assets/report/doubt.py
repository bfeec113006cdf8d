"""How the site shows doubt: each figure goes with its interval, wherever one is stored."""

from collections.abc import Collection, Iterable

from deception_assets.grades.terms import RUN_GRADES
from deception_assets.report.fields import FIELDS, INTERVALS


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
    if any(f"{grade}_low" in columns for grade in RUN_GRADES):
        key += " A grade from so few pitches that it would be all noise is left blank."
    if "stuff_note" in columns:
        key += " A * marks stuff that leaves out or assumes something: his card says what."
    return key
