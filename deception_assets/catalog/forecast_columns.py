"""The columns of season lines and forecasts."""

import polars as pl

from deception_assets.catalog.shared_columns import PITCHER_ID, PITCHER_NAME, number
from deception_assets.forecast.columns import (
    BUY_LOW,
    COUNTS,
    DECISIONS,
    ENDS,
    FRA_BASIS,
    REPLAYED,
    SELL_HIGH,
)
from deception_assets.forecast.pitch_lines import GAME_MEANS
from deception_assets.store.columns import Column


def _label(name: str, doc: str, *among: str) -> Column:
    return Column(name, pl.String, doc, nullable=True, among=among)


SUMMARY = [
    PITCHER_ID,
    PITCHER_NAME,
    _label("team", "His last club of the season, by Savant's code"),
    Column("season", pl.Int32, "The season pitched"),
    _label("role", "Starter if he started half his games", "starter", "reliever"),
    number("age", "His age on June 30"),
    Column("ip", pl.Float64, "Innings as a decimal: 5.333 is five and a third"),
    number("era", "Earned runs per nine innings"),
    number("ra9", "All runs per nine innings, where the lines are counted from pitches"),
    number("whip", "Walks and hits per inning"),
    number("k_pct", "Strikeouts as a share of batters faced"),
    number("bb_pct", "Walks as a share of batters faced"),
    number("k_bb_pct", "Strikeouts less walks, as a share of batters faced"),
    number("avg_exit_velocity", "Of tracked balls in play, in mph"),
    number("avg_launch_angle", "Of tracked balls in play, in degrees"),
    number("fip", "ERA estimated from home runs, walks, hit batters and strikeouts"),
    number("xfip", "FIP with the league's home runs per fly ball"),
    number("siera", "ERA estimated from strikeouts, walks and ground balls"),
    number("kwera", "ERA estimated from strikeouts and walks"),
    number("xera", "Savant's expected ERA"),
    number("fra", "Forecasted Run Average, by the published formula"),
]
PROVENANCE = [
    _label("line_source", "Where the counts are from", "official", "table", "pitches"),
    _label(
        "contact_source",
        "Where exit velocity and launch angle are from; only pitches include bunts",
        *("pitches", "leaderboard", "table"),
    ),
    _label("estimator_source", "Where FIP, xFIP and SIERA are from", "computed", "table"),
    _label("xera_source", "Where xERA is from", "leaderboard", "table"),
    _label("fra_basis", "The level that FRA's formula was fitted on", *FRA_BASIS.values()),
    Column("final", pl.Boolean, "False in mid-season; blank if it is not known", nullable=True),
]
LINES = [
    *SUMMARY,
    *(
        Column(name, pl.Int32, "Season total", nullable=True)
        for name in (*COUNTS, "hits", *DECISIONS)
    ),
    Column("n_teams", pl.Int32, "How many clubs he pitched for", nullable=True),
    Column("position_player", pl.Boolean, "He is not a pitcher; blank if unknown", nullable=True),
    number("fastball_speed", "Of four-seamers and sinkers, in mph"),
    number("whiff_rate", "Swinging strikes as a share of pitches"),
    number("strike_rate", "Strikes of any kind as a share of pitches"),
    number("zone_rate", "The share of pitches in the strike zone"),
    *PROVENANCE,
    Column("progress", pl.Float64, "The share of the season that has been played", between=(0, 1)),
    Column("league_wide", pl.Boolean, "The season's lines can stand for the league's"),
]


def _forecasts(when: str) -> list[Column]:
    measures = {
        "era": "ERA",
        "k_pct": "share of batters struck out",
        "bb_pct": "share of batters walked",
        "whip": "WHIP",
        "ip": "innings",
        "gs": "starts",
        "so": "strikeouts",
        "w": "wins",
        "sv": "saves",
    }
    return [
        *(
            column
            for name, words in measures.items()
            for column in (
                number(f"{name}_forecast", f"His {words} {when}, with his current club"),
                number(f"{name}_forecast_low", "The low end of its 80% interval"),
                number(f"{name}_forecast_high", "The high end of its 80% interval"),
            )
        ),
        number("k_bb_pct_forecast", "k_pct_forecast less bb_pct_forecast"),
        number("era_forecast_neutral", "era_forecast with an average club and park"),
        number("era_forecast_rmse", "How far era_forecast typically misses a pitcher like him"),
        number("expected_change", "era_forecast less era: positive means worse"),
        number("era_from_grades", "What stuff and command add to era_forecast; blank if unused"),
        number("era_implied", "The forecast that his ERA, innings and role alone would give"),
        number(
            "luck", "How far era_forecast lies beyond both era and era_implied: positive is lucky"
        ),
        _label("trade", "The board that his luck puts him on", BUY_LOW, SELL_HIGH),
        _label("from_depth_chart", "What the user's depth chart set or changed"),
        Column("method", pl.String, "The model, the formula it fell back on, or why there is none"),
        _label("missing_inputs", "The model's inputs that he lacks, estimated from his others"),
        Column("training_pairs", pl.Int32, "Pairs of seasons that the model learned from"),
    ]


FORECASTS = [
    *SUMMARY,
    *_forecasts("next season"),
    number("draft_value", "His standard scores in five categories, above the best undrafted one's"),
    number("dollars", "His price in an auction of 12 teams with $260 each"),
    Column("league_wide", pl.Boolean, "The season's lines can stand for the league's"),
    *PROVENANCE,
]
REST_OF_SEASON = [
    *SUMMARY,
    Column("through", pl.Date, "The last date played; blank without its pitches", nullable=True),
    *_forecasts("over the rest of this season"),
    *PROVENANCE,
]
FROM_LINES = [
    *SUMMARY,
    *_forecasts("next season"),
]
GRADES = [
    PITCHER_ID,
    Column("season", pl.Int32, "The season pitched"),
    Column("n_pitches", pl.Int32, "Pitches graded"),
    *(number(name, "As in arsenals") for name in ("stuff_runs_plus", "command_plus")),
    Column("learnt_through", pl.Date, "The last date that the grades' model learnt from"),
]
REPLAY = [
    PITCHER_ID,
    Column("through", pl.Date, "The last date that the forecast saw"),
    number("batters_faced", "Through that date"),
    number("next_batters_faced", "After it"),
    *(
        column
        for name in REPLAYED
        for column in (
            number(name, "Through that date; a total is scaled to the dates after it"),
            number(f"next_{name}", "After that date; ERA is the usual earned share of his runs"),
            *(number(f"{name}_forecast{end}", "For the dates after it") for end in ENDS),
        )
    ),
]
PARAMETERS = [
    Column("part", pl.String, "Which part of the model, such as leagues or coefficients"),
    Column("subject", pl.String, "The season, measure, input or target"),
    Column("term", pl.String, "What the value is of: a measure, a club, an input and so on"),
    Column("value", pl.Float64, "The fitted parameter"),
]

GAME_LINE_DOCS = {
    "game_pk": "MLB's id of the game",
    "pitcher_id": PITCHER_ID.doc,
    "batters": "The ids of the batters whose turns he finished",
    **dict.fromkeys(GAME_MEANS, "The sum behind this mean"),
    **{f"n_{name}": f"Pitches behind {name}" for name in GAME_MEANS},
}
