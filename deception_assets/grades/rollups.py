"""From graded pitches to arsenals, splits, outings and the best single pitches.

Each works the run grades out afresh from the predictions, on the scale of the `Parameters` given.
"""

from collections.abc import Sequence

import polars as pl

from deception_assets.grades import intervals, scales, terms
from deception_assets.grades.parameters import Parameters
from deception_assets.numerics import exact
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.vocabulary import REGULAR

RESULTS = ("whiff", "called_strike", "xwoba", "contact_tracked", "runs_saved")
SQUARES = {f"{m}_square": intervals.square(pl.col(terms.GRADES[m])) for m in terms.RUN_MODELS}
DOUBTS = ("stuff_doubt", "fastball_assumed")
MEANS = (*terms.GRADES.values(), *terms.OUTPUTS, *RESULTS, *SQUARES, *DOUBTS)
SHAPE = ("speed", "arm_side_break", "vertical_break", "spin_rate")
ARSENAL = ["pitcher_id", "pitch_type"]
NOTED_SHARE = 0.1  # of a row's pitches, from which an assumption or a gap in them gets a note
BEST = 25


def arsenals(graded: pl.LazyFrame, ungraded: pl.LazyFrame, fitted: Parameters) -> pl.DataFrame:
    """Sum up each pitcher's regular season, by pitch type and as a whole, and rank it."""
    regular = (rows.filter(game_type=REGULAR) for rows in (graded, ungraded))
    sums = _sums(*regular, fitted=fitted, key=ARSENAL, names=(*MEANS, *SHAPE))
    season = fitted.scale_season(sums["game_date"].dt.year().to_numpy().max(initial=0))
    table = _by_type_and_whole(sums, fitted, [], SHAPE).with_columns(
        qualified=pl.col("n_pitches") >= terms.BOARD_PITCHES, scale_season=pl.lit(season, pl.Int32)
    )
    return scales.ranks(fitted.seasons[season]["league"] if season else {}, table)


def splits(
    graded: pl.LazyFrame, ungraded: pl.LazyFrame, situations: pl.LazyFrame, fitted: Parameters
) -> pl.DataFrame:
    """Divide the arsenals by `terms.SPLITS`. `situations` has the `times_through_order`."""
    order = situations.select(*PITCH_ORDER, "times_through_order")
    regular = (
        rows.filter(game_type=REGULAR).join(order, on=PITCH_ORDER, how="left")
        for rows in (graded, ungraded)
    )
    key = [*ARSENAL, *(column for column, _ in terms.SPLITS.values())]
    sums = _sums(*regular, fitted=fitted, key=key, names=MEANS)
    tables = (
        _by_type_and_whole(sums.drop_nulls(column), fitted, [column]).select(
            pl.exclude(column),
            kind=pl.lit(kind),
            split=pl.col(column).cast(pl.String).replace_strict(names, return_dtype=pl.String),
        )
        for kind, (column, names) in terms.SPLITS.items()
    )
    return pl.concat(tables)


def outings(graded: pl.LazyFrame, ungraded: pl.LazyFrame, fitted: Parameters) -> pl.DataFrame:
    """Sum up each pitcher's pitches on each date."""
    key, about = ["game_date", "pitcher_id"], ["game_type", "incomplete"]
    sums = _sums(graded, ungraded, fitted=fitted, key=["pitcher_id", *about], names=MEANS)
    kinds = sums.group_by(key).agg(pl.col(about).min())
    return _summarise(sums, fitted, key, MEANS).join(kinds, on=key).sort(key)


def best_pitches(graded: pl.LazyFrame, fitted: Parameters) -> pl.DataFrame:
    """Find the regular season's best single pitches, for each grade and pitch group.

    A full count puts the most at stake, and would fill every list. So a grade that sees the count
    is ranked among the pitches in the same one. `GRADE_in_count` is that rank on a normal curve of
    100 ± 15. Unusual pitches are left out, since many of them are tracking errors.
    """
    from scipy.special import ndtri

    def place(model: str) -> pl.Expr:
        grade = pl.col(terms.GRADES[model])
        share = (grade.rank() - 0.5) / grade.count()
        return share if model in terms.SHAPE_MODELS else share.over("balls", "strikes")

    regular = graded.filter(game_type=REGULAR).with_columns(**fitted.run_grades())
    places = {f"{grade}_in_count": place(model) for model, grade in terms.GRADES.items()}
    usual = regular.filter(pl.col("novelty").fill_null(0) <= terms.UNUSUAL)
    ranked = usual.select(*PITCH_ORDER, "pitch_group", **places).collect()
    boards = [
        ranked.lazy()
        .filter(pl.col(name).is_not_null(), pitch_group=group)
        .top_k(BEST, by=[name, *PITCH_ORDER])
        .sort(name, *PITCH_ORDER, descending=True)
        .with_row_index("rank", offset=1)
        .select(*PITCH_ORDER, "rank", *places, ranked_by=pl.lit(grade))
        for grade, name in zip(terms.GRADES.values(), places, strict=True)
        for group in terms.GROUPS
    ]
    best = pl.concat(boards).join(regular, on=PITCH_ORDER, maintain_order="left").collect()
    return best.with_columns(
        pl.Series(name, 100 + scales.PITCH_SPREAD * ndtri(best[name].to_numpy()), nan_to_null=True)
        for name in places
    )


