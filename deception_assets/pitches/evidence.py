"""Sum up each outing's measurements, so that units, signs and hands can be judged from them."""

import polars as pl

from deception_assets.pitches.flight import TRAJECTORY, flown_break, flown_speed, flown_travel
from deception_assets.pitches.measures import IS_FASTBALL
from deception_assets.pitches.plate import FIRST_SEASON
from deception_assets.pitches.sides import TOWARD_ARM

SOURCE = "_source"
GAME = (SOURCE, "game_date", "game_pk")
PITCHER = (SOURCE, "pitcher", "pitcher_name")
# A switch pitcher has an outing with each hand.
OUTING = (*GAME, "pitcher", "pitcher_name", "p_throws")
MEASURES = (
    "release_speed", "release_spin_rate", "spin_axis", "release_extension", "release_pos_x",
    "release_pos_y", "release_pos_z", "pfx_x", "pfx_z", "plate_x", "plate_z", "sz_top", "sz_bot",
    "launch_speed", *TRAJECTORY,
)  # fmt: skip
READ = (
    dict.fromkeys(MEASURES, pl.Float32())
    | dict.fromkeys(("pitcher_name", "p_throws", "pitch_type", "description"), pl.String())
    | {"game_date": pl.Date(), "game_pk": pl.Int64(), "pitcher": pl.Int64()}
)
# The league's usual break toward the arm, in feet. Cutters go too little either way to tell.
USUAL_RUN = {
    "FF": 0.6, "SI": 1.25, "FT": 1.25, "CH": 1.2, "FS": 0.9, "FO": 0.7, "SL": -0.4, "ST": -1.15,
    "SV": -1.0, "CU": -0.75, "KC": -0.6,
}  # fmt: skip
CODE = 900  # a number this large, such as -999, stands for a blank
WILDEST_BREAK, WILDEST_SPEED = 6.0, 110.0  # feet and mph


def outing_evidence(rows: pl.LazyFrame) -> pl.DataFrame:
    """Return a row for each of `OUTING`, from rows with `SOURCE` and the columns of `READ`.

    Sizes are medians, each with the count `n_SIZE` of pitches behind it, so that a few tracking
    errors decide nothing. The other columns are sums, which can be pooled over outings.
    """
    col = pl.col
    numbers = [name for name in MEASURES if name != "release_spin_rate"]
    # Before Statcast, break was reckoned otherwise and release points are not on the trajectory.
    modern = (col("game_date").dt.year() >= FIRST_SEASON).fill_null(True) & (col("vy0") != 0)
    usual_run = col("pitch_type").replace_strict(USUAL_RUN, default=None, return_dtype=pl.Float32)
    # A position player's lobs are called sliders and curves, whichever way they break.
    lobbed = ((usual_run < 0) & (col("release_speed") < 68)).fill_null(False)
    rows = (
        rows.with_columns(pl.when(col(name).abs() < CODE).then(name) for name in numbers)
        .with_columns(pl.when(modern).then("vy0"))
        .with_columns(
            flown_speed=flown_speed().fill_nan(None),
            flown_x=flown_break("x").fill_nan(None),
            flown_z=flown_break("z").fill_nan(None),
            travel_x=flown_travel("x").fill_nan(None),
            travel_z=flown_travel("z").fill_nan(None),
            movement=_length("pfx_x", "pfx_z"),
            usual_run=pl.when(~lobbed).then(usual_run),
        )
    )
    # Some devices write 0 for what they did not measure.
    sizes = {
        name: pl.when(size != 0).then(size).cast(pl.Float32) for name, size in _sizes().items()
    }
    sums = _sums()
    return (
        rows.select(*OUTING, **sizes, **sums)
        .group_by(OUTING, maintain_order=True)
        .agg(
            col(*sizes).median(),
            col(*sizes).count().name.prefix("n_"),
            col(*sums).sum(),
            widest=col("movement").max(),
            n=pl.len(),
        )
        .with_columns(
            who=pl.struct(PITCHER).rank("dense"),
            lean=(col("run_product") / col("run_weight")).fill_nan(None),
        )
        .collect()
    )


def _sizes() -> dict[str, pl.Expr]:
    col = pl.col
    return {
        "speed": col("release_speed"),
        "spin": col("release_spin_rate").fill_nan(None),
        "flown_speed": col("flown_speed"),
        "pace": col("vy0").abs(),
        "exit_speed": col("launch_speed"),
        "extension": col("release_extension"),
        "reach": _length("release_pos_x", "release_pos_z"),
        "release_height": col("release_pos_z"),
        "release_depth": col("release_pos_y"),
        "side": TOWARD_ARM * col("release_pos_x"),
        "zone_top": col("sz_top"),
        "height": col("plate_z"),
        "strike_height": pl.when(description="called_strike").then("plate_z"),
        "flown_height": col("release_pos_z") + col("travel_z"),
        "movement": col("movement"),
        "fastball_movement": pl.when(IS_FASTBALL).then("movement"),
        "fastball_rise": pl.when(IS_FASTBALL).then("pfx_z"),
        "four_seam_rise": pl.when(pitch_type="FF").then("pfx_z"),
        "flown_movement": pl.when(col("movement") > 0).then(_length("flown_x", "flown_z")),
    }


def _sums() -> dict[str, pl.Expr]:
    col = pl.col
    run = col("pfx_x").clip(-2, 2)
    spun = run * col("spin_axis").radians().sin()
    path = col("release_pos_x") + col("travel_x")
    turned_path = col("travel_x") - col("release_pos_x")
    gaps = {
        "run_gap": col("pfx_x") - col("flown_x"),
        "run_gap_turned": col("pfx_x") + col("flown_x"),
        "rise_gap": col("pfx_z") - col("flown_z"),
        "rise_gap_turned": col("pfx_z") + col("flown_z"),
        "path_gap": path - col("plate_x"),
        "path_gap_plate": path + col("plate_x"),
        "path_gap_release": turned_path - col("plate_x"),
        "path_gap_both": turned_path + col("plate_x"),
    }
    return {
        # A gap counts for a foot at most, so that one wild pitch can't outweigh the others.
        **{name: gap.abs().clip(0, 1) for name, gap in gaps.items()},
        "n_flown": gaps["run_gap"].is_not_null(),
        "n_path": gaps["path_gap"].is_not_null(),
        # Their ratio is the slope of his run on the league's: about 1, or -1 when mirrored.
        "run_product": TOWARD_ARM * run * col("usual_run"),
        "run_weight": pl.when(run.is_not_null()).then(col("usual_run") ** 2),
        "spun_with": spun,
        "spun": spun.abs(),
        "n_wild": (col("movement") > WILDEST_BREAK).fill_null(False)
        | (col("release_speed") > WILDEST_SPEED),
    }


def _length(across: str, up: str) -> pl.Expr:
    return (pl.col(across) ** 2 + pl.col(up) ** 2).sqrt()
