"""Batters' names, which Savant gives only in its account of each play."""

import polars as pl

from deception_assets.pitches.vocabulary import PLATE_APPEARANCES

VERBS = (
    "singles", "doubles", "triples", "homers", "walks", "strikes", "grounds", "flies", "lines",
    "pops", "called", "hits?", "out", "reaches", "bunts?", "ground",
)  # fmt: skip
# After any word of a replay review, the account starts with the batter.
NAME = rf"^(?:.*(?:challenged|reviewed).*?: )?(.+?)(?::| (?:{'|'.join(VERBS)})\b)"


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
