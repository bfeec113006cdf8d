"""Hold advance reports, each written before its game, against the pitches that followed.

python benchmarks/advance_accuracy.py FIRST_DATE LAST_DATE

The season must be built in the data folder. Each starter gets a report on the first nine batters
of the other side, by the code that `deception advance --date` runs.
"""

import sys
from datetime import date

import numpy as np
import polars as pl

from deception_assets import api
from deception_assets.catalog.features import batter_days
from deception_assets.catalog.matchups import plate_appearances
from deception_assets.catalog.unpredictability import league_model
from deception_assets.errors import InputError
from deception_assets.matchups import batters, plans
from deception_assets.matchups.scouting import situations
from deception_assets.matchups.terms import SITUATION
from deception_assets.questions.predict import fit_predictor, pitcher_history
from deception_assets.season.players import find_batters
from deception_assets.season.reader import Season

UNFORESEEN = 0.001  # the chance that everyone is taken to give a pitch that he had never thrown
BANDS = [0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6]
GUESSES = {
    "by_situation": "The report's four situations",
    "by_count": "The report's twelve counts",
    "mix": "His mix by count and side",
    "smooth_mix": "That mix, shrunk toward his mix to that side",
}
CLASS = pl.col("pitch_class").cast(pl.String)


def his_mix(history: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """Add the `conditional` baseline, and the `adaptive` one as a game begins."""
    history = history.select(pl.col("stand", "count", "pitch_class").cast(pl.String))
    for name, key in {"all": [], "side": ["stand"], "cell": ["stand", "count"]}.items():
        thrown = history.group_by(*key, "pitch_class").len(name)
        rows = rows.join(thrown, on=[*key, "pitch_class"], how="left").fill_null(0)
    every, side, cell = pl.col("all"), pl.col("side"), pl.col("cell")
    prior = (every + 1) / (every + 1).sum().over("pitch")
    to_side = (side + 5 * prior) / (side.sum().over("pitch") + 5)
    return rows.with_columns(
        mix=(cell + 5 * prior) / (cell.sum().over("pitch") + 5),
        smooth_mix=(cell + 25 * to_side) / (cell.sum().over("pitch") + 25),
    )


def one_start(known: Season, pitches: pl.DataFrame, nine: list[int]) -> pl.DataFrame:
    """Return a row for each pitch and each class that the report gave a chance."""
    predictor = fit_predictor(
        known, pitcher_history(known, pitches["pitcher_id"][0]), pitches["game_date"][0]
    )
    sides = dict(pitches["batter", "stand"].rows())
    hand = predictor.history["p_throws"][-1]
    turns = known.history(plate_appearances)
    try:
        lineup = find_batters(known, turns, nine, hand)
    except InputError:  # somebody's first game, for which the user gives the sides
        lineup = find_batters(
            known, turns, [f"{batter} ({sides.get(batter, 'R')})" for batter in nine], hand
        )
    by_count = plans.chances_by_count(
        predictor, lineup, situations(known.history(batter_days), lineup)
    )
    by_situation = plans.chances_by_situation(by_count).rename({"probability": "by_situation"})
    rows = (
        pitches.with_row_index("pitch")
        .select(
            "pitch", pl.col("count", "stand").cast(pl.String), SITUATION, "batter", thrown=CLASS
        )
        .join(lineup.select("order", batter="batter_id"), on="batter")
        .join(by_count.drop("stand").rename({"probability": "by_count"}), on=["order", "count"])
        .join(by_situation.drop("stand"), on=["order", "situation", "pitch_class"])
    )
    return his_mix(predictor.history, rows).select(
        "pitch", *GUESSES, came=pl.col("thrown") == CLASS
    )


def pitch_chances(first: date, last: date) -> None:
    features = api.load("pitch_features", first.year, first=first, last=last).filter("is_choice")
    starts, skipped = [], 0
    for side in features.partition_by("game_date", "game_pk", "is_top"):
        known = Season.as_of(side["game_date"][0], league_model, None, "mlb")
        nine = side["batter"].unique(maintain_order=True)[:9].to_list()
        try:
            rows = one_start(known, side.filter(pitcher_id=side["pitcher_id"][0]), nine)
        except InputError:
            skipped += 1
            continue
        starts.append(rows.with_columns(start=len(starts)))
    rows = pl.concat(starts)
    chance = (pl.col(*GUESSES) * pl.col("came")).sum().replace(0, UNFORESEEN)
    losses = rows.group_by("start", "pitch").agg(-chance.log(), foreseen=pl.col("came").any())
    print(f"{len(starts)} starts and {losses.height:,} pitches; {skipped} starters had no history")
    print(
        f"{1 - losses['foreseen'].sum() / losses.height:.2%} were of a type that he hadn't thrown"
    )
    totals = losses.group_by("start").agg(pl.sum(*GUESSES), pl.len()).sort("start")
    draws = np.random.default_rng(0).integers(len(starts), size=(2000, len(starts)))
    for name, label in GUESSES.items():
        gains = (totals["mix"] - totals[name]).to_numpy()[draws].sum(axis=1)
        low, high = np.quantile(gains / totals["len"].to_numpy()[draws].sum(axis=1), [0.025, 0.975])
        print(
            f"{label}: log loss {losses[name].mean():.4f}, gain on the mix {low:.4f} to {high:.4f}"
        )
    for name in ("by_situation", "mix"):
        bands = rows.group_by(band=pl.sum_horizontal(pl.col(name) > edge for edge in BANDS)).agg(
            pl.mean(name, "came"), pl.len()
        )
        gap = ((bands[name] - bands["came"]).abs() * bands["len"]).sum() / rows.height
        print(f"{GUESSES[name]}: mean gap between said and thrown {gap:.4f}")
        for _, said, came, n in bands.sort(name).rows():
            print(f"  said {said:.3f}, thrown {came:.3f} ({n:,})")


def batter_records(first: date, last: date) -> None:
    """Regress later tries on the records as they stood on the first date. The slope should be 1."""
    pitches = pl.concat(api.load("season_pitches", first.year - back) for back in (1, 0))
    pitches = pitches.filter(pl.col("game_type") != "S")
    later = pitches.filter(pl.col("game_date").is_between(first, last)).select(
        "stand",
        "p_throws",
        batter_id="batter",
        family=pl.col("pitch_type").replace_strict(batters.FAMILY_OF, default=None),
        **{f"real_{name}": rate.values.cast(float) for name, rate in batters.RATES.items()},
    )
    earlier, joined = pitches.lazy().filter(pl.col("game_date") < first), []
    for (hand,), rows in later.group_by("p_throws"):
        lineup = rows.select("batter_id", "stand").unique().with_row_index("order")
        sums = batters.family_sums(earlier, lineup["batter_id"])
        records = batters.against_families(sums, lineup, hand).join(lineup, on="order")
        joined.append(rows.join(records, on=["batter_id", "stand", "family"]))
    for name in batters.RATES:
        rows = pl.concat(joined).drop_nulls(f"real_{name}")
        said, real = (rows[column] - rows[f"league_{name}"] for column in (name, f"real_{name}"))
        slope = (said * real).sum() / (said**2).sum()
        print(f"Batters' {name}: slope {slope:.2f} ({len(rows):,} tries)")


if __name__ == "__main__":
    dates = [date.fromisoformat(word) for word in sys.argv[1:3]]
    batter_records(*dates)
    pitch_chances(*dates)
