"""Batters' names, which Savant gives only in its account of each play."""

from typing import Any

import polars as pl

from deception_assets.pitches.vocabulary import PLATE_APPEARANCES

VERBS = (
    "singles", "doubles", "triples", "homers", "walks", "strikes", "grounds", "flies", "lines",
    "pops", "called", "hits?", "out", "reaches", "bunts?", "ground",
)  # fmt: skip
# After any word of a replay review, the account starts with the batter.
NAME = rf"^(?:.*(?:challenged|reviewed).*?: )?(.+?)(?::| (?:{'|'.join(VERBS)})\b)"
LINEUP_SCHEMA = pl.Schema(
    {"order": pl.Int64(), "batter_id": pl.Int64(), "batter_name": pl.String(), "stand": pl.String()}
)


def batter_names(raw: pl.LazyFrame) -> pl.DataFrame:
    """Return a row for each batter and date. His name is null if no play of that date gives it."""
    # An intentional walk's account starts with the pitcher, and a steal's with the runner.
    his_own = pl.col("events").is_in(PLATE_APPEARANCES) & (pl.col("events") != "intent_walk")
    name = pl.col("des").str.extract(NAME).str.replace_all(r"\s+", " ")
    key = ["game_date", "batter_id"]
    rows = raw.rename({"batter": "batter_id"})
    names = rows.filter(his_own).select(*key, batter_name=name).drop_nulls("batter_name")
    commonest = names.group_by(key).agg(pl.col("batter_name").mode().min())
    return rows.select(key).unique().join(commonest, on=key, how="left").collect()


def known_batters(seasons: list[pl.LazyFrame], players: pl.LazyFrame | None) -> list[pl.DataFrame]:
    """Return each season's batters, named by their plays or else by the Stats API."""
    name = pl.col("batter_name").drop_nulls().mode().min()
    named = [rows.group_by("batter_id").agg(name) for rows in seasons]
    if players is not None:
        official = players.select("name", batter_id="player_id")
        named = [
            rows.join(official, on="batter_id", how="left").select(
                "batter_id", pl.coalesce("batter_name", "name")
            )
            for rows in named
        ]
    return [rows.sort("batter_id").collect() for rows in named]


def lineup_of(start: dict[str, Any], known: list[pl.DataFrame]) -> pl.DataFrame | None:
    """Name the ids in a start's `lineup`, if it has any. Their sides are left blank."""
    posted = zip(start["lineup"], start.get("lineup_names") or (), strict=False)
    names = dict(pl.concat(known).drop_nulls().rows())
    names |= dict(posted) if start.get("lineup_posted") else {}
    rows = [
        (order, batter, names.get(batter) or f"Batter {batter}", None)
        for order, batter in enumerate(start["lineup"], 1)
    ]
    return pl.DataFrame(rows, LINEUP_SCHEMA, orient="row") if rows else None
