"""Each club's staff and lineup, over the regular season."""

import polars as pl

from deception_assets.numerics import exact
from deception_assets.pitches.vocabulary import REGULAR

GRADES = ("run_value_plus", "stuff_runs_plus", "command_plus")
ROLES = {"rotation_plus": True, "bullpen_plus": False}  # by whether the pitcher started
HANDS = {"left": "L", "right": "R"}
LINEUP_RATES = {
    "k_pct": (pl.col("strikeouts"), "batters"),
    "bb_pct": (pl.col("walks"), "batters"),
    "contact": (pl.col("swings") - pl.col("misses"), "swings"),
}


def clubs(appearances: pl.LazyFrame, outing_grades: pl.LazyFrame) -> pl.DataFrame:
    """Give each club its pitches' mean grades, and its batters' rates against either hand."""
    turns = appearances.filter(game_type=REGULAR)
    outings = turns.group_by("game_date", "pitcher_id").agg(pl.first("team", "started"))

    def mean(grade: str, among: pl.Expr) -> pl.Expr:
        weight = pl.when(among, pl.col(grade).is_not_null()).then("n_pitches")
        return exact.total(pl.col(grade) * weight) / weight.sum()

    staffs = (
        outing_grades.join(outings, on=["game_date", "pitcher_id"])
        .group_by("team")
        .agg(
            pl.sum("n_pitches"),
            **{grade: mean(grade, pl.lit(True)) for grade in GRADES},
            **{name: mean(GRADES[0], pl.col("started") == role) for name, role in ROLES.items()},
        )
    )

    def rate(count: pl.Expr, tries: str, hand: str) -> pl.Expr:
        faced = pl.col("p_throws") == hand
        return count.filter(faced).sum() / pl.col(tries).filter(faced).sum()

    batting = turns.group_by(team="opponent").agg(
        rate(*ratio, hand).alias(f"{name}_vs_{side}")
        for side, hand in HANDS.items()
        for name, ratio in LINEUP_RATES.items()
    )
    both = staffs.join(batting, on="team", how="full", coalesce=True).drop_nulls("team")
    return both.with_columns(club_name="team").collect()
