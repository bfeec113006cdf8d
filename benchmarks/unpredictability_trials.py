"""Put Deception+ and Surprise+ on trial with renamed, stray and shuffled labels, and new mixes.

DECEPTION_DATA=FOLDER python benchmarks/unpredictability_trials.py SEASON

The season must be built as far as pitcher_seasons. It is scored again without the season before.
"""

import sys

import numpy as np
import polars as pl

from deception_assets import catalog
from deception_assets.pitches.clean import clean_pitches
from deception_assets.pitches.features import pitch_features
from deception_assets.pitches.tendencies import batter_days, tendencies
from deception_assets.settings import Settings
from deception_assets.sources.simulated import simulate
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node
from deception_assets.unpredictability import histories, pooling
from deception_assets.unpredictability.league import LeagueModel
from deception_assets.unpredictability.scales import Scales, pitcher_seasons
from deception_assets.unpredictability.scoring import fit_and_score, fit_league

POOLED = Settings.model_validate({})
SEASON = int(sys.argv[1])
TYPE, LONG = pl.col("pitch_type"), pl.col("n_pitches_test") >= 200


def read(name: str) -> pl.DataFrame:
    return catalog.plan(Store(), "mlb").read(Node(catalog.find(name), SEASON)).collect()


LEAGUE = LeagueModel.from_table(read("league_model"))
SCALES = Scales.from_table(read("standardization_params"))


def score(
    rows: pl.DataFrame, league: LeagueModel | None = LEAGUE, which: pl.Expr | bool = True
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the pitch scores and measured outings. Without a `league`, one is fitted."""
    pitches = rows.lazy()
    features = pitch_features(pitches, tendencies(batter_days(pitches).lazy()).lazy()).lazy()
    outings = histories.list_outings(pitches, features, "pooled").lazy().filter(which)
    sample = histories.evaluated_sample(features, outings, "pooled")
    scores = fit_and_score(sample, league or fit_league(features, outings, POOLED), POOLED)
    return scores, pooling.measure(outings, scores.lazy())


def renamed(pitches: pl.DataFrame) -> None:
    sliders = (TYPE == "SL") & (pl.col("game_date") >= pl.date(SEASON, 7, 1))
    ids = pitches["pitcher"].unique().sort().sample(fraction=0.5, seed=0)
    changed = sliders & pl.col("pitcher").is_in(ids.implode())
    relabelled = pitches.with_columns(
        pitch_type=pl.when(changed).then(pl.lit("ST")).otherwise(TYPE)
    )
    before, after = (pitcher_seasons(score(rows)[1], SCALES) for rows in (pitches, relabelled))
    touched = pl.col("pitcher_id").is_in(pitches.filter(changed)["pitcher"].implode())
    moves = before.with_columns(move=after["deception_plus"] - before["deception_plus"])
    moves = moves.filter(touched, LONG)["move"]
    print(
        f"SL renamed ST from July 1 moves the Deception+ of {len(moves)} pitchers by "
        f"{moves.abs().mean():.2f} on average ({moves.mean():+.2f} signed), and at most by "
        f"{moves.abs().max():.1f}."
    )


def stray_label(pitches: pl.DataFrame) -> None:
    """Relabel one pitch of each pitcher's last history as a forkball, and rescore that outing."""
    last = pl.col("game_date") == pl.col("game_date").max().over("pitcher")
    stray = pl.int_range(pl.len()).over("pitcher") == (~last).sum().over("pitcher") - 50
    relabelled = pitches.with_columns(pitch_type=pl.when(stray).then(pl.lit("FO")).otherwise(TYPE))
    final = pl.col("game_date") == pl.col("game_date").max().over("pitcher_id")
    before, after = (
        SCALES.predict(score(rows, which=final)[1], "outing") for rows in (pitches, relabelled)
    )
    moves = before.with_columns(move=(after["surprise_plus"] - before["surprise_plus"]).abs())
    summary = (
        moves.drop_nulls("move")
        .group_by(full_history=pl.col("n_history") == histories.HISTORY)
        .agg(outings=pl.len(), median=pl.median("move"), largest=pl.max("move"))
    )
    print(f"One stray label moves an outing's Surprise+ by:\n{summary}")


def shuffled(pitches: pl.DataFrame) -> None:
    scores, _ = score(pitches.with_columns(TYPE.shuffle(0).over("pitcher")), league=None)
    means = (f"{name} {scores[f'surp_{name}'].mean():.4f}" for name in ("model", "base", "prior"))
    print(f"With each pitcher's types shuffled, the mean surprises are: {', '.join(means)}.")


def changing_mixes() -> None:
    """Each month, half of the simulated pitchers with no habit favour another of their pitches."""
    league = simulate(SEASON)
    plain = league.truth.filter(habit="none").sort("pitcher_id")
    plain = plain.with_columns(changes=pl.int_range(pl.len()) % 4 < 2)
    pitches = clean_pitches(league.pitches.lazy())
    swap = pl.col("pitcher").is_in(plain.filter("changes")["pitcher_id"].implode())
    swap &= pl.Series(np.random.default_rng(0).random(pitches.height) < 0.3)
    favourite = TYPE.unique().sort().gather(pl.col("game_date").dt.month() % TYPE.n_unique())
    types = pl.when(swap).then(favourite.over("pitcher")).otherwise(TYPE)
    for label, model in (("this season's", LEAGUE), ("its own", None)):
        seasons = pitcher_seasons(score(pitches.with_columns(pitch_type=types), model)[1], SCALES)
        groups = seasons.filter(LONG).join(plain, on="pitcher_id").group_by("changes")
        plus = pl.col("deception_plus")
        summary = groups.agg(pl.len(), mean=plus.mean(), error=plus.std() / pl.len().sqrt())
        print(f"Simulated, no habit, scored with {label} league model:\n{summary.sort('changes')}")


def one_pitch_pitchers() -> None:
    share = pl.col("pitch_class").unique_counts().max() / pl.len()
    shares = read("pitch_scores").filter(game_type="R").group_by("pitcher_id").agg(share=share)
    ranked = read("pitcher_seasons").filter(LONG).join(shares, on="pitcher_id")
    top = ranked.top_k(20, by="deception_plus")["share"].max()
    print(f"The most that anyone in the top 20 throws one pitch is {top:.0%}.")


if __name__ == "__main__":
    regular = read("season_pitches").filter(game_type="R")
    one_pitch_pitchers()
    renamed(regular)
    stray_label(regular)
    shuffled(regular)
    changing_mixes()
