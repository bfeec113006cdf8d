"""Who pitched: names, teams and hands."""

import polars as pl

from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.vocabulary import COMPETITIVE

TEAM = pl.when(pl.col("inning_topbot") == "Top").then("home_team").otherwise("away_team")


def daily_teams(pitches: pl.LazyFrame) -> pl.DataFrame:
    """Whom each pitcher pitched for on each date, which a trade changes."""
    firsts = pitches.filter(pitch_number=1)  # a quarter of the rows, and enough
    return (
        firsts.group_by("game_date", pitcher_id="pitcher").agg(team_that_day=TEAM.max()).collect()
    )


def roster(pitches: pl.LazyFrame, players: pl.LazyFrame | None = None) -> pl.DataFrame:
    """One row per pitcher. Names come from `players` (`player_id`, `name`), else from the rows."""
    latest = [pl.col("game_type").is_in(COMPETITIVE), *PITCH_ORDER]
    pitchers = (
        pitches.group_by(pitcher_id="pitcher")
        .agg(team=TEAM.sort_by(latest).last(), p_throws=pl.col("p_throws").mode().max())
        .join(_names_in_rows(pitches), on="pitcher_id", how="left")
    )
    if players is not None:
        official = players.select("name", pitcher_id="player_id")
        pitchers = pitchers.join(official, on="pitcher_id", how="left").with_columns(
            pitcher_name=pl.coalesce("name", "pitcher_name")
        )
    name = pl.col("pitcher_name").fill_null(pl.format("Pitcher {}", "pitcher_id"))
    return pitchers.select("pitcher_id", name, "team", "p_throws").sort("pitcher_id").collect()


def _names_in_rows(pitches: pl.LazyFrame) -> pl.LazyFrame:
    """`player_name` is the pitcher's or the batter's. It is his if it stays as batters change."""
    name = pl.col("player_name").str.replace(r"^(.+), ([^,]+)$", "${2} ${1}")
    outing = ("game_pk", "pitcher")
    faced = pitches.select(*outing, "batter", "player_name").drop_nulls().unique()
    batters, follows_batter = pl.col("batters"), pl.col("pitcher").n_unique() > 1
    return (
        faced.with_columns(his=~follows_batter.over("batter", "player_name"))
        .group_by(*outing, "player_name")
        .agg(pl.col("his").sum(), batters=pl.len())
        # Two batters may share a name, so it must also be on most of those he faced.
        .filter(pl.col("his") > 1, 2 * batters > batters.sum().over(outing))
        .group_by(pitcher_id="pitcher", pitcher_name=name)
        .agg(batters.sum())
        .group_by("pitcher_id")
        .agg(pl.col("pitcher_name").sort_by("batters", "pitcher_name").last())
    )


def name_matches(names: pl.Expr, asked: str) -> pl.Expr:
    """Whether each name holds every word asked for, whatever the accents, case and order."""

    def folded(text: pl.Expr) -> pl.Expr:
        return text.str.normalize("NFKD").str.replace_all(r"\p{M}", "").str.to_lowercase()

    words = pl.select(folded(pl.lit(asked))).item().replace(",", " ").split()
    return pl.all_horizontal(True, *(folded(names).str.contains(w, literal=True) for w in words))
