"""Any table of Statcast pitches, old or new, put into Savant's columns and types."""

import logging
from collections.abc import Iterable
from typing import Any

import polars as pl

from deception_assets.errors import InputError
from deception_assets.pitches import spellings
from deception_assets.pitches.clean import KEPT
from deception_assets.pitches.physics import check_physics
from deception_assets.pitches.schema import REQUIRED, RUNNERS, SAVANT_SCHEMA, UNKNOWN_RUNNER
from deception_assets.pitches.slipped import SLIP_COLUMNS, TELLTALES, put_back, slipped_rows
from deception_assets.sources.cells import LINE, cast_columns, cast_or_blank, refuse
from deception_assets.sources.leagues import with_game_types
from deception_assets.sources.tables import REPEATED_NAME, columns_named, tidy

log = logging.getLogger(__name__)

NEVER_BLANK = [name for name in REQUIRED if name != "game_type"]  # which the date can stand in for
# Some rows leave the last three blank, but no score can do without the columns.
NEEDED = (*NEVER_BLANK, "pitch_type", "description", "events")
USED = {name: dtype for name, dtype in SAVANT_SCHEMA.items() if name in KEPT}
UNUSED = {name: dtype for name, dtype in SAVANT_SCHEMA.items() if name not in KEPT}
NUMBERS = [name for name, dtype in SAVANT_SCHEMA.items() if dtype.is_numeric()]
OTHER_NAMES = {
    # Savant before 2019
    "hit_distance": "hit_distance_sc",
    **{f"pos{n}_person_id": f"fielder_{n}" for n in range(2, 10)},
    # sabRmetrics
    "game_id": "game_pk", "year": "game_year", "batter_id": "batter", "pitcher_id": "pitcher",
    "bat_side": "stand", "pitch_hand": "p_throws", "outs": "outs_when_up",
    "half_inning": "inning_topbot", "pitcher_name": "player_name", "batter_name": "player_name",
    "extension": "release_extension", "strike_zone_top": "sz_top", "strike_zone_bottom": "sz_bot",
    "hit_coord_x": "hc_x", "hit_coord_y": "hc_y",
    "expected_woba": "estimated_woba_using_speedangle",
    "expected_babip": "estimated_ba_using_speedangle",
    **{f"pre_runner_{n}b_id": f"on_{n}b" for n in (1, 2, 3)},
    **{f"fielder_{n}_id": f"fielder_{n}" for n in range(2, 10)},
}  # fmt: skip
CODES = {
    "stand": ["L", "R"],
    "p_throws": ["L", "R"],
    "inning_topbot": ["Top", "Bot"],
    "game_type": list("RFDLWCSEAI"),
}
HANDS = {
    hand[0] + rest: hand[0]
    for hand in ("LEFT", "RIGHT")
    for rest in (hand[1:], "H", "HP", "HB", "HH")
}
SPELLINGS: dict[str, dict[str, str]] = {
    "stand": HANDS, "p_throws": HANDS,
    "inning_topbot": {"TOP": "Top", "T": "Top", "BOT": "Bot", "BOTTOM": "Bot", "B": "Bot"},
    "game_type": {
        "FALSE": "F",  # as R reads a column of F
        "REGULAR": "R", "REGULAR SEASON": "R", "SPRING TRAINING": "S", "WILD CARD": "F",
        "DIVISION SERIES": "D", "LEAGUE CHAMPIONSHIP SERIES": "L", "WORLD SERIES": "W",
    },
    "type": {}, "home_team": {}, "away_team": {},
}  # fmt: skip
RANGES = {
    "balls": (0, 4), "strikes": (0, 3), "outs_when_up": (0, 3), "inning": (1, 50),
    "at_bat_number": (1, 500), "pitch_number": (1, 100), "zone": (0, 20), "bat_score": (0, 200),
    "fld_score": (0, 200), "game_pk": (1, 2**31), "pitcher": (1, 2**31), "batter": (1, 2**31),
}  # fmt: skip


def pitches_from_frame(frame: Any) -> pl.DataFrame:
    """Convert a polars frame, or a pandas one such as pybaseball's, to `SAVANT_SCHEMA`."""
    rows, notes = check_physics(savant_rows(table_from_frame(frame), "The frame"), "The frame")
    for note in notes:
        log.warning(note)
    return with_game_types(rows, "mlb")


def table_from_frame(frame: Any) -> pl.DataFrame:
    """Convert a polars or pandas frame to what `sources.tables` would give from a file."""
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if not hasattr(frame, "columns"):
        raise InputError(f"Give a polars or pandas frame, not {type(frame).__name__}.")
    names = [str(name) for name in frame.columns]
    if not isinstance(frame, pl.DataFrame):
        # A pandas column of objects may mix numbers, text and dates.
        frame = frame.set_axis([str(i) for i in range(len(names))], axis="columns")
        mixed = {name: "string" for name, dtype in frame.dtypes.items() if dtype == "object"}
        frame = pl.from_pandas(frame.astype(mixed))
    return tidy(frame, names)


