"""What a batter can watch for, and how a scout would say it."""

from typing import Any

import polars as pl

from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.vocabulary import PITCH_NAMES, REGULAR

SAME = "SAME"  # in place of a class: whatever he has just thrown
RESULTS = {"ball": "ball", "called_strike": "called strike", "foul": "foul", "whiff": "whiff"}
RUNNERS = {
    "empty": "with the bases empty",
    "on": "with runners on",
    "first_only": "with a runner on first only",
    "scoring_position": "with a runner in scoring position",
}
OUTS = ("with no outs", "with one out", "with two outs")

# Each kind of cue, by the columns of `with_cues` that make it up.
KINDS = {
    "any_pitch": ("mid_at_bat",),
    "result": ("last_result",),
    "pitch": ("last_pitch",),
    "pitch_and_result": ("last_pitch", "last_result"),
    "two_pitches": ("pitch_two_back", "last_pitch"),
    "runners": ("runners",),
    "bases": ("bases",),
    "outs": ("outs",),
}
# The columns that name a cue and the pitch that it gives away, with their types.
NAMES = {"kind": pl.String(), "outs": pl.Int8()} | dict.fromkeys(
    ("pitch_two_back", "last_pitch", "last_result", "runners", "pitch"), pl.String()
)
# Where the pitch before is not named, the tell can be that he repeats it.
REPEATS = ("any_pitch", "result")


def with_cues(features: pl.LazyFrame) -> pl.DataFrame:
    """Return the regular season's pitches by pitcher, with their cues, null where none applies."""

    def starts(*columns: str) -> pl.Expr:
        return pl.any_horizontal(pl.col(c).ne_missing(pl.col(c).shift()) for c in columns)

    # A pitchout, an automatic ball or a change of side breaks a sequence.
    opens = starts("pitcher_id", "game_pk", "at_bat_number", "stand") | (
        pl.col("pitch_number").diff() != 1
    )
    row, earlier, on = pl.int_range(pl.len()), pl.col("earlier"), pl.col("base_state") != "---"
    result, runners = pl.col("last_result"), pl.Enum(list(RUNNERS))

    def either(test: pl.Expr, yes: str, no: str) -> pl.Expr:
        return pl.when(test).then(pl.lit(yes, runners)).when(~test).then(pl.lit(no, runners))

    situation = ("count", "stand", "outs", "base_state", "is_risp", "last_result")
    return (
        features.filter("is_choice", game_type=REGULAR)
        .select("pitcher_id", *PITCH_ORDER, "pitch_class", *situation)
        .collect()
        .sort("pitcher_id", maintain_order=True)
        .with_columns(earlier=row - pl.when(opens).then(row).forward_fill())
        .select(
            "pitcher_id",
            "pitch_class",
            "count",
            "stand",
            "outs",
            "earlier",
            new_outing=starts("pitcher_id", "game_date"),
            mid_at_bat=pl.when(earlier > 0).then(True),
            last_pitch=pl.when(earlier > 0).then(pl.col("pitch_class").shift()),
            pitch_two_back=pl.when(earlier > 1).then(pl.col("pitch_class").shift(2)),
            last_result=pl.when(earlier > 0, result.is_in(list(RESULTS))).then(result),
            runners=either(on, "on", "empty"),
            bases=pl.when(on).then(either(pl.col("is_risp"), "scoring_position", "first_only")),
        )
    )


def in_words(tell: dict[str, Any]) -> str:
    """Word a tell, as in "after a whiff: slider 71% of 84, against 38% expected and ..."."""
    pitch = "the same pitch again" if tell["pitch"] == SAME else PITCH_NAMES[tell["pitch"]]
    only = "only " if 0 < tell["rate"] < tell["expected_rate"] else ""
    return (
        f"{_when(tell)}: {pitch} {only}{tell['rate']:.0%} of {tell['n']}, against "
        f"{tell['expected_rate']:.0%} expected and {tell['league_rate']:.0%} for the league"
    )


def _when(tell: dict[str, Any]) -> str:
    first, last = PITCH_NAMES.get(tell["pitch_two_back"]), PITCH_NAMES.get(tell["last_pitch"])
    if first:
        return f"after two {last}s in a row" if first == last else f"after {first} then {last}"
    if tell["last_result"]:
        return f"after a {RESULTS[tell['last_result']]}" + (f" on the {last}" if last else "")
    if last:
        return f"after the {last}"
    if tell["runners"]:
        return RUNNERS[tell["runners"]]
    return "within an at-bat" if tell["outs"] is None else OUTS[tell["outs"]]
