"""How often tells are right: in a simulated league, and from one half of a season to the other.

python benchmarks/tells_accuracy.py [SEASON]

SEASON must be built, as far as pitch_features, in the data folder.
"""

import sys

import numpy as np
import polars as pl

from deception_assets import catalog
from deception_assets.pitches.clean import clean_pitches
from deception_assets.pitches.features import pitch_features
from deception_assets.pitches.tendencies import batter_days, tendencies
from deception_assets.sources.simulated import simulate
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node
from deception_assets.unpredictability.scouting import cues
from deception_assets.unpredictability.scouting.tells import cue_counts, find_tells, league_leanings


def share(label: str, hits: pl.Series) -> None:
    print(f"{label}: {hits.sum()} of {hits.len()} ({hits.sum() / max(hits.len(), 1):.1%})")


def tells_of(features: pl.LazyFrame) -> pl.DataFrame:
    return find_tells(features, league_leanings(features))


def simulated() -> None:
    league = simulate(2024)
    pitches = clean_pitches(league.pitches.lazy()).lazy()
    batters = tendencies(batter_days(pitches).lazy(), league.pitches["game_date"].min())
    first = tells_of(pitch_features(pitches, batters.lazy()).lazy()).filter(rank=1)
    pitchers = league.truth.join(first, on="pitcher_id", how="left")
    habit, named = pl.col("habit"), pl.col("pitch") == pl.col("habit_pitch")
    planted = (
        pl.when(habit == "follows")
        .then(named & (pl.col("kind") == "pitch") & (pl.col("last_pitch") == pl.col("habit_after")))
        .when(habit == "runners_on")
        .then(named & (pl.col("runners") == "on"))
        .otherwise((pl.col("last_result") == "whiff") & (pl.col("pitch") == "SAME"))
    )
    found = pitchers.filter(habit != "none").select(planted.fill_null(False)).to_series()
    share("Simulated: the planted habit is his first tell", found)
    share("Simulated: no habit, yet a tell", pitchers.filter(habit="none")["tell"].is_not_null())


def stored(season: int) -> None:
    plan = catalog.plan(Store(), "mlb")
    features = plan.read(Node(catalog.find("pitch_features"), season)).filter(game_type="R")
    pitches = features.collect()

    # Dealing a day's pitches out again keeps its mix and leaves no habit.
    dealt = pitches.with_columns(lot=np.random.default_rng(0).random(pitches.height)).with_columns(
        pl.col("pitch_class", "is_choice").sort_by("lot").over("pitcher_id", "game_date", "stand")
    )
    regulars = pitches.group_by("pitcher_id").len().filter(pl.col("len") >= 200)["pitcher_id"]
    for label, rows in (("as thrown", pitches), ("shuffled within each day and side", dealt)):
        told = tells_of(rows.lazy())["pitcher_id"].implode()
        share(f"{season}, {label}: pitchers of 200 pitches with a tell", regulars.is_in(told))

    early = pl.col("game_date") <= pitches["game_date"].median()
    key, counts = ["pitcher_id", *cues.NAMES], pl.col("n", "rate", "expected_rate")
    later = cue_counts(features.filter(~early)).select(*key, counts.name.prefix("later_"))
    tells = tells_of(features.filter(early)).join(later, on=key, how="left", nulls_equal=True)
    leaning = pl.col("league_rate") - pl.col("expected_rate")
    gap = pl.col("rate") - pl.col("league_rate")
    later_gap = pl.col("later_rate") - pl.col("later_expected_rate") - leaning
    again = tells.drop_nulls("later_n").with_columns(same=gap * later_gap > 0)
    share(f"{season}: first-half tells whose cue came up again", tells["later_n"].is_not_null())
    share(f"{season}: of those, pointing the same way in the second half", again["same"])
    before, after = again.select(gap.abs().mean(), (later_gap * gap.sign()).mean()).row(0)
    print(f"{season}: their mean gap was {before:.1%} in the first half, {after:.1%} in the second")


if __name__ == "__main__":
    simulated()
    for year in sys.argv[1:]:
        stored(int(year))
