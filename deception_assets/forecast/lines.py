"""One line a pitcher, from whichever of the four sources a season has."""

from datetime import date

import polars as pl

from deception_assets.forecast.columns import (
    CONTACT,
    COUNTS,
    ESTIMATES,
    LEADERBOARDS,
    OFFICIAL,
    PITCH_RATES,
    RATES,
    TABLE,
    shaped,
)
from deception_assets.forecast.estimators import IP, add_estimators, per
from deception_assets.pitches import exact
from deception_assets.pitches.vocabulary import PLATE_APPEARANCES, REGULAR

WHOLE = 0.98  # of the lines' batters faced
# The leaderboards count tracked balls only, and tracking missed about a tenth in its first years.
WHOLE_LEADERBOARD = 0.8
FEWEST_IN_A_LEAGUE = 250
OUTS_PER_START = (20, 34)  # a league has 27; starters alone have 16, and relievers hundreds

PITCH_TOTALS = pl.Schema(
    dict.fromkeys(("pitcher_id", "plate_appearances", "ground_balls", "fly_balls"), pl.Int64())
    | dict.fromkeys((*CONTACT, "fastball_speed"), pl.Float64())
)
TBF = pl.col("batters_faced")


def combine_lines(
    season: int,
    official: pl.DataFrame | None = None,
    table: pl.DataFrame | None = None,
    leaderboards: pl.DataFrame | None = None,
    pitches: pl.LazyFrame | None = None,
    final: bool | None = None,
) -> pl.DataFrame:
    """Lines with their estimators. `table` may have any of the columns of `columns.TABLE`."""
    official, table = shaped(official, OFFICIAL), shaped(table, TABLE)
    lines = _merge(season, official, table)
    totals = _whole_pitches(
        lines, shaped(None if pitches is None else pitch_totals(pitches), PITCH_TOTALS)
    )
    boards = _whole_leaderboards(lines, shaped(leaderboards, LEADERBOARDS))
    lines = lines.join(totals, on="pitcher_id", how="left", suffix="_pitches")
    lines = lines.join(boards, on="pitcher_id", how="left", suffix="_leaderboard")

    contact = ("pitches", "leaderboard", "table")
    starts = pl.col("games_started") * 2 >= pl.col("games")
    lines = lines.with_columns(
        *(_first(name, contact) for name in CONTACT),
        _first("fastball_speed", ("pitches", "table")),
        _first("xera", ("leaderboard", "table")),
        contact_source=_first_source("avg_exit_velocity", contact),
        xera_source=_first_source("xera", ("leaderboard", "table")),
        estimator_source=pl.when(pl.any_horizontal(pl.col("fip", "xfip", "siera").is_not_null()))
        .then(pl.lit("table"))
        .otherwise(pl.lit("computed")),
        season=pl.lit(season),
        final=pl.lit(final, pl.Boolean),
        league_wide=pl.lit(not official.is_empty() or _is_a_league(lines)),
        role=starts.replace_strict({True: "starter", False: "reliever"}, default=None),
    ).drop(pl.selectors.ends_with("_pitches", "_leaderboard"))
    return add_estimators(lines.sort("pitcher_id"))


def pitch_totals(pitches: pl.LazyFrame) -> pl.DataFrame:
    """Each pitcher's regular-season contact, bunts included, and fastball speed."""
    in_play = pl.col("type") == "X"
    fastball = pl.col("pitch_type").is_in(["FF", "SI", "FT"])
    return (
        pitches.filter(pl.col("game_type") == REGULAR)
        .group_by(pitcher_id="pitcher")
        .agg(
            plate_appearances=pl.col("events").is_in(PLATE_APPEARANCES).sum(),
            ground_balls=(in_play & (pl.col("bb_type") == "ground_ball")).sum(),
            fly_balls=(in_play & pl.col("bb_type").is_in(["fly_ball", "popup"])).sum(),
            avg_exit_velocity=exact.mean(pl.when(in_play).then("launch_speed")),
            avg_launch_angle=exact.mean(pl.when(in_play).then("launch_angle")),
            fastball_speed=exact.mean(pl.when(fastball).then("release_speed")),
        )
        .collect()
    )