def _sums(
    *tables: pl.LazyFrame, fitted: Parameters, key: Sequence[str], names: Sequence[str]
) -> pl.DataFrame:
    """Make the one pass over the graded and then the ungraded pitches, date by date.

    Its sums lie on a binary grid, so they add up exactly.
    """

    def add_up(rows: pl.LazyFrame, n_graded: pl.Expr) -> pl.LazyFrame:
        present = [name for name in names if name in rows.collect_schema()]
        counts = pl.col(present).count().name.prefix("n_")
        return rows.group_by(*key, "game_date", "reason").agg(
            *map(exact.total, present), counts, n_thrown=pl.len(), n_pitches=n_graded
        )

    graded, ungraded = tables
    graded = graded.with_columns(**fitted.run_grades()).with_columns(**SQUARES)
    parts = [add_up(graded, pl.len()), add_up(ungraded, pl.lit(0, pl.UInt32))]
    return pl.concat(parts, how="diagonal").collect(engine="in-memory")


def _by_type_and_whole(
    sums: pl.DataFrame, fitted: Parameters, by: list[str], more: Sequence[str] = ()
) -> pl.DataFrame:
    """Give a row for each pitch type, with the means of `more` too, and one for `ALL`."""
    him, key = ["pitcher_id", *by], [*ARSENAL, *by]
    by_type = _summarise(sums.drop_nulls("pitch_type"), fitted, key, (*MEANS, *more))
    whole = _summarise(sums, fitted, him, MEANS).with_columns(pitch_type=pl.lit(terms.ALL))
    usage = (pl.col("n_thrown") / pl.max("n_thrown").over(him)).fill_nan(None)
    return pl.concat([by_type, whole], how="diagonal").with_columns(usage=usage).sort(key)


def _summarise(
    sums: pl.DataFrame, fitted: Parameters, key: Sequence[str], names: Sequence[str]
) -> pl.DataFrame:
    """Count and average, and give each run grade its sample, its interval and its notes."""
    n, day = pl.col("n_pitches").cast(pl.Int64), intervals.DAY - intervals.DAY.min()
    that_day = n.sum().over(list(dict.fromkeys([*key, "game_date"])))
    mean_day = (n * pl.col("day")).sum() / n.sum()
    totals = (
        sums.with_columns(that_day=that_day, day=day.over(key))
        .group_by(key)
        .agg(
            *((pl.sum(name) / pl.sum(f"n_{name}")).fill_nan(None) for name in names),
            pl.sum("n_thrown", "n_pitches"),
            **{f"n_{model}": pl.sum(f"n_{terms.GRADES[model]}") for model in terms.RUN_MODELS},
            outing_size=(n * pl.col("that_day")).sum() / n.sum() ** 2,
            date_spread=((n * pl.col("day") ** 2).sum() / n.sum() - mean_day**2).clip(0).sqrt(),
        )
    )
    commonest = (
        sums.drop_nulls("reason")
        .group_by(*key, "reason")
        .agg(pl.sum("n_thrown"))
        .group_by(key)
        .agg(note=pl.col("reason").sort_by("n_thrown", "reason").last())
    )
    blank = pl.any_horizontal(pl.col(terms.RUN_GRADES).is_null())
    fixed = {f"{name}_fixed": grade for name, grade in scales.fixed_grades(fitted.scales).items()}
    unusual = (pl.col("novelty") > terms.UNUSUAL).fill_null(False)
    return (
        totals.join(commonest, on=key, how="left")
        .with_columns(
            pl.when(blank).then("note"),
            # A few untracked balls count at their real result. With many, it is not an xwOBA.
            pl.when(pl.col("contact_tracked").fill_null(1) > 0.5).then("xwoba"),
            runs_saved_per_100=100 * pl.col("runs_saved"),
            unusual=unusual,
            stuff_note=_stuff_note(unusual),
            **intervals.bounds(fitted.noise, pl.lit("pitch_type" not in key)),
            **fixed,
        )
        .drop(*SQUARES, *DOUBTS, "outing_size", "date_spread")
        .rename({"whiff": "whiff_rate", "called_strike": "called_strike_rate"})
    )


def _stuff_note(unusual: pl.Expr) -> pl.Expr:
    """Say what a reader must know of a grade for stuff that is given."""
    left_out = 1 - pl.col("n_stuff_runs") / pl.col("n_thrown")
    percent = (100 * left_out).round().cast(pl.Int32)
    notes = (
        pl.when(left_out >= NOTED_SHARE).then(pl.format(terms.LEFT_OUT, percent, "note")),
        pl.when(pl.col("fastball_assumed") >= NOTED_SHARE).then(pl.lit(terms.NO_FASTBALL)),
        pl.when(unusual).then(pl.lit(terms.FAR)),
    )
    joined = pl.concat_str(notes, separator="; ", ignore_nulls=True)
    return pl.when(pl.col("n_stuff_runs") > 0, joined != "").then(joined)
