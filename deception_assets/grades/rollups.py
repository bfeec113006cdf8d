"""From graded pitches to arsenals, outings and the best single pitches."""

from collections.abc import Sequence

import polars as pl

from deception_assets.grades import terms
from deception_assets.pitches import exact
from deception_assets.pitches.schema import PITCH_ORDER
from deception_assets.pitches.vocabulary import REGULAR

MEANS = (*terms.GRADES.values(), *terms.PREDICTIONS.values(), "whiff")
SHAPE = ("speed", "arm_side_break", "vertical_break", "spin_rate")
FEWEST_PEERS = 10
BEST = 25


def arsenals(graded: pl.LazyFrame, ungraded: pl.LazyFrame) -> pl.DataFrame:
    """Each pitcher's regular season, by pitch type and as a whole."""
    key = ["pitcher_id", "pitch_type"]
    sums = _sums(
        graded.filter(game_type=REGULAR), ungraded.filter(game_type=REGULAR), key, (*MEANS, *SHAPE)
    )
    by_type = _summarise(sums.drop_nulls("pitch_type"), key, (*MEANS, *SHAPE))
    whole = _summarise(sums, ["pitcher_id"], MEANS).with_columns(pitch_type=pl.lit(terms.ALL))
    table = pl.concat([by_type, whole], how="diagonal").sort(key)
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
    sums = _sums(graded, ungraded, [*key, "game_type"], MEANS)
    kinds = sums.group_by(key).agg(pl.col("game_type").min())
    return _summarise(sums, key, MEANS).join(kinds, on=key).sort(key)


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


def _sums(
    graded: pl.LazyFrame, ungraded: pl.LazyFrame, key: Sequence[str], names: Sequence[str]
) -> pl.DataFrame:
    """The one pass over the pitches. Its sums lie on a binary grid, so they add up exactly."""

    def add_up(rows: pl.LazyFrame, *by: str) -> pl.LazyFrame:
        present = [name for name in names if name in rows.collect_schema()]
        counts = pl.col(present).count().name.prefix("n_")
        return rows.group_by(*key, "incomplete", *by).agg(*map(exact.total, present), counts)

    parts = [add_up(graded), add_up(ungraded, "reason")]
    return pl.concat(parts, how="diagonal").collect(engine="in-memory")


def _summarise(sums: pl.DataFrame, key: Sequence[str], names: Sequence[str]) -> pl.DataFrame:
    """Counts and means. A filtered export picks its pitches, so incomplete outings don't count."""
    whole = sums.filter(~pl.col("incomplete"))
    totals = whole.group_by(key).agg(
        *((pl.sum(name) / pl.sum(f"n_{name}")).fill_nan(None) for name in names),
        n_thrown=pl.sum("n_whiff"),
        n_pitches=pl.sum("n_stuff_plus"),
        note=pl.col("reason").sort_by("n_whiff", "reason").last(),
    )
    return (
        sums.select(key)
        .unique()
        .join(totals, on=key, how="left")
        .with_columns(pl.col("n_thrown", "n_pitches").fill_null(0))
        .with_columns(pl.when(n_pitches=0).then(pl.col("note").fill_null(terms.FILTERED)))
        .rename({"whiff": "whiff_rate"})
    )


def _among_peers(rows: pl.DataFrame) -> pl.DataFrame:
    """Percentiles and 20-80 grades of one pitch type's rows, against those that qualify."""
    ranks = {}
    for model, name in terms.GRADES.items():
        value, peers = rows[name], rows[name].filter(rows["qualified"]).sort()
        if len(peers) < FEWEST_PEERS:
            ranks[f"{model}_percentile"] = ranks[f"{model}_20_80"] = value.clear(len(value))
            continue
        below = (peers.search_sorted(value, "left") + peers.search_sorted(value, "right")) / 2
        z = (value - peers.to_numpy().mean()) / (peers.to_numpy().std() or 1)
        # Polars divides by multiplying with the inverse, which can land a hair above 100.
        percentile = (100 * below / len(peers)).clip(0, 100)
        ranks[f"{model}_percentile"] = percentile.set(value.is_null(), None)
        ranks[f"{model}_20_80"] = (50 + 5 * (2 * z).round()).clip(20, 80)
    return rows.with_columns(**ranks)
