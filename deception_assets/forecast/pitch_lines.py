"""What a season's pitches say of each pitcher: his line, his contact and his pitch rates."""

from datetime import date

import polars as pl

from deception_assets.forecast.columns import CONTACT, COUNTS, PITCH_RATES
from deception_assets.forecast.estimators import per
from deception_assets.numerics import exact
from deception_assets.pitches.features import HITS
from deception_assets.pitches.measures import IS_FASTBALL, IS_MISS, IS_SWING
from deception_assets.pitches.names import TEAM
from deception_assets.pitches.tendencies import in_zone
from deception_assets.pitches.vocabulary import (
    AUTOMATIC,
    IN_PLAY,
    PLATE_APPEARANCES,
    REGULAR,
    STRIKEOUTS,
    WALKS,
)

# Savant has no row for a runner who is caught between pitches, so innings run about 1% short.
OUTS = {
    **dict.fromkeys(("strikeout", "field_out", "force_out", "fielders_choice_out"), 1),
    **dict.fromkeys(("sac_fly", "sac_bunt"), 1),
    **dict.fromkeys(("strikeout_double_play", "grounded_into_double_play", "double_play"), 2),
    **dict.fromkeys(("sac_fly_double_play", "sac_bunt_double_play"), 2),
    "triple_play": 3,
}

PITCH_TOTALS = pl.Schema(
    {"pitcher_id": pl.Int64(), "team": pl.String()}
    | dict.fromkeys((*COUNTS, "hits", "n_teams", "ground_balls", "fly_balls"), pl.Int32())
    | {"runs": pl.Int32(), "times_batted": pl.Int32(), "last_date": pl.Date()}
    | dict.fromkeys((*CONTACT, *PITCH_RATES, "fastball_speed", "top_speed"), pl.Float64())
)
GAME = ["game_date", "game_pk"]
GAME_COUNTS = (
    "games_started", "outs", "batters_faced", "strikeouts", "walks", "hit_batters", "home_runs",
    "hits", "ground_balls", "fly_balls",
)  # fmt: skip
# A game's line has the sum behind each of these, and its count as `n_NAME`.
GAME_MEANS = (*CONTACT, *PITCH_RATES, "fastball_speed")
GAME_LINES = pl.Schema(
    {"game_date": pl.Date(), "game_pk": pl.Int64(), "pitcher_id": pl.Int64(), "team": pl.String()}
    | {"batters": pl.List(pl.Int64), "in_first_inning": pl.Boolean()}
    | dict.fromkeys((*GAME_COUNTS, "runs", *(f"n_{name}" for name in GAME_MEANS)), pl.Int32())
    | dict.fromkeys((*GAME_MEANS, "top_speed"), pl.Float64())
)
EVENT, CALL = pl.col("events"), pl.col("description")


def game_lines(rows: pl.LazyFrame) -> pl.LazyFrame:
    """Sum regular-season pitches into `GAME_LINES`. Rows that are such lines already are kept.

    So whatever reads a season's pitches through this can be given its stored lines instead.
    """
    if "batters_faced" in rows.collect_schema():
        return rows
    regular = rows.filter(pl.col("game_type") == REGULAR)
    in_play, at_bat = CALL.is_in(IN_PLAY), pl.col("at_bat_number")

    def sums(values: dict[str, pl.Expr]) -> dict[str, pl.Expr]:
        counts = {f"n_{name}": value.count() for name, value in values.items()}
        return {name: exact.total(value) for name, value in values.items()} | counts

    thrown = regular.group_by(*GAME, pitcher_id="pitcher").agg(
        **sums(_per_pitch_values()), top_speed=pl.col("release_speed").max()
    )
    contact = dict(zip(CONTACT, ("launch_speed", "launch_angle"), strict=True))
    faced = (
        regular.filter(EVENT.is_in(PLATE_APPEARANCES))
        .with_columns(team=TEAM, starts=at_bat == at_bat.min().over(*GAME, TEAM))
        .group_by(*GAME, pitcher_id="pitcher")
        .agg(
            team=pl.col("team").max(),
            batters="batter",
            in_first_inning=pl.col("inning").min() == 1,
            games_started=(pl.col("starts") & (pl.col("inning") == 1)).sum(),
            outs=EVENT.replace_strict(OUTS, default=0).sum(),
            batters_faced=pl.len(),
            strikeouts=EVENT.is_in(STRIKEOUTS).sum(),
            walks=EVENT.is_in(WALKS).sum(),
            hit_batters=(EVENT == "hit_by_pitch").sum(),
            home_runs=(EVENT == "home_run").sum(),
            hits=EVENT.is_in(HITS).sum(),
            ground_balls=(in_play & (pl.col("bb_type") == "ground_ball")).sum(),
            fly_balls=(in_play & pl.col("bb_type").is_in(["fly_ball", "popup"])).sum(),
            **sums({name: pl.when(in_play).then(column) for name, column in contact.items()}),
        )
    )
    for more in (faced, runs_allowed(regular)):
        thrown = thrown.join(more, on=[*GAME, "pitcher_id"], how="left", nulls_equal=True)
    lines = thrown.with_columns(pl.col("batters").list.sort()).select(*GAME_LINES).cast(GAME_LINES)
    return lines.collect().lazy()


