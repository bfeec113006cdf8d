"""One line a pitcher, from whichever of the four sources a season has."""

from datetime import date

import polars as pl

from deception_assets.forecast import teams
from deception_assets.forecast.columns import (
    CONTACT,
    COUNTS,
    DECISIONS,
    ESTIMATES,
    LEADERBOARDS,
    OFFICIAL,
    PITCH_RATES,
    TABLE,
    shaped,
)
from deception_assets.forecast.estimators import IP, add_estimators, per
from deception_assets.forecast.leagues import FEWEST_PITCHERS
from deception_assets.forecast.pitch_lines import PITCH_TOTALS, game_lines, pitch_totals
from deception_assets.forecast.progress import (
    SHORT_SEASON,
    from_opening_day,
    progress_by_starts,
    progress_on,
)
from deception_assets.levels import Level

WHOLE = 0.98  # of the lines' batters faced
# The leaderboards count tracked balls only, and tracking missed about a tenth in its first years.
WHOLE_LEADERBOARD = 0.8
FEWEST_IN_A_LEAGUE = 250
OUTS_PER_START = (20, 34)  # a league has 27; starters alone have 16, and relievers hundreds
# Below this, a league's table was plainly saved in mid-season. Above it, there is no telling.
PLAINLY_UNFINISHED = 0.85

PITCHERS_POSITIONS = ("P", "TWP")
# In 2021 no position player got over 18 outs or batted under 15 times, and every pitcher with so
# short a season reached 85 mph. A two-way player is told apart by his starts or his innings.
MOST_MOP_UP_OUTS = 45
FEWEST_TIMES_BATTED = 15
SLOWEST_FASTBALL = 75  # mph
TRADES_END = (8, 4)  # the month and day by which the deadline's trades have been made

LINE = pl.Schema({**TABLE, "n_teams": pl.Int32(), "position": pl.String(), "runs": pl.Int32()})
TBF = pl.col("batters_faced")


def combine_lines(
    season: int,
    official: pl.DataFrame | None = None,
    table: pl.DataFrame | None = None,
    leaderboards: pl.DataFrame | None = None,
    pitches: pl.LazyFrame | None = None,
    final: bool | None = None,
    level: Level = "mlb",
    people: pl.DataFrame | None = None,
) -> pl.DataFrame:
    """Merge one season's sources into a line for each pitcher, with its ERA estimators.

    `table` may have any of the columns of `columns.TABLE`. With neither it nor `official`, the
    lines are counted from `pitches`, and `people` gives their `pitcher_name` and `birth_date`.
    """
    official, table = shaped(official, OFFICIAL), shaped(table, TABLE)
    table = table.with_columns(team=teams.savant_code(pl.col("team")) if level == "mlb" else None)
    games = None if pitches is None else game_lines(pitches)
    totals = shaped(None if games is None else pitch_totals(games), PITCH_TOTALS)
    if official.height:
        source, lines = "official", _official(season, official, table)
    elif table["outs"].count() or totals.is_empty():
        source, lines = "table", table.drop_nulls("outs")
    else:
        named = shaped(people, OFFICIAL).select("pitcher_id", "pitcher_name", age=_age(season))
        counted = totals.select("pitcher_id", *COUNTS, "hits", "runs")
        source, lines = "pitches", counted.join(named, on="pitcher_id", how="left")
    lines = _with_rates(shaped(lines, LINE))
    league_wide = lines.height >= FEWEST_PITCHERS if source == "official" else _is_a_league(lines)
    if source == "pitches" and games is not None:
        days = games.select(pl.col("game_date").unique().sort()).collect().to_series()
        progress = progress_on(days[-1], level)
        final = progress == 1 and from_opening_day(days)
    else:
        progress = progress_by_starts(lines.select(pl.max("games_started")).item() or 0, level)
        if source == "table" and league_wide and season != SHORT_SEASON:
            final = False if 0 < progress < PLAINLY_UNFINISHED else final

    boards = _leaderboards_if_current(lines, shaped(leaderboards, LEADERBOARDS))
    # Even part of a season tells these.
    observed = totals.select(
        "pitcher_id", "top_speed", "times_batted", "last_date", seen_with="team", seen="n_teams"
    )
    # The last club that he was seen with is his last, unless he may have moved on since.
    settled = (pl.col("seen") >= pl.col("n_teams")) | (
        pl.col("last_date") >= date(season, *TRADES_END)
    )
    last_club = pl.when(settled).then("seen_with")
    lines = (
        lines.join(observed, on="pitcher_id", how="left")
        .join(_totals_if_complete(lines, totals), on="pitcher_id", how="left", suffix="_pitches")
        .join(boards, on="pitcher_id", how="left", suffix="_leaderboard")
    )
    contact = ("pitches", "leaderboard", "table")
    starts = pl.col("games_started") * 2 >= pl.col("games")
    lines = lines.with_columns(
        *(_first_known(name, contact) for name in CONTACT),
        *(_first_known(name, ("pitches", "table")) for name in ("fastball_speed", *PITCH_RATES)),
        *(pl.coalesce(name, f"{name}_pitches") for name in ("hits", "n_teams")),
        _first_known("xera", ("leaderboard", "table")),
        team=teams.as_in_season(pl.coalesce("team", "team_pitches", last_club), season),
        position_player=_is_a_position_player(),
        line_source=pl.lit(source),
        contact_source=_first_source("avg_exit_velocity", contact),
        xera_source=_first_source("xera", ("leaderboard", "table")),
        estimator_source=pl.when(pl.any_horizontal(pl.col("fip", "xfip", "siera").is_not_null()))
        .then(pl.lit("table"))
        .otherwise(pl.lit("computed")),
        season=pl.lit(season),
        final=pl.lit(final, pl.Boolean),
        progress=pl.lit(progress if final is False else 1, pl.Float64),
        league_wide=pl.lit(league_wide),
        role=starts.replace_strict({True: "starter", False: "reliever"}, default=None),
    ).drop(pl.selectors.ends_with("_pitches", "_leaderboard"))
    whip = pl.coalesce(per(pl.col("hits") + pl.col("walks"), IP), "whip")
    return add_estimators(lines.with_columns(whip=whip).sort("pitcher_id"))


