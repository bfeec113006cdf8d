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
# The least and the most that each could be, generously. Beyond is a code such as -999, or an error.
_MEASURES = {
    "release_speed": (1, 150), "release_pos_x": (-30, 30), "release_pos_y": (0, 90),
    "release_pos_z": (-30, 30), "release_spin_rate": (0, 9000), "release_extension": (-30, 30),
    "spin_axis": (-360, 360), "arm_angle": (-180, 180),
    **dict.fromkeys(("pfx_x", "pfx_z", "plate_x", "plate_z"), (-90, 90)),
    **dict.fromkeys(("vx0", "vy0", "vz0", "ax", "ay", "az"), (-300, 300)),
    "sz_top": (-30, 30), "sz_bot": (-30, 30), "launch_speed": (0, 200),
    "launch_angle": (-180, 180),
    **dict.fromkeys(("woba_value", "woba_denom", "estimated_woba_using_speedangle"), (0, 5)),
    "delta_run_exp": (-9, 9),
}  # fmt: skip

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
    measured = (pl.when(pl.col(n).is_between(*limits)).then(n) for n, limits in _MEASURES.items())
    rows = (
        raw.with_columns(*measured, pitch_type=pl.when(typed).then("pitch_type"))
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
