"""Tell a projection from a season that was pitched. Stored as one, it would pass for the truth."""

import re
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from deception_assets.errors import InputError
from deception_assets.sources.season_headers import plain

# A projection's spread, or whose it is.
ONLY_PROJECTED = re.compile(r"int(er|ra)s[dk]|(p|tt)[1-9]0|(proj(ection)?)?system|projection")
# A real season may be saved beside these, or under such a name, so they prove nothing alone.
OFTEN_PROJECTED = {"adp", "fpts", "spts"}
PROJECTORS = re.compile(r"proj|zips|steamer|pecota|marcel|oopsy|depth.?chart|the.?bat|\batc\b")


def refuse_projection(path: Path, headers: Sequence[str], numbers: pl.DataFrame) -> None:
    """Raise if the table is a projection. `numbers` has the file's own IP, ER and ERA."""
    if evidence := _evidence(path, headers, numbers):
        raise InputError(
            f"{path} is a projection, not a season that was pitched: {evidence}. "
            "Import real seasons only. `deception depth-chart` takes a projection's clubs and "
            "playing time."
        )


def _evidence(path: Path, headers: Sequence[str], numbers: pl.DataFrame) -> str | None:
    if marked := [h for h in headers if ONLY_PROJECTED.fullmatch(plain(h))]:
        return f"it has the column {marked[0]}"
    innings, era = pl.col("IP"), pl.col("ERA")
    tenths = (innings % 1 * 10).round(2)
    suspect = OFTEN_PROJECTED & set(map(plain, headers)) or PROJECTORS.search(path.name.lower())
    if suspect and numbers.select(tenths.is_in([3.0, 7.0]).any()).item():
        return "its innings end in .3 and .7, where a real line's end in .1 and .2"
    # A real ERA follows from the runs and the outs, to as many digits as the file shows.
    extra = pl.when(tenths.is_in([1.0, 2.0])).then(tenths).otherwise((tenths * 0.3).round())
    error = (era - 27 * pl.col("ER") / (3 * innings.floor() + extra)).abs()
    last_digit = pl.coalesce(
        *(pl.when((era - era.round(n)).abs() < 1e-6).then(10.0**-n) for n in range(4)), 1e-4
    )
    if numbers.select((error > 1.01 * last_digit).filter(innings >= 1).mean() > 0.4).item():
        return "its ERAs don't follow from its earned runs and innings"
    return None
