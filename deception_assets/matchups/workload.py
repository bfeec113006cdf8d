"""The features of a start's length: his leash, his rest, and how his club uses its starters."""

import numpy as np
import polars as pl

from deception_assets.matchups.appearances import club
from deception_assets.matchups.history import History
from deception_assets.matchups.ratings import Features, arrays
from deception_assets.pitches.vocabulary import REGULAR

HALF_LIVES = (10, 40, 200)
USUAL_BATTERS, USUAL_PITCHES = 22.0, 86.0  # of a start
BATTERS_IN_RELIEF = 4.5
LAST_OUTINGS = 5
SHORT_REST, LONGEST_REST = 4, 60  # days since his last outing


def last_outings(history: History, asked: pl.DataFrame) -> pl.DataFrame:
    """Describe the outings before each row of `asked`, by `pitcher_id` and `game_date`."""
    his = history.outings.join(asked.select("pitcher_id").unique(), on="pitcher_id", how="semi")
    pitches = pl.col("pitches") * pl.col("scale")
    described = his.select(
        "pitcher_id",
        "game_date",
        last_date="game_date",
        last_started="started",
        last_pitches=pitches,
        last_batters=pl.col("batters") * pl.col("scale"),
        pitches_before_last=pitches.shift().over("pitcher_id"),
        most_pitches=pitches.rolling_max(LAST_OUTINGS, min_samples=1).over("pitcher_id"),
        median_pitches=pitches.rolling_median(LAST_OUTINGS, min_samples=1).over("pitcher_id"),
        rest_before_last=pl.col("game_date").diff().dt.total_days().over("pitcher_id"),
    )
    return (
        asked.select("pitcher_id", "game_date")
        .with_row_index()
        .sort("game_date")
        .join_asof(
            described,
            on="game_date",
            by="pitcher_id",
            allow_exact_matches=False,
            check_sortedness=False,
        )
        .sort("index")
        .with_columns(rest=(pl.col("game_date") - pl.col("last_date")).dt.total_days())
    )


def workload(history: History, asked: pl.DataFrame) -> Features:
    """Return each start's features. `asked` has `game_date`, `game_type`, `pitcher_id`, `team`."""
    started = pl.col("started")
    batters, pitches = (pl.col(name) * pl.col("scale") for name in ("batters", "pitches"))
    asked = asked.with_columns(team=club(pl.col("team")))
    rows = history.outings.select(
        "game_date",
        "pitcher_id",
        team=club(pl.col("team")),
        games=1.0,
        pitches=pitches,
        starts=started.cast(pl.Float64),
        start_batters=batters * started,
        start_pitches=pitches * started,
        relief_pitches=pitches * ~started,
    )
    relief = (pl.col("games") - pl.col("games_started")) * BATTERS_IN_RELIEF
    as_starter = (pl.col("batters_faced") - relief).clip(0, 27 * pl.col("games_started"))
    lines = history.unstored.select(
        "game_date",
        "pitcher_id",
        "games",
        pitches=pl.col("batters_faced") * USUAL_PITCHES / USUAL_BATTERS,
        starts="games_started",
        start_batters=as_starter,
        start_pitches=as_starter * USUAL_PITCHES / USUAL_BATTERS,
    )
    (league,) = map(arrays, history.sums(rows.drop("pitcher_id", "team"), asked, [], [15]))
    club_now, of_club = map(arrays, history.sums(rows.drop("pitcher_id"), asked, ["team"], [1, 60]))
    own = pl.concat([rows.drop("team"), lines], how="diagonal_relaxed")
    usual = (league["start_batters"] + 30 * USUAL_BATTERS) / (league["starts"] + 30)
    features = {
        "league_batters": usual,
        "club_batters": (of_club["start_batters"] + 20 * usual) / (of_club["starts"] + 20) - usual,
        "bullpen_pitches": club_now["relief_pitches"],
    }
    mean_batters, mean_pitches = usual, usual * USUAL_PITCHES / USUAL_BATTERS
    sums = history.sums(own, asked, ["pitcher_id"], HALF_LIVES)
    # Each mean is shrunk toward the one with the next longer memory.
    for days, his in reversed(list(zip(HALF_LIVES, map(arrays, sums), strict=True))):
        mean_batters = (his["start_batters"] + mean_batters) / (his["starts"] + 1)
        mean_pitches = (his["start_pitches"] + mean_pitches) / (his["starts"] + 1)
        features |= {
            f"batters_{days}": mean_batters,
            f"pitches_{days}": mean_pitches,
            f"starts_{days}": his["starts"],
            f"outing_pitches_{days}": (his["pitches"] + 0.01 * mean_pitches)
            / (his["games"] + 0.01),
            f"relief_share_{days}": (his["games"] - his["starts"]) / (his["games"] + 0.01),
        }
    day = pl.col("game_date").dt
    last = last_outings(history, asked).select(
        pl.col("last_pitches", "most_pitches", "median_pitches").fill_null(USUAL_PITCHES),
        pl.col("last_batters").fill_null(USUAL_BATTERS),
        pl.coalesce("pitches_before_last", "last_pitches", USUAL_PITCHES),
        pl.col("rest", "rest_before_last").fill_null(LONGEST_REST).clip(0, LONGEST_REST).log1p(),
        short_rest=(pl.col("rest") <= SHORT_REST).fill_null(False),
        last_started=pl.col("last_started").fill_null(True),
        first_of_season=(pl.col("last_date").dt.year() < day.year()).fill_null(True),
        day_of_year=day.ordinal_day(),
    )
    postseason = (asked["game_type"] != REGULAR).to_numpy().astype(np.float64)
    return features | arrays(last.cast(pl.Float64)) | {"postseason": postseason}
