"""Splits, the catcher board and tells."""

import polars as pl

from deception_assets.catalog.advance import batter_names
from deception_assets.catalog.features import pitch_features
from deception_assets.catalog.pitches import roster
from deception_assets.catalog.plus_scores import (
    pitcher_seasons,
    scored_appearances,
    standardization_params,
)
from deception_assets.catalog.raw import players
from deception_assets.catalog.score_columns import N_TEST, SEASON, TEAM
from deception_assets.catalog.shared_columns import PITCHER_ID, PITCHER_NAME, number
from deception_assets.catalog.unpredictability import Rows, pitch_scores
from deception_assets.pitches.names import known_names
from deception_assets.store.columns import Column
from deception_assets.store.declare import BuildContext, Fit, artifact, calibration, optional
from deception_assets.unpredictability.scouting import cues
from deception_assets.unpredictability.terms import SPLITS

GROUP = "scouting"
SHARE = (0, 1)
SPLIT_SCORES = (
    "n_pitches_test", "mean_surp_model", "mean_surp_base", "ppi", "unpredictability_ratio",
    "surp_excess", "normed_surprise", "deception_plus", "surprise_plus", "provisional", "role",
    "deception_plus_low", "deception_plus_high", "surprise_plus_low", "surprise_plus_high", "team",
    "surprise_plus_reliability", "note",
)  # fmt: skip


def _text(name: str, doc: str) -> Column:
    return Column(name, pl.String, doc, nullable=True)


PERSISTENCE = [
    number("persistence", "The correlation of such effects between two halves of the sample"),
    _text("caveat", "A warning, unless that correlation is clear of chance"),
]
CUE = [
    Column("kind", pl.String, "What gives the pitch away", among=tuple(cues.KINDS)),
    _text("pitch_two_back", "The cue's first pitch, if it has two"),
    _text("last_pitch", "The cue's previous pitch, in the same at-bat"),
    _text("last_result", "The cue's result of the previous pitch"),
    _text("runners", f"The cue's runners: {', '.join(cues.RUNNERS)}"),
    Column("outs", pl.Int8, "The cue's outs", nullable=True),
    Column("pitch", pl.String, f"The class given away, or {cues.SAME} for a repeat"),
]


@artifact(
    group=GROUP,
    inputs={
        "scores": pitch_scores,
        "features": pitch_features,
        "days": scored_appearances,
        "seasons": pitcher_seasons,
        "params": standardization_params,
        "people": optional(players),
        "batters": batter_names,
    },
    columns=[
        PITCHER_ID,
        PITCHER_NAME,
        Column("kind", pl.String, "What his pitches are split by", among=tuple(SPLITS)),
        Column("split", pl.String, "Which of them, such as vs L"),
        *(column for column in SEASON if column.name in SPLIT_SCORES),
        number("deception_plus_diff", "The split's Deception+ less his whole season's"),
        number("raw_diff", "That gap before it was shrunk"),
        number("raw_error", "The standard error of the split's raw ratio, in points"),
        number("deception_plus_reliability", "The share of his own raw gap that is kept", SHARE),
        *PERSISTENCE,
        Column("catcher_id", pl.Int64, "MLB's id of the catcher", nullable=True),
        _text("catcher_name", "His name"),
    ],
    key=["pitcher_id", "kind", "split", "catcher_id"],
    for_span="rebuilt",
)
def splits(
    context: BuildContext,
    scores: Rows,
    features: Rows,
    days: Rows,
    seasons: Rows,
    params: Rows,
    people: Rows | None,
    batters: Rows,
) -> pl.DataFrame:
    """Each pitcher's regular season by batter's side, time through the order, leverage, catcher."""
    from deception_assets.unpredictability.scales import Scales
    from deception_assets.unpredictability.scouting.splits import name_catchers, pitcher_splits

    rows = pitcher_splits(scores, features, days.collect(), Scales.from_table(params.collect()))
    who = seasons.select("pitcher_id", "pitcher_name", "role", "team", "provisional")
    return name_catchers(rows, known_names(batters, people)).join(who.collect(), on="pitcher_id")


@artifact(
    group=GROUP,
    inputs={"by_split": splits},
    columns=[
        Column("catcher_id", pl.Int64, "MLB's id of the catcher"),
        Column("catcher_name", pl.String, "His name"),
        N_TEST,
        Column("n_pitchers", pl.Int32, "Pitchers that he caught"),
        Column("n_shared", pl.Int32, "Those that he can be compared on: others caught them too"),
        number("raw_effect", "Their Deception+ with him, less their Deception+ with the others"),
        number("effect", "The same, shrunk toward 0 for its sample size"),
        number("effect_low", "The low end of a 95% interval"),
        number("effect_high", "The high end of a 95% interval"),
        number("reliability", "The share of raw_effect that effect keeps", SHARE),
        *PERSISTENCE,
    ],
    key=["catcher_id"],
    for_span="rebuilt",
)
def catchers(context: BuildContext, by_split: Rows) -> pl.DataFrame:
    """What each catcher adds to Deception+, against the same pitchers' other catchers."""
    from deception_assets.unpredictability.scouting.catchers import catcher_effects

    return catcher_effects(by_split)


@artifact(
    group=GROUP,
    inputs={"features": calibration(pitch_features)},
    columns=[
        *CUE,
        Column("leaning", pl.Float64, "How far the cue moves the pitch's log odds"),
        Column("n_pitchers", pl.Int32, "Pitchers behind it"),
    ],
    key=[column.name for column in CUE],
    fit=Fit("tells"),
)
def league_tells(context: BuildContext, features: Rows) -> pl.DataFrame:
    """What each cue gives away across the league, in the calibration season."""
    from deception_assets.unpredictability.scouting.tells import league_leanings

    return league_leanings(features)


@artifact(
    group=GROUP,
    inputs={"features": pitch_features, "league": league_tells, "who": roster},
    columns=[
        PITCHER_ID,
        PITCHER_NAME,
        Column("rank", pl.Int8, "1 for the one that is most particular to him"),
        Column("tell", pl.String, "In plain words"),
        *CUE,
        Column("n", pl.Int32, "Times that the cue came up"),
        Column("n_thrown", pl.Int32, "Times that he then threw the pitch"),
        number("rate", "n_thrown over n", SHARE),
        number("expected_rate", "From the count, the batter's side and that day's mix", SHARE),
        number("league_rate", "The usual pitcher's rate, given that expected rate", SHARE),
        number("q_value", "The lowest false discovery rate at which it is found", SHARE),
        TEAM,
    ],
    key=["pitcher_id", "rank"],
    for_span="rebuilt",
)
def tells(context: BuildContext, features: Rows, league: Rows, who: Rows) -> pl.DataFrame:
    """Where each pitcher gives the next pitch away, beyond the league, in the regular season."""
    from deception_assets.unpredictability.scouting.tells import find_tells

    return find_tells(features, league.collect()).join(who.collect(), on="pitcher_id")
