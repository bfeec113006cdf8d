"""The games to come: who starts each, against whom, and what to expect of him."""

from datetime import date, timedelta
from typing import Any

import polars as pl

from deception_assets.matchups import lineups
from deception_assets.matchups.appearances import club
from deception_assets.matchups.history import History
from deception_assets.matchups.model import MatchupModel
from deception_assets.matchups.terms import LINEUP, SIDE, USUAL_REST, WEEK
from deception_assets.matchups.workload import last_outings
from deception_assets.pitches.venues import home_venue

ROTATION = 5  # starters
ROTATION_DAYS = 16  # one who hasn't started in this long has left the rotation
NAMED_AHEAD = 2  # days; a club that has named nobody this close to a game has something unusual on
SKIPPED_TURN, LAYOFF = 9, 15  # days since his last outing
OPENER_BATTERS = 12
# Tom Tango's Game Score, in which 50 is an average start. A baserunner is a batter who made no out.
GAME_SCORE = (
    40
    + 2 * pl.col("outs_forecast")
    + pl.col("strikeouts_forecast")
    - 2 * (pl.col("batters_forecast") - pl.col("outs_forecast"))
    - 3 * pl.col("runs_forecast")
    - 6 * pl.col("home_runs_forecast")
)


def forecast_slate(
    model: MatchupModel,
    history: History,
    games: pl.DataFrame,
    roster: pl.DataFrame,
    changes: pl.LazyFrame | None,
) -> pl.DataFrame:
    """Add a forecast to each side of `games`, which has the columns of the table `slate`.

    `roster` has pitchers' names and hands, and `history` ends before the first game. Each date's
    starts are ranked by their expected Game Score.
    """
    games = _with_clubs_and_parks(history, games).sort(
        "game_date", "game_number", "game_pk", "at_home"
    )
    on = pl.col("called_off").is_null()
    games = games.with_columns(pl.when(on).then(pl.col("pitcher_id", "pitcher_name")))
    known = roster.select("pitcher_id", "p_throws", known_as="pitcher_name")
    games = (
        games.with_columns(projected_id=_projected_starters(history, games))
        .with_columns(
            projected=pl.col("projected_id").is_not_null(),
            pitcher_id=pl.coalesce("pitcher_id", "projected_id"),
            lineup_posted=pl.col("lineup").list.len() >= LINEUP,
        )
        .join(known, on="pitcher_id", how="left", maintain_order="left")
        .with_columns(
            pitcher_name=pl.coalesce(
                "known_as", "pitcher_name", pl.format("Pitcher {}", "pitcher_id")
            )
        )
    )
    starts = games.drop_nulls("pitcher_id").with_columns(
        hand_known=pl.col("p_throws").is_not_null(), p_throws=pl.col("p_throws").fill_null("R")
    )
    usual = lineups.usual_nines(history, starts)
    starts = starts.with_columns(lineup=pl.when("lineup_posted").then("lineup").otherwise(usual))
    starts = starts.with_columns(last_outings(history, starts)["last_date"])
    starts = starts.with_columns(forecast_on=_as_if_on(history))
    starts = starts.hstack(
        model.predict_starts(history, starts.with_columns(game_date="forecast_on"))
    )
    in_week = (
        pl.col("game_date") - pl.lit(games["game_date"].min(), pl.Date)
    ).dt.total_days() < WEEK
    starts = starts.with_columns(game_score=GAME_SCORE).with_columns(
        rank=pl.col("game_score").rank("ordinal", descending=True).over("game_date"),
        starts_in_week=in_week.sum().over("pitcher_id"),
        note=_note(history),
        p_throws=pl.when("hand_known").then("p_throws"),
    )
    starts = starts.join(_standing_changes(changes, starts), on="pitcher_id", how="left")
    return pl.concat([starts, games.filter(pl.col("pitcher_id").is_null())], how="diagonal").sort(
        "game_date", "rank", "called_off", *SIDE[1:], nulls_last=[False, True, False, False, False]
    )


