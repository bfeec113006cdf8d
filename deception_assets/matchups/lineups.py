"""Who is likely to bat, and from which side, and who is in a club's bullpen."""

from datetime import date, timedelta

import polars as pl

from deception_assets.matchups import appearances
from deception_assets.matchups.appearances import club
from deception_assets.matchups.history import History
from deception_assets.matchups.terms import LINEUP, USUAL_REST

GAMES_BACK = 30
DATES_BACK = 65  # enough for those games, even after a postseason that the club missed
HALF_LIFE = 6  # games
OTHER_HAND = 0.25  # the weight of a lineup against the other hand
SIDE_TURNS = 8  # his latest, since a switch hitter may give it up
BULLPEN_DAYS = 14
FIELDER_TURNS = 20  # a reliever who has batted this often is a fielder who mopped up
ROLE_OUTINGS, HOME_GAMES = 3, 7
OPPOSITE = {"L": "R", "R": "L"}


def usual_nines(history: History, asked: pl.DataFrame) -> pl.Series:
    """Return the usual lineup of each row's `opponent` against `p_throws`, before `game_date`.

    It is the nine who have started most in its latest games, in the order of their usual places.
    One who has since batted for another club is left out. A club with no stored game gets none.
    """
    if asked.is_empty():
        return pl.Series("lineup", [], pl.List(pl.Int64))
    dates = history.appearances["game_date"].unique().sort()
    since = min(dates.filter(dates < asked["game_date"].min()).tail(DATES_BACK), default=date.min)
    lately = history.appearances.filter(pl.col("game_date") >= since)
    batted = lately.select("game_date", "batter_id", opponent=club(pl.col("opponent")))
    games = appearances.lineups(lately).with_columns(club(pl.col("opponent")))
    wanted = asked.select("game_date", club(pl.col("opponent")), "p_throws")
    back = (pl.len() - 1 - pl.int_range(pl.len())).over("opponent")
    batted = batted.unique(maintain_order=True)
    found = []
    for (day,), rows in wanted.unique().partition_by("game_date", as_dict=True).items():
        before = pl.col("game_date") < day
        members = batted.filter(before).unique("batter_id", keep="last").drop("game_date")
        same_hand = pl.when(pl.col("p_throws") == pl.col("faced")).then(1).otherwise(OTHER_HAND)
        found.append(
            games.filter(before)
            .select("opponent", faced="p_throws", batter_id="lineup", back=back)
            .filter(pl.col("back") < GAMES_BACK)
            .with_columns(place=pl.int_ranges(pl.col("batter_id").list.len()))
            .explode("batter_id", "place")
            .join(members, on=["opponent", "batter_id"], how="semi")
            .join(rows, on="opponent")
            # Whole numbers add up exactly, so that ties fall the same way every time.
            .with_columns(weight=(1e6 * same_hand * 0.5 ** (pl.col("back") / HALF_LIFE)).cast(int))
            .group_by(*wanted.columns, "batter_id")
            .agg(
                pl.sum("weight"),
                place=(pl.col("place") * pl.col("weight")).sum() / pl.sum("weight"),
            )
            .sort("weight", "batter_id", descending=True)
            .filter(pl.int_range(pl.len()).over(wanted.columns) < LINEUP)
            .group_by(wanted.columns)
            .agg(lineup=pl.col("batter_id").sort_by("place", "batter_id"))
        )
    nines = wanted.join(pl.concat(found), on=wanted.columns, how="left", maintain_order="left")
    return nines["lineup"].fill_null([])


def with_sides(lineup: pl.DataFrame, turns: pl.LazyFrame, p_throws: str) -> pl.DataFrame:
    """Settle each batter's `stand` against this hand, and add the `n_pitches` that he has seen.

    `lineup` has `batter_id`, and a `stand` of L, R, S for a switch hitter, or null for the side
    that he has lately taken in `turns`, which are plate appearances. It stays null if he has none.
    """
    theirs = turns.filter(pl.col("batter_id").is_in(lineup["batter_id"].drop_nulls().implode()))
    against = pl.col("stand").filter(pl.col("p_throws") == p_throws)
    seen = theirs.group_by("batter_id").agg(
        usual=pl.coalesce(s.tail(SIDE_TURNS).mode().min() for s in (against, pl.col("stand"))),
        n_pitches=pl.col("pitches").cast(pl.Int64).sum(),
    )
    return (
        lineup.join(seen.collect(), on="batter_id", how="left", maintain_order="left")
        .with_columns(
            pl.col("n_pitches").fill_null(0),
            stand=pl.coalesce(pl.col("stand").replace("S", OPPOSITE[p_throws]), "usual"),
        )
        .drop("usual")
    )


def bullpen(history: History, team: str) -> list[int]:
    """List those who relieved for the club in its last two weeks, and haven't moved on since."""
    ours = club(pl.col("team")) == club(pl.lit(team))
    last_game = history.outings.filter(ours).select(pl.max("game_date")).item()
    if last_game is None:
        return []
    batters = history.appearances["batter_id"].value_counts()
    fielders = batters.filter(pl.col("count") >= FIELDER_TURNS)["batter_id"].implode()
    lately = history.outings.filter(pl.col("game_date") > last_game - timedelta(BULLPEN_DAYS))
    # An opener is still a reliever.
    relieves = ~pl.last("started") | (pl.mean("started") < 0.5)
    pitchers = lately.group_by("pitcher_id").agg(listed=ours.last() & relieves)
    return sorted(pitchers.filter("listed", ~pl.col("pitcher_id").is_in(fielders))["pitcher_id"])


def pitches_on(history: History, days: list[date]) -> pl.DataFrame:
    """Return each pitcher's `pitches` on each of these dates, as a list in their order."""
    thrown = (pl.col("pitches").filter(pl.col("game_date") == day).sum() for day in days)
    lately = history.outings.filter(pl.col("game_date").is_in(days))
    by_day = lately.group_by("pitcher_id").agg(n.alias(str(i)) for i, n in enumerate(thrown))
    return by_day.select("pitcher_id", pitches=pl.concat_list(pl.exclude("pitcher_id")))


def starts_lately(history: History, pitcher_id: int) -> bool:
    """Tell whether he started most of his last few outings."""
    latest = history.outings.filter(pitcher_id=pitcher_id)["started"].tail(ROLE_OUTINGS)
    return 2 * latest.sum() > len(latest)


def next_outing(history: History, pitcher_id: int) -> date:
    """Guess the date of a starter's next outing: on his usual rest, and after the stored dates."""
    his = history.outings.filter(pitcher_id=pitcher_id)["game_date"].tail(1)
    tomorrow = (history.last_date or date(history.season, 1, 1)) + timedelta(1)
    return max([tomorrow, *(day + timedelta(USUAL_REST) for day in his)])


def park_of(history: History, team: str) -> str | None:
    """Return the park of most of a club's latest home games."""
    at_home = history.outings.filter(
        "at_home", "started", club(pl.col("team")) == club(pl.lit(team))
    )
    return min(at_home["park"].tail(HOME_GAMES).drop_nulls().mode(), default=None)
