"""Who each row of a season table is: his name, and his MLB id from whatever the table gives."""

import html
import logging
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import polars as pl

from deception_assets.errors import InputError
from deception_assets.pitches.names import first_name_first, name_key
from deception_assets.pitches.spellings import respelled
from deception_assets.sources.cells import LINE, cast_columns
from deception_assets.sources.leaderboards import mlbam_ids

log = logging.getLogger(__name__)

FIRST_MLBAM_ID = 100_000  # FanGraphs' ids are all far below
SEVERAL_CLUBS = r"(?i)^(- - -|---|tot(al)?|\d ?(tms?|teams))$"


def text_of(frame: pl.DataFrame, header: str, path: Path) -> pl.Series:
    """Read a column as plain text, since FanGraphs' API sends names and clubs as links."""

    def unlinked(text: str) -> str:
        return " ".join(html.unescape(re.sub(r"</?[a-zA-Z][^>]*>", "", text)).split())

    return respelled(cast_columns(frame, {header: pl.String()}, path).to_series(), unlinked)


def names_of(frame: pl.DataFrame, path: Path) -> pl.Series:
    """Return names as "Abel Stone", without Baseball Reference's marks for left-handers."""
    parts = pl.DataFrame([text_of(frame, h, path) for h in ("Name", "First name", "Last name")])
    name = pl.coalesce("Name", pl.format("{} {}", "First name", "Last name"))
    return parts.select(first_name_first(name.str.strip_chars_end("*#"))).to_series()


def ids_by_name(names: pl.Series, pitchers: pl.DataFrame) -> tuple[pl.Series, pl.Series]:
    """Return the id of the one of `pitchers` with each whole name, and which names several have."""
    known: dict[str, set[int]] = defaultdict(set)
    for number, name in pitchers.select("pitcher_id", "pitcher_name").drop_nulls().rows():
        known[name_key(name)].add(number)
    found = [known.get(name_key(name), set()) if name else set() for name in names]
    ids = pl.Series([min(each) if len(each) == 1 else None for each in found], dtype=pl.Int64)
    return ids, pl.Series([len(each) > 1 for each in found], dtype=pl.Boolean)


def ids_of(frame: pl.DataFrame, path: Path, known: Callable[[], pl.DataFrame | None]) -> pl.Series:
    """Return each row's MLB id, or null where it can't be found.

    FanGraphs' ids are looked up in a register, which lags behind the season. Whoever it lacks is
    matched by name against the season's pitchers, which `known` returns.
    """
    ids = cast_columns(frame, {"MLBAMID": pl.Int64()}, path).to_series()
    # FanGraphs' ids of minor leaguers start with letters, and the register lacks them.
    given = text_of(frame, "PlayerId", path)
    theirs = given.cast(pl.Float64, strict=False).cast(pl.Int64, strict=False)
    lacking = "without an MLBAMID"
    if not ids.count() and theirs.count() and (theirs >= FIRST_MLBAM_ID).all():
        ids = theirs  # Savant's player_id
    elif not ids.count() and given.count():
        register = mlbam_ids(theirs.drop_nulls().to_list())
        ids = theirs.replace_strict(register, default=None, return_dtype=pl.Int64)
        if ids.has_nulls() and (pitchers := known()) is not None:
            others = pitchers.filter(~pl.col("pitcher_id").is_in(ids.drop_nulls().implode()))
            names = names_of(frame, path)
            # Two rows of one name are two pitchers if their FanGraphs ids differ.
            unique = pl.DataFrame({"name": names, "id": given}).select(
                pl.when(pl.col("id").n_unique().over("name") == 1).then("name")
            )
            ids = ids.fill_null(ids_by_name(unique.to_series(), others)[0])
        if not ids.count():
            raise InputError(
                f"{path} has FanGraphs' ids but no MLBAMID, and they could not be looked up in "
                "the Chadwick Bureau's register. Try again with a network connection, or export "
                "the table with its MLBAMID column."
            )
        lacking = (
            "whose FanGraphs ids the Chadwick Bureau's register didn't give, as it can't for new "
            "pitchers, and whose names match no one line of the season. Download its lines first, "
            "or export the table with its MLBAMID column"
        )
    if not ids.count():
        raise InputError(
            f"{path} has no row with an MLBAMID, and names can't tell pitchers apart. "
            "Export the table again with that column."
        )
    if ids.has_nulls():
        first = frame[LINE].filter(ids.is_null())[0]
        log.warning(f"{path}: left out {ids.null_count()} rows {lacking} (line {first}).")
    return ids