def _with_clubs_and_parks(history: History, games: pl.DataFrame) -> pl.DataFrame:
    """Outside MLB the schedule gives no codes, so a club is known by its starters' last one."""
    last_clubs = history.outings.unique("pitcher_id", keep="last").select("pitcher_id", code="team")
    codes = (
        games.join(last_clubs, on="pitcher_id")
        .group_by("team_name")
        .agg(pl.col("code").mode().min())
    )
    named = dict(codes.drop_nulls().rows())
    games = games.with_columns(
        pl.col(side).fill_null(pl.col(f"{side}_name").replace(named))
        for side in ("team", "opponent")
    )
    host = pl.when("at_home").then("team").otherwise("opponent")
    venue = pl.col("venue_id").fill_null(home_venue(host, history.season)).cast(pl.String)
    by_venue = history.outings["park"].str.contains(r"^\d+$").any()
    return games.with_columns(park=pl.coalesce(venue, host) if by_venue else host)


def _projected_starters(history: History, games: pl.DataFrame) -> pl.Series:
    """Fill each club's later games that have no starter with whoever is next in its rotation."""
    first = games.select(pl.min("game_date")).item() or date.min
    latest = history.outings.unique("pitcher_id", keep="last", maintain_order=True)
    rotations: dict[str, dict[int, date]] = {}
    regulars = latest.filter("started", pl.col("batters") * pl.col("scale") >= OPENER_BATTERS)
    for team, pitcher, day in regulars.select(
        club(pl.col("team")), "pitcher_id", "game_date"
    ).rows():
        rotations.setdefault(team, {})[pitcher] = day
    relievers = set(latest.filter(~pl.col("started"))["pitcher_id"])
    named = games.drop_nulls("pitcher_id").select("pitcher_id", "game_date").rows()

    def next_up(rotation: dict[int, date], day: date) -> int | None:
        in_turn = sorted((last, pitcher) for pitcher, last in rotation.items())[-ROTATION:]
        for last, pitcher in in_turn:
            soon = any(
                who == pitcher and 0 <= (when - day).days < USUAL_REST for who, when in named
            )
            if USUAL_REST <= (day - last).days <= ROTATION_DAYS and not soon:
                return pitcher
        return None

    def project(game: dict[str, Any]) -> int | None:
        rotation, day = rotations.setdefault(game["team"], {}), game["game_date"]
        if game["called_off"] or game["game_type"] != "R":
            return None
        starter = game["pitcher_id"]
        projected = None if starter or (day - first).days < NAMED_AHEAD else next_up(rotation, day)
        if (pitcher := starter or projected) and pitcher not in relievers:
            rotation[pitcher] = day
        return projected

    sides = games.with_columns(club(pl.col("team"))).iter_rows(named=True)
    return pl.Series([project(game) for game in sides], dtype=pl.Int64)


def _as_if_on(history: History) -> pl.Expr:
    """Give the date to forecast each start as of, which is usually its own.

    A pitcher in the rotation will have pitched between the last stored date and a start that is
    far off. So that start is forecast on his usual rest, and isn't taken for one after a layoff.
    """
    stored = pl.lit(history.last_date, pl.Date)
    day, last = pl.col("game_date"), pl.col("last_date")
    unseen = ((day - stored).dt.total_days() >= USUAL_REST) & (day.dt.year() == stored.dt.year())
    far_off = unseen & ((day - last).dt.total_days() >= SKIPPED_TURN)
    on_usual_rest = pl.max_horizontal(stored + timedelta(1), last + timedelta(USUAL_REST))
    return pl.when(far_off).then(on_usual_rest).otherwise(day)


def _note(history: History) -> pl.Expr:
    """Say why a forecast is unlike a regular starter's."""
    rest = (pl.col("forecast_on") - pl.col("last_date")).dt.total_days()
    return (
        pl.when(pl.col("last_date").is_null())
        .then(pl.lit("no stored outing"))
        .when(pl.col("batters_forecast") < OPENER_BATTERS)
        .then(pl.lit("opener"))
        .when(pl.col("last_date").dt.year() < history.season)
        .then(pl.lit("first of the season"))
        .when(rest >= LAYOFF)
        .then(pl.format("last pitched here {}", pl.col("last_date").dt.strftime("%b %-d")))
    )


def _standing_changes(changes: pl.LazyFrame | None, starts: pl.DataFrame) -> pl.DataFrame:
    """Return the `changes` that stood after each starter's last outing, the strongest first."""
    if changes is None:
        return pl.DataFrame(schema={"pitcher_id": pl.Int64, "changes": pl.List(pl.String)})
    last = starts.lazy().select("pitcher_id", game_date="last_date").unique()
    his = changes.join(last, on=["pitcher_id", "game_date"], how="semi")
    strongest = pl.col("change").sort_by("strength", "change", descending=True)
    return his.group_by("pitcher_id").agg(changes=strongest).collect()
