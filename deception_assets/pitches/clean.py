"""Savant's rows, cut down to what the metrics read."""

import polars as pl

from deception_assets.pitches.completeness import incomplete_outings
from deception_assets.pitches.schema import PITCH_ORDER, RUNNERS, UNKNOWN_RUNNER
from deception_assets.pitches.spellings import CODES, as_codes
from deception_assets.pitches.vocabulary import AUTOMATIC, BALLS, IN_PLAY, ZONES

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
LIMITS = {
    "release_speed": (1, 150), "release_pos_x": (-30, 30), "release_pos_y": (0, 90),
    "release_pos_z": (-30, 30), "release_spin_rate": (1, 9000), "release_extension": (-30, 30),
    "spin_axis": (-360, 360), "arm_angle": (-180, 180),
    **dict.fromkeys(("pfx_x", "pfx_z", "plate_x", "plate_z"), (-90, 90)),
    **dict.fromkeys(("vx0", "vy0", "vz0", "ax", "ay", "az"), (-300, 300)),
    "sz_top": (-30, 30), "sz_bot": (-30, 30), "launch_speed": (0.1, 200),
    "launch_angle": (-180, 180),
    **dict.fromkeys(("woba_value", "woba_denom", "estimated_woba_using_speedangle"), (0, 5)),
    "delta_run_exp": (-9, 9),
}  # fmt: skip

KEPT = pl.Schema(
    {"game_date": pl.Date()}
    | dict.fromkeys(_IDS, pl.Int64())
    | dict.fromkeys(_COUNTS, pl.Int16())
    | dict.fromkeys(_CODES, pl.String())
    | dict.fromkeys(LIMITS, pl.Float32())
)
_REACHED_BASE = ("single", "double", "triple", "walk", "intent_walk", "hit_by_pitch")


def clean_pitches(raw: pl.LazyFrame) -> pl.DataFrame:
    """Return every row in pitch order, with `is_bunt`, `runners_known` and `incomplete`.

    What the source lacks, or gave outside a column's vocabulary, is null. Dates don't affect each
    other.
    """
    measured = (pl.when(pl.col(n).is_between(*limits)).then(n) for n, limits in LIMITS.items())
    rows = (
        raw.with_columns(*measured, **_scores())
        .select(
            *(pl.col(name).cast(dtype) for name, dtype in KEPT.items()),
            is_bunt=pl.col("des").str.contains(r"(?i)\bbunts?\b"),
        )
        .collect()
        .sort(PITCH_ORDER)
    )
    rows = rows.with_columns(as_codes(rows[name]) for name in CODES)
    call = pl.col("description")
    rows = rows.with_columns(
        *(pl.when(pl.col(name) > 0).then(name) for name in (*RUNNERS, "fielder_2")),
        pl.when(pl.col("zone").is_in(ZONES)).then("zone"),
        # An automatic call is not a pitch.
        pl.when(~call.is_in(AUTOMATIC).fill_null(False)).then("pitch_type"),
        type=pl.when(pl.col("type").is_in(["B", "S", "X"])).then("type").otherwise(_type(call)),
        is_bunt=(pl.col("is_bunt") & call.is_in(IN_PLAY)).fill_null(False),
        runners_known=_runners_known(),
    )
    flagged = incomplete_outings(rows).with_columns(incomplete=True)
    return rows.join(
        flagged, on=["pitcher", "game_date"], how="left", maintain_order="left"
    ).with_columns(pl.col("incomplete").fill_null(False))


def _scores() -> dict[str, pl.Expr]:
    """Fill in the batting and fielding sides' scores from the home and away ones."""
    top = pl.col("inning_topbot") == "Top"
    home, away = (
        pl.when(pl.col(n).is_between(0, 200)).then(n) for n in ("home_score", "away_score")
    )
    return {
        "bat_score": pl.col("bat_score").fill_null(pl.when(top).then(away).otherwise(home)),
        "fld_score": pl.col("fld_score").fill_null(pl.when(top).then(home).otherwise(away)),
    }


def _type(call: pl.Expr) -> pl.Expr:
    """Work out Savant's `type` from the call: a ball, a ball in play or a strike."""
    return (
        pl.when(call.is_in(BALLS))
        .then(pl.lit("B"))
        .when(call.is_in(IN_PLAY))
        .then(pl.lit("X"))
        .when(call.is_not_null())
        .then(pl.lit("S"))
    )


def _runners_known() -> pl.Expr:
    """Runners are unknown if a file lacked their columns, or left them blank for a whole game."""
    absent = pl.any_horizontal(pl.col(*RUNNERS).eq_missing(UNKNOWN_RUNNER))
    occupied = pl.any_horizontal(pl.col(*RUNNERS) > 0)
    half = ("game_pk", "inning", "inning_topbot")
    same_half = pl.all_horizontal(pl.col(name) == pl.col(name).shift() for name in half)
    next_batter = same_half & (pl.col("at_bat_number") == pl.col("at_bat_number").shift() + 1)
    someone_on = next_batter & pl.col("events").shift().is_in(_REACHED_BASE)
    return ~absent & (occupied.any() | ~someone_on.any()).over("game_date", "game_pk")
