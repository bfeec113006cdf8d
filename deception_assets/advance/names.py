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
    name = pl.when(his_own).then("des").str.extract(NAME).str.replace_all(r"\s+", " ")
    return (
        raw.group_by("game_date", batter_id="batter")
        .agg(batter_name=name.drop_nulls().mode().min())
        .collect()
    )
