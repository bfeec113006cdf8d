"""Two versions of each source besides the pitches, for the drawn histories."""

from datetime import timedelta
from functools import cache

import polars as pl

from deception_assets.forecast.columns import shaped
from deception_assets.sources.simulated import simulate

DATES = 7  # from March 28, so they span two months


@cache
def league_of(season, level="mlb"):
    return simulate(season, teams=2, dates=DATES, level=level)


def venues(league, version):
    """The second moves only the last games, so that the earlier dates stand."""
    games = league.pitches.select("game_date", "game_pk").unique()
    moved = pl.col("game_date").rank("dense") > 4
    return games.with_columns(venue_id=pl.when(moved).then(19 + version).otherwise(1))


def players(league, version):
    return league.players.slice(version).with_columns(pl.col("name") + " Jr." * version)


def lines(league, version):
    return league.lines.with_columns(pl.col("earned_runs") + version)


def line_status(league, version):
    return pl.DataFrame({"season": league.season, "final": bool(version)})


def depth_chart(league, version):
    return league.lines.head(3).select(
        "pitcher_id", season=league.season + version, role=pl.lit("starter"), ip=150
    )


def leaderboards(league, version):
    return league.lines.select("pitcher_id", batted_balls="batters_faced", xera=3.5 + version)


def slate(league, version):
    """Play the first game again: among the stored dates, or after them all."""
    game = league.pitches.filter(pl.col("game_pk") == pl.min("game_pk"))
    home, listed = pl.col("at_home"), pl.col("game_date") + timedelta(5 + version * DATES)
    team = pl.when(home).then("home_team").otherwise("away_team")
    opponent = pl.when(home).then("away_team").otherwise("home_team")
    return (
        game.sort("at_bat_number")
        .group_by(at_home=pl.col("inning_topbot") == "Top")
        .agg(
            pl.first("game_date", "game_type", "home_team", "away_team"),
            pitcher_id=pl.first("pitcher"),
            lineup=pl.col("batter").unique(maintain_order=True).head(9),
        )
        .with_columns(game_date=listed, listed_on=listed, game_pk=1, team=team, opponent=opponent)
        .with_columns(
            team_name="team",
            opponent_name="opponent",
            pitcher_name=pl.lit("A Starter"),
            lineup_names=pl.col("lineup").cast(pl.List(pl.String)),
        )
    )


MAKERS = {
    "venues": venues,
    "players": players,
    "official_lines": lines,
    "imported_lines": lines,
    "line_status": line_status,
    "depth_chart": depth_chart,
    "savant_leaderboards": leaderboards,
    "slate": slate,
}


def rows_of(source, season, version):
    schema = pl.Schema({column.name: column.dtype for column in source.columns})
    return shaped(MAKERS[source.name](league_of(season), version), schema)
