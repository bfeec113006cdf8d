"""Savant's rows as Trackman would have written them."""

import polars as pl

NAMES = {
    "FF": "Fastball", "SI": "Sinker", "FC": "Cutter", "SL": "Slider", "ST": "Sweeper",
    "SV": "Slurve", "CU": "Curveball", "KC": "Curveball", "CH": "ChangeUp", "FS": "Splitter",
    "FO": "Splitter", "KN": "Knuckleball",
}  # fmt: skip
CALLS = {
    "ball": "BallCalled", "blocked_ball": "BallinDirt", "called_strike": "StrikeCalled",
    "swinging_strike": "StrikeSwinging", "swinging_strike_blocked": "StrikeSwinging",
    "hit_into_play": "InPlay", "hit_by_pitch": "HitByPitch",
}  # fmt: skip
HANDS = {"L": "Left", "R": "Right"}


def as_trackman(savant: pl.DataFrame, level: str = "MLB") -> pl.DataFrame:
    """Work out the breaks and the spin axis from the trajectory, as Trackman's own files have them.

    Its break is the acceleration across the path, from the hand to the plate. The terms added to
    that were fitted on real files, which they match to a fifth of an inch.
    """
    speed, slowing = -pl.col("vy0"), pl.col("ay")
    start, end = (
        (speed - (speed**2 - 2 * slowing * (50 - y)).sqrt()) / slowing
        for y in (60.5 - pl.col("release_extension"), 17 / 12)
    )
    flight = end - start
    force = {"x": pl.col("ax"), "y": pl.col("ay"), "z": pl.col("az") + 32.174}
    path = {k: pl.col(f"v{k}0") + pl.col(f"a{k}") * (start + end) / 2 for k in "xyz"}
    drag = sum(force[k] * path[k] for k in "xyz") / sum(path[k] ** 2 for k in "xyz")
    side, lift = (force[k] - drag * path[k] for k in "xz")
    return savant.select(
        PitchNo=pl.int_range(1, pl.len() + 1),
        Date="game_date",
        Pitcher=pl.format("Arm, No. {}", "pitcher"),
        PitcherId="pitcher",
        PitcherThrows=pl.col("p_throws").replace(HANDS),
        BatterId="batter",
        BatterSide=pl.col("stand").replace(HANDS),
        Balls="balls",
        Strikes="strikes",
        TaggedPitchType=pl.col("pitch_type").replace_strict(NAMES, default="Undefined"),
        AutoPitchType=pl.lit(None, pl.String),
        PitchCall=pl.col("description").replace_strict(CALLS, default="FoulBallNotFieldable"),
        RelSpeed="release_speed",
        SpinRate="release_spin_rate",
        SpinAxis=180 + pl.arctan2(-side, lift).degrees(),
        RelHeight="release_pos_z",
        RelSide=-pl.col("release_pos_x"),
        Extension="release_extension",
        InducedVertBreak=1.006 * 6 * lift * flight**2 + 1.12 + 7.2 * (flight - 0.41),
        HorzBreak=-1.006 * 6 * side * flight**2,
        PlateLocHeight="plate_z",
        PlateLocSide=-pl.col("plate_x"),
        pfxx=7 * pl.col("pfx_x"),
        pfxz=7 * pl.col("pfx_z"),
        **{f"v{k}0": f"v{k}0" for k in "xyz"},
        **{f"a{k}0": f"a{k}" for k in "xyz"},
        HomeTeam="home_team",
        AwayTeam="away_team",
        Level=pl.lit(level),
    )
