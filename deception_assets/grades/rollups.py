"""From graded pitches to arsenals, splits, outings and the best single pitches."""

from collections.abc import Sequence

import polars as pl

from deception_assets.grades import terms
from deception_assets.numerics import exact
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.vocabulary import REGULAR

RESULTS = ("whiff", "called_strike", "xwoba", "contact_tracked", "runs_saved")
MEANS = (*terms.GRADES.values(), *terms.OUTPUTS, *RESULTS)
SHAPE = ("speed", "arm_side_break", "vertical_break", "spin_rate")
ARSENAL = ["pitcher_id", "pitch_type"]
# Each kind of split: its column, and the name of each value.
SPLITS: dict[str, tuple[str, dict[str, str]]] = {
    "side": ("stand", {"L": "vs left", "R": "vs right"}),
    "order": ("times_through_order", {"1": "1st time", "2": "2nd time", "3": "3rd time on"}),
}
BEST = 25


def arsenals(graded: pl.LazyFrame, ungraded: pl.LazyFrame) -> pl.DataFrame:
    """Sum up each pitcher's regular season, by pitch type and as a whole."""
    regular = (rows.filter(game_type=REGULAR) for rows in (graded, ungraded))
    table = _by_type_and_whole(_sums(list(regular), ARSENAL, (*MEANS, *SHAPE)), [], SHAPE)
    return table.with_columns(qualified=pl.col("n_pitches") >= terms.BOARD_PITCHES)


def splits(graded: pl.LazyFrame, ungraded: pl.LazyFrame, situations: pl.LazyFrame) -> pl.DataFrame:
    """Divide the arsenals by `SPLITS`. `situations` has each pitch's `times_through_order`."""
    order = situations.select(*PITCH_ORDER, "times_through_order")
    regular = [
        rows.filter(game_type=REGULAR).join(order, on=PITCH_ORDER, how="left")
        for rows in (graded, ungraded)
    ]
    sums = _sums(regular, [*ARSENAL, *(column for column, _ in SPLITS.values())], MEANS)
    named = (
        sums.drop_nulls(column).with_columns(
            kind=pl.lit(kind), split=pl.col(column).cast(pl.String).replace_strict(names)
        )
        for kind, (column, names) in SPLITS.items()
    )
    return _by_type_and_whole(pl.concat(named), ["kind", "split"])


def outings(graded: pl.LazyFrame, ungraded: pl.LazyFrame) -> pl.DataFrame:
    """Sum up each pitcher's pitches on each date."""
    key = ["game_date", "pitcher_id"]
    sums = _sums([graded, ungraded], [*key, "game_type"], MEANS)
    kinds = sums.group_by(key).agg(pl.col("game_type").min())
    return _summarise(sums, key, MEANS).join(kinds, on=key).sort(key)


def best_pitches(graded: pl.LazyFrame) -> pl.DataFrame:
    """Find the regular season's highest single pitches, for each grade and pitch group."""
    regular = graded.filter(game_type=REGULAR)
    grades = regular.select(*PITCH_ORDER, "pitch_group", *terms.GRADES.values()).collect()
    boards = [
        grades.lazy()
        .filter(pl.col(grade).is_not_null(), pitch_group=group)
        .top_k(BEST, by=[grade, *PITCH_ORDER])
        .sort(grade, *PITCH_ORDER, descending=True)
        .with_row_index("rank", offset=1)
        .select(*PITCH_ORDER, "rank", ranked_by=pl.lit(grade))
        for grade in terms.GRADES.values()
        for group in terms.GROUPS
    ]
    return pl.concat(boards).join(regular, on=PITCH_ORDER, maintain_order="left").collect()


def _sums(tables: Sequence[pl.LazyFrame], key: Sequence[str], names: Sequence[str]) -> pl.DataFrame:
    """Make the one pass over the graded and the ungraded pitches.

    Its sums lie on a binary grid, so they add up exactly.
    """

    def add_up(rows: pl.LazyFrame, n_graded: pl.Expr) -> pl.LazyFrame:
        present = [name for name in names if name in rows.collect_schema()]
        counts = pl.col(present).count().name.prefix("n_")
        return rows.group_by(*key, "incomplete", "reason").agg(
            *map(exact.total, present), counts, n_thrown=pl.len(), n_pitches=n_graded
        )

    parts = map(add_up, tables, (pl.len(), pl.lit(0, pl.UInt32)))
    return pl.concat(parts, how="diagonal").collect(engine="in-memory")


def _by_type_and_whole(sums: pl.DataFrame, by: list[str], more: Sequence[str] = ()) -> pl.DataFrame:
    """Give a row for each pitch type, with the means of `more` too, and one for `ALL`."""
    him, key = ["pitcher_id", *by], [*ARSENAL, *by]
    by_type = _summarise(sums.drop_nulls("pitch_type"), key, (*MEANS, *more))
    whole = _summarise(sums, him, MEANS).with_columns(pitch_type=pl.lit(terms.ALL))
    usage = (pl.col("n_thrown") / pl.max("n_thrown").over(him)).fill_nan(None)
    return pl.concat([by_type, whole], how="diagonal").with_columns(usage=usage).sort(key)


def _summarise(sums: pl.DataFrame, key: Sequence[str], names: Sequence[str]) -> pl.DataFrame:
    """Count and average. A filtered export picks its pitches, so incomplete outings don't count."""
    whole = sums.filter(~pl.col("incomplete"))
    totals = whole.group_by(key).agg(
        *((pl.sum(name) / pl.sum(f"n_{name}")).fill_nan(None) for name in names),
        pl.sum("n_thrown", "n_pitches"),
        note=pl.col("reason").sort_by("n_thrown", "reason").drop_nulls().last(),
    )
    blank = pl.any_horizontal(pl.col(terms.GRADES[m]).is_null() for m in terms.RUN_MODELS)
    return (
        sums.select(key)
        .unique()
        .join(totals, on=key, how="left")
        .with_columns(
            pl.col("n_thrown", "n_pitches").fill_null(0),
            pl.when(blank).then(pl.col("note").fill_null(terms.FILTERED)),
            # A few untracked balls count at their real result. With many, it is not an xwOBA.
            pl.when(pl.col("contact_tracked").fill_null(1) > 0.5).then("xwoba"),
            runs_saved_per_100=100 * pl.col("runs_saved"),
        )
        .rename({"whiff": "whiff_rate", "called_strike": "called_strike_rate"})
    )
