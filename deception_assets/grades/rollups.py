"""From graded pitches to sums, and from those to arsenals, splits and outings.

The sums lie on a binary grid, so they add up exactly. They hold predictions and not run grades, so
that a season's scale can move without any pitch being read again.
"""

from collections.abc import Sequence

import polars as pl

from deception_assets.grades import intervals, scales, terms
from deception_assets.grades.parameters import Parameters
from deception_assets.grades.sums import DATE_TOTALS, DOUBTS, MEANS, SHAPE, SQUARES, totals_of
from deception_assets.numerics import exact
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.vocabulary import REGULAR

ARSENAL = ["pitcher_id", "pitch_type"]
PER_PITCHES = 100  # runs are squared in this unit, since squares of hundredths would miss the grid
NOTED_SHARE = 0.1  # of a row's pitches, from which an assumption or a gap in them gets a note


def daily_sums(
    graded: pl.LazyFrame,
    ungraded: pl.LazyFrame,
    by: Sequence[str] = ("game_type", "incomplete"),
    names: Sequence[str] = (*MEANS, *SHAPE),
) -> pl.DataFrame:
    """Total and count `names` by date, pitcher, pitch type, `by` and the reason for any blank."""

    def add_up(rows: pl.LazyFrame, n_graded: pl.Expr) -> pl.LazyFrame:
        present = [name for name in names if name in rows.collect_schema()]
        counts = pl.col(present).count().name.prefix("n_")
        return rows.group_by("game_date", *ARSENAL, *by, "reason").agg(
            *map(exact.total, present), counts, n_thrown=pl.len(), n_pitches=n_graded
        )

    squares = {name: _square(model) for model, name in SQUARES.items()}
    parts = [
        add_up(graded.with_columns(**squares), pl.len()),
        add_up(ungraded, pl.lit(0, pl.UInt32)),
    ]
    sums = pl.concat(parts, how="diagonal").with_columns(pl.col(totals_of(names)).fill_null(0))
    return sums.collect(engine="in-memory")


def split_sums(
    graded: pl.LazyFrame, ungraded: pl.LazyFrame, situations: pl.LazyFrame
) -> pl.DataFrame:
    """Total each month by `terms.SPLITS`. `situations` has the `times_through_order`."""
    order = situations.select(*PITCH_ORDER, "times_through_order")
    graded, ungraded = (
        rows.filter(game_type=REGULAR).join(order, on=PITCH_ORDER, how="left")
        for rows in (graded, ungraded)
    )
    by = [column for column, _ in terms.SPLITS.values()]
    sums = daily_sums(graded, ungraded, by, MEANS)
    return pl.concat(
        _by_month(sums.drop_nulls(column), [column], MEANS).select(
            pl.exclude(column),
            kind=pl.lit(kind),
            split=pl.col(column).cast(pl.String).replace_strict(names, return_dtype=pl.String),
        )
        for kind, (column, names) in terms.SPLITS.items()
    )


def arsenals(graded: pl.LazyFrame, ungraded: pl.LazyFrame, fitted: Parameters) -> pl.DataFrame:
    """Sum up each pitcher's regular season, by pitch type and as a whole, and rank it."""
    return arsenals_from(daily_sums(graded, ungraded).lazy(), fitted)


def arsenals_from(days: pl.LazyFrame, fitted: Parameters) -> pl.DataFrame:
    """Do the same from `daily_sums`."""
    sums = _by_month(days.filter(game_type=REGULAR).collect(), [], (*MEANS, *SHAPE))
    season = fitted.scale_season(sums["game_date"].dt.year().to_numpy().max(initial=0))
    table = _with_usage(sums, fitted, [], (*MEANS, *SHAPE)).with_columns(
        pl.when(pl.col("pitch_type") != terms.ALL).then(pl.col(SHAPE)),
        qualified=pl.col("n_pitches") >= terms.BOARD_PITCHES,
        scale_season=pl.lit(season, pl.Int32),
    )
    return scales.ranks(fitted.seasons[season]["league"] if season else {}, table)


def splits(months: pl.LazyFrame, fitted: Parameters) -> pl.DataFrame:
    """Divide the arsenals by `terms.SPLITS`, from `split_sums`."""
    return _with_usage(months.collect(), fitted, ["kind", "split"], MEANS)


