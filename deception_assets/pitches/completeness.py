"""Tell a whole outing from a filtered export of one."""

import polars as pl


def incomplete_outings(rows: pl.DataFrame) -> pl.DataFrame:
    """The `pitcher` and `game_date` of outings that lack pitches. `rows` are in pitch order."""
    at_bats = rows.group_by("game_date", "game_pk", "at_bat_number").agg(
        pl.col("pitcher").last(),
        missing=pl.col("pitch_number").max().cast(pl.Int32) - pl.len().cast(pl.Int32),
        unfinished=pl.col("events").last().is_null(),
    )
    # Automatic calls and outs on the bases leave a few holes in a whole outing.
    holes = (pl.col("missing") + pl.col("unfinished")).sum()
    return (
        at_bats.group_by("pitcher", "game_date")
        .agg(incomplete=holes > 2 + 0.1 * pl.len())
        .filter("incomplete")
        .drop("incomplete")
    )
