"""From graded pitches to arsenals, outings and the best single pitches."""

from collections.abc import Sequence

import polars as pl

from deception_assets.grades import terms
from deception_assets.pitches import exact
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.vocabulary import REGULAR

SHAPE = ("speed", "arm_side_break", "vertical_break", "spin_rate")
FEWEST_PEERS = 10
BEST = 25


def arsenals(graded: pl.LazyFrame, ungraded: pl.LazyFrame) -> pl.DataFrame:
    """Each pitcher's regular season, by pitch type and as a whole."""
    rows = _every_pitch(graded, ungraded).filter(pl.col("game_type") == REGULAR)
    key = ["pitcher_id", "pitch_type"]
    by_type = _summarise(rows.drop_nulls("pitch_type"), key, SHAPE)
    whole = _summarise(rows, ["pitcher_id"]).with_columns(pitch_type=pl.lit(terms.ALL))
    table = pl.concat([by_type, whole], how="diagonal").collect(engine="in-memory").sort(key)
    thrown = pl.col("n_thrown")
    table = table.with_columns(
        usage=(thrown / thrown.max().over("pitcher_id")).fill_nan(None),
        qualified=pl.col("n_pitches") >= terms.BOARD_PITCHES,
    )
    ranked = [_among_peers(part) for part in table.partition_by("pitch_type") or [table]]
    return pl.concat(ranked).sort(key)


def outings(graded: pl.LazyFrame, ungraded: pl.LazyFrame) -> pl.DataFrame:
    """Each pitcher's grades on each date."""
    key = ["game_date", "pitcher_id"]
    rows = _every_pitch(graded, ungraded)
    kinds = rows.group_by(key).agg(pl.col("game_type").min())
    return _summarise(rows, key).join(kinds, on=key).collect(engine="in-memory").sort(key)


def best_pitches(graded: pl.LazyFrame) -> pl.DataFrame:
    """The regular season's highest single pitches, for each grade and pitch group."""
    regular = graded.filter(pl.col("game_type") == REGULAR)
    boards = [
        regular.filter(pitch_group=group)
        .top_k(BEST, by=[grade, *PITCH_ORDER])
        .sort(grade, *PITCH_ORDER, descending=True)
        .with_row_index("rank", offset=1)
        .with_columns(ranked_by=pl.lit(grade))
        for grade in terms.GRADES.values()
        for group in terms.GROUPS
    ]
    return pl.concat(boards).collect()


def _every_pitch(graded: pl.LazyFrame, ungraded: pl.LazyFrame) -> pl.LazyFrame:
    return pl.concat([graded, ungraded], how="diagonal_relaxed")


def _summarise(rows: pl.LazyFrame, key: Sequence[str], more: Sequence[str] = ()) -> pl.LazyFrame:
    """Counts and means. A filtered export picks its pitches, so incomplete outings don't count."""
    whole, is_graded = ~pl.col("incomplete"), pl.col("reason").is_null()
    means = [*terms.GRADES.values(), *terms.PREDICTIONS.values(), "whiff", *more]
    why = (
        rows.filter(whole, ~is_graded)
        .group_by(*key, "reason")
        .len()
        .group_by(key)
        .agg(note=pl.col("reason").sort_by("len", "reason").last())
    )
    blank = pl.when(pl.col("n_pitches") == 0)
    return (
        rows.with_columns(pl.when(whole).then(pl.col(means)))
        .group_by(key)
        .agg(*map(exact.mean, means), n_thrown=whole.sum(), n_pitches=(whole & is_graded).sum())
        .join(why, on=key, how="left")
        .with_columns(note=blank.then(pl.col("note").fill_null(terms.FILTERED)))
        .rename({"whiff": "whiff_rate"})
    )


def _among_peers(rows: pl.DataFrame) -> pl.DataFrame:
    """Percentiles and 20-80 grades of one pitch type's rows, against those that qualify."""
    enough = pl.when(pl.col("qualified").sum() >= FEWEST_PEERS)
    for model, name in terms.GRADES.items():
        value, peers = pl.col(name), pl.col(name).filter("qualified").sort()
        below = (peers.search_sorted(value, "left") + peers.search_sorted(value, "right")) / 2
        z = (value - exact.mean(peers)) / exact.mean((peers - exact.mean(peers)) ** 2).sqrt()
        percentile = pl.when(value.is_not_null()).then((100 * below / peers.len()).clip(0, 100))
        rows = rows.with_columns(
            enough.then(percentile).alias(f"{model}_percentile"),
            enough.then((50 + 5 * (2 * z).round()).clip(20, 80).fill_nan(50)).alias(
                f"{model}_20_80"
            ),
        )
    return rows
