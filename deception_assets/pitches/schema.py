"""Savant's columns, by name and type."""

import polars as pl

PITCH_KEY = ("game_pk", "at_bat_number", "pitch_number")
PITCH_ORDER = ("game_date", *PITCH_KEY)

_NAMES = """
    pitch_type game_date release_speed release_pos_x release_pos_z player_name batter pitcher
    events description spin_dir spin_rate_deprecated break_angle_deprecated
    break_length_deprecated zone des game_type stand p_throws home_team away_team type
    hit_location bb_type balls strikes game_year pfx_x pfx_z plate_x plate_z on_3b on_2b on_1b
    outs_when_up inning inning_topbot hc_x hc_y tfs_deprecated tfs_zulu_deprecated umpire sv_id
    vx0 vy0 vz0 ax ay az sz_top sz_bot hit_distance_sc launch_speed launch_angle effective_speed
    release_spin_rate release_extension game_pk fielder_2 fielder_3 fielder_4 fielder_5
    fielder_6 fielder_7 fielder_8 fielder_9 release_pos_y estimated_ba_using_speedangle
    estimated_woba_using_speedangle woba_value woba_denom babip_value iso_value
    launch_speed_angle at_bat_number pitch_number pitch_name home_score away_score bat_score
    fld_score post_away_score post_home_score post_bat_score post_fld_score
    if_fielding_alignment of_fielding_alignment spin_axis delta_home_win_exp delta_run_exp
    bat_speed swing_length miss_distance estimated_slg_using_speedangle delta_pitcher_run_exp
    hyper_speed home_score_diff bat_score_diff home_win_exp bat_win_exp age_pit_legacy
    age_bat_legacy age_pit age_bat n_thruorder_pitcher n_priorpa_thisgame_player_at_bat
    pitcher_days_since_prev_game batter_days_since_prev_game pitcher_days_until_next_game
    batter_days_until_next_game api_break_z_with_gravity api_break_x_arm api_break_x_batter_in
    arm_angle attack_angle attack_direction swing_path_tilt
    intercept_ball_minus_batter_pos_x_inches intercept_ball_minus_batter_pos_y_inches
"""
_TEXT = """
    pitch_type player_name events description des game_type stand p_throws home_team away_team
    type bb_type inning_topbot sv_id pitch_name if_fielding_alignment of_fielding_alignment
"""
_WHOLE = """
    batter pitcher zone hit_location balls strikes game_year on_3b on_2b on_1b outs_when_up
    inning game_pk fielder_2 fielder_3 fielder_4 fielder_5 fielder_6 fielder_7 fielder_8
    fielder_9 woba_denom babip_value iso_value launch_speed_angle at_bat_number pitch_number
    home_score away_score bat_score fld_score post_away_score post_home_score post_bat_score
    post_fld_score home_score_diff bat_score_diff age_pit_legacy age_bat_legacy age_pit age_bat
    n_thruorder_pitcher n_priorpa_thisgame_player_at_bat pitcher_days_since_prev_game
    batter_days_since_prev_game pitcher_days_until_next_game batter_days_until_next_game
"""

SAVANT_SCHEMA = pl.Schema(
    dict.fromkeys(_NAMES.split(), pl.Float64())
    | dict.fromkeys(_TEXT.split(), pl.String())
    | dict.fromkeys(_WHOLE.split(), pl.Int64())
    | {"game_date": pl.Date()}
)

# A row without one of these can't be placed in a game or a situation.
REQUIRED = (
    *PITCH_ORDER, "game_type", "pitcher", "batter", "stand", "p_throws", "balls", "strikes",
    "inning", "inning_topbot",
)  # fmt: skip

RUNNERS = ("on_1b", "on_2b", "on_3b")
# A blank is an empty base, so rows from a file without the column hold this instead.
UNKNOWN_RUNNER = -2
