"""The boards: which rows and columns each has, and in what order."""

from dataclasses import replace

import polars as pl

from deception_assets.forecast.columns import BUY_LOW, SELL_HIGH
from deception_assets.grades.terms import BOARD_PITCHES
from deception_assets.pitches.schema import PITCH_KEY
from deception_assets.report.board import Board
from deception_assets.unpredictability.terms import SEASON_PITCHES

NO_TRADES = "Nobody's ERA differs that way from what his forecast supports."

WHO = "pitcher_name team p_throws* role"
DECEPTION = "deception_plus deception_plus_low deception_plus_high deception_plus_reliability"
RUN_GRADES = "run_value_plus stuff_runs_plus command_plus"
IN_COUNT = " ".join(f"{grade}_in_count" for grade in RUN_GRADES.split())
WHIFF_GRADES = "pitching_plus stuff_plus location_plus"
FORECAST = "era_forecast era_forecast_low era_forecast_high"
TOTAL_FORECASTS = "ip_forecast gs_forecast* so_forecast w_forecast sv_forecast"
RATE_FORECASTS = "k_pct_forecast bb_pct_forecast whip_forecast"

_BY_RUNS = pl.col("ranked_by").is_in(RUN_GRADES.split())
_ARSENALS = Board(
    "arsenals",
    "Pitch grades",
    "Each pitcher's pitches, graded on the runs that they should save.",
    f"pitcher_name team p_throws* role* pitch_type n_pitches {RUN_GRADES} run_value_percentile "
    "usage* speed whiff_rate",
    RUN_GRADES.split(),
    size="n_pitches",
    minimum=BOARD_PITCHES,
)
_FORECASTS = Board(
    "forecasts",
    "Forecasts",
    "Next season's ERA, strikeouts, walks and WHIP, with his current club.",
    f"pitcher_name team p_throws* role* ip era ra9* {FORECAST} era_forecast_neutral* "
    f"{RATE_FORECASTS} fra k_bb_pct* fip* xfip* siera*",
    ["era_forecast", "fra"],
    size="ip",
    minimum=None,
    empty="There is nothing to forecast from: no line or pitch of this regular season is stored.",
)
_REST = replace(
    _FORECASTS,
    asset="rest_of_season",
    title="Rest of the season",
    about="His season so far, and the forecasts for the games that are still to come in it.",
    columns="pitcher_name team p_throws* role* ip* era* ra9* k_bb_pct* era_forecast "
    "era_forecast_low* era_forecast_high* k_pct_forecast* bb_pct_forecast* whip_forecast "
    f"{TOTAL_FORECASTS}",
    empty="This regular season is over or has not begun. The forecasts board has the next.",
)


def _trades(title: str, trade: str, about: str) -> Board:
    """Make a board of trades: by the rest of the season while there is any, and else the next."""
    winter = replace(
        _FORECASTS,
        title=title,
        about=f"{about} The forecast is for next season.",
        columns=f"{WHO} ip era ra9 fip* era_implied {FORECAST} luck expected_change* k_bb_pct*",
        sort=["luck"],
        reverse=trade == SELL_HIGH,
        where=pl.col("trade") == trade,
    )
    about = f"{about} The forecast is for the rest of this season."
    return replace(winter, in_season=replace(winter, asset=_REST.asset, about=about))


