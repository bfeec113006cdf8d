"""Say what a file of pitches lacks, and which of its values mean nothing to us."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import polars as pl

from deception_assets.pitches.schema import RUNNERS
from deception_assets.pitches.spellings import CODES

# What a file may lack, and the columns that would each supply it.
SUPPLIED_BY = {
    "outs": ("outs_when_up",), "runners": RUNNERS, "scores": ("bat_score", "home_score"),
    "catchers": ("fielder_2",), "clubs": ("home_team",), "zones": ("zone",),
    "locations": ("plate_x",), "speeds": ("release_speed",), "movement": ("pfx_x",),
    "spin": ("release_spin_rate",), "release points": ("release_pos_x",),
    "extension": ("release_extension",), "exit velocities": ("launch_speed",),
}  # fmt: skip
FEW_ROWS = 200  # so few may well have no runner, and no ball in play


class Gaps:
    """Counts a file's blank columns and unknown values, one batch of rows at a time."""

    def __init__(self) -> None:
        self._rows = self._untyped_games = 0
        self._filled: set[str] = set()
        self._unknown: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, rows: pl.DataFrame) -> None:
        self._rows += rows.height
        self._untyped_games += rows["game_type"].null_count()
        self._filled |= {c.name for c in rows if c.count() and c.name not in RUNNERS}
        # Blanks in a few rows may be empty bases, but the mark of an absent column never is.
        for base in RUNNERS:
            if (rows[base] > 0).any() or (self._rows < FEW_ROWS and rows[base].has_nulls()):
                self._filled.add(base)
        for name, codes in CODES.items():
            counts = rows[name].drop_nulls().value_counts().iter_rows()
            self._unknown[name].update({v: n for v, n in counts if v not in codes.values()})

    def notes(self, source: object) -> Iterator[str]:
        lacks = [what for what, names in SUPPLIED_BY.items() if self._filled.isdisjoint(names)]
        if lacks:
            yield (
                f"{source} has no {', '.join(lacks)}. They stay unknown, and each score uses what "
                "there is."
            )
        if self._untyped_games:
            yield (
                f"{source} has no game_type in {self._untyped_games:,} rows, so spring, regular "
                "and postseason games are told apart by their dates."
            )
        for name, counts in self._unknown.items():
            if counts:
                examples = sorted(counts, key=lambda value: (-counts[value], value))[:3]
                yield (
                    f"{source}: {counts.total():,} values of {name} are not Savant's, and count "
                    f"as unknown ({', '.join(repr(value[:40]) for value in examples)})."
                )