def savant_rows(table: pl.DataFrame, source: object, drop_unplaced: bool = False) -> pl.DataFrame:
    """Convert a table from `sources.tables` to `SAVANT_SCHEMA`. Errors name `source` and the line.

    `game_type` may be blank: see `with_game_types`.
    """
    table = with_savant_names(table)
    if absent := [name for name in NEEDED if name not in table]:
        if not is_pitch_table(table):
            raise InputError(
                f"{source} is not pitch-by-pitch data: it has no {', '.join(absent[:4])} columns. "
                "From Savant's search, download the pitches and not the table of results."
            )
        raise InputError(f"{source} lacks the columns {', '.join(absent)}. Export every column.")
    rows = typed_rows(table, source)
    rules = [
        *((n, pl.col(n).is_null(), "is blank") for n in NEVER_BLANK),
        *((n, ~pl.col(n).is_in(v), f"is not one of {' '.join(v)}") for n, v in CODES.items()),
        *((n, ~pl.col(n).is_between(*r), f"is outside {r}") for n, r in RANGES.items()),
    ]
    broken = rows.select(
        rule.fill_null(False).alias(str(i)) for i, (_, rule, _) in enumerate(rules)
    )
    if drop_unplaced:
        return rows.filter(~pl.any_horizontal(*broken))
    for (name, _, problem), wrong in zip(rules, broken, strict=True):
        if wrong.any():
            refuse(source, table[LINE], rows[name], wrong, f"{problem}. Mend or delete that line")
    return rows


def typed_rows(table: pl.DataFrame, source: object) -> pl.DataFrame:
    """Cast a table with Savant's names to `SAVANT_SCHEMA`, even if rows lack a game or count."""
    return _typed(_unslipped(_without_repeated_columns(table, source)), source)


def with_savant_names(table: pl.DataFrame) -> pl.DataFrame:
    renamed: dict[str, str] = {}
    for name in table.columns:
        plain = "_".join(name.replace("-", " ").split())
        usual = OTHER_NAMES.get(plain, plain)
        if usual in SAVANT_SCHEMA and usual not in table and usual not in renamed.values():
            renamed[name] = usual
    if "event_index" in table and "at_bat_number" not in table:  # sabRmetrics counts from 0
        index = pl.col("event_index").cast(pl.Float64, strict=False)
        table = table.with_columns(at_bat_number=index + 1)
    table = table.rename(renamed)
    if "pitch_name" in table and "pitch_type" not in table:
        return table.with_columns(pitch_type="pitch_name")
    return table


def is_pitch_table(table: pl.DataFrame) -> bool:
    """Say whether the columns from `sources.tables` are, for the most part, those of pitches."""
    table = with_savant_names(table)
    return 2 * sum(name in table for name in NEEDED) >= len(NEEDED)


def _without_repeated_columns(table: pl.DataFrame, source: object) -> pl.DataFrame:
    repeated = {found[1].lower() for found in map(REPEATED_NAME.fullmatch, table.columns) if found}
    for name in sorted(repeated & set(USED)):
        column, *others = columns_named(table, name, exact=[name])
        if others:
            raise InputError(f"{source} has two {name} columns that differ. Delete one of them.")
        table = table.with_columns(column)
    return table


def _typed(table: pl.DataFrame, source: object) -> pl.DataFrame:
    table = table.with_columns(_runner_numbers(table[n]) for n in RUNNERS if n in table)
    rows = cast_columns(table, USED, source).hstack(cast_or_blank(table, UNUSED))
    return rows.with_columns(
        *(spellings.as_codes(rows[name], keep_unknown=True) for name in spellings.CODES),
        *(_in_capitals(rows[name], others) for name, others in SPELLINGS.items()),
        *(
            pl.when(pl.col(name) > 0).then(name)
            if name in table
            else pl.lit(UNKNOWN_RUNNER, pl.Int64).alias(name)
            for name in RUNNERS
        ),
    ).select(SAVANT_SCHEMA.names())


def _in_capitals(values: pl.Series, others: dict[str, str]) -> pl.Series:
    return spellings.respelled(values, lambda text: others.get(text.upper(), text.upper()))


def _runner_numbers(values: pl.Series) -> pl.Series:
    """Turn true and false into 1 and 0, since some files say only whether a base is taken."""
    if values.dtype not in (pl.String, pl.Boolean):
        return values
    flags = {"TRUE": "1", "YES": "1", "FALSE": "0", "NO": "0"}
    return spellings.respelled(values.cast(pl.String), lambda text: flags.get(text.upper(), text))


def _unslipped(table: pl.DataFrame) -> pl.DataFrame:
    """Move values back under their own names, in the games where the names have slipped."""

    def numbers(names: Iterable[str]) -> pl.DataFrame:
        return cast_or_blank(table, dict.fromkeys(names, pl.Float64()))

    if not any(name in table and other in table for name, other in TELLTALES.items()):
        return table
    slipped = slipped_rows(numbers([*TELLTALES, *TELLTALES.values()]), table["game_pk"])
    return table.with_columns(put_back(numbers(SLIP_COLUMNS), slipped)) if slipped.any() else table
