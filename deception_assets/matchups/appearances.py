"""Pitches summed into plate appearances, and plate appearances into outings and lineups."""

import polars as pl

from deception_assets.matchups.terms import LINEUP, SIDE
from deception_assets.numerics import exact
from deception_assets.pitches.completeness import OUTS_MADE
from deception_assets.pitches.measures import IS_FASTBALL, IS_MISS, IS_SWING
from deception_assets.pitches.names import TEAM
from deception_assets.pitches.schema import RUNNERS
from deception_assets.pitches.venues import OTHER_CODES, PARK, with_venues
from deception_assets.pitches.vocabulary import (
    AUTOMATIC,
    BALLS,
    IN_PLAY,
    PLATE_APPEARANCES,
    STRIKEOUTS,
    WALKS,
)

WOBA_WEIGHTS = {
    "walk": 0.69, "intent_walk": 0.69, "hit_by_pitch": 0.72, "single": 0.88, "double": 1.25,
    "triple": 1.59, "home_run": 2.05,
}  # fmt: skip
# A whole game has 3.9 pitches for each at-bat. One with fewer than this was filtered, perhaps by
# result, so its incomplete outings say nothing of anybody's rates.
FEWEST_PITCHES_AN_AT_BAT = 2.5

EVENT, CALL = pl.col("events"), pl.col("description")


def club(code: pl.Expr) -> pl.Expr:
    """Give a club one code in every season, so that its history follows it when it moves."""
    return code.replace(OTHER_CODES)


def plate_appearances(pitches: pl.LazyFrame) -> pl.DataFrame:
    """Return a row for each at-bat and pitcher, from rows of `season_pitches` in pitch order."""
    fastball_speed = pl.when(IS_FASTBALL).then("release_speed")
    contact = pl.when(CALL.is_in(IN_PLAY)).then("estimated_woba_using_speedangle")
    counts = {
        "pitches": ~CALL.is_in(AUTOMATIC),
        "swings": IS_SWING,
        "misses": IS_MISS,
        "called_strikes": CALL == "called_strike",
        "balls": CALL.is_in(BALLS),
        "fastballs": fastball_speed.is_not_null(),
    }
    turns = (
        with_venues(pitches)
        .with_columns(
            **counts,
            team=TEAM,
            park=PARK,
            at_home=pl.col("inning_topbot") == "Top",
            runners=pl.sum_horizontal(pl.col(*RUNNERS).is_not_null()),
            fastball_speed=fastball_speed,
            contact=contact,
        )
        .with_columns(opponent=pl.when("at_home").then("away_team").otherwise("home_team"))
        .group_by("game_date", "game_pk", "at_bat_number", pitcher_id="pitcher")
        .agg(
            pl.sum(*counts),
            pl.first("game_type", "team", "opponent", "at_home", "park", "inning", "incomplete"),
            pl.first("pitch_number", "bat_score", "fld_score", "runners"),
            pl.last("p_throws", "stand", "events", "bb_type", "contact"),
            batter_id=pl.last("batter"),
            total_fastball_speed=exact.total("fastball_speed"),
        )
        .drop_nulls("at_home")
        .sort("game_date", "game_pk", "at_bat_number", "pitch_number")
        .collect()
    )
    stored = (pl.sum("pitches") / pl.max("at_bat_number")).over("game_date", "game_pk")
    threw_first = (pl.col("pitcher_id") == pl.first("pitcher_id")) & (pl.first("inning") == 1)
    finished = EVENT.is_in(PLATE_APPEARANCES).fill_null(False)
    return (
        turns.filter(~pl.col("incomplete") | (stored >= FEWEST_PITCHES_AN_AT_BAT))
        .with_columns(
            started=threw_first.fill_null(False).over(SIDE),
            batters=finished,
            faced=(finished.cum_sum() - finished).over(*SIDE, "pitcher_id"),
            strikeouts=EVENT.is_in(STRIKEOUTS).fill_null(False),
            walks=EVENT.is_in(WALKS).fill_null(False),
            hit_batters=EVENT.eq_missing("hit_by_pitch"),
            home_runs=EVENT.eq_missing("home_run"),
            ground_balls=finished & pl.col("bb_type").eq_missing("ground_ball"),
            outs=EVENT.replace_strict(OUTS_MADE, default=0),
            woba=EVENT.replace_strict(WOBA_WEIGHTS, default=0.0),
        )
        .with_columns(xwoba=pl.coalesce(pl.when("batters").then("contact"), "woba"))
        .pipe(_with_runs)
    )


def _with_runs(turns: pl.DataFrame) -> pl.DataFrame:
    """Add the runs charged to the pitcher. Those of the runners that he left go on his last row.

    Savant gives the score before each pitch, so runs on a game's last play are missed.
    """
    game, half = ("game_date", "game_pk"), (*SIDE, "inning")
    bats_on = pl.col("at_home").shift(-1) == pl.col("at_home")
    same_side = pl.when(bats_on).then(pl.col("bat_score").shift(-1))
    after = pl.coalesce(same_side, pl.col("fld_score").shift(-1), "bat_score").over(game)
    relieves = pl.col("pitcher_id") != pl.col("pitcher_id").shift()
    still_to_score = pl.col("scored").cum_sum(reverse=True)
    inherited = pl.when(relieves).then(pl.min_horizontal("runners", still_to_score)).otherwise(0)
    return (
        turns.with_columns(scored=(after - pl.col("bat_score")).clip(0))
        .with_columns(inherited=inherited.over(half))
        .with_columns(
            runs=pl.col("scored")
            - pl.col("inherited")
            + pl.col("inherited").shift(-1, fill_value=0).over(half)
        )
    )


def outings(appearances: pl.DataFrame) -> pl.DataFrame:
    """Total each pitcher's game. `scale` makes up for the batters that an incomplete one lacks."""
    distinct = pl.col("batter_id").n_unique()
    went_round = pl.first("incomplete") & (pl.len() > distinct)
    return (
        appearances.group_by(*SIDE, "pitcher_id")
        .agg(
            pl.first("game_type", "team", "opponent", "park", "p_throws", "started", "incomplete"),
            pl.col("batters", "pitches", "outs", "strikeouts", "walks", "home_runs")
            .cast(pl.Int32)
            .sum(),
            runs=pl.when(pl.col("runs").null_count() == 0).then(pl.sum("runs")),
            woba=exact.total("woba"),
            scale=pl.when(went_round).then((LINEUP / distinct).clip(1)).otherwise(1.0),
        )
        .sort(*SIDE, "pitcher_id")
    )


def lineups(appearances: pl.DataFrame) -> pl.DataFrame:
    """Return the first nine batters that each side's pitchers faced, and its starter's hand."""
    return (
        appearances.group_by(SIDE)
        .agg(
            pl.first("opponent", "p_throws"),
            lineup=pl.col("batter_id").unique(maintain_order=True).head(LINEUP),
        )
        .sort(SIDE)
    )


def starts(appearances: pl.DataFrame) -> pl.DataFrame:
    """Return each start with the `lineup` that it faced, and what happened."""
    nines = lineups(appearances).select(*SIDE, "lineup")
    return outings(appearances).filter("started").join(nines, on=SIDE, maintain_order="left")
