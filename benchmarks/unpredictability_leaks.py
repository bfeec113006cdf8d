"""Two trials of the pooled model on a built season: shuffled pitch types, and one stray label.

DECEPTION_DATA=FOLDER python benchmarks/unpredictability_leaks.py SEASON
"""

import sys

import polars as pl

from deception_assets import catalog
from deception_assets.pitches.features import pitch_features
from deception_assets.pitches.tendencies import batter_days, tendencies
from deception_assets.settings import Settings
from deception_assets.store.folder import Store
from deception_assets.store.staleness import Node
from deception_assets.unpredictability import histories, scales
from deception_assets.unpredictability.scoring import fit_and_score, fit_league

POOLED = Settings.model_validate({})


def read(name: str) -> pl.DataFrame:
    node = Node(catalog.find(name), int(sys.argv[1]))
    return catalog.plan(Store(), "mlb").read(node).collect()


def prepare(rows: pl.DataFrame) -> tuple[pl.LazyFrame, pl.LazyFrame]:
    pitches = rows.lazy()
    features = pitch_features(pitches, tendencies(batter_days(pitches).lazy()).lazy()).lazy()
    return features, histories.list_outings(pitches, features, "pooled").lazy()


def shuffled(pitches: pl.DataFrame) -> None:
    types = pl.col("pitch_type").shuffle(0).over("pitcher")
    features, outings = prepare(pitches.with_columns(types))
    sample = histories.evaluated_sample(features, outings, "pooled")
    scores = fit_and_score(sample, fit_league(features, outings, POOLED), POOLED)
    model, prior = scores["surp_model"].mean(), scores["surp_prior"].mean()
    print(f"Shuffled: the model's surprise is {model:.4f} nats, the prior's {prior:.4f}")


def stray_label(pitches: pl.DataFrame) -> None:
    """Relabel one pitch of each pitcher's last history as a forkball, and rescore that outing."""
    last = pl.col("game_date") == pl.col("game_date").max().over("pitcher")
    stray = pl.int_range(pl.len()).over("pitcher") == (~last).sum().over("pitcher") - 50
    relabelled = pl.when(stray).then(pl.lit("FO")).otherwise("pitch_type")
    layer, scale, found = read("league_model"), read("standardization_params"), []
    for rows in (pitches, pitches.with_columns(pitch_type=relabelled)):
        features, outings = prepare(rows)
        outings = outings.filter(
            pl.col("game_date") == pl.col("game_date").max().over("pitcher_id")
        )
        sample = histories.evaluated_sample(features, outings, "pooled")
        measured = scales.measure(outings, fit_and_score(sample, layer, POOLED).lazy())
        found.append(scales.on_scale(measured, scale, "outing"))
    move = (found[0]["surprise_plus"] - found[1]["surprise_plus"]).abs()
    moves = found[0].with_columns(move=move).drop_nulls("move")
    summary = moves.group_by(full_history=pl.col("n_history") == histories.HISTORY).agg(
        outings=pl.len(),
        median=pl.col("move").median(),
        largest=pl.col("move").max(),
        under_3=(pl.col("move") < 3).mean(),
    )
    print(f"One stray label moves an outing's Surprise+ by:\n{summary}")


if __name__ == "__main__":
    regular = read("season_pitches").filter(game_type="R")
    stray_label(regular)
    shuffled(regular)