def pitch_totals(pitches: pl.LazyFrame) -> pl.DataFrame:
    """Total each pitcher's regular season. Contact includes bunts, and earned runs are unknown."""
    lines, faced = game_lines(pitches), pl.col("batters_faced").is_not_null()
    batted = lines.select(pitcher_id=pl.col("batters").explode()).group_by("pitcher_id")
    return (
        lines.group_by("pitcher_id")
        .agg(
            pl.sum(*GAME_COUNTS),
            pl.max("top_speed"),
            *(per(pl.sum(name), pl.sum(f"n_{name}")).alias(name) for name in GAME_MEANS),
            runs=pl.when(pl.count("runs") > 0).then(pl.sum("runs")),
            team=pl.col("team").sort_by(faced, *GAME).last(),
            last_date=pl.when(faced).then("game_date").max(),
            n_teams=pl.col("team").drop_nulls().n_unique(),
            games=pl.col("game_pk").filter(faced).n_unique(),
        )
        .filter(pl.col("batters_faced") > 0)
        .join(batted.agg(times_batted=pl.len()), on="pitcher_id", how="left")
        .sort("pitcher_id")
        .collect()
    )


def runs_allowed(pitches: pl.LazyFrame) -> pl.LazyFrame:
    """Count each pitcher's `runs` in each game, earned or not, from the score before each batter.

    The first runs after a change of pitchers, up to the number of runners left on, go to the one
    who left. A game's last play is missed. There are no rows if the pitches have no scores.
    """
    half, score = [*GAME, "inning", "inning_topbot"], pl.col("bat_score")
    runners = pl.sum_horizontal(pl.col("on_1b", "on_2b", "on_3b").is_not_null())
    turns = (
        pitches.filter(score.is_not_null(), pl.col("pitch_number") == 1)
        .select(*half, "at_bat_number", "pitcher", score, "fld_score", runners=runners)
        .sort(*GAME, "at_bat_number", "pitcher")
    )

    def following(name: str) -> pl.Expr:
        return pl.col(name).shift(-1).over(GAME)

    same_side = following("inning_topbot") == pl.col("inning_topbot")
    after = pl.when(same_side).then(following("bat_score")).otherwise(following("fld_score"))
    # An intentional walk may have no row. After a longer gap, nobody knows whose the runs were.
    adjoins = following("at_bat_number") - pl.col("at_bat_number") <= 2
    stints = (
        turns.with_columns(runs=pl.when(adjoins).then(after - score).otherwise(0).clip(0))
        .group_by(*half, "pitcher", maintain_order=True)
        .agg(pl.col("runs").sum(), pl.col("runners").first())
    )
    relieved = pl.int_range(pl.len()).over(half) > 0
    inherited = pl.when(relieved).then(pl.min_horizontal("runs", "runners")).otherwise(0)
    own = (
        pl.col("runs") - pl.col("inherited") + pl.col("inherited").shift(-1).over(half).fill_null(0)
    )
    return (
        stints.with_columns(inherited=inherited.cast(pl.Int32))
        .with_columns(runs=own)
        .group_by(*GAME, pitcher_id="pitcher")
        .agg(pl.col("runs").sum())
    )


def latest_form(pitches: pl.LazyFrame, through: date, half_life: float) -> pl.DataFrame:
    """Average fastball speed and pitch rates, halving a pitch's weight every `half_life` days."""
    weight = 0.5 ** ((through - pl.col("game_date")).dt.total_days() / half_life)
    means = {
        name: per(exact.total(weight * pl.col(name)), exact.total(weight * pl.col(f"n_{name}")))
        for name in _per_pitch_values()
    }
    return game_lines(pitches).group_by("pitcher_id").agg(**means).collect()


def _per_pitch_values() -> dict[str, pl.Expr]:
    thrown = pl.when(~CALL.is_in(AUTOMATIC))
    return {
        "fastball_speed": pl.when(IS_FASTBALL).then("release_speed"),
        "whiff_rate": thrown.then(IS_MISS),
        "strike_rate": thrown.then(IS_SWING | (CALL == "called_strike")),
        "zone_rate": in_zone(),
    }
