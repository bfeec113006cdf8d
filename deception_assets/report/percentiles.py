"""Rank each pitcher among his season's league, or a stored one where his own is too small."""

from typing import NamedTuple

import polars as pl

from deception_assets.grades.terms import GRADES
from deception_assets.report.boards import BOARDS, RUN_GRADES
from deception_assets.report.fields import FIELDS
from deception_assets.unpredictability.terms import SEASON_PITCHES

RANKED = {
    "Pitch quality": (*RUN_GRADES.split(), "whiff_rate"),
    "Unpredictability": ("deception_plus", "surprise_plus"),
    "Results": ("era", "k_bb_pct", "avg_exit_velocity", "avg_launch_angle"),
    "Estimators": ("fip", "xfip", "siera", "xera", "fra", "era_forecast"),
}
# The column that has each group's sample.
SAMPLES = {"Pitch quality": "n_run_value", "Unpredictability": "n_pitches_test", "Results": "ip"}
METRICS = [name for names in RANKED.values() for name in names]
FEWEST_PEERS = 10


class Peers(NamedTuple):
    rows: pl.DataFrame  # pitchers, or a league's quantiles
    minimum: int  # of scored pitches
    words: str

    def hint(self, scale_season: int | None) -> str:
        """Say whom a percentile is among. A grade's peers are those of its scale's season."""
        rest = f"among {self.words}"
        if self.rows.height < FEWEST_PEERS:
            rest = "not ranked, since too few pitchers are stored"
        if scale_season is None:
            return f"His figures are {rest}."
        return f"Grades are ranked among {scale_season}'s regular pitchers. The rest are {rest}."


def peers(seasons: pl.LazyFrame, league: pl.LazyFrame) -> Peers:
    """Choose the leaderboard's pitchers or, if they are under half a league, its quantiles."""
    minimum, quantiles = BOARDS["leaderboard"].default_minimum(seasons), league.collect()
    own = seasons.filter(pl.col("n_pitches_test") >= minimum).collect()
    if quantiles.height and 2 * own.height < quantiles["n_pitchers"][0]:
        words = f"{quantiles['league'][0]}'s pitchers with {SEASON_PITCHES}+ scored pitches"
        return Peers(quantiles, SEASON_PITCHES, words)
    return Peers(own, minimum, f"the season's pitchers with {minimum}+ scored pitches")


def percentiles(seasons: pl.DataFrame, overall: pl.DataFrame, among: Peers) -> pl.DataFrame:
    """Return the share of the peers that each pitcher beats at each metric, ties counting half.

    `overall` has the `ALL` rows of the arsenals, whose own percentiles stand where they exist.
    """
    stored = {grade: pl.col(f"{model}_percentile") for model, grade in GRADES.items()}
    ranks = {}
    for name in METRICS:
        values = among.rows.get_column(name, default=seasons[name].clear())
        others, his = (values.drop_nulls() * FIELDS[name].better).sort(), seasons[name]
        below = sum(others.search_sorted(his * FIELDS[name].better, s) for s in ("left", "right"))
        known = his.is_not_null() & (len(others) >= FEWEST_PEERS)
        rank = pl.when(known).then(50 * below / max(1, len(others)))
        ranks[name] = pl.coalesce(stored.get(name), rank).round().cast(pl.Int8)
    own = overall.select("pitcher_id", *stored.values())
    rows = seasons.join(own, on="pitcher_id", how="left", maintain_order="left")
    return rows.select("pitcher_id", **ranks)
