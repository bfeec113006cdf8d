"""Any table of Statcast pitches, old or new, put into Savant's columns and types."""

from typing import Any

import polars as pl

from deception_assets.errors import InputError
from deception_assets.pitches.schema import REQUIRED, SAVANT_SCHEMA
from deception_assets.sources.cells import LINE, cast_columns, refuse
from deception_assets.sources.tables import tidy

# Some rows leave these blank, but scores from a file without them would be wrong.
NEEDED = (*REQUIRED, "pitch_type", "events", "on_1b", "on_2b", "on_3b")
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
HAND = r"^(?:(L)(?:EFT|H[PBH]?)|(R)(?:IGHT|H[PBH]?))$"
RANGES = {
    "balls": (0, 4), "strikes": (0, 3), "outs_when_up": (0, 3), "inning": (1, 50),
    "at_bat_number": (1, 500), "pitch_number": (1, 100), "zone": (0, 20), "bat_score": (0, 200),
    "fld_score": (0, 200), "game_pk": (1, 2**31), "pitcher": (1, 2**31), "batter": (1, 2**31),
}  # fmt: skip


def pitches_from_frame(frame: Any) -> pl.DataFrame:
    """A polars frame, or a pandas one as `pybaseball.statcast()` returns, in `SAVANT_SCHEMA`."""
    return savant_rows(table_from_frame(frame), "The frame")


def table_from_frame(frame: Any) -> pl.DataFrame:
    """A polars or pandas frame, as `sources.tables` would give it from a file."""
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
    """A table from `sources.tables` in `SAVANT_SCHEMA`. Errors name `source` and the line."""
    table = with_savant_names(table)
    if absent := [name for name in NEEDED if name not in table]:
        if len(absent) > len(NEEDED) / 2:
            raise InputError(
                f"{source} is not pitch-by-pitch data: it has no {', '.join(absent[:4])} columns. "
                "From Savant's search, download the pitches and not the table of results."
            )
        raise InputError(f"{source} lacks the columns {', '.join(absent)}. Export every column.")
    upper = ("pitch_type", "type", "home_team", "away_team")
    rows = cast_columns(table, SAVANT_SCHEMA, source).with_columns(
        pl.col(upper).str.to_uppercase(),
        pl.col("stand", "p_throws").str.to_uppercase().str.replace(HAND, "$1$2"),
        pl.col("description", "events", "bb_type").str.to_lowercase(),
        pl.col("inning_topbot").str.to_titlecase().replace("Bottom", "Bot"),
        pl.col("game_type").str.to_uppercase().replace("FALSE", "F"),  # as R reads a column of F
    )
    rules = [
        *((n, pl.col(n).is_null(), "is blank") for n in REQUIRED),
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
    return table.rename(renamed)
