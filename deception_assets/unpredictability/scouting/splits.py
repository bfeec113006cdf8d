"""A pitcher's scores by the batter's side, time through the order, leverage and catcher."""

from collections.abc import Mapping

import polars as pl

from deception_assets.numerics import exact
from deception_assets.pitches.features import Bases
from deception_assets.pitches.schema import PITCH_KEY
from deception_assets.pitches.vocabulary import REGULAR
from deception_assets.unpredictability import pooling, shrinkage
from deception_assets.unpredictability.pooling import MEANS, OUTING
from deception_assets.unpredictability.scales import RATIO, Scales
from deception_assets.unpredictability.scouting.persistence import persistence
from deception_assets.unpredictability.terms import SPLITS, Z_95

TIMES = {1: "1st time through", 2: "2nd time through", 3: "3rd time through or later"}
SITUATION = ("stand", "times_through_order", "high_leverage", "catcher")
SPLIT = ["pitcher_id", "kind", "split", "catcher_id"]
FEWEST_IN_HALF = 100  # pitches, for a split to count toward the persistence of its kind
FEWEST_PITCHERS = 10  # with fewer, the league's usual gap would be little more than his own
NO_LEAGUE = "a split is told from luck by the league's splits, and too few pitchers are stored"


def leverage() -> pl.Expr:
    """Return a leverage index, proportional to an at-bat's expected swing in win probability.

    That probability is a logistic curve in the lead, which steepens as the game runs out. The
    constants are a least-squares fit to Savant's `delta_home_win_exp` of May to September 2024.
    It is null without the score, the outs or the runners.
    """
    first, second, third = (
        pl.col("base_state").is_in([state for state in Bases.categories if base in state]).cast(int)
        for base in "123"
    )
    halves_left = 2 * (9 - pl.col("inning").clip(1, 9)) + 1 + pl.col("is_top")
    spread = 1.16 * halves_left.sqrt()
    margin = pl.col("score_diff") - 0.86 - 0.1 * (first + second + third)
    at_stake = (1 + 0.78 * first + 0.9 * second + 1.16 * third) * (1 - 0.08 * pl.col("outs"))
    # The floor keeps a weight on the pitches of one who only ever pitched in routs.
    return (at_stake / spread / (margin / spread).cosh() ** 2).clip(0.001)


def pitcher_splits(
    scores: pl.LazyFrame, features: pl.LazyFrame, outings: pl.DataFrame, scales: Scales
) -> pl.DataFrame:
    """Return a row for each pitcher and split of the regular season, on the seasons' scale.

    A split's Deception+ is his season's, plus the split's gap from it after shrinkage. It is
    blank without a league to shrink by.
    """
    outings = outings.filter(game_type=REGULAR).drop_nulls("mean_surp_model").sort(OUTING)
    outings = outings.with_columns(half=pl.int_range(pl.len()).over("pitcher_id") % 2)
    situations = features.select(*PITCH_KEY, *SITUATION, leverage=leverage())
    parts = (
        _parts(scores.filter(game_type=REGULAR).join(situations, on=PITCH_KEY))
        .join(outings.lazy().select(*OUTING, "n_classes", "arsenal_size", "half"), on=OUTING)
        .with_columns(**pooling.comparisons(), normed_surprise=pooling.normed_surprise())
        .collect()
    )
    splits = scales.score_seasons(_pool(parts, SPLIT))
    seasons = scales.score_seasons(pooling.pool(outings))
    variance = shrinkage.ratio_dispersion(outings) * shrinkage.UNIT_VARIANCE
    points = scales.scales["season", RATIO].points
    season = seasons.select(
        "pitcher_id",
        season_ratio=RATIO,
        season_plus="deception_plus",
        season_margin=pl.col("deception_plus_high") - pl.col("deception_plus"),
        season_error=points(variance.sqrt()),
    )
    splits = splits.join(season, on="pitcher_id").with_columns(
        raw_diff=points(pl.col(RATIO) - pl.col("season_ratio")), raw_error=points(variance.sqrt())
    )
    halves = _gaps_by_half(parts, outings)
    kinds = (
        _shrunk(splits.filter(kind=kind).sort(SPLIT)).with_columns(
            **persistence(halves.filter(kind=kind), "pitcher_id", f"Pitchers' own gaps by {words}")
        )
        for kind, words in SPLITS.items()
    )
    rows = pl.concat(kinds).with_columns(n_pitches_test="n_pitches").sort(SPLIT)
    if seasons.height >= FEWEST_PITCHERS:
        return rows
    blanks = pl.when(False).then(pl.col("^deception_plus.*$")).name.keep()
    return rows.with_columns(blanks, note=pl.lit(NO_LEAGUE))


