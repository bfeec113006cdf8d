"""A pitcher's scores by the batter's side, time through the order, leverage and catcher."""

import polars as pl

from deception_assets.pitches import exact
from deception_assets.pitches.features import Bases
from deception_assets.pitches.schema import PITCH_KEY
from deception_assets.pitches.vocabulary import REGULAR
from deception_assets.unpredictability import scales

KINDS = ("side", "times_through_order", "leverage", "catcher")
TIMES = {1: "1st time through", 2: "2nd time through", 3: "3rd time through or later"}
SITUATION = ("stand", "times_through_order", "high_leverage", "catcher")
OF_THE_OUTING = ("n_classes", "arsenal_size", "n_history", "history_age", "last_season_share")
SPLIT = ["pitcher_id", "kind", "split", "catcher_id"]


def leverage() -> pl.Expr:
    """In proportion to how far an at-bat can be expected to move the chance of winning.

    That chance is a logistic curve in the lead, which steepens as the game runs out. The
    constants are a least-squares fit to Savant's `delta_home_win_exp` of May to September 2024.
    """
    first, second, third = (
        pl.col("base_state").is_in([state for state in Bases.categories if base in state])
        for base in "123"
    )
    halves_left = 2 * (9 - pl.col("inning").clip(1, 9)) + 1 + pl.col("is_top")
    spread = 1.16 * halves_left.sqrt()
    margin = pl.col("score_diff") - 0.86 - 0.1 * pl.sum_horizontal(first, second, third)
    at_stake = (1 + 0.78 * first + 0.9 * second + 1.16 * third) * (1 - 0.08 * pl.col("outs"))
    # The floor keeps a weight on the pitches of one who only ever pitched in routs.
    return (at_stake / spread / (margin / spread).cosh() ** 2).clip(0.001)


def pitcher_splits(
    scores: pl.LazyFrame, features: pl.LazyFrame, outings: pl.LazyFrame, params: pl.DataFrame
) -> pl.DataFrame:
    """A row for each pitcher and split of the regular season, on the scale of whole seasons."""
    situations = features.select(*PITCH_KEY, *SITUATION, leverage=leverage())
    parts = (
        _parts(scores.filter(pl.col("game_type") == REGULAR).join(situations, on=PITCH_KEY))
        .join(outings.select(*scales.OUTING, *OF_THE_OUTING), on=scales.OUTING)
        .with_columns(
            **scales.comparisons(),
            normed_surprise=pl.col("mean_surp_model") / pl.col("arsenal_size").log(),
        )
        .collect()
    )
    sizes = parts.group_by(SPLIT).agg(
        pl.col("n_pitches").sum(),
        # Uneven weights tell as much as this many even ones.
        n_pitches_test=exact.total("n_pitches_test") ** 2 / exact.total("squares"),
    )
    pooled = (
        scales.pool(parts, SPLIT).drop("n_pitches_test").join(sizes, on=SPLIT, nulls_equal=True)
    )
    scored = scales.with_intervals(scales.on_scale(pooled, params, "season"), params)
    return scored.with_columns(n_pitches_test="n_pitches").sort(SPLIT)


def _parts(pitches: pl.LazyFrame) -> pl.LazyFrame:
    """Each outing's part of each split. `n_pitches_test` is its weight."""
    weight, surprises = pl.col("leverage"), ("surp_model", "surp_base")
    cells = (
        pitches.group_by(*scales.OUTING, *SITUATION)
        .agg(
            *(exact.total(name) for name in surprises),
            *(exact.total(weight * pl.col(name)).alias(f"weighted_{name}") for name in surprises),
            n_pitches=pl.len(),
            leverage=exact.total(weight),
            squares=exact.total(weight**2),
        )
        .collect()
        .lazy()
    )
    plain = cells.with_columns(leverage="n_pitches", squares="n_pitches")
    weighted = cells.with_columns(pl.col(f"weighted_{name}").alias(name) for name in surprises)

    def part(rows: pl.LazyFrame, kind: str, split: pl.Expr) -> pl.LazyFrame:
        catcher = pl.when(kind == "catcher").then("catcher")
        return rows.group_by(*scales.OUTING, split=split, catcher_id=catcher).agg(
            *((exact.total(s) / exact.total(weight)).alias(f"mean_{s}") for s in surprises),
            pl.col("n_pitches").sum(),
            kind=pl.lit(kind),
            n_pitches_test=exact.total(weight),
            squares=exact.total("squares"),
        )

    return pl.concat(
        [
            part(plain, "side", pl.format("vs {}", "stand")),
            part(plain, "times_through_order", pl.col("times_through_order").replace_strict(TIMES)),
            part(plain.filter("high_leverage"), "leverage", pl.lit("late and close")),
            part(weighted, "leverage", pl.lit("leverage-weighted")),
            part(plain.filter(pl.col("catcher") != 0), "catcher", pl.format("with {}", "catcher")),
        ]
    )


def name_catchers(splits: pl.DataFrame, players: pl.LazyFrame | None) -> pl.DataFrame:
    """Add `catcher_name`, and put it in `split`. One who isn't in `players` goes by his id."""
    known = {} if players is None else dict(players.select("player_id", "name").collect().rows())
    catcher = pl.col("catcher_id")
    name = catcher.replace_strict(known, default=None, return_dtype=pl.String)
    return splits.with_columns(
        catcher_name=name.fill_null(pl.format("Catcher {}", catcher))
    ).with_columns(split=pl.format("with {}", "catcher_name").fill_null(pl.col("split")))