def _age(season: int) -> pl.Expr:
    return ((date(season, 6, 30) - pl.col("birth_date")).dt.total_days() / 365.25).floor()


def _official(season: int, official: pl.DataFrame, table: pl.DataFrame) -> pl.DataFrame:
    """Return the official counts, with the measures that the table adds to them."""
    # A table saved in July, or for one of a traded pitcher's teams, describes another line.
    same_line = (pl.col("outs_table") - pl.col("outs")).abs() <= (1 - WHOLE) * pl.col("outs")
    from_table = pl.when(same_line.fill_null(True))
    measures = pl.col(*ESTIMATES, *CONTACT, *PITCH_RATES, "fastball_speed", "whip")
    return official.join(table, on="pitcher_id", how="left", suffix="_table").select(
        *("pitcher_id", *COUNTS, "n_teams", "position"),
        pl.coalesce("pitcher_name", "pitcher_name_table"),
        *(pl.coalesce(name, from_table.then(f"{name}_table")) for name in ("team", "hits")),
        *(pl.coalesce(name, from_table.then(f"{name}_table")) for name in DECISIONS),
        from_table.then(measures).name.keep(),
        age=pl.coalesce(_age(season), "age"),
    )


def _with_rates(lines: pl.DataFrame) -> pl.DataFrame:
    """Work out rates from counts, and the counts that a table gives only as rates."""
    return lines.with_columns(
        pl.col("pitcher_name").fill_null(pl.format("Pitcher {}", "pitcher_id")),
        pl.col("earned_runs").fill_null((pl.col("era") * IP / 9).round().cast(pl.Int32)),
        pl.col("hits").fill_null((pl.col("whip") * IP - pl.col("walks")).round().cast(pl.Int32)),
        ip=IP,
        ra9=per(9 * pl.col("runs"), IP),
        era=pl.coalesce(per(9 * pl.col("earned_runs"), IP), "era"),
        k_pct=pl.coalesce(per(pl.col("strikeouts"), TBF), "k_pct"),
        bb_pct=pl.coalesce(per(pl.col("walks"), TBF), "bb_pct"),
    ).with_columns(k_bb_pct=pl.coalesce(pl.col("k_pct") - pl.col("bb_pct"), "k_bb_pct"))


def _is_a_position_player() -> pl.Expr:
    """Judge by listed position, or else by pitch speed and times batted. It is null if unknown."""
    mops_up = (pl.col("games_started").fill_null(0) == 0) & (pl.col("outs") <= MOST_MOP_UP_OUTS)
    batted = pl.col("times_batted").fill_null(0)
    by_pitches = (pl.col("top_speed") < SLOWEST_FASTBALL) | (
        (batted >= FEWEST_TIMES_BATTED) & (batted > TBF)
    )
    return mops_up & pl.coalesce(~pl.col("position").is_in(PITCHERS_POSITIONS), by_pitches)


def _totals_if_complete(lines: pl.DataFrame, totals: pl.DataFrame) -> pl.DataFrame:
    """Keep the pitch totals only if they cover the season, and only of pitchers they cover."""
    chances = lines.select("pitcher_id", in_line=TBF).drop_nulls()
    both, in_line = chances.join(totals, on="pitcher_id", how="left"), pl.col("in_line")
    seen = TBF.fill_null(0).clip(upper_bound=in_line)
    # The slack is for intentional walks, which older files lack.
    his_are_complete = seen >= 0.9 * in_line - 2
    return both.filter(seen.sum() >= WHOLE * in_line.sum(), his_are_complete).drop("in_line")


def _leaderboards_if_current(lines: pl.DataFrame, boards: pl.DataFrame) -> pl.DataFrame:
    """Keep the leaderboards only if they cover most of the balls in play that the lines imply."""
    in_play = TBF - pl.col("strikeouts") - pl.col("walks") - pl.col("hit_batters")
    counted = boards.join(lines.select("pitcher_id", in_play=in_play), on="pitcher_id")
    counted = counted.drop_nulls(["batted_balls", "in_play"])
    whole = counted["batted_balls"].sum() >= WHOLE_LEADERBOARD * float(counted["in_play"].sum())
    return boards if whole else boards.clear()


def _is_a_league(table: pl.DataFrame) -> bool:
    """Say whether a table covers a league, and not just one team, one role or the qualified."""
    outs_per_start = pl.col("outs").sum() / pl.col("games_started").sum()
    both_roles = pl.col("games_started").is_null().any() | outs_per_start.is_between(
        *OUTS_PER_START
    )
    return table.height >= FEWEST_IN_A_LEAGUE and table.select(both_roles).item()


def _column_from(name: str, source: str) -> pl.Expr:
    return pl.col(name if source == "table" else f"{name}_{source}")


def _first_known(name: str, sources: tuple[str, ...]) -> pl.Expr:
    return pl.coalesce(_column_from(name, source) for source in sources).alias(name)


def _first_source(name: str, sources: tuple[str, ...]) -> pl.Expr:
    return pl.coalesce(
        pl.when(_column_from(name, s).is_not_null()).then(pl.lit(s)) for s in sources
    )
