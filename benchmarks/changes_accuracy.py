"""How often the changes board finds a planted change, and how often it cries wolf.

python benchmarks/changes_accuracy.py SEASON

SEASON must be built, as far as pitch_grades, in the data folder. Changes are planted in its real
pitches, from one start of each starter, chosen at random.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from datetime import date

import numpy as np
import polars as pl

from deception_assets import api
from deception_assets.changes.alarms import find_changes
from deception_assets.changes.league import league_speeds
from deception_assets.changes.outings import outing_shapes
from deception_assets.changes.terms import ALL, OUTING
from deception_assets.grades.parameters import Parameters
from deception_assets.pitches.schema import PITCH_ORDER

Trials = Iterator[tuple[str, pl.DataFrame, int]]  # a label, the alarms, and the starters tried

DRAWS = 4
EARLIER_STARTS = 5  # at least, before the planted one
NEW_TYPES = ("SI", "FC", "ST", "SL", "CU", "CH", "FS")
FLIGHT = ("release_speed", "pfx_x", "pfx_z")
RENAMES = {"SL": "ST", "ST": "SL", "CU": "KC", "KC": "CU", "CH": "FS", "FS": "CH", "FF": "SI"}
PLANTED = pl.col("game_date").is_between("first", "third")
RANDOM = np.random.default_rng(0)


class Season:
    def __init__(self, year: int) -> None:
        self.pitches = api.load("season_pitches", year).filter(game_type="R")
        graded = api.load("pitch_grades", year).select(*PITCH_ORDER, "stuff_runs_plus")
        self.pitches = self.pitches.join(graded, on=PITCH_ORDER, how="left", maintain_order="left")
        self.pitches = self.pitches.with_columns(pitcher_id="pitcher")
        self.parks = Parameters.from_table(api.load("grade_models", year)).parks
        self.shapes = self.summed(self.pitches)
        self.league = league_speeds(self.shapes)
        self.changes = find_changes(self.shapes, self.league, date.min)

    def choose_starts(self) -> None:
        starts = self.shapes.filter("started", pitch_type=ALL).group_by("pitcher_id")
        chosen = [
            (pitcher, days[at := RANDOM.integers(EARLIER_STARTS, len(days) - 2)], days[at + 2])
            for pitcher, days in starts.agg("game_date").sort("pitcher_id").rows()
            if len(days) >= EARLIER_STARTS + 3
        ]
        self.plants = pl.DataFrame(chosen, ["pitcher_id", "first", "third"], orient="row")
        self.starters = self.pitches.join(self.plants, on="pitcher_id", maintain_order="left")

    def summed(self, pitches: pl.DataFrame) -> pl.DataFrame:
        return outing_shapes(pitches.lazy(), pitches.lazy(), self.parks)

    def within_three_starts(self, changes: pl.DataFrame) -> pl.DataFrame:
        planted = changes.join(self.plants, on="pitcher_id")
        return planted.filter(PLANTED)

    def flagged(self, pitches: pl.DataFrame) -> pl.DataFrame:
        """Keep the real league's speed, or a drop planted in everyone would pass for weather."""
        return self.within_three_starts(find_changes(self.summed(pitches), self.league, date.min))


def slower(season: Season) -> Trials:
    drop = pl.col("kind").eq("speed") & (pl.col("z") < 0)
    pitches = season.starters.with_columns(pl.col("release_speed") - 1.5 * PLANTED)
    yield "1.5 mph slower", season.flagged(pitches).filter(drop), season.plants.height
    unplanted = season.within_three_starts(season.changes).filter(drop)
    yield "  with nothing planted", unplanted, season.plants.height


def new_pitch(season: Season) -> Trials:
    """Borrow a type that he lacks from a real pitcher of his hand, at its gap from the fastball."""
    fastball = pl.col("release_speed").filter(pl.col("pitch_type").is_in(["FF", "SI"])).mean()
    pitches = season.starters.with_columns(fastball=fastball.over("pitcher"))
    donors = pitches.filter(pl.len().over("pitcher", "pitch_type") >= 50)
    planted, labels = [], []
    for his in pitches.partition_by("pitcher"):
        label = RANDOM.choice(sorted(set(NEW_TYPES) - set(his["pitch_type"])) or ["KN"])
        lenders = donors.filter(pitch_type=str(label), p_throws=his["p_throws"][0])
        if lenders.is_empty():
            continue
        lent = lenders.filter(pitcher=RANDOM.choice(lenders["pitcher"].unique().sort()))
        lent = lent[RANDOM.integers(lent.height, size=his.height)].with_columns(
            pl.col("release_speed") + his["fastball"][0] - pl.col("fastball")
        )
        swap = pl.when(PLANTED & pl.Series(RANDOM.random(his.height) < 0.1))
        names = ("pitch_type", *FLIGHT)
        planted.append(his.with_columns(swap.then(lent[n]).otherwise(n).alias(n) for n in names))
        labels.append({"pitcher_id": his["pitcher"][0], "pitch_type": str(label)})
    found = season.flagged(pl.concat(planted).sort(PITCH_ORDER)).filter(kind="new_pitch")
    found = found.join(pl.DataFrame(labels), on=["pitcher_id", "pitch_type"])
    yield "A new pitch at 10%", found, len(labels)