BOARDS = {
    "leaderboard": Board(
        "leaderboard",
        "Leaderboard",
        "How good his pitches are, how hard he is to guess, and next season's ERA.",
        f"pitcher_name team p_throws* role* total_pitches {RUN_GRADES} n_pitches_test "
        "deception_plus surprise_plus* era fra* era_forecast",
        [*RUN_GRADES.split(), "deception_plus", "unpredictability_ratio"],
        span_columns=f"pitcher_name team total_pitches {RUN_GRADES} deception_plus ip k_pct "
        "bb_pct k_bb_pct",
        notes={"run_value_plus": "grades_note", "deception_plus": "note"},
        size="total_pitches",
        minimum=SEASON_PITCHES,
    ),
    "pitchers": Board(
        "pitcher_seasons",
        "Unpredictability",
        "Whose habits give least away, over the regular season. Small samples are shrunk.",
        f"{WHO} n_pitches_test {DECEPTION} surprise_plus unpredictability_ratio arsenal_size*",
        ["deception_plus", "unpredictability_ratio"],
        size="n_pitches_test",
        minimum=SEASON_PITCHES,
        scored_only=True,
    ),
    "appearances": Board(
        "scored_appearances",
        "Daily board",
        "Who did the unexpected. One outing is a small sample: it describes the day.",
        f"{WHO} n_pitches surprise_plus surprise_plus_reliability* "
        "normed_surprise arsenal_size* n_new_pitches",
        ["surprise_plus", "normed_surprise"],
        notes={"surprise_plus": "note", "run_value_plus": "grades_note"},
        size="n_pitches",
        minimum=15,
        scored_only=True,
    ),
    "arsenals": _ARSENALS,
    "pitch_types": replace(
        _ARSENALS,
        title="Pitch types",
        about="The best four-seamers, sliders, changeups and the rest.",
        where=pl.col("pitch_type") != "ALL",
    ),
    "whiff_grades": replace(
        _ARSENALS,
        title="Whiff grades",
        about="Pitches graded on missed bats alone. The run grades also count calls and contact.",
        columns=f"pitcher_name team p_throws* role* pitch_type n_pitches {WHIFF_GRADES} whiff_rate",
        sort=WHIFF_GRADES.split(),
    ),
    "mlb_scale_arsenals": replace(
        _ARSENALS,
        asset="mlb_scale_arsenals",
        title="Grades on MLB's scale",
        about="Triple-A pitches, graded as if they had been thrown in MLB.",
    ),
    "call_ups": Board(
        "call_ups",
        "Call-ups and debuts",
        "First outings in MLB and first outings back, beside his Triple-A grades on MLB's scale. "
        "A return is by an MLB regular who was briefly in Triple-A, as on a rehab assignment.",
        "game_date pitcher_name team p_throws* role* kind n_pitches run_value_plus "
        "stuff_runs_plus* command_plus* surprise_plus* aaa_pitches aaa_run_value_plus "
        "aaa_stuff_runs_plus* aaa_command_plus*",
        ["game_date", "aaa_run_value_plus"],
        empty="No stored outing is known to be a first, or to follow one in Triple-A. Only last "
        "season's lines and Triple-A's pitches can show that.",
    ),
    "grade_splits": Board(
        "grade_splits",
        "Grade splits",
        "Grades and results by the batter's side and the time through the order.",
        f"pitcher_name team* p_throws* role* pitch_type split n_pitches {RUN_GRADES} "
        "whiff_rate xwoba",
        RUN_GRADES.split(),
        size="n_pitches",
        minimum=BOARD_PITCHES,
    ),
    "outing_grades": Board(
        "outing_grades",
        "Outing grades",
        "Each outing's pitches, graded on the runs that they should save.",
        f"game_date pitcher_name n_pitches {RUN_GRADES} whiff_rate",
        RUN_GRADES.split(),
        size="n_pitches",
        minimum=15,
    ),
    "whiff_forecasts": Board(
        "whiff_forecasts",
        "Whiff forecasts",
        "Next season's whiff rate, from his grades and the whiffs that he got.",
        "pitcher_name team n_pitches whiff_forecast whiff_rate",
        ["whiff_forecast"],
        size="n_pitches",
        minimum=BOARD_PITCHES,
    ),
    "best_pitches": Board(
        "best_pitches",
        "Best pitches",
        "The season's single pitches that should save most runs, each judged within its count.",
        f"pitcher_name team* p_throws* role* pitch_type balls strikes {IN_COUNT} speed whiff* "
        "game_date",
        IN_COUNT.split(),
        # A pitch can lead on several grades, and is listed once.
        where=_BY_RUNS & pl.struct(*PITCH_KEY, _BY_RUNS).is_first_distinct(),
    ),
    "changes": Board(
        "changes",
        "What changed",
        "New and dropped pitches, and shifts against a pitcher's own norm, the clearest first.",
        "pitcher_name team p_throws* role strength last_outing* change",
        ["strength"],
        empty="No change is clear of a pitcher's day-to-day noise. He is compared only once he has "
        "a few earlier outings.",
    ),
    "tells": Board(
        "tells",
        "Tells",
        "Situations that give the next pitch away, the most particular to the pitcher first.",
        "pitcher_name team p_throws* role* tell n* rate* expected_rate* league_rate* q_value*",
        ["q_value"],
    ),
    "splits": Board(
        "splits",
        "Splits",
        "Deception+ by the batter's side, the time through the order, leverage and catcher.",
        f"pitcher_name team p_throws* role* split n_pitches_test {DECEPTION} deception_plus_diff",
        ["deception_plus", "unpredictability_ratio"],
        size="n_pitches_test",
        minimum=SEASON_PITCHES,
    ),
    "catchers": Board(
        "catchers",
        "Catchers",
        "Deception+ with each catcher, against the same pitchers' with others.",
        "catcher_name n_pitches_test n_pitchers effect effect_low effect_high reliability",
        ["effect"],
        size="n_pitches_test",
        minimum=1000,
    ),
    "clubs": Board(
        "clubs",
        "Clubs",
        "Each staff's grades, and each lineup against left-handers (L) and right-handers (R).",
        "club_name run_value_plus stuff_runs_plus* command_plus* rotation_plus bullpen_plus "
        "k_pct_vs_left k_pct_vs_right bb_pct_vs_left bb_pct_vs_right contact_vs_left "
        "contact_vs_right",
        ["run_value_plus"],
    ),
    "start_forecasts": Board(
        "start_forecasts",
        "Starts as they were forecast",
        columns="game_date pitcher_name team opponent strikeouts_forecast strikeouts "
        "runs_forecast runs",
    ),
    "forecasts": _FORECASTS,
    "draft": replace(
        _FORECASTS,
        title="Draft sheet",
        about="Next season's totals, and what they are worth in a five-category auction.",
        columns="pitcher_name team role* age* dollars draft_value* ip_forecast gs_forecast* "
        "w_forecast sv_forecast so_forecast era_forecast whip_forecast",
        sort=["draft_value", "ip_forecast"],
        minimum=0,
        where=pl.col("ip_forecast").is_not_null(),
    ),
    "rest_of_season": _REST,
    "buy_low": _trades(
        "Buy low",
        BUY_LOW,
        "Good pitchers whose ERA hides it: they should beat what that ERA usually leads to.",
    ),
    "sell_high": _trades(
        "Sell high",
        SELL_HIGH,
        "Pitchers whose good ERA flatters them: they should do worse than it usually leads to.",
    ),
    "pitches": Board(
        "raw_pitches",
        "Pitches",
        columns="game_date game_pk pitcher batter pitch_type release_speed description",
    ),
    "pitch_scores": Board(
        "pitch_scores",
        "Pitch scores",
        columns="game_date pitcher_name pitch_class expected_class surp_model surp_base",
    ),
    "pitch_grades": Board(
        "pitch_grades",
        "Graded pitches",
        columns=f"game_date pitcher_name pitch_type {RUN_GRADES}",
    ),
}
DAILY, CHANGES, DRAFT = BOARDS["appearances"], BOARDS["changes"], BOARDS["draft"]
