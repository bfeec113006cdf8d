"""Splits, the catcher board and tells."""

import polars as pl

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
from deception_assets.store.columns import Column
from deception_assets.store.declare import BuildContext, artifact, optional
from deception_assets.unpredictability.scouting import cues
from deception_assets.unpredictability.scouting.splits import KINDS, name_catchers, pitcher_splits

GROUP = "scouting"
SHARE = (0, 1)
SPLIT_SCORES = (
    "n_pitches_test", "mean_surp_model", "mean_surp_base", "ppi", "unpredictability_ratio",
    "surp_excess", "normed_surprise", "deception_plus", "surprise_plus", "provisional", "role",
    "deception_plus_low", "deception_plus_high", "surprise_plus_low", "surprise_plus_high", "team",
    "deception_plus_reliability", "surprise_plus_reliability", "note",
)  # fmt: skip


def _text(name: str, doc: str) -> Column:
    return Column(name, pl.String, doc, nullable=True)


@artifact(
    group=GROUP,
    inputs={
        "scores": pitch_scores,
        "features": pitch_features,
        "days": scored_appearances,
        "seasons": pitcher_seasons,
        "params": standardization_params,
        "people": optional(players),
    },
    columns=[
        PITCHER_ID,
        PITCHER_NAME,
        Column("kind", pl.String, "What his pitches are split by", among=KINDS),
        Column("split", pl.String, "Which of them, such as vs L"),
        *(column for column in SEASON if column.name in SPLIT_SCORES),
        number("deception_plus_diff", "The split's Deception+ less his whole season's"),
        Column("catcher_id", pl.Int64, "MLB's id of the catcher", nullable=True),
        _text("catcher_name", "His name"),
    ],
    key=["pitcher_id", "kind", "split", "catcher_id"],
)
def splits(
    context: BuildContext,
    scores: Rows,
    features: Rows,
    days: Rows,
    seasons: Rows,
    params: Rows,
    people: Rows | None,
) -> pl.DataFrame:
    """Each pitcher's regular season by batter's side, time through the order, leverage, catcher."""
    whole = seasons.select(
        "pitcher_id", "pitcher_name", "role", "team", "provisional", overall="deception_plus"
    )
    return (
        name_catchers(pitcher_splits(scores, features, days, params.collect()), people)
        .join(whole.collect(), on="pitcher_id")
        .with_columns(deception_plus_diff=pl.col("deception_plus") - pl.col("overall"))
    )


@artifact(
    group=GROUP,
    inputs={"by_split": splits, "seasons": pitcher_seasons},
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
    ],
    key=["catcher_id"],
)
def catchers(context: BuildContext, by_split: Rows, seasons: Rows) -> pl.DataFrame:
    """What each catcher adds to Deception+, against the same pitchers' other catchers."""
    from deception_assets.unpredictability.scouting.catchers import catcher_effects

    return catcher_effects(by_split, seasons)


@artifact(
    group=GROUP,
    inputs={"features": pitch_features, "who": roster},
    columns=[
        PITCHER_ID,
        PITCHER_NAME,
        Column("rank", pl.Int8, "1 for his strongest"),
        Column("tell", pl.String, "In plain words"),
        Column("kind", pl.String, "What gives the pitch away", among=tuple(cues.KINDS)),
        _text("pitch_two_back", "The cue's first pitch, if it has two"),
        _text("last_pitch", "The cue's previous pitch, in the same at-bat"),
        _text("last_result", "The cue's result of the previous pitch"),
        _text("runners", f"The cue's runners: {', '.join(cues.RUNNERS)}"),
        Column("outs", pl.Int8, "The cue's outs", nullable=True),
        Column("pitch", pl.String, f"The class given away, or {cues.SAME} for a repeat"),
        Column("n", pl.Int32, "Times that the cue came up"),
        Column("n_thrown", pl.Int32, "Times that he then threw the pitch"),
        number("rate", "n_thrown over n", SHARE),
        number("expected_rate", "From the count, the batter's side and that day's mix", SHARE),
        number("q_value", "The lowest false discovery rate at which it is found", SHARE),
        TEAM,
    ],
    key=["pitcher_id", "rank"],
)
def tells(context: BuildContext, features: Rows, who: Rows) -> pl.DataFrame:
    """Where each pitcher gives the next pitch away, strongest first, in the regular season."""
    from deception_assets.unpredictability.scouting.tells import find_tells

    return find_tells(features).join(who.collect(), on="pitcher_id")
