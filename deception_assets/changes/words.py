"""Say a change as a scout would."""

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


def in_words(change: dict[str, Any]) -> str:
    """Word a change, as in "four-seamer 92.0 mph in his last 3 starts, from 93.5"."""
    measure, recent, norm = change["measure"], change["recent"], change["norm"]
    pitch, count = PITCH_NAMES.get(change["pitch_type"]), change["n_outings"]
    outing = "start" if change["n_starts"] == count else "outing"
    lately = f"in his last {count} {outing}s" if count > 1 else f"in his last {outing}"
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