def _pool(parts: pl.DataFrame, by: list[str]) -> pl.DataFrame:
    sizes = parts.group_by(by).agg(
        pl.col("n_pitches").sum(),
        # This is Kish's effective sample size.
        n_pitches_test=exact.total("n_pitches_test") ** 2 / exact.total("squares"),
    )
    return pooling.pool(parts, by).drop("n_pitches_test").join(sizes, on=by, nulls_equal=True)


def _league_gap(gap: str, weight: pl.Expr) -> pl.Expr:
    """Return the league's mean gap in each split. One catcher's pitchers are too few for one."""
    mean = (exact.total(weight * pl.col(gap)) / exact.total(weight)).over("kind", "split")
    return pl.when(pl.col("kind") == "catcher").then(0).otherwise(mean)


def _shrunk(splits: pl.DataFrame) -> pl.DataFrame:
    """Shrink one kind of split's gaps toward the league's."""
    # The split is part of the season, so they share that much of their noise.
    variance = pl.col("raw_error") ** 2 - pl.col("season_error") ** 2
    splits = splits.with_columns(variance=variance).with_row_index()
    partial = splits.filter(pl.col("variance") > 1e-6)  # else the split is his whole season
    partial = partial.with_columns(usual=_league_gap("raw_diff", pl.col("n_pitches")))
    usual = partial["usual"].to_numpy()
    gap = shrinkage.shrink_toward_zero(
        partial["raw_diff"].to_numpy() - usual, partial["variance"].to_numpy()
    )
    gaps = partial.select("index").with_columns(gap=usual + gap.mean, sd=gap.sd, kept=gap.weight)
    plus = pl.col("season_plus") + pl.col("gap").fill_null(0)
    margin = (pl.col("season_margin") ** 2 + (Z_95 * pl.col("sd").fill_null(0)) ** 2).sqrt()
    return splits.join(gaps, on="index", how="left").with_columns(
        deception_plus=plus,
        deception_plus_low=plus - margin,
        deception_plus_high=plus + margin,
        deception_plus_diff=plus - pl.col("season_plus"),
        deception_plus_reliability="kept",
    )


def _gaps_by_half(parts: pl.DataFrame, outings: pl.DataFrame) -> pl.DataFrame:
    """Return each split's own gap from the pitcher's ratio, in his odd and in his even outings."""
    by = ["pitcher_id", "half"]
    gaps = (
        _pool(parts, [*SPLIT, "half"])
        .join(pooling.pool(outings, by).select(*by, whole=RATIO), on=by)
        .with_columns(gap=pl.col(RATIO) - pl.col("whole"))
        .filter(pl.col("n_pitches") >= FEWEST_IN_HALF, pl.col("gap").abs() > 1e-7)
        .with_columns(gap=pl.col("gap") - _league_gap("gap", pl.col("n_pitches")))
    )
    first, second = (gaps.filter(half=half).select(*SPLIT, "gap") for half in (0, 1))
    pairs = first.join(second, on=SPLIT, nulls_equal=True)
    return pairs.rename({"gap": "first", "gap_right": "second"})


def _parts(pitches: pl.LazyFrame) -> pl.LazyFrame:
    """Return each outing's part of each split. `n_pitches_test` is its weight."""
    weight, surprises = pl.col("leverage"), MEANS.values()
    cells = (
        pitches.group_by(*OUTING, *SITUATION)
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
        return rows.group_by(*OUTING, split=split, catcher_id=catcher).agg(
            *((exact.total(s) / exact.total(weight)).alias(mean) for mean, s in MEANS.items()),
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
            part(weighted.filter(weight > 0), "leverage", pl.lit("leverage-weighted")),
            part(plain.filter(pl.col("catcher") != 0), "catcher", pl.format("with {}", "catcher")),
        ]
    )


def name_catchers(splits: pl.DataFrame, known: Mapping[int, str]) -> pl.DataFrame:
    """Add `catcher_name`, and put it in `split`. One who isn't `known` goes by his id."""
    catcher = pl.col("catcher_id")
    name = catcher.replace_strict(known, default=None, return_dtype=pl.String)
    return splits.with_columns(
        catcher_name=name.fill_null(pl.format("Catcher {}", catcher))
    ).with_columns(split=pl.format("with {}", "catcher_name").fill_null(pl.col("split")))
