"""Say a change as a scout would."""

from datetime import date
from typing import Any

from deception_assets.changes.terms import STUFF, USAGE
from deception_assets.pitches.measures import INCHES_PER_FOOT
from deception_assets.pitches.vocabulary import PITCH_NAMES

# What each measure's sentence starts with, and how its figures are written.
PHRASES = {
    "speed": ("{pitch} {} mph", ".1f"),
    "vertical_break": ("{pitch} vertical break {} inches", "z.1f"),
    "arm_side_break": ("{pitch} {side}-side break {} inches", "z.1f"),
    "spin_rate": ("{pitch} spin {} rpm", ",.0f"),
    "release_height": ("release height {} ft", ".2f"),
    "release_side": ("release point {} ft to his arm side", "z.2f"),
    "extension": ("extension {} ft", ".2f"),
    "arm_angle": ("arm angle {} degrees", "z.0f"),
    STUFF: ("{pitch} stuff grade {}", ".0f"),
    USAGE: ("{pitch} {} of his pitches", ".0%"),
}
IN_FEET = ("release_height", "release_side", "extension")
RECENT_DAYS = 21  # outings that reach further back are said to


def in_words(change: dict[str, Any]) -> str:
    """Word a change, with its norm's dates and what may explain it.

    For example: "four-seamer 92.0 mph in his last 3 starts, from 93.5 (Apr 1 to May 31)".
    """
    first, last, year = change["norm_from"], change["norm_to"], change["game_date"].year
    dates = f"{_day(first, first.year != last.year)} to {_day(last, first.year != year)}"
    norm = f"not a pitch of his from {dates}" if change["kind"] == "new_pitch" else dates
    parts = [f"{_what_changed(change)} ({norm})"]
    if change["new_role"]:
        moved = "from relief to starting" if change["starting"] else "from starting to relief"
        parts.append(f"he has moved {moved}")
    if change["days_away"]:
        parts.append(f"he is just back after missing {change['days_away']} days")
    return "; ".join(parts)


def _day(day: date, with_year: bool) -> str:
    return f"{day:%b} {day.day}, {day.year}" if with_year else f"{day:%b} {day.day}"


def _what_changed(change: dict[str, Any]) -> str:
    measure, recent, norm = change["measure"], change["recent"], change["norm"]
    pitch, count = PITCH_NAMES.get(change["pitch_type"]), change["n_outings"]
    outing = "start" if change["n_starts"] == count else "outing"
    lately = f"in his last {count} {outing}s" if count > 1 else f"in his last {outing}"
    if (days := (change["game_date"] - change["first_outing"]).days) > RECENT_DAYS:
        lately += f", which span {round(days / 7)} weeks"
    if change["kind"] == "new_pitch":
        speed = "" if change["speed"] is None else f" at {change['speed']:.1f} mph"
        thrown = f"{change['n_pitches']} thrown {lately}"
        return f"new {pitch}{speed}: {thrown}, {recent:.0%} of his pitches"
    if change["kind"] == "dropped_pitch":
        none = "almost no" if recent > 0 else "no"
        return f"{none} {pitch} {lately}, from {norm:.0%} of his pitches"
    glove_side = measure == "arm_side_break" and recent < 0
    unit = -1 if glove_side else INCHES_PER_FOOT if measure in IN_FEET else 1
    phrase, style = PHRASES[measure]
    start = phrase.format(
        f"{recent / unit:{style}}", pitch=pitch, side="glove" if glove_side else "arm"
    )
    return f"{start} {lately}, from {norm / unit:{style}}"