def _merge(season: int, official: pl.DataFrame, table: pl.DataFrame) -> pl.DataFrame:
    """The official counts where there are any, with what the table adds to them."""
    if official.is_empty():
        lines = table.filter(pl.col("outs").is_not_null()).with_columns(line_source=pl.lit("table"))
    else:
        # A table saved in July, or for one of a traded pitcher's teams, describes another line.
        same_line = (pl.col("outs_table") - pl.col("outs")).abs() <= (1 - WHOLE) * pl.col("outs")
        measures = pl.col(*ESTIMATES, *CONTACT, "fastball_speed")
        years = (date(season, 6, 30) - pl.col("birth_date")).dt.total_days() / 365.25
        lines = (
            official.join(table, on="pitcher_id", how="left", suffix="_table")
            .select(
                "pitcher_id",
                pl.coalesce("pitcher_name", "pitcher_name_table"),
                *COUNTS,
                *("team", "hits", "whip", *PITCH_RATES),
                *(pl.lit(None, pl.Float64).alias(rate) for rate in RATES),
                pl.when(same_line.fill_null(True)).then(measures).name.keep(),
                age=pl.coalesce(years.floor(), "age"),
                line_source=pl.lit("official"),
            )
            .select(*TABLE, "line_source")
        )
    return lines.with_columns(
        pl.col("pitcher_name").fill_null(pl.format("Pitcher {}", "pitcher_id")),
        pl.col("earned_runs").fill_null((pl.col("era") * IP / 9).round().cast(pl.Int32)),
        ip=IP,
        era=pl.coalesce(per(9 * pl.col("earned_runs"), IP), "era"),
        k_pct=pl.coalesce(per(pl.col("strikeouts"), TBF), "k_pct"),
        bb_pct=pl.coalesce(per(pl.col("walks"), TBF), "bb_pct"),
    ).with_columns(k_bb_pct=pl.coalesce(pl.col("k_pct") - pl.col("bb_pct"), "k_bb_pct"))


def _whole_pitches(lines: pl.DataFrame, totals: pl.DataFrame) -> pl.DataFrame:
    """No totals unless the season is whole, and none of a pitcher who is short in it."""
    both = lines.select("pitcher_id", TBF).drop_nulls().join(totals, on="pitcher_id", how="left")
    seen = pl.col("plate_appearances").fill_null(0).clip(upper_bound=TBF)
    # The slack is for intentional walks, which older files lack.
    his_are_whole = seen >= 0.9 * TBF - 2
    return both.filter(seen.sum() >= WHOLE * TBF.sum(), his_are_whole).drop("batters_faced")


def _whole_leaderboards(lines: pl.DataFrame, boards: pl.DataFrame) -> pl.DataFrame:
    """Nothing from leaderboards that the lines have left behind."""
    in_play = TBF - pl.col("strikeouts") - pl.col("walks") - pl.col("hit_batters")
    counted = boards.join(lines.select("pitcher_id", in_play=in_play), on="pitcher_id")
    counted = counted.drop_nulls(["batted_balls", "in_play"])
    whole = counted["batted_balls"].sum() >= WHOLE_LEADERBOARD * float(counted["in_play"].sum())
    return boards if whole else boards.clear()


def _is_a_league(table: pl.DataFrame) -> bool:
    """Whether a table's totals can stand for the league's: not one team, role or the qualified."""
    outs_per_start = pl.col("outs").sum() / pl.col("games_started").sum()
    both_roles = pl.col("games_started").is_null().any() | outs_per_start.is_between(
        *OUTS_PER_START
    )
    return table.height >= FEWEST_IN_A_LEAGUE and table.select(both_roles).item()


def _from(name: str, source: str) -> pl.Expr:
    return pl.col(name if source == "table" else f"{name}_{source}")


def _first(name: str, sources: tuple[str, ...]) -> pl.Expr:
    return pl.coalesce(_from(name, source) for source in sources).alias(name)


def _first_source(name: str, sources: tuple[str, ...]) -> pl.Expr:
    return pl.coalesce(pl.when(_from(name, s).is_not_null()).then(pl.lit(s)) for s in sources)
