"""Savant's rows, cut down to what the metrics read."""

import polars as pl

from deception_assets.pitches.completeness import incomplete_outings
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.vocabulary import AUTOMATIC, IN_PLAY

_IDS = ("game_pk", "pitcher", "batter", "fielder_2", "on_1b", "on_2b", "on_3b")
_COUNTS = (
    "at_bat_number", "pitch_number", "balls", "strikes", "outs_when_up", "inning", "zone",
    "bat_score", "fld_score",
)  # fmt: skip
_CODES = (
    "game_type", "pitch_type", "description", "events", "type", "bb_type", "stand", "p_throws",
    "inning_topbot", "home_team", "away_team", "player_name",
)  # fmt: skip
_MEASURES = (
    "release_speed", "release_pos_x", "release_pos_y", "release_pos_z", "release_spin_rate",
    "release_extension", "spin_axis", "arm_angle", "pfx_x", "pfx_z", "plate_x", "plate_z", "vx0",
    "vy0", "vz0", "ax", "ay", "az", "sz_top", "sz_bot", "launch_speed", "launch_angle",
    "woba_value", "woba_denom", "estimated_woba_using_speedangle", "delta_run_exp",
)  # fmt: skip

KEPT = pl.Schema(
    {"game_date": pl.Date()}
    | dict.fromkeys(_IDS, pl.Int64())
    | dict.fromkeys(_COUNTS, pl.Int16())
    | dict.fromkeys(_CODES, pl.String())
    | dict.fromkeys(_MEASURES, pl.Float32())
)


def clean_pitches(raw: pl.LazyFrame) -> pl.DataFrame:
    """Every row in pitch order, with `is_bunt` and `incomplete`. Dates don't affect each other."""
    # Savant has put timestamps in pitch_type, and an automatic call is not a pitch.
    typed = pl.col("pitch_type").str.contains("^[A-Z]+$") & ~pl.col("description").is_in(AUTOMATIC)
    bunt = pl.col("description").is_in(IN_PLAY) & pl.col("des").str.contains(r"(?i)\bbunts?\b")
    rows = (
        raw.with_columns(pitch_type=pl.when(typed).then("pitch_type"))
        .select(
            *(pl.col(name).cast(dtype) for name, dtype in KEPT.items()),
            is_bunt=bunt.fill_null(False),
        )
        .collect()
        .sort(PITCH_ORDER)
    )
    flagged = incomplete_outings(rows).with_columns(incomplete=True)
    return rows.join(
        flagged, on=["pitcher", "game_date"], how="left", maintain_order="left"
    ).with_columns(pl.col("incomplete").fill_null(False))