def outings(days: pl.LazyFrame, fitted: Parameters) -> pl.DataFrame:
    """Sum up each pitcher's pitches on each date, from `daily_sums`."""
    key, about = ["game_date", "pitcher_id"], ["game_type", "incomplete"]
    sums = days.select(*key, *about, "reason", *totals_of(MEANS)).collect()
    kinds = sums.group_by(key).agg(pl.col(about).min())
    sums = _with_dates(sums.group_by(*key, "reason").agg(pl.sum(*totals_of(MEANS))), ["pitcher_id"])
    return _summarise(sums, fitted, key, MEANS, pl.lit(True)).join(kinds, on=key).sort(key)


def _with_dates(sums: pl.DataFrame, key: Sequence[str]) -> pl.DataFrame:
    """Add `DATE_TOTALS`, which tell how the graded pitches of each `key` are spread over dates."""
    n = pl.col("n_pitches").cast(pl.Int64)
    return sums.with_columns(
        that_day=n * n.sum().over("game_date", *key),
        days=n * intervals.DAY,
        day_squares=n * intervals.DAY * intervals.DAY,
    )


def _by_month(days: pl.DataFrame, by: Sequence[str], names: Sequence[str]) -> pl.DataFrame:
    """Add up each month, for each pitch type and for `ALL`. A row bears the month's first date."""
    key, month = [*ARSENAL, *by], pl.col("game_date").dt.month_start()
    return pl.concat(
        _with_dates(rows, key)
        .group_by(month, *key, "reason")
        .agg(pl.sum(*totals_of(names), *DATE_TOTALS))
        for rows in (days.drop_nulls("pitch_type"), days.with_columns(pitch_type=pl.lit(terms.ALL)))
    )


def _with_usage(
    months: pl.DataFrame, fitted: Parameters, by: Sequence[str], names: Sequence[str]
) -> pl.DataFrame:
    key, whole = [*ARSENAL, *by], pl.col("pitch_type") == terms.ALL
    usage = (pl.col("n_thrown") / pl.max("n_thrown").over("pitcher_id", *by)).fill_nan(None)
    return _summarise(months, fitted, key, names, whole).with_columns(usage=usage).sort(key)


def _square(model: str) -> pl.Expr:
    return (PER_PITCHES * pl.col(terms.PREDICTIONS[model]).cast(pl.Float64)) ** 2


def _on_scale(sums: pl.DataFrame, fitted: Parameters) -> pl.DataFrame:
    """Add the run grades' totals on the scale of each row's date, and turn the squares to it."""
    predictions = (terms.PREDICTIONS[model] for model in terms.RUN_MODELS)
    means = sums.select("game_date", *(pl.col(p) / pl.col(f"n_{p}") for p in predictions))
    grades, added = fitted.run_grades(), dict[str, pl.Expr]()
    for model, square in SQUARES.items():
        name, n = terms.GRADES[model], pl.lit(sums[f"n_{square}"])
        _, points = next(iter(fitted.scales.get(model, {}).values()), (0, 0))
        unit = points / PER_PITCHES / intervals.SQUARE_UNIT
        scatter = unit**2 * (sums[square] - n * _square(model))
        added |= {name: n * grades[name], f"n_{name}": n}
        added[square] = scatter + n * intervals.square(grades[name])
    return sums.with_columns(means.select(**added))


def _summarise(
    sums: pl.DataFrame, fitted: Parameters, key: Sequence[str], names: Sequence[str], whole: pl.Expr
) -> pl.DataFrame:
    """Count and average, and give each run grade its sample, its interval and its notes."""
    n = pl.sum("n_pitches").cast(pl.Float64)
    rescaled = (*terms.RUN_GRADES, *SQUARES.values())  # no longer on the grid
    means = (
        (exact.total(name) if name in rescaled else pl.sum(name)) / pl.sum(f"n_{name}")
        for name in (*terms.RUN_GRADES, *names)
    )
    totals = (
        _on_scale(sums, fitted)
        .group_by(key)
        .agg(
            *(mean.fill_nan(None) for mean in means),
            pl.sum("n_thrown", "n_pitches"),
            **{f"n_{model}": pl.sum(f"n_{terms.GRADES[model]}") for model in terms.RUN_MODELS},
            outing_size=pl.sum("that_day") / n**2,
            date_spread=(pl.sum("day_squares") / n - (pl.sum("days") / n) ** 2).clip(0).sqrt(),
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
            **intervals.bounds(fitted.noise, whole),
            **fixed,
        )
        .drop(*SQUARES.values(), *DOUBTS, "outing_size", "date_spread")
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