def renamed(season: Season) -> Trials:
    """Rename each starter's most-used pitch whose new label is free, or else already in use."""
    uses = season.starters.group_by("pitcher_id", "pitch_type").len()
    uses = uses.with_columns(to=pl.col("pitch_type").replace_strict(RENAMES, default=None))
    taken = uses.filter(pl.col("len") > 20).select("pitcher_id", to="pitch_type")
    for label, how in (("to a new label", "anti"), ("to a label in use", "semi")):
        chosen = (
            uses.drop_nulls()
            .filter(pl.col("len") >= 50)
            .join(taken, on=["pitcher_id", "to"], how=how)  # type: ignore[arg-type]
            .sort("len", "pitch_type")
            .unique("pitcher_id", keep="last")
            .select("pitcher_id", "to", old="pitch_type")
        )
        pitches = season.starters.join(chosen, on="pitcher_id", maintain_order="left")
        relabel = pl.when(PLANTED, pitch_type=pl.col("old")).then("to").otherwise("pitch_type")
        found = season.flagged(pitches.with_columns(pitch_type=relabel))
        real = season.within_three_starts(season.changes)
        extra = found.join(real, on=["pitcher_id", "kind"], how="anti")
        yield f"Renamed {label}, any alarm of a kind that he had not raised", extra, chosen.height
        yield (
            f"Renamed {label}, a new or dropped pitch",
            extra.filter(pl.col("kind").str.ends_with("pitch")),
            chosen.height,
        )


def raised(shapes: pl.DataFrame) -> pl.DataFrame:
    """An alarm is a change that stands after an outing and did not after the one before."""
    outings = shapes.filter(pitch_type=ALL).sort(OUTING)
    outings = outings.select(*OUTING, "started", at=pl.int_range(pl.len()).over("pitcher_id"))
    changes = (
        find_changes(shapes, league_speeds(shapes), date.min).join(outings, on=OUTING).sort("at")
    )
    return changes.filter(pl.col("at").diff().over("pitcher_id", "kind", "subject").ne_missing(1))


def alarms(label: str, draws: list[pl.DataFrame]) -> None:
    found = pl.concat(map(raised, draws))
    pitchers = (
        draws[0].filter(pitch_type=ALL).group_by("pitcher_id").agg(pl.len(), pl.sum("started"))
    )
    most_starts = pitchers["started"].top_k(30).min()
    groups = {
        "everyone with 10 outings": pl.col("len") >= 10,
        "regular starters": pl.col("started") >= 0.75 * pl.lit(most_starts),
        "regular relievers": pl.col("len") - pl.col("started") >= 1.5 * pl.lit(most_starts),
    }
    for name, test in groups.items():
        who = pitchers.filter(test)
        theirs, seasons = found.join(who, on="pitcher_id"), max(who.height * len(draws), 1)
        kinds = ", ".join(
            f"{k} {n / seasons:.2f}" for k, n in sorted(theirs["kind"].value_counts().rows())
        )
        print(f"{label}, {name} ({who.height}): {theirs.height / seasons:.2f} each ({kinds})")


def shuffled(shapes: pl.DataFrame) -> pl.DataFrame:
    outings = shapes.filter(pitch_type=ALL).select(OUTING).sort(OUTING)
    order = pl.Series(RANDOM.random(outings.height))
    moved = outings.with_columns(order=order).select(
        *OUTING, day=pl.col("game_date").sort_by("order").over("pitcher_id")
    )
    return shapes.join(moved, on=OUTING).with_columns(game_date="day")


if __name__ == "__main__":
    season = Season(int(sys.argv[1]))
    found: Counter[str] = Counter()
    tried: Counter[str] = Counter()
    for _ in range(DRAWS):
        season.choose_starts()
        for trial in (slower, new_pitch, renamed):
            for label, flagged, n_starters in trial(season):
                found[label] += flagged["pitcher_id"].n_unique()
                tried[label] += n_starters
    for label, n in tried.items():
        print(f"{label}: {found[label]} of {n} ({found[label] / n:.1%})")
    alarms("Alarms with outings shuffled", [shuffled(season.shapes) for _ in range(DRAWS)])
    alarms("Alarms in the real order", [season.shapes])
